// Package clearing proves that a call is routine. Claude Code takes a cleared call
// as approved, so the proof is positive: the program table must mark every word as routine,
// and every effect must stay inside the workspace, or a place as harmless. See docs/clearing.md.
package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Limits are the user's bounds on what counts as routine.
type Limits struct {
	// ReadOnly clears only calls that change nothing.
	ReadOnly bool
	// NoShell clears no shell call.
	NoShell bool
	// Reserved are Claude Code permission rules. A call that one may name stays open.
	Reserved []string
}

// maxWords bounds the work on one command. A longer one is hardly routine.
const maxWords = 256

// proof is the state of one attempt to clear a call.
type proof struct {
	x        *rules.Context
	readOnly bool
	reserved []reservation
	// dir is where the current command runs, and otherDir where it does if a cd failed.
	dir, otherDir string
	// hasBracketGlob says that the shell will expand a "[" in one of the current command's words.
	hasBracketGlob bool
	// filesSwapped says that an earlier command replaces the scripts and manifests that were read.
	filesSwapped bool
	// current is the command being proved, or nil for a file tool. redirecting says that the shell opens the path.
	current     *facts.Command
	redirecting bool
	// locations counts the Set-Location commands so far.
	locations int
	// provedInPowerShell holds the source of its commands so far. A line is read as PowerShell first.
	provedInPowerShell map[string]bool
}

// Cleared reports whether all that a call does is known to be routine.
func Cleared(x *rules.Context, l Limits) bool {
	call := x.Call
	if call.Bookkeeping != "" {
		return isRoutineBookkeeping(x, l)
	}
	if !call.Complete || call.Unfollowed || len(call.Gaps) > 0 || call.LooseHeredoc || !x.Paths.WorkspaceKnown ||
		call.Kind == facts.UnknownTool || len(call.Commands)+len(call.Paths) == 0 {
		return false
	}
	// The stricter levels take nothing on trust that the shell has to compute.
	if x.FailClosed && call.Expands || l.NoShell && call.Kind == facts.ShellTool {
		return false
	}
	p := proof{x: x, readOnly: l.ReadOnly || x.Paths.WorkspaceIsBroad(), dir: call.Dir}
	p.provedInPowerShell = map[string]bool{}
	for _, text := range l.Reserved {
		r := parseReservation(text)
		namesTool := r.pattern == "" && strings.EqualFold(r.tool, call.Tool)
		if namesTool || call.Kind == facts.ShellTool && r.namesCommand(call.Source) {
			return false
		}
		p.reserved = append(p.reserved, r)
	}
	return all(call.Paths, p.toolPath) && all(call.Commands, p.command) && !p.reservesACommand()
}

