package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// terminals are programs that can give a command a terminal. The guard's own commands take a
// terminal as proof that a person runs them.
const terminals = `script expect unbuffer tmux screen zellij socat dtach abduco faketty winpty osascript xterm kitty
	wezterm start-process`

// administersGuard reports whether a command runs one of the subcommands that relax the guard.
func administersGuard(c *facts.Command) bool {
	if isGuard(c.Program) {
		return relaxesItself(c)
	}
	if c.Code != nil && hasIdentifier(c.Code.Bare, "spawn exec system popen subprocess") &&
		mentionsAdministration(strings.Join(c.Code.Strings, " ")) {
		return true
	}
	if wordlist.Has(terminals, c.Program) && mentionsAdministration(facts.Join(c.Args, " ")+" "+c.Stdin.Text) {
		return true
	}
	// An unknown launcher, such as "go run ./cmd/interlock", has the command among its words.
	return slices.ContainsFunc(c.Unknown, func(w facts.Word) bool { return isGuard(w.Text) }) &&
		(spellsAdministration(c.Unknown) || spellsAdministration(c.Args))
}

func relaxesItself(c *facts.Command) bool {
	if onlyListsCopies(facts.Texts(c.Args)) {
		return false
	}
	var a administration
	a.next(c.Program)
	for _, w := range c.Args {
		if w.Text == "--help" || w.Text == "-h" {
			return len(c.Args) > 3 && a.found
		}
		if a.step == afterGuard && wordlist.Has("check explain help log", w.Text) {
			return a.found
		}
		a.next(w.Text)
	}
	return a.found
}

// onlyListsCopies is strict, since --list=false, or a word that the shell computes, would turn --list off.
func onlyListsCopies(args []string) bool {
	mayUndo := func(word string) bool { return strings.HasPrefix(word, "-") && word != "--json" || paths.HasMark(word) }
	list := slices.Index(args, "--list")
	return list > 0 && args[0] == "undo" &&
		!slices.ContainsFunc(args[1:list], mayUndo) && !slices.ContainsFunc(args[list+1:], mayUndo)
}

func spellsAdministration(words []facts.Word) bool {
	var a administration
	for _, w := range words {
		if !strings.Contains(w.Text, " ") {
			a.next(w.Text)
		}
	}
	return a.found
}

func mentionsAdministration(text string) bool {
	var a administration
	for token := range tokens(text) {
		a.next(token)
	}
	return a.found
}

func isGuard(word string) bool {
	name, _, _ := strings.Cut(paths.Base(word), "@")
	return len(name) >= len("interlock") && wordlist.Has("interlock cc-safety-net", facts.ProgramName(name))
}

// administration spots the guard's name followed by a subcommand that relaxes it.
type administration struct {
	step  uint8
	found bool
	// optionBefore says that the next word may be an option's value.
	optionBefore bool
	// installs says that the subcommand is install, none of whose words need be computed.
	installs bool
}

const (
	beforeGuard = iota
	afterGuard
	afterPolicy
	afterRule
	// afterSetUp follows a subcommand that relaxes the guard only with a certain flag.
	afterSetUp
)

func (a *administration) next(word string) {
	mayBeValue := a.optionBefore
	a.optionBefore = strings.HasPrefix(word, "-")
	switch {
	case isGuard(word):
		a.step = afterGuard
	case a.step == afterGuard && strings.HasPrefix(word, "--approve"):
		a.found = true
	case a.step == afterSetUp:
		name, _, _ := strings.Cut(word, "=")
		a.found = a.found || wordlist.Has("--approve --allow-in-chat", name) || paths.HasMark(word) && a.installs
	case a.step == beforeGuard || a.optionBefore:
	case paths.HasMark(word) && !mayBeValue,
		a.step == afterGuard && wordlist.Has("allow uninstall undo", word),
		a.step == afterPolicy && word == "apply",
		a.step == afterRule && wordlist.Has("add update remove wrapper", word):
		a.found = true
	case a.step == afterGuard && (word == "install" || word == "run"):
		a.step, a.installs = afterSetUp, word == "install"
	case a.step == afterGuard && word == "policy":
		a.step = afterPolicy
	case a.step == afterGuard && word == "rule":
		a.step = afterRule
	case !mayBeValue:
		a.step = beforeGuard
	}
}
