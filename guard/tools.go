package guard

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
	"github.com/interlock-dev/interlock/guard/policy"
)

// checkTool judges the call that has been read, together with what the policy's "tools" say of it.
func (in *inspection) checkTool(call Call) Decision {
	request, snapshot := in.request, in.snapshot
	defer func() { in.request, in.snapshot = request, snapshot }()
	if request.Exceeded != facts.WithinLimits {
		return in.inEachDir(call.Tool)
	}
	var found toolEntries
	if entries := snapshot.ToolEntries(); len(entries) > 0 {
		found.Find(entries, call.Tool, &request, in.where())
	}
	if found.LiftsAll {
		found.Lifted = append(found.Lifted, liftedFamilies()...)
	}
	if found.Allow != nil {
		in.snapshot = snapshot.Without(found.Lifted)
		in.trace.credit(found.Allow)
	}
	d := in.checkReadings(call.Tool, &found)
	return in.applyEntries(d, &found, &request)
}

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

// applyEntries lets the policy stop a call that the rules did not deny, or clear one that they let pass.
func (in *inspection) applyEntries(d Decision, found *toolEntries, r *toolcall.Request) Decision {
	if d.Verdict == Deny {
		return d
	}
	if e := found.Stop; e != nil {
		stop := in.stopTool(d, ruleOf(e), cmp.Or(found.Subject, d.Subject, r.Name))
		stop.Level = d.Level
		if stop.Verdict == Ask {
			stop.NextDirs = d.NextDirs
		}
		in.trace.credit(e)
		return stop
	}
	e := found.Exact
	if e == nil && !in.unread {
		e = found.Clear
	}
	isReserved := found.isReserved && r.BuiltIn
	if e != nil && d.Verdict == Allow && !isReserved && in.env.Clearing.leavesToPolicy(r, found.IsShell) {
		d.Cleared = true
		in.trace.credit(e)
	}
	return d
}

func ruleOf(e *toolentry.Entry) *rules.Rule {
	if e.Effect == toolentry.Ask {
		return &rules.Rule{
			ID: e.Effect.Field(), Ask: true,
			Reason: cmp.Or(e.Reason, "The policy wants the user's consent to this call."),
		}
	}
	return &rules.Rule{
		ID: e.Effect.Field(), Intent: policy.HardStop, Reason: cmp.Or(e.Reason, "The policy forbids this call."),
	}
}

// leavesToPolicy reports whether the user's limits let a policy clear the call. The policy does not say
// that a tool changes nothing, and it must not approve what the agent's own rules would have asked about.
func (c Clearing) leavesToPolicy(r *toolcall.Request, shell bool) bool {
	return !c.ReadOnly && (!c.NoShell || !shell) && !slices.ContainsFunc(c.Reserved, func(rule string) bool {
		name, pattern, _ := strings.Cut(strings.TrimSpace(rule), "(")
		if r.OwnTool && r.Kind != facts.UnknownTool && pattern != "" {
			// Package clearing has compared such a rule with the call's commands and files.
			return false
		}
		tool, server := toolentry.Entry{Name: name}, toolentry.Entry{Name: name + "__*"}
		return tool.Names(r.Name, r.BuiltIn) || server.Names(r.Name, r.BuiltIn)
	})
}

// liftedFamilies are those that an entry of "allow" turns off. Their locked rules stay on all the same.
var liftedFamilies = sync.OnceValue(func() []string {
	var families []string
	for _, group := range allRules() {
		for i := range group {
			family, _, _ := strings.Cut(group[i].ID, ".")
			if !rules.IsSecret(group[i].ID) && !slices.Contains(families, family) {
				families = append(families, family)
			}
		}
	}
	return families
})
