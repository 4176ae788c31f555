// Package secrets finds the secrets in a tool's output, so that they can be masked before a model sees them.
//
// Package redact has another aim. It keeps a command readable, so it leaves the shell syntax inside a secret,
// and it may hide too much. Here the whole value must go, and source code must come through untouched.
//
// What a set of patterns finds must never change, because prompt caches and thinking signatures cover the
// masked bytes. So this package imports nothing else of Interlock's, and a test pins its results. Any change
// in what is found, a fix included, belongs in a new set.
package secrets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// FirstSet names the built-in patterns. It is the only set so far.
const FirstSet = "v1"

// Secret is a stretch of text to mask.
type Secret struct {
	Start, End int
	Kind       string
	// Continues marks a further line of the secret before it.
	Continues bool
}

// Options are the user's additions to the set.
type Options struct {
	// Patterns has a regular expression for each further kind, which is matched with each line.
	// If it has a group named "secret", only that is masked.
	Patterns map[string]string
	// Exempt values are never masked.
	Exempt []string
}

// Finder is safe for concurrent use. The zero value has the built-in patterns alone.
type Finder struct {
	patterns []pattern
	exempt   []string
}

// New checks the user's patterns. An error begins with the kind at fault.
func New(options Options) (*Finder, error) {
	f := &Finder{}
	for _, value := range options.Exempt {
		f.exempt = append(f.exempt, strings.TrimSpace(value))
	}
	slices.Sort(f.exempt)
	for _, kind := range slices.Sorted(maps.Keys(options.Patterns)) {
		p, err := newPattern(kind, options.Patterns[kind])
		if err != nil {
			return nil, fmt.Errorf("%q: %w", kind, err)
		}
		f.patterns = append(f.patterns, p)
	}
	return f, nil
}

// Find returns the secrets in a whole text, in order. They do not overlap.
func (f *Finder) Find(text []byte) []Secret {
	stream := Stream{Finder: f}
	return stream.Add(text, true)
}

// inWindow searches a text of bounded size. field names the JSON member whose value it is, if it is one.
func (f *Finder) inWindow(window, field string) []Secret {
	s := scanner{text: plain(window)}
	s.field(field)
	s.scan()
	s.recurrences()
	for _, p := range f.patterns {
		s.match(p)
	}
	if len(s.found) == 0 {
		return nil
	}
	found := slices.DeleteFunc(s.found, func(secret Secret) bool {
		_, isExempt := slices.BinarySearch(f.exempt, s.text[secret.Start:secret.End])
		return isExempt
	})
	found = merged(found)
	if len(s.text) != len(window) {
		placeInOriginal(found, window)
	}
	return found
}

// recurrences takes the further places of a value that only a name gave away, as in a shell's trace.
func (s *scanner) recurrences() {
	const shortest, most = 10, 16
	var values []string
	for _, secret := range s.found {
		value := s.text[secret.Start:secret.End]
		isPlain := !classesOf(value).includes(digits) && !isNoise(value)
		if len(values) == most {
			return
		}
		if !isGeneral(secret.Kind) && secret.Kind != kindURLPassword || len(value) < shortest || isPlain ||
			slices.Contains(values, value) {
			continue
		}
		values = append(values, value)
		for at := 0; ; at += len(value) {
			next := strings.Index(s.text[at:], value)
			if next < 0 {
				break
			}
			at += next
			s.add(at, at+len(value), secret.Kind)
		}
	}
}

// merged sorts the secrets, and joins those that overlap. A kind that says more than a name does wins.
func merged(found []Secret) []Secret {
	slices.SortStableFunc(found, func(a, b Secret) int { return cmp.Compare(a.Start, b.Start) })
	kept := found[:0]
	for _, next := range found {
		if len(kept) == 0 || kept[len(kept)-1].End <= next.Start {
			kept = append(kept, next)
			continue
		}
		last := &kept[len(kept)-1]
		if last.End = max(last.End, next.End); isGeneral(last.Kind) && !isGeneral(next.Kind) {
			last.Kind = next.Kind
		}
	}
	return kept
}
