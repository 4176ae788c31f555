package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const (
	maxPayload = 32 << 20
	// An agent whose write to the hook fails may run the call, so the rest of an
	// oversized payload is read and dropped, up to here.
	maxDrained = 1 << 30
)

// payload has the fields of every agent. Cursor, Copilot and Grok also run the
// hooks in Claude Code's settings, so any hook may be sent any payload.
type payload struct {
	Event      string `json:"hook_event_name"`
	EventCamel string `json:"hookEventName"`

	Tool       string          `json:"tool_name"`
	ToolCamel  string          `json:"toolName"`
	Input      json.RawMessage `json:"tool_input"`
	InputCamel json.RawMessage `json:"toolInput"`
	Args       json.RawMessage `json:"toolArgs"`
	ToolCall   struct {
		Name string          `json:"name"`
		Args json.RawMessage `json:"args"`
	} `json:"toolCall"`
	Truncated bool `json:"toolInputTruncated"`

	PermissionMode string `json:"permission_mode"`

	labels

	Cwd            string   `json:"cwd"`
	WorkspaceRoot  string   `json:"workspaceRoot"`
	WorkspaceRoots []string `json:"workspace_roots"`
	WorkspacePaths []string `json:"workspacePaths"`
	// TurnID marks a Codex session, whose cwd is the model's choice of workdir.
	TurnID json.RawMessage `json:"turn_id"`
	// Timestamp marks Copilot, and CursorVersion Cursor, when they send Claude Code's format.
	Timestamp     json.RawMessage `json:"timestamp"`
	CursorVersion json.RawMessage `json:"cursor_version"`
}

func readPayload(in io.Reader) (payload, error) {
	var p payload
	data, err := io.ReadAll(io.LimitReader(in, maxPayload+1))
	if err != nil {
		return p, fmt.Errorf("its input could not be read: %w", err)
	}
	if len(data) > maxPayload {
		_, _ = io.CopyN(io.Discard, in, maxDrained)
		return p, errors.New("its input is larger than 32 MiB")
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return p, fmt.Errorf("%s is of the wrong JSON type", cmp.Or(wrong.Field, "its input"))
	}
	if err != nil {
		return p, fmt.Errorf("its input is not JSON: %w", err)
	}
	return p, nil
}

// beforeTool is false for another event, such as the end of a session.
func (p payload) beforeTool() bool {
	event := strings.ToLower(strings.ReplaceAll(cmp.Or(p.Event, p.EventCamel), "_", ""))
	return slices.Contains([]string{"", "pretooluse", "beforetool", "pretoolcall"}, event)
}

// heedsAsk is false where an ask may not reach the user. With permissions
// bypassed, Claude Code 2.1.358 drops it for the files that it would itself ask
// about, its own settings among them. Cursor and Grok, running another agent's
// hook, may take it for an allow.
func (p payload) heedsAsk() bool {
	skipsPrompts := p.PermissionMode == "bypassPermissions" || p.PermissionMode == "dontAsk"
	isCursorOrGrok := p.WorkspaceRoots != nil || p.InputCamel != nil
	return !skipsPrompts && !isCursorOrGrok
}

// isFromClaudeCode is false for the other agents that run its hooks. Copilot takes an approval in Claude
// Code's format, and lets it overrule the user's own rules.
func (p payload) isFromClaudeCode() bool {
	hasItsFields := p.Event == "PreToolUse" && p.Tool != "" && p.PermissionMode != ""
	isCodexOrCopilot := p.TurnID != nil || p.Timestamp != nil || p.Args != nil
	isCursor := p.CursorVersion != nil || p.WorkspaceRoots != nil
	isGrok := p.EventCamel != "" || p.ToolCamel != "" || p.InputCamel != nil || p.WorkspaceRoot != ""
	return hasItsFields && !isCodexOrCopilot && !isCursor && !isGrok && p.WorkspacePaths == nil
}

func (p payload) call() (guard.Call, error) {
	call := guard.Call{Tool: cmp.Or(p.Tool, p.ToolCamel, p.ToolCall.Name)}
	if call.Tool == "" {
		return call, errors.New("its input names no tool")
	}
	if p.Truncated {
		return call, errors.New("the agent sent only a part of the call")
	}
	inputs := []json.RawMessage{p.Input, p.InputCamel, unquoteObject(p.Args), p.ToolCall.Args, []byte("{}")}
	for _, input := range inputs {
		if len(input) > 0 && string(input) != "null" {
			call.Input = input
			break
		}
	}
	return call, nil
}

// unquoteObject undoes Copilot's encoding of an object as a string. Any other
// string is the free text of a patch.
func unquoteObject(value json.RawMessage) json.RawMessage {
	var text string
	if json.Unmarshal(value, &text) == nil && strings.HasPrefix(strings.TrimSpace(text), "{") {
		return json.RawMessage(text)
	}
	return value
}

// roots are the directories that the user opened, with the one that holds the
// shell first. They never follow the agent's cd.
func (p payload) roots(announced, hookDir string) []string {
	roots := slices.Concat([]string{p.WorkspaceRoot}, p.WorkspaceRoots, p.WorkspacePaths)
	roots = slices.DeleteFunc(roots, func(root string) bool { return !filepath.IsAbs(root) })
	switch {
	case len(roots) > 0:
		if i := slices.IndexFunc(roots, func(root string) bool { return policyfiles.Holds(root, p.Cwd) }); i > 0 {
			roots[0], roots[i] = roots[i], roots[0]
		}
		return roots
	case filepath.IsAbs(announced):
		return []string{announced}
	case p.TurnID != nil && hookDir != "":
		return []string{hookDir}
	default:
		return []string{under(hookDir, p.Cwd)}
	}
}

func under(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
