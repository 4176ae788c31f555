package guard

import (
	"github.com/interlock-dev/interlock/guard/internal/clearing"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
)

// toolEntries is what the policy's "tools" say of one call.
type toolEntries struct {
	toolentry.Match
	// isReserved says that one of the agent's own rules may name a command or a file of the call.
	isReserved bool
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
