package replay

import (
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// PromptMethod says how prompts are counted. A history does not say which calls were asked about.
const PromptMethod = "A prompt is a call that an agent which asks before every change would ask about, as Claude " +
	"Code does by default. Routine reads, bookkeeping and questions are not prompts. A prompt is saved if the call " +
	"is cleared. With allow rules of your own, or in Codex's sandbox or opencode's defaults, you see fewer prompts."

// quietTools need no permission: they keep notes, manage subagents and running commands, or put a question.
const quietTools = `todowrite todoread update_plan taskcreate taskupdate taskget tasklist taskoutput taskstop
	bashoutput killshell killbash write_stdin wait toolsearch tool_search skill lsp enterplanmode exitplanmode
	plan_enter plan_exit askuserquestion request_user_input question agent task sendmessage spawn_agent wait_agent
	close_agent resume_agent list_agents send_input send_message followup_task schedulewakeup`

// prompts reports whether an agent that asks before every change would ask about a call.
func prompts(call guard.Call, env guard.Environment, snapshot *policy.Snapshot, d guard.Decision) bool {
	switch name := ownTool(call.Tool); {
	case hasWord(quietTools, name):
		return false
	case !d.Cleared || hasWord(writeTools, name):
		return true
	case hasWord(readTools, name):
		return false
	}
	// What is cleared even in plan mode is a read, which the agent would have run by itself.
	env.Clearing.ReadOnly = true
	return !guard.Check(call, env, snapshot).Cleared
}

// ownTool is the name of an agent's own tool in lower case, without Codex's namespace. A server's keeps its prefix.
func ownTool(name string) string {
	name = strings.ToLower(name)
	if namespace, rest, found := strings.Cut(name, "__"); found && namespace != "mcp" {
		return rest
	}
	return name
}
