package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// agentPrograms has the packages' names too, since npx and uvx are given those.
	agentPrograms = `claude claude-code codex opencode opencode-ai gemini gemini-cli copilot cursor-agent kimi hermes
		grok agy cline aider amp qwen qwen-code crush droid kiro-cli pi`
	// agentTools start, resume, message or schedule an agent. They are spelled with no "_" or "-".
	agentTools = `task agent subagent newtask workflow sendmessage sendinput spawnagent resumeagent
		followuptask assigntask invokeagent delegatetoagent delegatetask croncreate schedulewakeup remotetrigger
		teamcreate creategoal`
)

// StartsAgent reports whether a call gives a prompt to an agent. That agent takes it for the user's own
// words, so such a call is never cleared.
func StartsAgent(tool string, commands []*facts.Command) bool {
	return isAgentTool(tool) || slices.ContainsFunc(commands, isAgentCommand)
}

func isAgentTool(tool string) bool {
	if server, isOnServer := strings.CutPrefix(tool, "mcp__"); isOnServer {
		// Any server may have a tool "task" or "send_message", so only the server's own name tells.
		server, _, _ = strings.Cut(server, "__")
		return wordlist.Has("claude claude-code claude_code codex opencode", server)
	}
	// A namespace may come before the name.
	if at := strings.LastIndex(tool, "__"); at >= 0 {
		tool = tool[at+2:]
	}
	tool = strings.ToLower(tool[strings.LastIndexByte(tool, '.')+1:])
	return wordlist.Has(agentTools, strings.ReplaceAll(strings.ReplaceAll(tool, "_", ""), "-", ""))
}

func isAgentCommand(c *facts.Command) bool {
	if isGuard(c.Program) {
		return len(c.Args) > 0 && c.Args[0].Text == "run"
	}
	onlyDescribesItself := len(c.Args) == 1 && wordlist.Has("--help -h --version", c.Args[0].Text)
	return wordlist.Has(agentPrograms, c.Program) && !onlyDescribesItself
}
