package guard

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
)

// checkReadings checks the call as it was read, as the shell that a policy says it is, and by what it means.
func (in *inspection) checkReadings(tool string, found *toolEntries) Decision {
	if in.request.JavaScript != "" {
		d := in.checkCodeMode(tool)
		if in.computed != nil {
			in.matchCommands(&d, tool, found)
		}
		return d
	}
	meaning, workdirs := toolcall.Restate(&in.request, in.paths.Work), in.request.Workdirs
	restated := func(scripts ...toolcall.Script) toolcall.Request {
		return toolcall.Request{
			Kind: facts.ShellTool, Scripts: scripts, Workdirs: workdirs,
			MayBeBlank: true, MayBeText: true, Unsure: true,
		}
	}
	name := tool
	if !in.request.BuiltIn {
		name = onAServer(tool)
	}
	d := in.inEachDir(name)
	in.matchCommands(&d, name, found)
	also := func(name string, request toolcall.Request) {
		if !isFinal(d) {
			in.request = request
			d = worse(d, in.inEachDir(name))
		}
	}
	for _, request := range found.Shells {
		also(onAServer(tool), request)
		in.matchCommands(&d, onAServer(tool), found)
	}
	switch {
	case meaning.Anywhere:
		also(onAServer(tool), restated(meaning.Commands...))
	case len(meaning.Commands) > 0:
		also(atATerminal, restated(meaning.Commands...))
	}
	for _, change := range meaning.Changes {
		if d.Verdict != Allow {
			break
		}
		rule := rules.ForAction(&in.context, change.Action)
		if rule == nil || change.Like.Source != "" && in.wouldAllow(restated(change.Like)) {
			continue
		}
		d = in.stopTool(d, rule, strings.TrimSpace(tool+" "+change.Object))
	}
	return d
}

// atATerminal stands for the tool of a command that spells out its target, and so is judged as if it were typed.
const atATerminal = "Bash"

// onAServer spells any agent's name for a server's tool as Claude Code does. By that the rules know that
// its commands may run on another machine, where nothing counts as throwaway.
func onAServer(tool string) string { return "mcp__" + strings.TrimPrefix(tool, "mcp__") }

// wouldAllow asks about a command that the call does not run, so it leaves no trace.
func (in *inspection) wouldAllow(request toolcall.Request) bool {
	trace, stopped := in.trace, in.shared.stopped
	in.trace, in.request = nil, request
	d := in.inEachDir(atATerminal)
	in.trace, in.shared.stopped = trace, stopped
	return d.Verdict == Allow
}

// stopTool reports a finding about the tool as a whole, as part of the last stage.
func (in *inspection) stopTool(before Decision, rule *rules.Rule, subject string) Decision {
	found := rules.Finding{Rule: rule, Subject: subject}
	in.stage = &stages[len(stages)-1]
	in.trace.blameLastStep(rule)
	d := in.stop(found)
	d.AtStake = before.AtStake
	return d
}
