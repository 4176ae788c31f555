package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// reading is the state of one command on its way through the table.
type reading struct {
	*facts.Command
	// rows are the program's row, and then those of its subcommands.
	rows []*Program
	// row is the last of rows.
	row *Program
	// words are the arguments after Prepare, and next is the first that the parser has not read.
	words []facts.Word
	next  int
	// optionsEnded says that every further word is an operand, and passedOn that row.PassesOn has the options.
	optionsEnded, passedOn bool
	// values are the values of the options that a row lists.
	values []optionValue
	// operands are those of row, and earlier are the operands before them, subcommands included.
	operands, earlier []operand
	// inner is the place that takes the command which the program runs, and innerAt the index of its first word.
	inner   Operand
	innerAt int
	env     []facts.Assignment
	// unknown are the words that will be Invocation.Unknown, in no order yet.
	unknown []placedWord
	// unknownOption says that the meaning of an option is unknown, and so that of every operand is in doubt.
	unknownOption bool
	// room spares a command of the usual size some allocations.
	room struct {
		rows     [3]*Program
		operands [4]operand
	}
}

// placedWord is a word, with the index of the argument that it came from.
type placedWord struct {
	facts.Word
	at int
}

type operand struct {
	placedWord
	mayBeValue bool
}

type optionValue struct {
	placedWord
	option *Option
}

// Describe fills in c.Program and c.Invocation, and c.Wraps if it runs another command.
// It needs the command's name, arguments, variables, redirections, input and wrappers.
func Describe(c *facts.Command) {
	found := lookup(c.Called)
	c.Program = found.name
	c.Invocation = facts.Invocation{Traits: found.row.Traits, Routine: true}
	c.DashDash = -1
	r := reading{Command: c, row: found.row, words: c.Args}
	r.rows, r.operands = append(r.room.rows[:0], found.row), r.room.operands[:0]
	switch {
	case c.Called == "":
	case len(c.Args) == 1 && wordlist.Has(r.row.Version, c.Args[0].Text):
		c.ShowsHelp = true
		r.checkName()
	default:
		r.read()
		if r.asksForHelp() {
			r.Routine, r.ShowsHelp, r.Runs = true, true, nil
		}
		r.checkName()
	}
	r.addRedirects()
}

func (r *reading) read() {
	if r.row.Prepare != nil {
		r.words = r.row.Prepare(r, r.words)
	}
	r.parse()
	r.routineIf(r.row.Routine)
	r.noteHelpAndDryRun()
	r.applyValues()
	r.applyInner()
	r.applyOperands()
	r.readAgainWithoutDoubtfulOperands()
	if r.row.Here != 0 {
		r.addImplied(accessOf[r.row.Here])
	}
	if !r.unknownOption && r.hasOwnDryRun() {
		r.Effects = slices.DeleteFunc(r.Effects, changesPath)
	}
	r.collectUnknown()
	r.guessCommands()
}

func changesPath(e facts.Effect) bool { return e.Access.Writes() || e.Access.Removes() }

// routineIf withdraws Routine unless the condition holds. Only a plain request for help gives it back.
func (r *reading) routineIf(holds bool) { r.Routine = r.Routine && holds }

// checkName keeps Routine for a program from the search path or a system
// directory, and for a project's own copy of a development tool.
func (r *reading) checkName() {
	row := r.rows[0]
	slash := strings.LastIndexByte(r.Name.Text, '/')
	dir, name := r.Name.Text[:slash+1], r.Name.Text[slash+1:]
	r.routineIf(name == r.Called && !strings.HasSuffix(name, ".cmd"))
	if dir == "" || wordlist.Has("/bin/ /usr/bin/ /usr/local/bin/ /opt/homebrew/bin/", dir) || !r.Routine {
		return
	}
	r.routineIf(wordlist.Has(row.Local, strings.TrimPrefix(dir, "./")) || wordlist.Has(row.Local, r.Name.Text))
	r.Effects = append(r.Effects, facts.Effect{Access: facts.Build, Path: facts.Lit("."), Implied: true})
}

// onlyThroughInterpreter is for a module or a script. A program of the same name could be anything.
func onlyThroughInterpreter(r *reading) {
	r.routineIf(len(r.Via) > 0 &&
		wordlist.Has("python pypy py coverage php", strings.TrimRight(r.Via[len(r.Via)-1], "0123456789.")))
}

func (r *reading) addRedirects() {
	for _, redirect := range r.Redirects {
		effect := facts.Effect{Access: facts.Read, Path: redirect.Target, Redirect: true}
		switch {
		case redirect.Appends:
			effect.Access = facts.Append
		case redirect.Writes:
			effect.Access = facts.Write
		}
		if redirect.Writes && r.Program == "cat" && len(r.Args) == 1 {
			effect.From = r.Args[0].Text
		}
		r.Effects = append(r.Effects, effect)
	}
}

// usualDryRuns mean the same to every program that has them.
const usualDryRuns = "--dry-run --dryrun --dry_run -dry-run --what-if -whatif --simulate --pretend --noop"

func (r *reading) noteHelpAndDryRun() {
	cancelled := false
	for i := range r.Options {
		o := &r.Options[i]
		if len(o.Name) <= 2 {
			continue
		}
		name := strings.ToLower(o.Name)
		r.ShowsHelp = r.ShowsHelp || name == "--help" || name == "-help"
		r.DryRun = r.DryRun || wordlist.Has(usualDryRuns, name) && !isOff(o)
		cancelled = cancelled || name == "--no-dry-run"
	}
	r.DryRun = r.DryRun && !cancelled || r.hasOwnDryRun()
	if len(r.words) == 0 {
		return
	}
	switch last := r.words[len(r.words)-1].Text; {
	case r.words[0].Text == "help", last == "/?", len(r.words) == 1 && wordlist.Has("--version -version -V", last):
		r.ShowsHelp = true
	case (last == "-h" || last == "-?") && r.DashDash < 0 && r.inner.Is == 0:
		// A row lists -h if it means something else.
		listed, _ := r.findOption(last)
		r.ShowsHelp = r.ShowsHelp || listed == nil
	}
}

// hasOwnDryRun reports whether the last word on it is one of the options that the rows list as a dry run.
func (r *reading) hasOwnDryRun() bool {
	on := false
	for _, row := range r.rows {
		for i := 0; row.DryRun != "" && i < len(r.Options); i++ {
			if o := &r.Options[i]; o.Is(row.DryRun) {
				on = !isOff(o)
			} else if o.Is("--no-dry-run --no-n") {
				on = false
			}
		}
	}
	return on
}

// isOff also believes a guessed value, since a dry run that is not one does harm.
func isOff(o *facts.Option) bool {
	return o.HasValue && wordlist.Has("false $false none 0", strings.ToLower(o.Value.Text))
}
