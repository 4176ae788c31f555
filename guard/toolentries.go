package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/clearing"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// toolEntries is what the policy's "tools" say of one call.
type toolEntries struct {
	// shells are further readings of the call. isShell says that some reading has a command.
	shells  []toolcall.Request
	isShell bool
	// lifted are the rules and families that do not apply to it.
	lifted []string
	// stop denies it or asks about it, clear names it as routine, and exact is an exception that spells it out.
	stop, clear, exact *toolentry.Entry
	// stopCommands and clearCommands can be matched only once the line has been parsed.
	stopCommands, clearCommands []*toolentry.Entry
	// subject is the command that stop matched, if it is one of stopCommands.
	subject string
	// isReserved says that one of the agent's own rules may name a command or a file of the call.
	isReserved bool
}

func (in *inspection) findEntries(tool string) (found toolEntries) {
	request, entries := &in.request, in.snapshot.ToolEntries()
	isNamed := func(e *toolentry.Entry) bool {
		return e.Names(request.Name, request.BuiltIn) || e.Effect.Stops() && e.Names(tool, request.BuiltIn)
	}
	scripts := slices.Clip(request.Scripts)
	for i := range entries {
		if e := &entries[i]; e.Effect == toolentry.Shell && isNamed(e) {
			// This reading comes on top of the usual one, so that no project can make the guard look away.
			shell := toolcall.Read(request.Name, request.Input, map[string]string{request.Name: e.CommandKey})
			found.shells, scripts = append(found.shells, shell), append(scripts, shell.Scripts...)
		}
	}
	found.isShell = len(scripts) > 0
	fits := func(e *toolentry.Entry) bool {
		if e.Command.Text != "" {
			// The whole line is compared here only for an exception.
			return e.Effect != toolentry.Allow || len(found.shells) == 0 && e.Command.FitsLine(lineOf(request))
		}
		isLeftOut := func(s toolcall.Script) bool { return !e.SpellsOut(request.Input, s.Source) }
		return isNamed(e) && e.Fits(request.Input) &&
			(e.Effect.Stops() || request.JavaScript == "" && !slices.ContainsFunc(scripts, isLeftOut))
	}
	var others []*toolentry.Entry
	for i := range entries {
		switch e := &entries[i]; {
		case e.Effect == toolentry.Shell || !fits(e) || !in.isInProject(e, found.isShell):
		case e.Effect == toolentry.Allow:
			found.addException(e, request)
			in.trace.credit(e)
		default:
			others = append(others, e)
		}
	}
	for _, e := range others {
		found.add(e)
	}
	return found
}

func (t *toolEntries) addException(e *toolentry.Entry, r *toolcall.Request) {
	if e.Rule == "" {
		t.lifted = append(t.lifted, liftedFamilies()...)
	} else {
		t.lifted = append(t.lifted, e.Rule)
	}
	// An argument that we do not know may give the command more rights than the user had in mind.
	if t.exact == nil && (!r.OwnTool || !r.Unsure) && e.IsExact(r.Input, isFileTool(r)) {
		t.exact = e
	}
}

// add takes any entry but an exception. Those must all have been added before.
func (t *toolEntries) add(e *toolentry.Entry) {
	switch isCommand := e.Command.Text != ""; {
	case e.Effect == toolentry.Clear && isCommand:
		t.clearCommands = append(t.clearCommands, e)
	case e.Effect == toolentry.Clear:
		t.clear = cmp.Or(t.clear, e)
	case slices.Contains(t.lifted, e.Effect.Field()):
	case isCommand:
		t.stopCommands = append(t.stopCommands, e)
	default:
		t.addStop(e, "")
	}
}

// addStop keeps the first denial, and failing that the first ask.
func (t *toolEntries) addStop(e *toolentry.Entry, subject string) {
	if t.stop == nil || t.stop.Effect == toolentry.Ask && e.Effect == toolentry.Deny {
		t.stop, t.subject = e, subject
	}
}

func isFileTool(r *toolcall.Request) bool {
	return r.BuiltIn && r.Kind != facts.ShellTool && r.Kind != facts.UnknownTool
}

