package guard

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/clearing"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
	"github.com/interlock-dev/interlock/guard/policy"
)

// toolEntries is what the policy's "tools" say of one call.
type toolEntries struct {
	toolentry.Match
	// isReserved says that one of the agent's own rules may name a command or a file of the call.
	isReserved bool
}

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

func (in *inspection) where() *toolentry.Where {
	dirs := in.startDirs()
	if r := &in.request; r.OwnTool && r.Name != "Bash" && len(r.Workdirs) == 1 && len(in.env.Dirs) <= 1 {
		// The call runs in the directory that it names, and not also where it starts. Claude Code's Bash names none.
		dirs = dirs[len(dirs)-1:]
	}
	return &toolentry.Where{Paths: &in.paths, Dirs: dirs, Disk: in.env.Disk}
}

// matchCommands compares the entries with the commands and files of the reading that has just been checked.
func (in *inspection) matchCommands(d *Decision, tool string, found *toolEntries) {
	limits := clearing.Limits(in.env.Clearing)
	mayList := d.Verdict == Allow && !d.Cleared && len(found.ClearCommands) > 0 && in.request.JavaScript == ""
	mayBeReserved := len(limits.Reserved) > 0 && (found.Clear != nil || found.Exact != nil)
	if d.Verdict == Deny || !mayList && !mayBeReserved && len(found.StopCommands) == 0 {
		return
	}
	var listed *toolentry.Entry
	trace, dirs := in.trace, in.startDirs()
	in.trace = nil
	for _, dir := range dirs {
		if len(dirs) > 1 {
			// Only the facts of the last directory are still at hand.
			in.facts = facts.Call{Tool: tool, Kind: in.request.Kind, Dir: dir}
			in.runStages()
		}
		found.FindStopped(&in.facts, in.request.MayBeText, &in.paths)
		found.isReserved = found.isReserved || clearing.IsReserved(&in.context, limits)
		if mayList && !found.isReserved {
			listed = clearing.Listed(&in.context, limits, found.ClearCommands)
		}
		mayList = mayList && listed != nil && !found.isReserved
	}
	if in.trace = trace; mayList {
		d.Cleared = true
		trace.credit(listed)
	}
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
