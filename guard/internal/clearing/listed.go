package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/tasks"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
)

// Listed is Cleared for a user whose policy lists commands as routine. It returns the first entry that the proof
// rests on, or nil if there is no proof. The user vouches for what a listed program does with its words. What the
// shell does around it, and every other command of the line, is proved as usual.
func Listed(x *rules.Context, l Limits, entries []*toolentry.Entry) *toolentry.Entry {
	if l.ReadOnly || len(entries) == 0 {
		return nil
	}
	var first *toolentry.Entry
	call := *x.Call
	call.Commands, call.Unfollowed = nil, false
	for rest := x.Call.Commands; len(rest) > 0; {
		entry, covered := listing(rest, entries, x.Paths.Home)
		if entry == nil {
			// The call does not say whose file was left unread, so it counts unless that must be a listed command's.
			call.Unfollowed = call.Unfollowed || x.Call.Unfollowed && mayRunAFile(rest[0])
			call.Commands = append(call.Commands, rest[0])
		} else if first == nil {
			first = entry
		}
		for _, c := range rest[:covered] {
			if !c.Followed() {
				call.Commands = append(call.Commands, asRoutine(c))
			}
		}
		rest = rest[max(covered, 1):]
	}
	vouched := *x
	vouched.Call = &call
	if first == nil || !Cleared(&vouched, l) || IsReserved(x, l) {
		return nil
	}
	return first
}

// listing finds the entry for the first of the commands. It covers that command, the one that it wraps, and
// their scripts and tasks.
func listing(commands []*facts.Command, entries []*toolentry.Entry, home string) (*toolentry.Entry, int) {
	first := commands[0]
	if first.Followed() || first.Remote || first.Feeder != nil || first.Program == "" {
		return nil, 0
	}
	words, covered := toolentry.WordsAt(commands)
	i := slices.IndexFunc(entries, func(e *toolentry.Entry) bool { return e.FitsWords(words, home) })
	if i < 0 {
		return nil, 0
	}
	for _, c := range commands[covered:] {
		// "pnpm lint" may run a program of that name, which is then listed with the same source text.
		if !c.Followed() && (c.Raw != first.Raw || len(c.Via) <= len(first.Via)) {
			break
		}
		covered++
	}
	return entries[i], covered
}

// asRoutine leaves of a command's effects the directory in which it runs, and its redirections.
func asRoutine(c *facts.Command) *facts.Command {
	routine := *c
	routine.Routine, routine.RoutineIfExists = true, ""
	// A redirection on another machine cannot be proved.
	routine.Remote = c.Remote && len(c.Redirects) > 0
	routine.Effects = []facts.Effect{{Access: facts.Enter, Path: facts.Lit("."), Implied: true}}
	for _, e := range c.Effects {
		if e.Redirect {
			routine.Effects = append(routine.Effects, e)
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
	p, call := proof{x: x}, x.Call
	for _, text := range l.Reserved {
		r := parseReservation(text)
		if call.Kind == facts.ShellTool && r.namesCommand(call.Source) {
			return true
		}
		p.reserved = append(p.reserved, r)
	}
	if len(p.reserved) == 0 {
		return false
	}
	for _, path := range call.Paths {
		if path.Access == facts.Read && call.Kind == facts.SearchTool {
			path.Access = facts.Search
		}
		if p.isReservedPath(path.Abs, path.Access) {
			return true
		}
	}
	return p.reservesACommand() || slices.ContainsFunc(call.Commands, p.reservesAFileOf)
}

// reservesAFileOf takes each word that the table cannot explain for a file that is read.
func (p *proof) reservesAFileOf(c *facts.Command) bool {
	if c.Followed() {
		return false
	}
	for _, e := range c.Effects {
		if p.isReservedPath(p.x.Paths.Abs(c.Dir, e.Path.Text), e.Access) {
			return true
		}
	}
	return slices.ContainsFunc(c.Unknown, func(w facts.Word) bool {
		return p.isReservedPath(p.x.Paths.Abs(c.Dir, w.Text), facts.Read)
	})
}
