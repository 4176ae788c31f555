package audit

import (
	"bytes"
	"cmp"
	"compress/flate"
	"container/heap"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/interlock-dev/interlock/guard/record"
)

// runLength is how many records are sorted and packed together.
const runLength = 4096

// Timeline puts records in time order, and those of one moment in the order in which they were added.
// No file can be trusted to be in order: a proxy has many threads, and kubectl prints one pod after another.
// So all must be held until the last is read, and they are held compressed.
type Timeline struct {
	loose []record.Record
	// runs each hold records in time order, as deflated JSON.
	runs [][]byte
}

// Add is a visitor that keeps the record.
func (t *Timeline) Add(r record.Record) error {
	if t.loose = append(t.loose, r); len(t.loose) < runLength {
		return nil
	}
	return t.pack()
}

func (t *Timeline) pack() error {
	var run bytes.Buffer
	packer, _ := flate.NewWriter(&run, flate.BestSpeed) // The level is valid.
	encoder := json.NewEncoder(packer)
	sortByTime(t.loose)
	for i := range t.loose {
		if err := encoder.Encode(&t.loose[i]); err != nil {
			return err
		}
	}
	err := packer.Close()
	t.runs, t.loose = append(t.runs, bytes.Clone(run.Bytes())), t.loose[:0]
	return err
}

// Each visits the records, oldest first.
func (t *Timeline) Each(visit func(record.Record) error) error {
	if len(t.loose) > 0 {
		if err := t.pack(); err != nil {
			return err
		}
	}
	open := make(openRuns, len(t.runs))
	for i, run := range t.runs {
		open[i] = &openRun{number: i, rest: json.NewDecoder(flate.NewReader(bytes.NewReader(run)))}
		if err := open[i].advance(); err != nil {
			return err
		}
	}
	for heap.Init(&open); len(open) > 0; {
		if err := visit(open[0].first); err != nil {
			return err
		}
		switch err := open[0].advance(); {
		case errors.Is(err, io.EOF):
			heap.Pop(&open)
		case err != nil:
			return err
		default:
			heap.Fix(&open, 0)
		}
	}
	return nil
}

type openRun struct {
	number int
	first  record.Record
	rest   *json.Decoder
}

func (r *openRun) advance() error {
	r.first = record.Record{}
	return r.rest.Decode(&r.first)
}

// openRuns is a heap, with the run that holds the oldest record on top.
type openRuns []*openRun

func (h openRuns) Len() int      { return len(h) }
func (h openRuns) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *openRuns) Push(run any) { *h = append(*h, run.(*openRun)) }

func (h openRuns) Less(i, j int) bool {
	return cmp.Or(h[i].first.Time.Compare(h[j].first.Time), h[i].number-h[j].number) < 0
}

func (h *openRuns) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

func sortByTime(records []record.Record) {
	slices.SortStableFunc(records, func(a, b record.Record) int { return a.Time.Compare(b.Time) })
}

// tail keeps the last records that it is given, or with byTime the latest.
type tail struct {
	most    int
	byTime  bool
	records []record.Record
}

func (t *tail) add(r record.Record) error {
	if t.records = append(t.records, r); len(t.records) >= 2*t.most {
		t.trim()
	}
	return nil
}

// trim gives the records, oldest first.
func (t *tail) trim() []record.Record {
	if t.byTime {
		sortByTime(t.records)
	}
	t.records = slices.Delete(t.records, 0, max(0, len(t.records)-t.most))
	return t.records
}
