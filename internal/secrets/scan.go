package secrets

import "unicode/utf8"

// scanner searches one plain text. It passes over it once, and looks closer only at a clue or a long run of a
// key's characters.
type scanner struct {
	text  string
	found []Secret

	// Each of these is where the latest reading of its kind ended. None starts again before that, which keeps
	// the search linear.
	bareEnd, blockEnd, commandEnd, manifestEnd, urlEnd, childrenEnd, webKeyEnd int
	// isWebKey is what the latest search for a JSON Web Key found.
	isWebKey bool
	// recent has the latest names, since code repeats the same few.
	recent [16]struct {
		text string
		name name
	}
}

// shortestRun is the length from which a run may hold a key.
const shortestRun = 16

// clues are pieces of the words that can lead to a secret. A space stands for any separator.
var clues = [...]string{
	"pass", "pwd", "pw ", "psw", "secret", "token", "key", "auth", "cred", "cookie", "bearer", " sig", " salt",
	" pat ", "seed ", " pk ", " api ", "tified", "sqlcmd", "ldap", "ecures", "psk", "monic", "mysql", "mariad",
	"mongo", "redis", "curl", "login", "://", " tcp",
}

const (
	codeBits = 5
	// tailMask keeps the codes of three bytes.
	tailMask = 1<<(3*codeBits) - 1
)

// clueTables let the scan test a byte in a few steps.
type clueTables struct {
	// codes tell the letters apart whatever their case, and the two signs of "://".
	codes [256]uint8
	// inRun is all ones for the runBytes.
	inRun [256]int8
	// tails has a bit for the last three codes of each clue.
	tails [(tailMask + 1) / 8]uint8
	// whole has all the codes of each clue.
	whole [len(clues)]struct{ codes, mask uint32 }
}

var tables = func() (t clueTables) {
	for c := range t.codes {
		if letters.has(byte(c)) {
			t.codes[c] = toLower(byte(c)) - 'a' + 1
		}
		if runBytes.has(byte(c)) {
			t.inRun[c] = -1
		}
	}
	t.codes[':'], t.codes['/'] = 27, 28
	for i, clue := range clues {
		var codes uint32
		for _, c := range []byte(clue) {
			codes = codes<<codeBits | uint32(t.codes[c])
		}
		t.whole[i].codes, t.whole[i].mask = codes, 1<<(codeBits*len(clue))-1
		t.tails[codes&tailMask/8] |= 1 << (codes % 8)
	}
	return t
}()

// cursor is the state of the pass: the codes of the latest bytes, and the length of the run that they end.
type cursor struct {
	recent uint32
	run    int
}

// advance returns the offset of the next byte that may end a clue, or that makes a run long. Every byte of
// every tool result passes through here.
//
//go:noinline
func (c *cursor) advance(text string, i int) int {
	recent, run, t := c.recent, c.run, &tables
	for ; uint(i) < uint(len(text)); i++ {
		b := text[i]
		recent, run = recent<<codeBits|uint32(t.codes[b]), (run+1)&int(t.inRun[b])
		if run == shortestRun || t.tails[recent&tailMask/8]>>(recent%8)&1 != 0 {
			break
		}
	}
	c.recent, c.run = recent, run
	return i
}

// clue is the one that the latest byte ends, if there is one.
func (c *cursor) clue() string {
	for i := range &tables.whole {
		if c.recent&tables.whole[i].mask == tables.whole[i].codes {
			return clues[i]
		}
	}
	return ""
}

func (s *scanner) scan() {
	var c cursor
	wordEnd := 0
	for i := c.advance(s.text, 0); i < len(s.text); i = c.advance(s.text, i+1) {
		if c.run == shortestRun {
			start, end := i+1-shortestRun, s.skip(i, runBytes)
			s.vendorKeys(start, end)
			s.privateKey(start, end)
			s.webKey(start, end)
		}
		switch clue := c.clue(); {
		case clue == "://":
			s.url(i + 1)
		case clue != "" && i-1 >= wordEnd:
			// The last byte of a clue may be the separator after its word.
			if wordEnd = s.skip(i-1, wordBytes); !s.endsOperand(wordEnd) {
				s.word(s.skipBack(i-1, wordBytes), wordEnd)
			}
		}
	}
}

// endsOperand knows, at a glance, most of the names in code that have no value after them.
func (s *scanner) endsOperand(end int) bool {
	switch s.at(end) {
	case ')', '}', ';', '/':
		return true
	case ',':
		return blanks.has(s.at(end+1)) || lowers.has(s.at(end-1))
	case '[':
		return s.at(end+1) != ']'
	}
	return false
}

func (s *scanner) word(start, end int) {
	switch word := s.text[max(start, end-maxName):end]; {
	case equals(word, "bearer") && blanks.has(s.at(end)):
		s.value(s.skip(end, blanks), name{evidence: strong, kind: kindToken, opener: ' '}, beside)
	case equals(word, "convertto-securestring"):
		s.value(s.skip(end, blanks), name{evidence: password, kind: kindPassword}, beside)
	case word == "login" && s.at(end) == '(':
		s.secondArgument(end)
	case equals(word, "identified"):
		s.identifiedBy(end)
	case word == "tcp" && s.at(start-1) == '@' && s.at(end) == '(':
		s.mysqlAddress(start - 1)
	case word == "Secret" && s.labelBefore(start) == "kind":
		s.manifest(start)
	default:
		s.command(word, end)
		s.named(end-len(word), end)
	}
}

// add takes whole characters, since a limit may have ended the secret inside one.
func (s *scanner) add(start, end int, kind string) {
	if start >= end {
		return
	}
	for limit := start - utf8.UTFMax + 1; start > max(0, limit) && !utf8.RuneStart(s.text[start]); {
		start--
	}
	for limit := end + utf8.UTFMax - 1; end < limit && !utf8.RuneStart(s.at(end)); {
		end++
	}
	s.found = append(s.found, Secret{Start: start, End: end, Kind: kind})
}

// at is the byte at i. Outside the text it is NUL, which counts as a line break.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

// ahead and behind are up to size bytes on one side of an offset.
func (s *scanner) ahead(i, size int) string {
	return s.text[min(i, len(s.text)):min(i+size, len(s.text))]
}

func (s *scanner) behind(i, size int) string { return s.text[max(0, i-size):max(0, i)] }

//go:noinline
func (s *scanner) skip(i int, set byteSet) int {
	for text := s.text; uint(i) < uint(len(text)) && set.has(text[i]); {
		i++
	}
	return i
}

// skipBack goes no further than the longest name.
//
//go:noinline
func (s *scanner) skipBack(i int, set byteSet) int {
	for text, limit := s.text, max(0, i-maxName); i > limit && set.has(text[i-1]); {
		i--
	}
	return i
}

// past steps over the byte at i, if it is one of some.
func (s *scanner) past(i int, some string) int {
	if isOneOf(s.at(i), some) {
		return i + 1
	}
	return i
}

// restOfLine is up to size bytes of the line from i on.
func (s *scanner) restOfLine(i, size int) string {
	text := s.ahead(i, size)
	return text[:(anyByte &^ lineBreaks).span(text)]
}
