package request

import (
	"slices"
	"strings"
)

const betaPrefix = "dangerous-tool-use-"

// WithoutBetaToken takes the envelope's token out of the anthropic-beta headers.
func WithoutBetaToken(headers []string) (kept []string, changed bool) {
	for _, header := range headers {
		tokens := strings.Split(header, ",")
		others := slices.DeleteFunc(tokens, func(token string) bool {
			return strings.HasPrefix(strings.TrimSpace(token), betaPrefix)
		})
		changed = changed || len(others) < len(tokens)
		if len(others) > 0 {
			kept = append(kept, strings.TrimSpace(strings.Join(others, ",")))
		}
	}
	return kept, changed
}

// stripper cuts top-level members out of a body as it passes. Offsets count
// from the start of the body.
type stripper struct {
	pending []byte // not yet forwarded or cut
	start   int    // the offset of pending
	out     []byte

	cutting bool
	// seen says that there has been a member, and kept that one of them stays in the body.
	seen, kept bool
}

// member decides on the member whose comma, or first byte, is at offset from.
func (s *stripper) member(from int, cut bool) {
	s.forward(from)
	if !cut && s.seen && !s.kept {
		s.discard(from + 1) // the comma after members that are all gone
	}
	s.cutting, s.seen, s.kept = cut, true, s.kept || !cut
}

func (s *stripper) endMember(at int) {
	if s.cutting {
		s.discard(at)
		s.cutting = false
	}
}

func (s *stripper) forward(to int) {
	s.out = append(s.out, s.pending[:to-s.start]...)
	s.discard(to)
}

func (s *stripper) discard(to int) { s.pending, s.start = s.pending[to-s.start:], to }

// take returns what may go, keeping back everything from offset undecided.
func (s *stripper) take(undecided int) []byte {
	if s.cutting {
		s.discard(undecided)
	} else {
		s.forward(undecided)
	}
	out := s.out
	s.out = nil
	return out
}
