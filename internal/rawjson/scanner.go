package rawjson

// Action tells a Scanner what to do with a value.
type Action uint8

const (
	// Skip passes over the value.
	Skip Action = iota
	// Enter visits the children of an object or array, and skips anything else.
	Enter
	// Read hands the value's bytes to Visitor.Piece.
	Read
)

// Visitor steers a Scanner. It must not keep the slices that it is given.
type Visitor interface {
	// Begin announces a value by its key, which is nil outside an object, and
	// its first byte. The document itself has depth 0.
	Begin(depth int, key []byte, first byte) Action
	// Piece is the next part of a value being read.
	Piece(data []byte, last bool)
	// End follows every Begin, once the value is complete.
	End(depth int)
}

// Longer keys are cut. None that a visitor looks for is that long, even with
// every letter escaped.
const maxKey = 256

// shortKey is longer than the keys of the APIs.
const shortKey = 32

type state uint8

const (
	beforeValue state = iota
	beforeKey
	inKey
	beforeColon
	inValue
	afterValue
	done
	broken
)

// Scanner walks one JSON document as its chunks arrive, and keeps none of them.
type Scanner struct {
	Visitor Visitor

	state    state
	entered  []byte // the opening bracket of each entered container
	key      []byte
	reading  bool
	nesting  int // open brackets inside the value being passed over
	inString bool
	escaped  bool

	fed, offset, memberStart int
}

// Done reports whether the document has ended.
func (s *Scanner) Done() bool { return s.state == done }

// Broken reports whether the scanner has met something that is not JSON.
func (s *Scanner) Broken() bool { return s.state == broken }

// Offset is where, in the whole document, the value of a Begin starts or the
// value of an End stops.
func (s *Scanner) Offset() int { return s.offset }

// MemberStart is the offset of the comma before the latest top-level member,
// or of the byte after the opening brace.
func (s *Scanner) MemberStart() int { return s.memberStart }

// AwaitsMember reports whether the chunk ended after MemberStart, before that
// member's Begin.
func (s *Scanner) AwaitsMember() bool { return len(s.entered) == 1 && s.state < inValue }

// Feed scans a chunk, and returns how much of it belongs to the document.
func (s *Scanner) Feed(chunk []byte) int {
	i := 0
	for i < len(chunk) && s.state < done {
		switch {
		case s.state == inValue:
			i = s.passValue(chunk, i)
		case s.state == inKey:
			i = s.passKey(chunk, i)
		case isSpace(chunk[i]):
			i++
		default:
			i = s.token(chunk, i)
		}
	}
	s.fed += len(chunk)
	return i
}

func (s *Scanner) token(chunk []byte, i int) int {
	switch b := chunk[i]; {
	case (b == '}' || b == ']') && len(s.entered) > 0:
		s.entered = s.entered[:len(s.entered)-1]
		s.endValue(i + 1)
	case s.state == beforeValue && s.inObject():
		return s.beginValue(chunk, i, Unescape(s.key))
	case s.state == beforeValue:
		return s.beginValue(chunk, i, nil)
	case s.state == beforeKey && b == '"':
		return s.beginKey(chunk, i+1)
	case s.state == beforeColon && b == ':':
		s.state = beforeValue
	case s.state == afterValue && b == ',':
		s.expectChild(i)
	default:
		s.state = broken
	}
	return i + 1
}

// beginKey goes straight on to the value if the key is short and plain, and the chunk holds the start of both.
func (s *Scanner) beginKey(chunk []byte, start int) int {
	rest := chunk[start:min(len(chunk), start+shortKey)]
	for n, b := range rest {
		if b == '"' && n+2 < len(rest) && rest[n+1] == ':' && (rest[n+2] == '"' || rest[n+2] == '[' || rest[n+2] == '{') {
			return s.beginValue(chunk, start+n+2, rest[:n])
		}
		if b == '"' || b == '\\' {
			break
		}
	}
	if s.state, s.key = inKey, s.key[:0]; s.key == nil {
		s.key = []byte{} // An empty key is not the lack of one.
	}
	return start
}

func (s *Scanner) inObject() bool { return len(s.entered) > 0 && s.entered[len(s.entered)-1] == '{' }

func (s *Scanner) expectChild(at int) {
	s.state = beforeValue
	if s.inObject() {
		s.state = beforeKey
	}
	if len(s.entered) == 1 {
		s.memberStart = s.fed + at
	}
}

func (s *Scanner) beginValue(chunk []byte, i int, key []byte) int {
	first := chunk[i]
	s.offset = s.fed + i
	action := s.Visitor.Begin(len(s.entered), key, first)
	if action == Enter && (first == '{' || first == '[') {
		s.entered = append(s.entered, first)
		s.expectChild(i + 1)
		return i + 1
	}
	s.state, s.reading = inValue, action == Read
	return s.passValue(chunk, i)
}

func (s *Scanner) endValue(at int) {
	s.state = afterValue
	if len(s.entered) == 0 {
		s.state = done
	}
	s.offset = s.fed + at
	s.Visitor.End(len(s.entered))
}

func (s *Scanner) passKey(chunk []byte, start int) int {
	end, closed := s.passString(chunk, start)
	text := chunk[start:end]
	if closed {
		text, s.state = text[:len(text)-1], beforeColon
	}
	s.key = append(s.key, text[:min(len(text), maxKey-len(s.key))]...)
	return end
}

// passString moves through a string's content and its closing quote.
func (s *Scanner) passString(chunk []byte, i int) (end int, closed bool) {
	if s.escaped {
		s.escaped = false
		i++
	}
	if length := closingQuote(chunk[i:]); length >= 0 {
		return i + length + 1, true
	}
	s.escaped = endsInEscape(chunk[i:])
	return len(chunk), false
}

func (s *Scanner) passValue(chunk []byte, start int) int {
	i, complete := start, false
	for i < len(chunk) && !complete {
		if s.inString {
			var closed bool
			i, closed = s.passString(chunk, i)
			s.inString, complete = !closed, closed && s.nesting == 0
			continue
		}
		switch b := chunk[i]; {
		case b == '"':
			s.inString = true
		case b == '{' || b == '[':
			s.nesting++
		case s.nesting == 0:
			if complete = endsLiteral(b); complete {
				continue
			}
		case b == '}' || b == ']':
			s.nesting--
			complete = s.nesting == 0
		}
		i++
	}
	if s.reading {
		s.Visitor.Piece(chunk[start:i], complete)
	}
	if complete {
		s.endValue(i)
	}
	return i
}

// Skipper is the Visitor of a Scanner that only looks for the document's end.
type Skipper struct{}

// Begin implements Visitor.
func (Skipper) Begin(int, []byte, byte) Action { return Skip }

// Piece implements Visitor.
func (Skipper) Piece([]byte, bool) {}

// End implements Visitor.
func (Skipper) End(int) {}
