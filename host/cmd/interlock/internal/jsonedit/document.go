// Package jsonedit changes one place in a user's JSON file, and leaves every
// other byte as it was: layout, key order, comments, line ends and BOM.
package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Document is a JSON object, which may have comments and trailing commas.
type Document struct {
	bom, text []byte
	root      hujson.Value
}

// Parse takes a blank file for an empty object.
func Parse(data []byte) (*Document, error) {
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	d := &Document{bom: data[:len(data)-len(text)]}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text (was it saved as UTF-16?)")
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	if err := d.reset(text); err != nil {
		return nil, err
	}
	if d.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return d, nil
}

func (d *Document) reset(text []byte) (err error) {
	d.text = text
	if d.root, err = hujson.Parse(text); err != nil {
		return fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return nil
}

// Bytes is the file as edited so far.
func (d *Document) Bytes() []byte { return slices.Concat(d.bom, d.text) }

// Standard reports whether the text has neither comments nor trailing commas.
func (d *Document) Standard() bool { return d.root.IsStandard() }

// Node is a value and the way to it. After an edit, no earlier Node may be used.
type Node struct {
	value  *hujson.Value
	parent *Node
	index  int
}

// Get follows object keys from the root. It returns nil if one is missing.
func (d *Document) Get(path ...string) *Node {
	node := &Node{value: &d.root}
	for _, key := range path {
		node = node.Member(key)
	}
	return node
}

// Member is the last member of that name, which is the one that agents read.
func (n *Node) Member(key string) *Node {
	if n == nil {
		return nil
	}
	if object, ok := n.value.Value.(*hujson.Object); ok {
		for i := len(object.Members) - 1; i >= 0; i-- {
			if member := &object.Members[i]; member.Name.Value.(hujson.Literal).String() == key {
				return &Node{value: &member.Value, parent: n, index: i}
			}
		}
	}
	return nil
}

// Elements is empty for anything but an array.
func (n *Node) Elements() []*Node {
	var nodes []*Node
	if n != nil {
		if array, ok := n.value.Value.(*hujson.Array); ok {
			for i := range array.Elements {
				nodes = append(nodes, &Node{value: &array.Elements[i], parent: n, index: i})
			}
		}
	}
	return nodes
}

// Text is a string's content or another literal's spelling, and otherwise empty.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	literal, _ := n.value.Value.(hujson.Literal)
	return literal.String()
}

// Is reports whether n is a literal with exactly that spelling, which tells true from "true".
func (n *Node) Is(spelling string) bool {
	if n == nil {
		return false
	}
	literal, _ := n.value.Value.(hujson.Literal)
	return string(literal) == spelling
}

// Type is the type of a JSON value, worded for a message.
type Type string

// The types of JSON.
const (
	Object  Type = "an object"
	List    Type = "a list"
	String  Type = "a string"
	Number  Type = "a number"
	Boolean Type = "true or false"
	Null    Type = "null"
)

// Type is empty if there is no n.
func (n *Node) Type() Type {
	if n == nil {
		return ""
	}
	switch n.value.Value.Kind() {
	case '{':
		return Object
	case '[':
		return List
	case '"':
		return String
	case '0':
		return Number
	case 't', 'f':
		return Boolean
	}
	return Null
}

// Keys are in the file's order, and empty for anything but an object.
func (n *Node) Keys() []string {
	var keys []string
	if n != nil {
		if object, ok := n.value.Value.(*hujson.Object); ok {
			for _, member := range object.Members {
				keys = append(keys, member.Name.Value.(hujson.Literal).String())
			}
		}
	}
	return keys
}

// Index is n's position in its parent, or -1 if there is no n.
func (n *Node) Index() int {
	if n == nil {
		return -1
	}
	return n.index
}

// Parent is nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// Alone reports whether n is all that its parent holds.
func (n *Node) Alone() bool { return n.parent != nil && len(n.parent.children()) == 1 }

// child spans an element, or a member from its name to its value.
type child struct{ first, last *hujson.Value }

// end is where the comma after the child is, or would be.
func (c child) end() int { return c.last.EndOffset + len(c.last.AfterExtra) }

func (n *Node) children() []child {
	var children []child
	if object, ok := n.value.Value.(*hujson.Object); ok {
		for i := range object.Members {
			children = append(children, child{&object.Members[i].Name, &object.Members[i].Value})
		}
	}
	for _, element := range n.Elements() {
		children = append(children, child{element.value, element.value})
	}
	return children
}
