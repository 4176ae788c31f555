// Package hook answers the pre-tool hooks of coding agents.
package hook

import (
	"fmt"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/agents"
)

// Format is how one agent asks, and how it must be answered.
type Format struct {
	// Agent is the name of a row in the table of agents.
	Agent string
	// ask is the agent's word for "ask the user". Some agents run a call whose
	// answer they do not know, so without one an ask is sent as a denial.
	ask  string
	stop func(decision, message string) answer
	// allow is nil where silence is an answer. An explicit allow would skip the
	// agent's own permission prompt.
	allow *answer
	// whyNoApproval says why the hook approves nothing for this agent. It is empty for one that honours an
	// approval and still applies the user's own rules.
	whyNoApproval string
	// sample is a payload for a shell call, with %s for the command and then for its directory.
	sample string
}

// answer has the fields of every format. Codex rejects an answer with a field
// that it does not know, so none is written unless it is set.
type answer struct {
	HookSpecificOutput       *answer `json:"hookSpecificOutput,omitempty"`
	HookEventName            string  `json:"hookEventName,omitempty"`
	PermissionDecision       string  `json:"permissionDecision,omitempty"`
	PermissionDecisionReason string  `json:"permissionDecisionReason,omitempty"`
	Decision                 string  `json:"decision,omitempty"`
	Reason                   string  `json:"reason,omitempty"`
	SystemMessage            string  `json:"systemMessage,omitempty"`
	Action                   string  `json:"action,omitempty"`
	Message                  string  `json:"message,omitempty"`
	Permission               string  `json:"permission,omitempty"`
	UserMessage              string  `json:"user_message,omitempty"`
	AgentMessage             string  `json:"agent_message,omitempty"`
}

const approvalUntested = "it has not been shown that your own rules would win over a hook's approval"

var formats = []Format{
	{
		Agent: "claude-code", ask: "ask", stop: claudeAnswer,
		sample: `{"hook_event_name":"PreToolUse","permission_mode":"default",` +
			`"tool_name":"Bash","tool_input":{"command":%s},"cwd":%s}`,
	},
	{
		Agent: "codex", stop: claudeAnswer,
		whyNoApproval: "Codex lets a hook approve only what it would ask you about, " +
			"and does not tell the hook whether that is to leave its sandbox or because of a rule of yours",
		sample: `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s},"cwd":%s}`,
	},
	{
		Agent: "opencode", stop: decisionAnswer, allow: &answer{Decision: "allow"},
		whyNoApproval: "opencode asks only where its permission rules say so, and does not let a plugin overrule them",
		sample:        `{"tool_name":"bash","tool_input":{"command":%s},"cwd":%s}`,
	},
	{
		// Recent versions prompt on "ask", but 0.30 runs the call, and the payload does not name the version.
		Agent: "gemini-cli", whyNoApproval: "Gemini CLI ignores a hook's approval",
		stop: func(d, m string) answer { return answer{Decision: d, Reason: m, SystemMessage: m} },
		sample: `{"hook_event_name":"BeforeTool","tool_name":"run_shell_command",` +
			`"tool_input":{"command":%s},"cwd":%s}`,
	},
	{
		Agent: "copilot-cli", ask: "ask", stop: permissionAnswer,
		whyNoApproval: "Copilot lets a hook's approval overrule your own --deny-tool rules, which a hook cannot see",
		sample:        `{"toolName":"bash","toolArgs":{"command":%s},"cwd":%s}`,
	},
	{
		Agent: "cursor", allow: &answer{Permission: "allow"}, whyNoApproval: approvalUntested,
		stop: func(d, m string) answer { return answer{Permission: d, UserMessage: m, AgentMessage: m} },
		sample: `{"hook_event_name":"preToolUse","tool_name":"Shell",` +
			`"tool_input":{"command":%s},"workspace_roots":[%s]}`,
	},
	{
		Agent: "kimi-code", stop: claudeAnswer, whyNoApproval: approvalUntested,
		sample: `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s},"cwd":%s}`,
	},
	{
		Agent: "hermes-agent", whyNoApproval: approvalUntested,
		stop:   func(_, m string) answer { return answer{Action: "block", Message: m} },
		sample: `{"hook_event_name":"pre_tool_call","tool_name":"terminal","tool_input":{"command":%s},"cwd":%s}`,
	},
	{
		Agent: "grok-build", stop: decisionAnswer, allow: &answer{Decision: "allow"}, whyNoApproval: approvalUntested,
		sample: `{"toolName":"run_terminal_command","toolInput":{"command":%s},"workspaceRoot":%s}`,
	},
	{
		// Its plain "ask" is skipped for a command that the user always allows.
		Agent: "antigravity", ask: "force_ask", stop: decisionAnswer, whyNoApproval: approvalUntested,
		sample: `{"toolCall":{"name":"run_command","args":{"CommandLine":%s}},"workspacePaths":[%s]}`,
	},
}

func permissionAnswer(decision, message string) answer {
	return answer{PermissionDecision: decision, PermissionDecisionReason: message}
}

func claudeAnswer(decision, message string) answer {
	inner := permissionAnswer(decision, message)
	inner.HookEventName = "PreToolUse"
	return answer{HookSpecificOutput: &inner}
}

func decisionAnswer(decision, message string) answer {
	return answer{Decision: decision, Reason: message}
}

// Agents lists the agents that have a hook.
func Agents() []string {
	var names []string
	for _, agent := range agents.All() {
		if agent.HasHook() {
			names = append(names, agent.Name)
		}
	}
	return names
}

// Find takes an agent's name, or its first word, in any letter case.
func Find(name string) (Format, error) {
	for _, f := range formats {
		first, _, _ := strings.Cut(f.Agent, "-")
		if strings.EqualFold(name, f.Agent) || strings.EqualFold(name, first) {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("unknown agent %q: choose from %s", name, strings.Join(Agents(), ", "))
}

// WhyNoApproval is empty for an agent whose hook can approve calls.
func (f Format) WhyNoApproval() string { return f.whyNoApproval }

func (f Format) answer(verdict guard.Verdict, message string) *answer {
	if verdict == guard.Allow {
		return f.allow
	}
	decision := "deny"
	if verdict == guard.Ask {
		decision = f.ask
	}
	return new(f.stop(decision, message))
}
