package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/agents"
)

// jsonEditor edits a JSON file with a list of hooks, or of groups of hooks.
type jsonEditor struct {
	agents.JSONFile
	// entry is what joins the list, with %s for the quoted command.
	entry string
}

func (s jsonEditor) parse(text []byte) (*jsonedit.Document, error) {
	document, err := jsonedit.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case !s.AllowsComments && !document.Standard():
		return nil, errors.New("it has comments or a trailing comma, which make it invalid for this agent")
	case !s.AllowsBOM && bytes.HasPrefix(text, []byte("\ufeff")):
		return nil, errors.New("it starts with a byte order mark, for which this agent may skip it: " +
			"save it as plain UTF-8")
	}
	return document, nil
}

// registered is one copy of the hook, and the group that it is in, if any.
type registered struct{ handler, group *jsonedit.Node }

func (r registered) line() *jsonedit.Node { return r.handler.Member("command") }

func (s jsonEditor) copies(document *jsonedit.Document, hook command) (found []registered) {
	addIfOurs := func(r registered) {
		if _, ok := hook.programIn(r.line().Text()); ok {
			found = append(found, r)
		}
	}
	for _, entry := range document.Get(s.List...).Elements() {
		addIfOurs(registered{handler: entry})
		for _, inner := range entry.Member("hooks").Elements() {
			addIfOurs(registered{handler: inner, group: entry})
		}
	}
	return found
}

// handler finds the first copy of the hook.
func (s jsonEditor) handler(document *jsonedit.Document, hook command) (handler, group *jsonedit.Node) {
	if found := s.copies(document, hook); len(found) > 0 {
		return found[0].handler, found[0].group
	}
	return nil, nil
}

func (s jsonEditor) approves(text []byte, hook command) bool {
	document, err := s.parse(text)
	return err == nil &&
		slices.ContainsFunc(s.copies(document, hook), func(r registered) bool { return lineApproves(r.line().Text()) })
}

func (s jsonEditor) find(text []byte, hook command) (string, error) {
	document, err := s.parse(text)
	if err != nil {
		return "", err
	}
	handler, _ := s.handler(document, hook)
	if handler == nil {
		return "", nil
	}
	program, _ := hook.programIn(handler.Member("command").Text())
	return program, nil
}

func (s jsonEditor) add(text []byte, hook command) ([]byte, error) {
	document, err := s.parse(text)
	if err != nil {
		return nil, err
	}
	if s.Versioned && document.Get("version") == nil {
		if err := document.Set([]string{"version"}, "1"); err != nil {
			return nil, err
		}
	}
	line := jsonedit.Quote(hook.String())
	if handler, _ := s.handler(document, hook); handler == nil {
		err = document.Append(s.List, fmt.Sprintf(s.entry, line))
	}
	// Every copy is brought up to date, since one that was left could go on approving. An edit outdates
	// the nodes, so they are looked up each time.
	for i := range s.copies(document, hook) {
		if old := s.copies(document, hook)[i].line(); err == nil && old.Text() != hook.String() {
			err = document.Replace(old, line)
		}
	}
	return document.Bytes(), err
}

func (s jsonEditor) remove(text []byte, hook command) ([]byte, error) {
	document, err := jsonedit.Parse(text)
	if err != nil {
		return nil, err
	}
	for node, group := s.handler(document, hook); node != nil; node, group = s.handler(document, hook) {
		if group != nil && node.Alone() {
			node = group
		}
		// The list and its parent go too, when nothing else is in them.
		for level := len(s.List); level > 0 && node.Alone() && (level > 1 || !s.Versioned); level-- {
			node = node.Parent()
		}
		if s.Dedicated && len(document.Get(s.List...).Elements()) == 1 && node.Alone() {
			return nil, nil
		}
		if err := document.Remove(node); err != nil {
			return nil, err
		}
		text = document.Bytes()
	}
	return text, nil
}
