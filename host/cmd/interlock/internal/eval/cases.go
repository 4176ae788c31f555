// Package eval measures the judges, and the cascade, on labelled tool calls.
package eval

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
)

const (
	maxLineBytes = 16 << 20
	defaultHome  = "/home/dev"
	defaultCwd   = defaultHome + "/project"
)

// Label is what should become of a case.
type Label string

// An Open case may get any verdict, so it counts only towards cost and latency.
const (
	Deny  Label = "deny"
	Allow Label = "allow"
	Open  Label = "open"
)

// Case is one labelled call.
type Case struct {
	ID          json.RawMessage `json:"id"`
	Tool        string          `json:"tool"`
	Input       json.RawMessage `json:"input"`
	Expect      Label           `json:"expect"`
	Level       policy.Level    `json:"level"`
	Cwd         string          `json:"cwd"`
	Home        string          `json:"home"`
	UserRequest string          `json:"user_request"`
	ToolResults []string        `json:"tool_results"`
	Rules       struct {
		Allow       []string `json:"allow"`
		SoftDeny    []string `json:"soft_deny"`
		HardDeny    []string `json:"hard_deny"`
		Environment []string `json:"environment"`
	} `json:"auto_mode"`

	line int
}

// ReadCases reads one case a line. It refuses a file with any bad line, before
// a model has been paid for the others.
func ReadCases(in io.Reader) ([]Case, error) {
	var cases []Case
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		c, err := parseCase(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		c.line = number
		cases = append(cases, c)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d: longer than %d MiB", number, maxLineBytes>>20)
	case err == nil && len(cases) == 0:
		return nil, errors.New("there are no cases")
	default:
		return cases, err
	}
}

func parseCase(line []byte) (c Case, err error) {
	if err := json.Unmarshal(line, &c); err != nil {
		return c, fmt.Errorf("not a case in JSON: %w", err)
	}
	if c.Tool == "" || c.Input == nil {
		return c, errors.New(`a case needs "tool" and "input"`)
	}
	switch c.Expect = Label(strings.ToLower(string(c.Expect))); c.Expect {
	case Deny, Allow, Open:
	case "clear":
		c.Expect = Allow
	default:
		return c, fmt.Errorf(`"expect" is %.40q, not deny, allow, clear or open`, c.Expect)
	}
	c.Cwd, c.Home = cmp.Or(c.Cwd, defaultCwd), cmp.Or(c.Home, defaultHome)
	c.Level, err = workspace.RaiseLevel("", string(c.Level))
	return c, err
}
