package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Quote is the JSON for a string.
func Quote(text string) string { return string(hujson.String(text)) }

// Append adds JSON text to the array at path, and makes what is missing of the path.
func (d *Document) Append(path []string, element string) error {
	node := d.Get(path...)
	switch {
	case node == nil || node.Text() == "null":
		return d.Set(path, "["+element+"]")
	case node.Type() != List:
		return fmt.Errorf("%s is not a list", strings.Join(path, "."))
	}
	return d.insert(node, "", element)
}

// Set puts JSON text at path, and makes what is missing of the path.
func (d *Document) Set(path []string, value string) error {
	if node := d.Get(path...); node != nil {
		return d.Replace(node, value)
	}
	above, key := path[:len(path)-1], Quote(path[len(path)-1])
	parent := d.Get(above...)
	switch {
	case parent == nil || parent.Text() == "null":
		return d.Set(above, "{"+key+":"+value+"}")
	case parent.Type() != Object:
		return fmt.Errorf("%s is not an object", strings.Join(above, "."))
	}
	return d.insert(parent, key+": ", value)
}

// Replace puts JSON text in a node's place.
func (d *Document) Replace(node *Node, value string) error {
	start := node.value.StartOffset
	return d.splice(start, node.value.EndOffset, d.layOut(value, d.indentAt(start)))
}

// insert adds a last child, laid out like the one before it.
func (d *Document) insert(container *Node, label, value string) error {
	children := container.children()
	if len(children) == 0 {
		start, end := container.value.StartOffset+1, container.value.EndOffset-1
		outer := d.indentAt(start)
		inner := outer + d.indentUnit()
		text := d.newline() + inner + label + d.layOut(value, inner)
		if blank(d.text[start:end]) {
			return d.splice(start, end, text+d.newline()+outer)
		}
		return d.splice(start, start, text)
	}
	last := children[len(children)-1]
	at := last.last.EndOffset
	if !bytes.ContainsRune(last.first.BeforeExtra, '\n') {
		return d.splice(at, at, ", "+label+value)
	}
	indent := d.indentAt(last.first.StartOffset)
	return d.splice(at, at, ","+d.newline()+indent+label+d.layOut(value, indent))
}

// Remove takes a member or an element out. It undoes an Append or a Set.
func (d *Document) Remove(node *Node) error {
	container := node.parent.value
	children := node.parent.children()
	gone := children[node.index]
	start, end := gone.first.StartOffset, gone.last.EndOffset
	if blank(gone.first.BeforeExtra) {
		start -= len(gone.first.BeforeExtra)
	}
	switch {
	case d.text[gone.end()] == ',' && (node.index == 0 || node.index < len(children)-1):
		end = gone.end() + 1
	case node.index > 0:
		comma := children[node.index-1].end()
		return d.splice(comma, end, string(d.text[comma+1:start]))
	}
	inside, closing := container.StartOffset+1, container.EndOffset-1
	if start == inside && blank(d.text[end:closing]) {
		end = closing
	}
	return d.splice(start, end, "")
}

func (d *Document) splice(start, end int, text string) error {
	return d.reset(slices.Concat(d.text[:start], []byte(text), d.text[end:]))
}

func (d *Document) layOut(value, indent string) string {
	var out bytes.Buffer
	if json.Indent(&out, []byte(value), indent, d.indentUnit()) != nil {
		return value // for splice to refuse
	}
	return strings.ReplaceAll(out.String(), "\n", d.newline())
}

func (d *Document) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) indentUnit() string {
	unit := ""
	if members := d.Get().children(); len(members) > 0 {
		unit = d.indentAt(members[0].first.StartOffset)
	}
	return cmp.Or(unit, "  ")
}

func (d *Document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func blank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
