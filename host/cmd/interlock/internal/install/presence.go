package install

import (
	"os"
	"os/exec"
	"slices"
)

// programs are the names under which each agent is started.
var programs = map[string][]string{
	"claude-code":  {"claude"},
	"codex":        {"codex"},
	"opencode":     {"opencode"},
	"gemini-cli":   {"gemini"},
	"copilot-cli":  {"copilot"},
	"cursor":       {"cursor-agent", "cursor"},
	"kimi-code":    {"kimi"},
	"hermes-agent": {"hermes"},
	"grok-build":   {"grok"},
	"antigravity":  {"agy", "antigravity"},
}

// AgentPresent reports whether the agent has ever run for this user.
func (r Registration) AgentPresent() bool {
	_, err := os.Stat(r.userDir)
	return err == nil
}

// AgentOnPath reports whether the agent can be started by its name.
func (r Registration) AgentOnPath() bool {
	return slices.ContainsFunc(programs[r.hook.agent], func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}
