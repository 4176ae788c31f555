package shell

import "strings"

// span is a part of a source, by its offsets.
type span struct{ from, to int }

const (
	// shortestPlainBody is the length from which a here-document is worth looking for.
	shortestPlainBody = 1 << 10
	// maxMisses ends the search in a source whose "<<" are mostly something else.
	maxMisses = 3
)

// plainBodies finds the long here-documents that hold only text, which costs the parser a fraction of what code
// does. They decide only the price of parsing, and never how the source is read.
func (r *Reader) plainBodies(source string) []span {
	var bodies []span
	// start is where the code before the next of them begins.
	start, misses := 0, 0
	for at := 0; misses < maxMisses && len(source)-at > shortestPlainBody && strings.Contains(source[at:], "<<"); {
		at += strings.Index(source[at:], "<<")
		line, rest, _ := strings.Cut(source[at+len("<<"):], "\n")
		at = len(source) - len(rest)
		body, end := bodyAfter(line, rest)
		if !r.pay(workPerByte * end) {
			break
		}
		if len(body) == end || strings.Contains(line, "<<") {
			misses++
			continue
		}
		if len(body) < shortestPlainBody {
			at += end
			continue
		}
		// Only the parser knows whether that "<<" is an operator, and no part of a string or a comment.
		if _, err := r.parseWith(source[start:at], nil); err == nil || !strings.Contains(err.Error(), "here-document") {
			misses++
			continue
		}
		isQuoted := strings.IndexAny(strings.TrimLeft(line, "- \t"), `'"\`) == 0
		if isQuoted || !strings.Contains(body, "$(") && !strings.Contains(body, "`") {
			bodies = append(bodies, span{from: at, to: at + len(body)})
		}
		at += end
		start = at
	}
	return bodies
}

// bodyAfter gives the lines of rest before the delimiter with which line starts, and the offset after that.
// If the delimiter never comes, the body ends at that offset too.
func bodyAfter(line, rest string) (body string, end int) {
	delimiter := strings.TrimLeft(line, "- \t'\"\\")
	if i := strings.IndexAny(delimiter, " \t\r'\";&|<>)"); i >= 0 {
		delimiter = delimiter[:i]
	}
	for text := range strings.Lines(rest) {
		if strings.HasPrefix(strings.TrimLeft(text, "\t"), delimiter) &&
			len(strings.TrimSpace(text)) == len(delimiter) {
			return rest[:end], end + len(text)
		}
		end += len(text)
	}
	return rest, end
}
