package masking

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
)

// maxReported bounds the calls of one turn whose tools are known, its reports, and the secrets of one result
// that are told apart.
const maxReported = 1024

// Masked is the secrets of one kind in one result.
type Masked struct {
	// Tool is empty if the request does not name it.
	Tool, Kind string
	// Count leaves out the repeats of a value.
	Count int
	// Key is the same when a client sends the result again. It is a short hash of its place and its secrets.
	Key string
}

// finding is one secret. The zero value is none.
type finding struct {
	kind string
	sum  [8]byte
}

func newFinding(kind string, value []byte) finding {
	sum := sha256.Sum256(value)
	return finding{kind: kind, sum: [8]byte(sum[:])}
}

type call struct {
	id, tool string
	entry    int
}

// report gathers the secrets in the results that follow the model's latest turn. The client resends the others
// with every request, and they were reported when they were new.
type report struct {
	masked []Masked
	calls  []call
	// inResult has the secrets of the result that is being read. Their Key is not yet set.
	inResult []Masked
	seen     []finding

	// entry and results count those read so far. earlier counts what the other requests of a batch have in masked.
	entry, results, earlier int
	followsModel            bool
}

// NewSecrets are the secrets that no earlier request of the conversation held.
func (m *Masker) NewSecrets() []Masked { return m.report.masked }

func (r *report) beginDocument() { r.earlier, r.followsModel = len(r.masked), false }

func (r *report) beginEntry() {
	// A request may end in the first words of the model's answer, so they count once something follows them.
	if r.entry++; r.followsModel {
		r.masked = r.masked[:r.earlier]
	}
}

func (r *report) endEntry(isModel bool) {
	if isModel && !r.followsModel {
		r.calls = slices.DeleteFunc(r.calls, func(c call) bool { return c.entry < r.entry })
	}
	r.followsModel = isModel
}

func (r *report) add(f finding) {
	if f.kind == "" || slices.Contains(r.seen, f) {
		return
	}
	if len(r.seen) < maxReported {
		r.seen = append(r.seen, f)
	}
	for i := range r.inResult {
		if r.inResult[i].Kind == f.kind {
			r.inResult[i].Count++
			return
		}
	}
	r.inResult = append(r.inResult, Masked{Kind: f.kind, Count: 1})
}

// endItem ends a message or a part.
func (r *report) endItem(f *frame) {
	if f.isCall && len(r.calls) < 2*maxReported {
		r.calls = append(r.calls, call{id: f.id, tool: f.tool, entry: r.entry})
	}
	if len(r.inResult) == 0 {
		return
	}
	r.results++
	identity := []byte(strconv.Itoa(r.entry) + " " + strconv.Itoa(r.results) + " " + f.id + " " + f.tool)
	for _, found := range r.seen {
		identity = append(identity, found.sum[:]...)
	}
	sum := sha256.Sum256(identity)
	for _, masked := range r.inResult[:min(len(r.inResult), maxReported-len(r.masked))] {
		masked.Tool, masked.Key = r.toolOf(f), hex.EncodeToString(sum[:8])+masked.Kind
		r.masked = append(r.masked, masked)
	}
	r.inResult, r.seen = r.inResult[:0], r.seen[:0]
}

func (r *report) toolOf(result *frame) string {
	if result.tool != "" {
		return result.tool
	}
	for _, c := range r.calls {
		if c.id == result.id && (c.id != "" || len(r.calls) == 1) {
			return c.tool
		}
	}
	return ""
}