// lineOf is the one line that a call gives to an agent's own shell. For any other call it is unknown text, which
// no pattern fits: a server's shell, or one into which keys are typed, may be on any machine.
func lineOf(r *toolcall.Request) string {
	if !r.OwnTool || r.Kind != facts.ShellTool || len(r.Scripts) != 1 {
		return paths.Variable
	}
	line, argv := r.Scripts[0].Source, r.Scripts[0].Argv
	const shellWords = 3
	if len(argv) == shellWords && wordlist.Has("sh bash zsh", argv[0]) && wordlist.Has("-c -lc", argv[1]) {
		line = argv[2]
	} else if strings.ContainsAny(strings.Join(argv, ""), " \t\n'\"\\") {
		// Joined by spaces, these words would read as other words.
		return paths.Variable
	}
	return strings.Trim(line, " \t\n")
}

// isInProject applies an entry's "project". Where that is in doubt, only an entry that stops the call holds.
func (in *inspection) isInProject(e *toolentry.Entry, isShell bool) bool {
	if e.Project == "" {
		return true
	}
	r := &in.paths
	if !r.WorkspaceKnown {
		return e.Effect.Stops()
	}
	project, workspace := e.Project, in.realPath(r.Workspace)
	if rel, inHome := r.HomeRel(r.Workspace); inHome && project[0] == '~' {
		// A gateway may know the user's home only from the workspace's path.
		project = r.Workspace[:len(r.Workspace)-len(rel)] + project[1:]
	}
	project = in.realPath(r.Abs("/", project))
	isInside := func(dir string) bool { return r.Within(project, in.realPath(dir)) }
	isElsewhere := func(dir string) bool { return !r.Equal(project, in.realPath(dir)) }
	switch {
	case e.Effect.Stops():
		return isInside(workspace) || slices.ContainsFunc(in.startDirs(), isInside)
	case e.Effect == toolentry.Allow && dependsOnDir(&in.request, isShell):
		// "rm -rf data" is another command in each directory, so the exception names the one that it is for.
		return r.Within(workspace, project) && !slices.ContainsFunc(in.runDirs(), isElsewhere)
	}
	return r.Equal(project, workspace)
}

func dependsOnDir(r *toolcall.Request, isShell bool) bool {
	return isShell || isFileTool(r) && slices.ContainsFunc(r.Paths, func(p facts.Path) bool {
		return !paths.IsAbs(p.Text) && !strings.HasPrefix(p.Text, "~/")
	})
}

// runDirs is startDirs, less the directory that a call leaves by naming another. Claude Code's Bash cannot name one.
func (in *inspection) runDirs() []string {
	if r := &in.request; r.OwnTool && r.Name != "Bash" && len(r.Workdirs) == 1 && len(in.env.Dirs) <= 1 {
		dirs := in.startDirs()
		return dirs[len(dirs)-1:]
	}
	return in.startDirs()
}

func (in *inspection) realPath(abs string) string {
	if in.env.Disk == nil || paths.HasMark(abs) {
		return abs
	}
	return in.paths.Abs("/", in.env.Disk.Resolve(abs))
}

// matchCommands compares the entries with the commands and files of the reading that has just been checked.
func (in *inspection) matchCommands(d Decision, tool string, found *toolEntries) Decision {
	limits := clearing.Limits(in.env.Clearing)
	mayList := d.Verdict == Allow && !d.Cleared && len(found.clearCommands) > 0 && in.request.JavaScript == ""
	mayBeReserved := len(limits.Reserved) > 0 && (found.clear != nil || found.exact != nil)
	if d.Verdict == Deny || !mayList && !mayBeReserved && len(found.stopCommands) == 0 {
		return d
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
		in.findStoppedCommand(found)
		found.isReserved = found.isReserved || clearing.IsReserved(&in.context, limits)
		if mayList {
			listed = clearing.Listed(&in.context, limits, found.clearCommands)
			mayList = listed != nil
		}
	}
	if in.trace = trace; mayList {
		d.Cleared = true
		trace.credit(listed)
	}
	return d
}

func (in *inspection) findStoppedCommand(found *toolEntries) {
	if in.facts.Kind != facts.ShellTool || len(found.stopCommands) == 0 {
		return
	}
	for i, c := range in.facts.Commands {
		if c.Program == "" || c.Guessed && in.request.MayBeText {
			continue
		}
		subject := c.Raw
		if c.Followed() {
			subject = in.facts.Source
		}
		for _, words := range toolentry.Spellings(in.facts.Commands[i:]) {
			for _, e := range found.stopCommands {
				if e.FitsWords(words, in.paths.Home) {
					found.addStop(e, subject)
				}
			}
		}
	}
}
