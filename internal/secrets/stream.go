package secrets

import "unicode/utf8"

// A long text is searched a step at a time, together with what lies on either side of that step. The steps
// start at fixed offsets, so the way in which the text arrives makes no difference.
const (
	step    = 128 << 10
	overlap = 16 << 10
)

// Stream finds the secrets in one text as its pieces arrive, and keeps a bounded part of it.
type Stream struct {
	Finder *Finder
	// Field names the JSON member whose value the text is. It may be empty.
	Field string
	// Spare, if it is set, gives the stretches of a part of the text that must not be masked, in order.
	Spare func(window string) [][2]int

	// kept is the text from the offset keptFrom on.
	kept     []byte
	keptFrom int
	// searched is where the next step starts, and masked where the latest secret ends.
	searched, masked int
}

// Settled is the offset before which no further secret starts.
func (s *Stream) Settled() int { return max(s.searched, s.masked) }

// Add takes the next piece, which it does not keep, and returns the secrets that are now known.
// Their offsets count from the start of the whole text.
func (s *Stream) Add(piece []byte, last bool) (found []Secret) {
	text := piece
	if len(s.kept) > 0 || !last {
		s.kept = append(s.kept, piece...)
		text = s.kept
	}
	dropped := 0
	for {
		end := s.searched + step + overlap - s.keptFrom
		if len(text) < end+utf8.UTFMax {
			break
		}
		for limit := end + utf8.UTFMax - 1; end < limit && !utf8.RuneStart(text[end]); {
			end++
		}
		found = s.search(found, text[:end], s.searched+step)
		passed := s.searched - overlap - s.keptFrom
		text, s.keptFrom, dropped = text[passed:], s.keptFrom+passed, dropped+passed
	}
	if last {
		s.kept = nil
		return s.search(found, text, s.keptFrom+len(text))
	}
	if dropped > 0 {
		s.kept = s.kept[:copy(s.kept, text)]
	}
	return found
}

// search adds the secrets of a window that start before the offset until.
func (s *Stream) search(found []Secret, window []byte, until int) []Secret {
	text := string(window)
	inWindow := s.Finder.inWindow(text, s.Field)
	var spared [][2]int
	if s.Spare != nil && len(inWindow) > 0 {
		spared = s.Spare(text)
	}
	for _, secret := range inWindow {
		for len(spared) > 0 && spared[0][1] <= secret.Start {
			spared = spared[1:]
		}
		if len(spared) > 0 && spared[0][0] <= secret.Start {
			continue
		}
		secret.Start, secret.End = secret.Start+s.keptFrom, secret.End+s.keptFrom
		if secret.Start < s.searched || secret.Start >= until || secret.End <= s.masked {
			continue
		}
		if secret.Start < s.masked {
			secret.Start, secret.Continues = s.masked, true
		}
		found, s.masked = append(found, secret), secret.End
	}
	s.searched, s.Field = until, ""
	return found
}
