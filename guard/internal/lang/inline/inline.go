// Package inline finds what a short program in another language runs and
// deletes. It reads tokens, not grammar: that is enough for one-liners, but
// proves nothing about what it does not find.
package inline

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// Kind is a kind of effect.
type Kind uint8

// The kinds of effect.
const (
	// Shell runs Words[0] in a shell.
	Shell Kind = iota
	// Argv runs Words. A delete is given as the rm that would do the same.
	Argv
	// Suspect words may be run, in a way that was not followed.
	Suspect
	// Evaluated is further code in the same language.
	Evaluated
	// Computed is awk running a command that is not a literal.
	Computed
	// Unfinished says that a bound kept ReadFile from some of the code. It has no Words.
	Unfinished
)

// Effect is something that the program does outside itself. Unknown parts of Words are marks.
type Effect struct {
	Kind  Kind
	Words []string
	// Dir is where it happens, relative to where the program starts. Empty means there.
	Dir string
	// Line counts from 1. Only ReadFile sets it.
	Line int
}

// Reads reports whether Read knows the language.
func Reads(language facts.Language) bool {
	return wordlist.Has("python javascript ruby perl php lua awk", string(language))
}

// Read takes time in proportion to the length of source. budget may be nil.
func Read(language facts.Language, source string, budget *work.Budget) (facts.Code, []Effect) {
	const workPerByte, usualTokenBytes = 8, 4
	budget.Spend(workPerByte * len(source))
	l := lexer{language: language, rest: source, budget: budget, tokens: make([]token, 0, len(source)/usualTokenBytes)}
	l.bare.Grow(len(source))
	l.run()
	p := program{tokens: l.tokens, budget: budget}
	p.Code = facts.Code{Language: language, Text: source, Bare: l.bare.String()}
	for _, t := range p.tokens {
		if t.kind == text || t.kind == command {
			p.Strings = append(p.Strings, t.value)
		}
	}
	p.usesProcesses = language != "javascript" && language != "python" ||
		mentionsAny(source, "child_process", "subprocess", "execa", "Bun.", "Deno.")
	p.findEffects()
	return p.Code, p.effects
}

type program struct {
	facts.Code
	tokens  []token
	effects []Effect
	budget  *work.Budget
	// bound holds the value last assigned to each name.
	bound map[string][]string
	// usesProcesses says that names as common as "run" and "exec" may start a process.
	usesProcesses, suspected bool
}

func mentionsAny(source string, words ...string) bool {
	if len(source) >= wordlist.LongText {
		return wordlist.Search(source, words, false)
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(source, word) })
}

const (
	shellCalls = `system popen execSync execFileSync spawnSync shell_exec passthru proc_open getoutput
		getstatusoutput execvp execlp`
	processCalls = "exec execFile spawn run call Popen check_call check_output capture2 capture3 popen3 execa Command"
	treeDeletes  = "rmtree remove_tree rm_rf rm_r remove_dir remove_entry removeSync emptyDirSync rimraf rimrafSync"
	// These delete a tree only if they are told to.
	fileDeletes = "rmSync rmdirSync rm rmdir remove unlink unlinkSync rm_f"
)

func (p *program) findEffects() {
	for i, t := range p.tokens {
		switch {
		case t.kind == command:
			p.add(Shell, t.value)
		case t.is("|") && p.Language == "awk":
			p.awkPipe(i)
		case t.kind != name:
		case p.at(i+1).is("=") && !p.at(i+2).is("=") && !p.at(i-1).is("(,."):
			p.bind(t.value, i+2)
		case p.isShellLine(i):
			p.add(Suspect, p.lineAt(t.value))
		case !p.at(i+1).is("(") && (p.Language != "ruby" && p.Language != "perl" || p.at(i+1).kind == symbol):
		case p.evaluatesCode(i) && p.at(i+2).kind == text:
			p.add(Evaluated, p.at(i+2).value)
		case p.evaluatesCode(i) && p.fetches(i+1):
			p.add(Evaluated, paths.Fetched)
		case p.startsProcess(t.value):
			p.runs(p.arguments(i + 1))
		case wordlist.Has(treeDeletes, t.value):
			p.deletes(i, "-rf")
		case wordlist.Has(fileDeletes, t.value) &&
			(t.value != "remove" || wordlist.Has("os fs Deno", p.at(i-2).value)):
			p.deletes(i, "-f")
		}
	}
}

