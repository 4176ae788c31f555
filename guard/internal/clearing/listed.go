package clearing

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/tasks"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
)

// Listed is Cleared for a user whose policy lists commands as routine. It returns the first entry that the proof
// rests on, or nil if there is no proof. The user vouches for what a listed program does with its words. What the
// shell does around it, and every other command of the line, is proved as usual. The caller must ask IsReserved too.
func Listed(x *rules.Context, l Limits, entries []*toolentry.Entry) *toolentry.Entry {
	if l.ReadOnly {
		return nil
	}
	var first *toolentry.Entry
	call := *x.Call
	call.Commands, call.Unfollowed = nil, false
	for rest := x.Call.Commands; len(rest) > 0; {
		entry, covered := toolentry.Listing(entries, rest, x.Paths)
		if entry == nil {
			// The call does not say whose file was left unread, so it counts unless that must be a listed command's.
			call.Unfollowed = call.Unfollowed || x.Call.Unfollowed && mayRunAFile(rest[0])
			call.Commands = append(call.Commands, rest[0])
		} else if first == nil {
			first = entry
		}
		for _, c := range rest[:covered] {
			if !c.Followed() {
				call.Commands = append(call.Commands, asRoutine(c, x.Paths))
			}
		}
		rest = rest[max(covered, 1):]
	}
	asListed := *x
	asListed.Call = &call
	if first == nil || !Cleared(&asListed, l) {
		return nil
	}
	return first
}

// asRoutine leaves of a command's effects only its redirections. The user has not listed it for a directory
// outside the workspace, and a redirection on another machine cannot be proved.
func asRoutine(c *facts.Command, r *paths.Resolver) *facts.Command {
	routine := *c
	_, isInside := r.WorkspaceRel(c.Dir)
	if c.DirIfCdFails != "" && isInside {
		_, isInside = r.WorkspaceRel(c.DirIfCdFails)
	}
	routine.Remote = !isInside || c.Remote && len(c.Redirects) > 0
	routine.Routine, routine.RoutineIfExists, routine.Effects = true, "", nil
	for i := range c.Effects {
		if c.Effects[i].Redirect {
			routine.Effects = append(routine.Effects, c.Effects[i])
		}
	}
	return &routine
}

func mayRunAFile(c *facts.Command) bool {
	return c.Followed() || c.Interprets != "" || len(c.Runs) > 0 && !c.Wraps || tasks.ReaderFor(c.Program) != nil ||
		strings.ContainsAny(c.Name.Text, `/\`)
}

// IsReserved reports whether one of the agent's own rules may name a call's command or one of its files.
// Unlike Cleared, it is for a call that may not be understood.
func IsReserved(x *rules.Context, l Limits) bool {
	if len(l.Reserved) == 0 {
		return false
	}
	p, call := proof{x: x, reserved: make([]reservation, len(l.Reserved))}, x.Call
	named := false
	for i, text := range l.Reserved {
		p.reserved[i] = parseReservation(text)
		named = named || call.Kind == facts.ShellTool && p.reserved[i].namesCommand(call.Source)
	}
	for i := range call.Paths {
		named = named || p.reservesFile(call.Dir, call.Paths[i].Abs, call.Paths[i].Access)
	}
	for _, c := range call.Commands {
		named = named || !c.Followed() && p.reservesAFileOf(c)
	}
	return named || p.reservesACommand()
}

// reservesAFileOf takes each word that the table cannot explain for a file that is read.
func (p *proof) reservesAFileOf(c *facts.Command) (named bool) {
	for i := range c.Effects {
		named = named || p.reservesFile(c.Dir, c.Effects[i].Path.Text, c.Effects[i].Access)
	}
	for i := range c.Unknown {
		named = named || p.reservesFile(c.Dir, c.Unknown[i].Text, facts.Read)
	}
	return named
}

func (p *proof) reservesFile(dir, path string, access facts.Access) bool {
	if access == facts.Read && p.x.Call.Kind == facts.SearchTool {
		access = facts.Search
	}
	return p.isReservedPath(p.x.Paths.Abs(dir, path), access)
}