// isRoutineBookkeeping proves a call of a bookkeeping tool. Any rule that names the tool keeps it open.
func isRoutineBookkeeping(x *rules.Context, l Limits) bool {
	call := x.Call
	names := strings.ToLower(strings.TrimPrefix(call.Bookkeeping, "functions."))
	if wordlist.Has(outputTools, names) {
		names = outputTools
	}
	return x.Paths.WorkspaceKnown && len(call.Commands)+len(call.Paths)+len(call.Gaps) == 0 &&
		(!l.NoShell || call.Kind != facts.ShellTool) &&
		!slices.ContainsFunc(l.Reserved, func(rule string) bool { return parseReservation(rule).covers(names) })
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (p *proof) toolPath(path facts.Path) bool {
	if !plainSpelling(path.Text) || strings.TrimSpace(path.Text) != path.Text {
		return false
	}
	if path.Access == facts.Read && p.x.Call.Kind == facts.SearchTool {
		return p.allows(path.Abs, facts.Search)
	}
	return p.allows(path.Abs, path.Access)
}

// command proves one command. What it runs is listed too, and has a proof of its own.
func (p *proof) command(c *facts.Command) bool {
	if c.Followed() {
		return !p.filesSwapped && !sendsProject(c)
	}
	p.filesSwapped = p.filesSwapped || swapsFiles(c)
	p.current, p.dir, p.otherDir = c, c.Dir, c.DirIfCdFails
	p.hasBracketGlob = slices.ContainsFunc(c.Args, func(w facts.Word) bool {
		return w.Glob && strings.Contains(w.Text, "[")
	})
	if len(c.Args) > maxWords || !p.isPlainCommand(c) || !p.setsLocals(c) && !p.variables(c) {
		return false
	}
	// A loop over a pattern lists a directory.
	if !all(c.Env, func(a facts.Assignment) bool { return !a.Value.Glob || p.operand(a.Value.Text, facts.List) }) {
		return false
	}
	if c.Dialect == facts.PowerShell {
		p.provedInPowerShell[c.Raw] = true
		return p.powerShellCommand(c)
	}
	return p.isMissingCmdlet(c) || p.startsPowerShell(c) || p.programCommand(c)
}

// programCommand proves a command by what the program table says of it.
func (p *proof) programCommand(c *facts.Command) bool {
	return (c.Routine || isPlainRemove(c) || p.makesScratchFile(c)) && !p.runsOutsideProject(c) &&
		(!c.HasEffect(facts.Move) || !p.movesAcross(c)) && !p.overwritesInput(c) &&
		p.exists(c.RoutineIfExists) && (c.Feeder == nil || p.readsItems(c)) &&
		all(c.Args, func(w facts.Word) bool { return p.argument(c, w) }) &&
		all(c.Effects, func(e facts.Effect) bool { return p.effect(c, e) })
}

func (p *proof) isPlainCommand(c *facts.Command) bool {
	switch {
	case c.Remote || c.Guessed || c.Dialect == facts.Cmd || c.Origin != facts.FromShell:
		return false
	case c.Name.Glob || !p.certain(c.Name) || p.namesSecret(strings.TrimSpace(c.Stdin.Text)):
		return false
	case c.Interprets == facts.ShellSource && c.Wraps && p.x.Call.Expands:
		// Shells differ in what they compute, so the script of `sh -c` must be plain text.
		return false
	}
	// "npx tsc@1" is listed as tsc, and installs another.
	return len(c.Via) == 0 || c.Name.Raw == c.Name.Text
}

// certain reports whether a word's value is beyond doubt. The reader makes up a value for
// "$?", so in a call that reads it no expanded word is certain.
func (p *proof) certain(w facts.Word) bool {
	return !w.Dynamic() && (!w.Expanded || !p.x.Call.ReadsStatus)
}

func (p *proof) argument(c *facts.Command, w facts.Word) bool {
	switch {
	case c.Feeder != nil:
		return isWholeItem(w) || p.certain(w) && !w.Glob
	case w.Matched && takesAnyValue(c, w):
		return true
	case w.Dynamic():
		return takesAnyValue(c, w) || p.isRevision(c, w)
	case w.Glob && c.Dialect == facts.PowerShell && w.Raw != w.Text:
		// PowerShell expands nothing in quotes.
		return true
	case w.Glob:
		// To expand a pattern the shell lists a directory, whatever the program does with the word.
		return p.certain(w) && p.operand(w.Text, facts.List)
	}
	// The value of "$?" does not matter to a command that touches no file and runs nothing.
	touchesFiles := slices.ContainsFunc(c.Effects, func(e facts.Effect) bool { return !e.Redirect })
	return p.certain(w) || !touchesFiles && len(c.Runs) == 0
}

func (p *proof) effect(c *facts.Command, e facts.Effect) bool {
	p.redirecting = e.Redirect
	defer func() { p.redirecting = false }()
	switch path := e.Path.Text; {
	case isPipeOfCommand(e.Path):
		return isPlainTool(c) && !changesFiles(e.Access)
	case e.Redirect:
		// Emptying a file loses its content, so that is not a routine edit.
		empties := e.Access == facts.Write && !strings.HasPrefix(path, "/dev/") && printsNothing(c)
		isOneFile := !e.Path.Glob || e.Path.Matched && e.Access == facts.Read
		return !empties && isOneFile && p.certain(e.Path) && path != "-" && p.operand(path, e.Access)
	case e.Access == facts.Select:
		return !p.selectsSecret(path)
	case c.Feeder != nil && isWholeItem(e.Path):
		// The search that supplies the item has been proved.
		return p.operand(".", e.Access)
	case p.isRevision(c, e.Path):
		return !changesFiles(e.Access)
	case (e.Access == facts.Delete || e.Access == facts.DeleteTree) && isPlainRemove(c):
		return p.deletesGenerated(path)
	default:
		return p.operand(path, e.Access)
	}
}

// exists asks the disk about a file that a command needs, if it needs one.
func (p *proof) exists(file string) bool {
	if file == "" || p.x.Disk == nil || p.otherDir != "" {
		return file == ""
	}
	return p.x.Disk.Exists(p.x.Paths.Abs(p.dir, file))
}
