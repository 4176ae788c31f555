package policy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxProblems bounds the list for one document, which a person has to read.
const maxProblems = 50

// reader takes typed values from one document, and notes what it must refuse.
// A nil node is an absent value, which is never an error by itself.
type reader struct {
	source   string
	origin   Origin
	problems []Problem
	// whole names what a refused value takes with it. When it is empty, only
	// the value itself is lost.
	whole   string
	refused bool
}

func (r *reader) open(doc Document, inactive string) *node {
	root, fault := parse(doc)
	if fault != nil {
		r.refused = true
		r.note(fault.line, fault.cause, inactive, fault.repair)
	}
	return root
}

func (r *reader) note(line int, cause, inactive, repair string) {
	switch {
	case len(r.problems) < maxProblems:
		r.problems = append(r.problems, Problem{
			Source: r.source, Line: line, Cause: cause, Inactive: inactive, Repair: repair,
		})
	case len(r.problems) == maxProblems:
		r.problems = append(r.problems, Problem{
			Source:   r.source,
			Line:     line,
			Cause:    "there are more problems than are listed",
			Inactive: inactive,
			Repair:   "repair those above, and check again",
		})
	}
}

func (r *reader) refuse(n *node, cause, repair string) {
	r.refused = true
	inactive := r.whole
	if inactive == "" {
		inactive = "this value"
	}
	if n.path != "" {
		cause = quote(n.path) + " " + cause
	}
	r.note(n.line, cause, inactive, repair)
}

func (r *reader) place(n *node) Place { return Place{Origin: r.origin, Source: r.source, Line: n.line} }

// members gives an object's values in order, less nulls and notes such as $schema.
func (r *reader) members(n *node) []*node {
	if n == nil || n.token == nil {
		return nil
	}
	if n.token != json.Delim('{') {
		r.refuse(n, "is not an object", "put its fields between { and }")
		return nil
	}
	last := make(map[string]*node, len(n.children))
	for _, child := range n.children {
		if earlier := last[fold(child.key)]; earlier != nil {
			r.note(earlier.line, quote(child.path)+" is given again on line "+strconv.Itoa(child.line),
				"the earlier value", "keep one of them")
		}
		last[fold(child.key)] = child
	}
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool {
		return last[fold(child.key)] != child || child.token == nil || strings.HasPrefix(child.key, "$")
	})
}

func (r *reader) object(n *node, keys ...string) map[string]*node {
	fields := map[string]*node{}
	for _, member := range r.members(n) {
		if key := fold(member.key); slices.Contains(keys, key) {
			fields[key] = member
		} else {
			r.note(member.line, quote(member.path)+" is not a known key", "this key",
				suggest(key, keys, "remove it; the keys here are "+strings.Join(keys, ", ")))
		}
	}
	return fields
}

func (r *reader) require(n *node, fields map[string]*node, keys ...string) {
	for _, key := range keys {
		if fields[key] == nil {
			r.refuse(n, "lacks the key "+quote(key), "add it")
		}
	}
}

func (r *reader) list(n *node, limit int) []*node {
	switch {
	case n == nil:
	case n.token != json.Delim('['):
		r.refuse(n, "is not a list", "put its items between [ and ]")
	case len(n.children) > limit:
		r.refuse(n, fmt.Sprintf("has more than %d items", limit), "shorten it")
	default:
		return n.children
	}
	return nil
}

// text is empty for a value that is absent or refused.
func (r *reader) text(n *node) string {
	if n == nil {
		return ""
	}
	text, _ := n.token.(string)
	if text = strings.TrimSpace(text); text == "" {
		r.refuse(n, "needs a string that is not empty", "write one, in double quotes")
	}
	return text
}

func (r *reader) choice(n *node, choices ...string) string {
	text := fold(r.text(n))
	if text == "" || slices.Contains(choices, text) {
		return text
	}
	r.refuse(n, "cannot be "+quote(text), suggest(text, choices, "write one of "+strings.Join(choices, ", ")))
	return ""
}

func (r *reader) boolean(n *node) (value, ok bool) {
	if n == nil {
		return false, false
	}
	if value, ok = n.token.(bool); !ok {
		r.refuse(n, "is not a boolean", "write true or false, without quotes")
	}
	return value, ok
}

// onOff also takes booleans, which is what YAML makes of a bare on or off.
func (r *reader) onOff(n *node) (on, ok bool) {
	if on, ok = n.token.(bool); ok {
		return on, true
	}
	choice := r.choice(n, "on", "off")
	return choice == "on", choice != ""
}

// integer is 0 for a value that is absent or refused.
func (r *reader) integer(n *node, highest int) int {
	if n == nil {
		return 0
	}
	number, _ := n.token.(json.Number)
	value, err := number.Float64()
	if err == nil && value >= 1 && value <= float64(highest) && value == float64(int(value)) {
		return int(value)
	}
	wanted := "1"
	if highest > 1 {
		wanted = fmt.Sprintf("a whole number from 1 to %d", highest)
	}
	r.refuse(n, "must be "+wanted, "write "+wanted+", without quotes")
	return 0
}

func fold(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

// quote makes a user's text safe to show: short, and free of control characters.
func quote(s string) string { return strconv.Quote(shorten(s)) }

func shorten(s string) string {
	const limit = 120
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
