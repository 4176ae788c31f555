package secrets

// byteSet is a union of the classes below.
type byteSet uint16

const (
	lowers byteSet = 1 << iota
	uppers
	digits
	hexLetters
	underscore
	hyphen
	dots       // . and ~
	base64Sign // + and /
	padding    // =
	blanks
	lineBreaks // NUL too, which ends a variable in /proc/PID/environ
	quotes
	others

	letters      = lowers | uppers
	alphanumeric = letters | digits
	hexDigits    = digits | hexLetters
	identifier   = alphanumeric | underscore
	wordBytes    = identifier | hyphen
	base64Bytes  = alphanumeric | base64Sign | padding
	// runBytes make up keys, in any of their alphabets.
	runBytes = wordBytes | dots | base64Sign
	spaces   = blanks | lineBreaks
	// anyByte leaves out the one class that overlaps others, so that a class can be taken away from it.
	anyByte = (others<<1 - 1) &^ hexLetters
	visible = anyByte &^ spaces
)

var classes = func() (table [256]byteSet) {
	for _, class := range [...]struct {
		set     byteSet
		members string
	}{
		{lowers, "abcdefghijklmnopqrstuvwxyz"}, {uppers, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}, {digits, "0123456789"},
		{hexLetters, "abcdefABCDEF"}, {underscore, "_"}, {hyphen, "-"}, {dots, ".~"}, {base64Sign, "+/"},
		{padding, "="}, {blanks, " \t"}, {lineBreaks, "\n\r\x00"}, {quotes, "\"'`"},
	} {
		for _, c := range []byte(class.members) {
			table[c] |= class.set
		}
	}
	for c := range table {
		if table[c] == 0 {
			table[c] = others
		}
	}
	return table
}()

func (set byteSet) has(c byte) bool { return classes[c]&set != 0 }

// span is the length of the start of a text that is in the set.
//
//go:noinline
func (set byteSet) span(text string) int {
	for i := range len(text) {
		if !set.has(text[i]) {
			return i
		}
	}
	return len(text)
}

// spanBack is span for the end of a text.
//
//go:noinline
func (set byteSet) spanBack(text string) int {
	for i := len(text); i > 0; i-- {
		if !set.has(text[i-1]) {
			return len(text) - i
		}
	}
	return len(text)
}

func (set byteSet) hasAll(text string) bool { return set.span(text) == len(text) }

// classesOf is the union of the classes of a text's bytes.
//
//go:noinline
func classesOf(text string) (set byteSet) {
	for i := range len(text) {
		set |= classes[text[i]]
	}
	return set
}

// includes reports whether a set has every class of another.
func (set byteSet) includes(wanted byteSet) bool { return set&wanted == wanted }

func isOneOf(c byte, members string) bool {
	for i := range len(members) {
		if members[i] == c {
			return true
		}
	}
	return false
}

func toLower(c byte) byte {
	if uppers.has(c) {
		return c + 'a' - 'A'
	}
	return c
}

// The functions below ignore the case of the text. What they look for is in lower case. They know ASCII alone,
// because Unicode's tables change with Go's releases.

//go:noinline
func startsWith(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if toLower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}

func endsWith(text, suffix string) bool {
	return len(text) >= len(suffix) && startsWith(text[len(text)-len(suffix):], suffix)
}

func equals(text, word string) bool { return len(text) == len(word) && startsWith(text, word) }

// words is a list to compare a text with.
type words []string

//go:noinline
func (list words) has(text string) bool {
	for _, word := range list {
		if len(text) == len(word) && toLower(text[0]) == word[0] && startsWith(text, word) {
			return true
		}
	}
	return false
}

//go:noinline
func (list words) start(text string) bool {
	for _, word := range list {
		if len(text) >= len(word) && toLower(text[0]) == word[0] && startsWith(text, word) {
			return true
		}
	}
	return false
}

//go:noinline
func (list words) end(text string) bool {
	for _, word := range list {
		start := len(text) - len(word)
		if start >= 0 && toLower(text[start]) == word[0] && startsWith(text[start:], word) {
			return true
		}
	}
	return false
}

//go:noinline
func (list words) occurIn(text string) bool {
	for i := range len(text) {
		first := toLower(text[i])
		for _, word := range list {
			if word[0] == first && startsWith(text[i:], word) {
				return true
			}
		}
	}
	return false
}
