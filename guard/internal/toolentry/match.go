package toolentry

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// Match is what a policy's entries say of one call.
type Match struct {
	// Shells are further readings of the call. IsShell says that some reading has a command.
	Shells  []toolcall.Request
	IsShell bool
	// Allow is the first entry that allows the call. Lifted are the rules that such entries name, and LiftsAll
	// says that one names none.
	Allow    *Entry
	Lifted   []string
	LiftsAll bool
	// Stop denies the call or asks about it, Clear names it as routine, and Exact allows it and spells it out.
	Stop, Clear, Exact *Entry
	// StopCommands and ClearCommands can be matched only once the line has been parsed.
	StopCommands, ClearCommands []*Entry
	// Subject is the text that Stop matched, if it is one of StopCommands.
	Subject string
}

// The prices of passing over an entry, and of comparing one with a name, a value or a command.
const workPerEntry, workPerComparison = 15, 100

// Find compares the entries with a call to a tool, before its commands are parsed.
func (m *Match) Find(entries []Entry, tool string, r *toolcall.Request, where *Where) {
	scripts := r.Scripts[:len(r.Scripts):len(r.Scripts)]
	budget := where.Paths.Work
	budget.Spend(workPerEntry * len(entries))
	for i := range entries {
		if e := &entries[i]; e.Effect == Shell && e.Names(r.Name, r.BuiltIn) {
			// This reading comes on top of the usual one, so that no project can make the guard look away.
			shell := toolcall.Read(r.Name, r.Input, map[string]string{r.Name: e.CommandKey}, budget)
			m.Shells, scripts = append(m.Shells, shell), append(scripts, shell.Scripts...)
		}
	}
	m.IsShell = len(scripts) > 0
	// Exceptions go first, since one may lift the entries that stop a call.
	for _, exceptions := range [...]bool{true, false} {
		for i := range entries {
			e := &entries[i]
			if e.Effect != Shell && (e.Effect == Allow) == exceptions && m.fits(e, tool, r, scripts, budget) &&
				where.holds(e, DependsOnDir(r, m.IsShell)) {
				m.add(e, r)
			}
		}
	}
}

func (m *Match) fits(e *Entry, tool string, r *toolcall.Request, scripts []toolcall.Script, budget *work.Budget) bool {
	if e.Command.Text != "" {
		if e.Effect == Allow && len(r.Scripts) == 1 {
			budget.Spend(workPerComparison + len(r.Scripts[0].Source)/4)
		}
		return e.Effect != Allow || len(m.Shells) == 0 && e.Command.fitsLine(Line(r))
	}
	budget.Spend(workPerComparison)
	if e.Effect.Stops() {
		return (e.Names(r.Name, r.BuiltIn) || e.Names(tool, r.BuiltIn)) && e.fitsArguments(r.Input, budget)
	}
	fits := r.JavaScript == "" && e.Names(r.Name, r.BuiltIn) && e.fitsArguments(r.Input, budget)
	for i := 0; fits && i < len(scripts); i++ {
		budget.Spend(len(e.Arguments) * (workPerComparison + len(r.Input)))
		fits = e.spellsOut(r.Input, scripts[i].Source)
	}
	return fits
}

func (m *Match) add(e *Entry, r *toolcall.Request) {
	switch isCommand := e.Command.Text != ""; {
	case e.Effect == Allow:
		if m.Allow == nil {
			m.Allow = e
		}
		if e.Rule == "" {
			m.LiftsAll = true
		} else {
			m.Lifted = append(m.Lifted, e.Rule)
		}
		// An argument that we do not know may give a command more rights than the user had in mind.
		if (!r.OwnTool || !r.Unsure) && e.isExact(r.Input, IsFileTool(r)) {
			m.Exact = e
		}
	case e.Effect == Clear && isCommand:
		m.ClearCommands = append(m.ClearCommands, e)
	case e.Effect == Clear:
		if m.Clear == nil {
			m.Clear = e
		}
	case slices.Contains(m.Lifted, e.Effect.Field()):
	case isCommand:
		m.StopCommands = append(m.StopCommands, e)
	default:
		m.addStop(e, "")
	}
}

// addStop keeps the first denial, and failing that the first ask.
func (m *Match) addStop(e *Entry, subject string) {
	if m.Stop == nil || m.Stop.Effect == Ask && e.Effect == Deny {
		m.Stop, m.Subject = e, subject
	}
}

// FindStopped compares StopCommands with each command of the parsed call. mayBeText leaves out the guesses.
func (m *Match) FindStopped(call *facts.Call, mayBeText bool, r *paths.Resolver) {
	if call.Kind != facts.ShellTool || len(m.StopCommands) == 0 {
		return
	}
	for i, c := range call.Commands {
		if c.Program == "" || c.Guessed && mayBeText {
			continue
		}
		subject := c.Raw
		if c.Followed() {
			subject = call.Source
		}
		all := spellings(call.Commands[i:])
		for _, words := range slices.Compact(all[:]) {
			for _, e := range m.StopCommands {
				if e.fitsWords(words, r) {
					m.addStop(e, subject)
				}
			}
		}
	}
}

// IsFileTool reports whether the call is to one of an agent's tools for reading, searching or changing files.
func IsFileTool(r *toolcall.Request) bool {
	return r.BuiltIn && r.Kind != facts.ShellTool && r.Kind != facts.UnknownTool
}

// Line is the one line that a call gives to an agent's own shell. For any other call it is unknown text, which
// no pattern fits: a server's shell, or one into which keys are typed, may be on any machine.
func Line(r *toolcall.Request) string {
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
