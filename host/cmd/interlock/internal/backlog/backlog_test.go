package backlog

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestWhatDoesNotFitIsCountedAndToldOnceForEachStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var resume chan struct{}
		var got, want bytes.Buffer
		w := &Writer{To: writerFunc(func(data []byte) (int, error) { <-resume; return got.Write(data) })}
		w.Losing = func(error) { w.Remark("a gap\n") }
		const fit, extra = 8, 3
		for stall := 1; stall <= 2; stall++ {
			resume = make(chan struct{})
			for i := range fit + extra {
				line := fmt.Sprintf("%d%s\n", i, strings.Repeat(".", maxBytes/fit-2))
				if fmt.Fprint(w, line); i < fit {
					want.WriteString(line)
				}
			}
			want.WriteString("a gap\n")
			if left := w.Flush(time.Now().Add(FlushTime)); left != fit+1 {
				t.Errorf("%d lines are left with a stalled reader", left)
			}
			close(resume)
			if left := w.Flush(time.Now().Add(FlushTime)); left != 0 || w.Lost() != int64(stall*extra) {
				t.Errorf("%d lines are left, and %d lost", left, w.Lost())
			}
		}
		if got.String() != want.String() {
			t.Errorf("got %q", strings.ReplaceAll(got.String(), ".", ""))
		}
	})
}

func TestALineDoesNotGoOnFromOneThatAFullDiskCut(t *testing.T) {
	var got bytes.Buffer
	room := []int{2, 0, 100, 100}
	w := &Writer{To: writerFunc(func(data []byte) (n int, err error) {
		if n, room = min(room[0], len(data)), room[1:]; n < len(data) {
			err = errors.New("no space left")
		}
		got.Write(data[:n])
		return n, err
	})}
	for _, line := range []string{"first", "second", "third", "fourth"} {
		fmt.Fprintln(w, line)
	}
	w.Flush(time.Now().Add(time.Hour))
	if got.String() != "fi\nthird\nfourth\n" || w.Lost() != 2 {
		t.Errorf("got %q, with %d lost", &got, w.Lost())
	}
}

// The clock in this test is synctest's, and moves only when everything waits.
func TestOnlyTheFirstCallerWaitsForAStalledDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var told, ran int
		q := &Queue{Stalled: func() { told++ }}
		resume := make(chan struct{})
		write := func() error { <-resume; time.Sleep(maxWait / 10); ran++; return nil }
		start := time.Now()
		for _, err := range []error{q.Do(1, write), q.Do(1, write), q.Try(write)} {
			if !errors.Is(err, errStalled) {
				t.Errorf("got %v", err)
			}
		}
		if waited := time.Since(start); waited != maxWait || told != 1 {
			t.Errorf("waited %v, and told %d times", waited, told)
		}
		close(resume)
		q.Flush(time.Now().Add(FlushTime))
		if err := q.Do(1, write); err != nil || ran != 3 || q.Lost() != 0 {
			t.Errorf("once it has caught up: %v, with %d jobs run and %d lost", err, ran, q.Lost())
		}
	})
}

func BenchmarkDo(b *testing.B) {
	var q Queue
	for b.Loop() {
		_ = q.Do(1, func() error { return nil })
	}
}
