package main

import (
	"io"
	"net/http"
	"sync/atomic"
)

// script is what the upstream answers to every request.
type script struct {
	events [][]byte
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

type upstream struct{ script atomic.Pointer[script] }

// ServeHTTP flushes each event, as a model API does.
func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s := u.script.Load()
	if err := s.read(r.Body); err != nil {
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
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
