package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

const (
	blockStart = "# interlock: begin"
	blockEnd   = "# interlock: end"
	setAside   = "# interlock: was "
)

// textEditor edits a TOML or YAML file. The hook is a marked block at its end,
// since their libraries lose the user's layout.
type textEditor struct {
	// block has %s for the quoted command.
	block string
	// assign follows a key, and empty is the value of "hooks" when there are none.
	assign, empty string
}

func (s textEditor) find(text []byte, hook command) (string, error) {
	for line := range strings.Lines(string(text)) {
		value, ok := s.valueOf("command", strings.TrimLeft(line, " \t-"))
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		if program, ours := hook.programIn(value); ok && ours {
			return program, nil
		}
	}
	return "", nil
}

func (s textEditor) valueOf(key, line string) (string, bool) {
	name, value, found := strings.Cut(strings.TrimPrefix(line, "\ufeff"), s.assign)
	return strings.TrimSpace(value), found && strings.TrimRight(name, " \t") == key
}

func (s textEditor) add(text []byte, hook command) ([]byte, error) {
	if program, _ := s.find(text, hook); program == hook.program {
		return text, nil
	}
	text, err := s.remove(text, hook)
	if err != nil {
		return nil, err
	}
	block := fmt.Sprintf(s.block, jsonedit.Quote(hook.String()))
	lines := slices.Collect(strings.Lines(string(text)))
	for i, line := range lines {
		if value, ok := s.valueOf("hooks", line); ok && value == s.empty {
			lines[i] = strings.Replace(line, "hooks", setAside+"hooks", 1)
		} else if ok {
			return nil, fmt.Errorf("line %d already sets hooks; add this one to them by hand:\n\n%s", i+1, block)
		}
	}
	block = strings.ReplaceAll("\n"+blockStart+"\n"+block+blockEnd+"\n", "\n", newlineOf(string(text)))
	return []byte(strings.Join(lines, "") + block), nil
}

func (s textEditor) remove(text []byte, hook command) ([]byte, error) {
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text (was it saved as UTF-16?)")
	}
	before, rest, started := strings.Cut(string(text), blockStart)
	block, after, ended := strings.Cut(rest, blockEnd)
	program, _ := s.find(text, hook)
	switch {
	case !started && program == "":
		return text, nil
	case !ended || strings.Count(block, "\n") != strings.Count(s.block, "\n")+1:
		return nil, errors.New("the hook's lines have been edited: remove them by hand")
	}
	newline := newlineOf(block)
	after = strings.TrimPrefix(after, newline)
	if after == "" || strings.HasSuffix(before, newline+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	return append([]byte{}, strings.Replace(before, setAside, "", 1)+after...), nil
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
