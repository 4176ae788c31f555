package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// The parser has no depth limit, and in WebAssembly a stack overflow ends the
// VM. So its input is rationed, and the stack is measured between rations.
const (
	// maxFrames leaves room for 64 levels of any construct. V8 fails near 6,000.
	maxFrames = 1600
	// A ration holds no more punctuation than could add this many frames.
	framesPerRation = 800
	// On a stack that is no deeper than usualFrames, a ration may fill all the room that is left.
	usualFrames = 256
	// An opening bracket may start an arithmetic expression, which descends through every precedence level.
	framesPerBracket, framesPerPunctuation = 20, 6
)

// The prices of parsing. The text of a long here-document costs only its bytes.
const (
	workPerParser                                         = 2500
	workPerParsedByte, workPerParsedWord, workPerOperator = 10, 120, 500
	// Measuring a stack takes time in proportion to its depth.
	workPerFrame = 50
)

var (
	errTooDeep = errors.New("nested too deeply")
	errTooLong = errors.New("too much work")
)

func isTooDeep(err error) bool { return errors.Is(err, errTooDeep) }

type rationedReader struct {
	rest    string
	spent   int
	tooDeep bool
	// pay reports whether the parser may go on. tooLong says that it may not.
	pay     func(units int) bool
	tooLong bool
	// offset is that of rest, and plain are the bodies that have not ended before it.
	offset int
	plain  []span
}

func (r *rationedReader) Read(p []byte) (int, error) {
	if r.rest == "" {
		return 0, io.EOF
	}
	units := 0
	if r.spent >= framesPerRation {
		r.spent = usualFrames - maxFrames
		if isDeeperThan(usualFrames) {
			if r.tooDeep = isDeeperThan(maxFrames); r.tooDeep {
				return 0, errTooDeep
			}
			r.spent, units = 0, workPerFrame*maxFrames
		}
	}
	// The parser peeks ahead, so a ration is never just a byte or two.
	const shortest = 8
	for len(r.plain) > 0 && r.plain[0].to <= r.offset {
		r.plain = r.plain[1:]
	}
	n, stackUnits := 0, units
	for n < len(p) && n < len(r.rest) && (r.spent < framesPerRation || n < shortest) {
		switch c := r.rest[n]; {
		case facts.IsNameByte(c), c == ' ' && n > 0 && r.rest[n-1] == ' ':
		case c == '(' || c == '[' || c == '?' || c == ':':
			r.spent, units = r.spent+framesPerBracket, units+workPerParsedWord
		case c == ';' || c == '|' || c == '&' || c == '\n' || c == '$' || c == '`':
			r.spent, units = r.spent+framesPerPunctuation, units+workPerOperator
		case c >= utf8.RuneSelf:
			r.spent += framesPerPunctuation
		default:
			r.spent, units = r.spent+framesPerPunctuation, units+workPerParsedWord
		}
		n++
	}
	if len(r.plain) > 0 && r.offset+n > r.plain[0].from {
		plainBytes := min(r.offset+n, r.plain[0].to) - max(r.offset, r.plain[0].from)
		units -= (units - stackUnits) * plainBytes / n
	}
	if r.tooLong = !r.pay(units + workPerParsedByte*n); r.tooLong {
		return 0, errTooLong
	}
	copy(p, r.rest[:n])
	r.rest, r.offset = r.rest[n:], r.offset+n
	return n, nil
}

func isDeeperThan(frames int) bool {
	var frame [1]uintptr
	return runtime.Callers(frames, frame[:]) > 0
}

// parseScript returns the statements before the first error. Of a long file it returns the first, and
// leaves most of the budget for following them.
func (r *Reader) parseScript(source string) parsedScript {
	const toFollow = 3
	spent := 0
	input := rationed(source, func(units int) bool {
		spent += units
		return r.Paths.Work.Affords(toFollow*spent) && r.pay(units)
	})
	input.plain = r.plainBodies(source)
	script := parsedScript{whole: r.pay(workPerParser)}
	for statement, err := range syntax.NewParser().StmtsSeq(input) {
		if err != nil || input.tooLong {
			script.whole = false
			break
		}
		script.statements = append(script.statements, statement)
	}
	return script
}

func rationed(source string, pay func(units int) bool) *rationedReader {
	// Both repairs keep the offsets true. To a shell, a "#" after a carriage return starts no comment.
	input := &rationedReader{rest: strings.ReplaceAll(source, "\r#", "_#"), pay: pay}
	if rest, ok := strings.CutPrefix(input.rest, "\ufeff"); ok {
		input.rest = "   " + rest
	}
	return input
}

func (r *Reader) parseAnew(source string) (*syntax.File, error) {
	return r.parseWith(source, r.plainBodies(source))
}

func (r *Reader) parseWith(source string, plain []span) (*syntax.File, error) {
	r.pay(workPerParser)
	input := rationed(source, r.pay)
	input.plain = plain
	file, err := syntax.NewParser().Parse(input, "")
	if input.tooDeep {
		return nil, errTooDeep
	}
	if input.tooLong {
		return nil, errTooLong
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}
