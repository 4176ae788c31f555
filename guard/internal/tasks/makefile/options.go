package makefile

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// options are what the command line and MAKEFLAGS ask for.
type options struct {
	// dir is where make works, after -C.
	dir                                 string
	files, includeDirs, evals, oldFiles []string
	goals, assignments                  []string
	// switches holds a letter for each option in passedOn that is set.
	switches  string
	showsHelp bool
}

// passedOn lists the switches that change what runs, each on a line that starts with its letter.
const passedOn = `-B --always-make
-e --environment-overrides
-i --ignore-errors
-k --keep-going
-n --dry-run --just-print --recon
-q --question
-t --touch`

func readOptions(request plan.Request) options {
	c := request.Command
	o := options{dir: request.Paths.Abs(c.Dir, c.RunsIn.Text), showsHelp: c.Has("-h --help -v --version")}
	var inherited []string
	for _, name := range [...]string{"GNUMAKEFLAGS", "MAKEFLAGS"} {
		flags, _ := request.Getenv(name)
		inherited = append(inherited, o.readFlags(flags)...)
	}
	for names := range strings.SplitSeq(passedOn, "\n") {
		on := c.Has(names)
		for _, flag := range inherited {
			on = on || wordlist.Has(names, flag)
		}
		if on {
			o.switches += names[1:2]
		}
	}
	for i := range c.Options {
		switch option := &c.Options[i]; {
		case !option.HasValue || option.ValueGuessed:
		case option.Is("-f"):
			o.files = append(o.files, option.Value.Text)
		case option.Is("-I"):
			o.includeDirs = append(o.includeDirs, option.Value.Text)
		case option.Is("-E"):
			o.evals = append(o.evals, option.Value.Text)
		case option.Is("-o"):
			o.oldFiles = append(o.oldFiles, targetName(option.Value.Text))
		}
	}
	for _, operand := range c.Operands {
		if _, ok := cutAssignment(operand.Text); ok {
			o.assignments = append(o.assignments, operand.Text)
		} else if !isBlankOrUnknown(operand.Text) {
			// A word that is all unknown is most often empty, an option, or the number after -j.
			o.goals = append(o.goals, targetName(operand.Text))
		}
	}
	return o
}

// readFlags takes the assignments out of a value of MAKEFLAGS, and returns its switches.
func (o *options) readFlags(flags string) (switches []string) {
	for i, word := range splitEscaped(strings.ReplaceAll(flags, "$$", "$")) {
		_, assigns := cutAssignment(word)
		switch {
		case strings.HasPrefix(word, "--"):
			switches = append(switches, word)
		case assigns:
			o.assignments = append(o.assignments, word)
		case i == 0 || word[0] == '-':
			// The letters end at the first that takes a value.
			letters := strings.TrimPrefix(word, "-")
			for j := 0; j < len(letters) && strings.IndexByte("CEIOWfjlo", letters[j]) < 0; j++ {
				switches = append(switches, "-"+letters[j:j+1])
			}
		}
	}
	return switches
}

// splitEscaped splits text at the blanks that have no backslash before them.
func splitEscaped(text string) []string {
	var words []string
	var word []byte
	for i := 0; i <= len(text); i++ {
		switch {
		case i+1 < len(text) && text[i] == '\\':
			i++
			word = append(word, text[i])
		case i < len(text) && !isSpace(text[i]):
			word = append(word, text[i])
		case len(word) > 0:
			words, word = append(words, string(word)), word[:0]
		}
	}
	return words
}

// flags is the value of MAKEFLAGS, through which a recursive make gets these options.
func (o *options) flags() string {
	if len(o.assignments) == 0 {
		return o.switches
	}
	words := []string{o.switches, "--"}
	escaper := strings.NewReplacer(`\`, `\\`, " ", `\ `, "\t", "\\\t", "\n", "\\\n", "$", "$$")
	for _, text := range o.assignments {
		words = append(words, escaper.Replace(text))
	}
	return strings.Join(words, " ")
}

// has reports whether one of the switches with these letters is set.
func (o *options) has(letters string) bool { return strings.ContainsAny(o.switches, letters) }

func isStdin(name string) bool { return name == "-" || name == "/dev/stdin" }

func isBlankOrUnknown(text string) bool {
	return strings.Trim(text, " \t\n"+paths.Variable+paths.Output+paths.Item+paths.Fetched) == ""
}
