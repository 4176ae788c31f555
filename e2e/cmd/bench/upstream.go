package main

import (
	"cmp"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
)

// script is what the upstream answers.
type script struct {
	events [][]byte
	// contentType is that of an event stream, unless it is set.
	contentType string
	// after, if set, runs when an event has been sent.
	after func(sent int)
	// received, if set, is sent each request's body.
	received chan<- []byte
}

func (s *script) read(body io.Reader) error {
	if s.received == nil {
		_, err := io.Copy(io.Discard, body)
		return err
	}
	data, err := io.ReadAll(body)
	s.received <- data
	return err
}

// scriptHeader names a script that is for one request only.
const scriptHeader = "X-Bench-Script"

type upstream struct {
	script atomic.Pointer[script]
	// byName holds the scripts for single requests, and named counts them.
	byName sync.Map
	named  atomic.Int64
}

// ServeHTTP flushes each event, as a model API does.
func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s := u.script.Load()
	if own, ok := u.byName.Load(r.Header.Get(scriptHeader)); ok {
		s = own.(*script)
	}
	if err := s.read(r.Body); err != nil {
		return
	}
	w.Header().Set("Content-Type", cmp.Or(s.contentType, "text/event-stream"))
	control := http.NewResponseController(w)
	for i, event := range s.events {
		if _, err := w.Write(event); err != nil || control.Flush() != nil {
			return
		}
		if s.after != nil {
			s.after(i + 1)
		}
	}
}