// evaluatesCode reports whether token i is the language's own eval, and not a method of that name.
func (p *program) evaluatesCode(i int) bool {
	called := p.at(i).value
	return (called == "eval" || called == "exec" && p.Language == "python") && !p.at(i-1).is(".")
}

func (p *program) startsProcess(function string) bool {
	return wordlist.Has(shellCalls, function) || p.usesProcesses && wordlist.Has(processCalls, function) ||
		function == "execute" && p.Language == "lua"
}

func (p *program) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{kind: symbol, value: "\n"}
	}
	return p.tokens[i]
}

func (p *program) add(kind Kind, words ...string) {
	p.effects = append(p.effects, Effect{Kind: kind, Words: words})
}

// isShellLine spots a shell command that was given to an interpreter as if it were code.
func (p *program) isShellLine(i int) bool {
	next := p.at(i + 1)
	return !p.suspected && p.at(i-1).is("\n;") && wordlist.Has("rm git find dd shred sudo", p.at(i).value) &&
		(next.kind == name || next.is("-/~"))
}

// lineAt gives the code from the first shell command on.
func (p *program) lineAt(program string) string {
	p.suspected = true
	return p.Bare[max(0, strings.Index(p.Bare, program+" ")):]
}

func (p *program) bind(variable string, from int) {
	if p.bound == nil {
		p.bound = map[string][]string{}
	}
	if args := p.split(from, "\n;"); len(args) > 0 {
		p.bound[variable] = p.words(args[0])
	}
}

func (p *program) runs(args [][]token) {
	var words []string
	for i, arg := range args {
		isOption := len(arg) > 0 && arg[0].is("{") || len(arg) > 1 && arg[1].is("=:")
		if isOption && i > 0 {
			break
		}
		words = append(words, p.words(arg)...)
	}
	switch {
	case len(words) == 0:
	case p.Language == "awk" && strings.Contains(words[0], paths.Output):
		p.add(Computed)
	case strings.HasPrefix(words[0], paths.Output):
		if !p.suspected {
			p.suspected = true
			p.add(Suspect, p.Strings...)
		}
	case len(words) == 1 || strings.Contains(words[0], " "):
		p.add(Shell, words[0])
	default:
		p.add(Argv, words...)
	}
}

// fetches reports whether the first argument of a call comes from the network.
func (p *program) fetches(i int) bool {
	args := p.arguments(i)
	return len(args) > 0 && slices.ContainsFunc(args[0], func(t token) bool {
		return t.kind == name && wordlist.Has("urlopen requests httpx fetch", t.value) ||
			t.kind == text && strings.HasPrefix(t.value, "https://")
	})
}

func (p *program) deletes(call int, option string) {
	args := p.arguments(call + 1)
	if len(args) == 0 {
		return
	}
	for _, arg := range args[1:] {
		if slices.Contains(arg, token{kind: name, value: "recursive"}) {
			option = "-rf"
		}
	}
	if targets := p.words(args[0]); len(targets) > 0 && (option == "-rf" || targets[0] != paths.Output) {
		p.add(Argv, append([]string{"rm", option, "--"}, targets...)...)
	}
}

// awkPipe follows `print | "command"` and `"command" | getline`.
func (p *program) awkPipe(i int) {
	if p.at(i-1).is("|") || p.at(i+1).is("|") {
		return
	}
	command, beyond := p.at(i+1), p.at(i+2)
	if command.value == "getline" {
		command, beyond = p.at(i-1), p.at(i-2)
	}
	words := p.words([]token{command})
	// A shell at the end of the pipe runs whatever is printed.
	if len(words) == 1 && !wordlist.Has("sh bash zsh dash", facts.ProgramName(words[0])) &&
		!strings.Contains(words[0], paths.Output) && beyond.is("\n;{}()") {
		p.add(Shell, words[0])
	} else {
		p.add(Computed)
	}
}
