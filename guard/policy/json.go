package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const maxDepth = 16

// node is a JSON value that knows its line. Unlike a struct or a map, it keeps
// repeated and unknown keys, so that they can be reported.
type node struct {
	// key is the last part of path, as written.
	key, path string
	line      int
	// token is the value of a scalar, or the delimiter that opens any other.
	token    json.Token
	children []*node
}

// fault is why a whole document cannot be read.
type fault struct {
	line          int
	cause, repair string
}

func parse(doc Document) (*node, *fault) {
	data := bytes.TrimPrefix(doc.Data, []byte("\uFEFF"))
	switch {
	case doc.Err != nil:
		return nil, &fault{0, "the file cannot be read: " + doc.Err.Error(), "make it a file that you may read"}
	case len(doc.Data) > MaxDocumentBytes:
		return nil, &fault{0, "the file is larger than 1 MiB", "shorten or split it"}
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return nil, &fault{0, "the file is not UTF-8 text (UTF-16 or a legacy encoding, perhaps)", "save it as UTF-8"}
	case len(bytes.TrimSpace(data)) == 0:
		return nil, &fault{0, "the file is empty", "write a JSON object in it, or delete it"}
	}
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(data, new(json.RawMessage)), &syntax) {
		return nil, syntaxFault(data, syntax)
	}
	t := tree{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), line: 1}
	t.decoder.UseNumber()
	root := &node{}
	if err := t.fill(root, 0); err != nil {
		return nil, &fault{t.line, err.Error(), "remove the value"}
	}
	if root.token != json.Delim('{') && root.token != nil {
		return nil, &fault{root.line, "the document is not a JSON object", "put its fields between { and }"}
	}
	return root, nil
}

func syntaxFault(data []byte, err *json.SyntaxError) *fault {
	before, rest := data[:max(err.Offset-1, 0)], data[max(err.Offset-1, 0):]
	found, _ := utf8.DecodeRune(rest)
	kept := bytes.TrimSpace(before)
	switch {
	case strings.Contains(err.Error(), "unexpected end"):
		return &fault{lineOf(kept), "the JSON ends too early", "close every string, list and object"}
	case strings.Contains(err.Error(), "escape"):
		return &fault{lineOf(before), "a backslash starts no JSON escape", `write \\ or / in a Windows path`}
	case found == '/' || found == '#':
		return &fault{lineOf(before), "JSON has no comments", "remove the comment"}
	case (found == '}' || found == ']') && bytes.HasSuffix(kept, []byte(",")):
		return &fault{lineOf(kept), "a comma follows the last item", "remove the comma"}
	case strings.ContainsRune("'‘’“”", found):
		return &fault{
			lineOf(before), fmt.Sprintf("the quotation mark %c is not JSON", found), `use straight double quotes (")`,
		}
	case found >= utf8.RuneSelf:
		return &fault{
			lineOf(before),
			fmt.Sprintf("the character %U stands outside a string", found),
			"remove it, or type a plain space",
		}
	}
	return &fault{lineOf(before), "this is not JSON: " + err.Error(), "correct the syntax"}
}

func lineOf(before []byte) int { return 1 + bytes.Count(before, []byte("\n")) }

type tree struct {
	data         []byte
	decoder      *json.Decoder
	offset, line int
}

func (t *tree) next() (json.Token, error) {
	token, err := t.decoder.Token()
	end := int(t.decoder.InputOffset())
	t.line += bytes.Count(t.data[t.offset:end], []byte("\n"))
	t.offset = end
	return token, err
}

func (t *tree) fill(n *node, depth int) (err error) {
	if depth > maxDepth {
		return fmt.Errorf("values are nested more than %d deep", maxDepth)
	}
	if n.token, err = t.next(); err != nil {
		return err
	}
	n.line = t.line
	if _, opens := n.token.(json.Delim); !opens {
		return nil
	}
	for t.decoder.More() {
		child := &node{path: n.path}
		if n.token == json.Delim('{') {
			key, err := t.next()
			if err != nil {
				return err
			}
			child.key, _ = key.(string)
			child.path = strings.TrimPrefix(n.path+"."+shorten(child.key), ".")
		}
		if err := t.fill(child, depth+1); err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	_, err = t.next()
	return err
}
