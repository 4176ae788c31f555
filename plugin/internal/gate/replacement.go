package gate

import (
	"github.com/interlock-dev/interlock/internal/agents"
	"github.com/interlock-dev/interlock/internal/standin"
	"github.com/interlock-dev/interlock/plugin/internal/replacement"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// replace picks the form in which this agent shows the most of a denial. opencode shows all of it. The
// other agents that we know show at most a tool's name, so they also get a notice for the user.
func (g *Gate) replace(e *entry, block replacement.Block) wire.Replacement {
	form, agent := replacement.UnknownTool, g.caller.Agent
	switch {
	case e.FreeText && e.Name() == standin.CodeModeTool && agent == agents.Codex:
		form = replacement.Throw
	case e.FreeText:
		form = replacement.UnknownTextTool
	case agent == agents.Opencode:
		form = replacement.Invalid
	}
	with := block.As(form)
	if agent == agents.ClaudeCode || agent == agents.Codex || agent == agents.GeminiCLI {
		with.Notice = block.Notice()
	}
	return with
}
