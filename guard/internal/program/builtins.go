package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Lists of operands that many rows have.
var (
	anyText       = []Operand{{Is: Text, Repeats: true}}
	listedFiles   = []Operand{{Is: List, Repeats: true}}
	readFiles     = []Operand{{Is: Read, Repeats: true}}
	builtParts    = []Operand{{Is: Build, Repeats: true}}
	reformatted   = []Operand{{Is: Reformat, Repeats: true}}
	copiedFiles   = []Operand{{Is: Read, Repeats: true}, {Is: Destination, Unless: "--target-directory"}}
	movedFiles    = []Operand{{Is: Move, Repeats: true}, {Is: Destination, Unless: "--target-directory"}}
	aCommand      = []Operand{{Is: Command}}
	nameOfCommand = []Operand{{Is: Text}, {Is: Command}}
)

var (
	readsData = facts.Traits{Input: facts.DataInput}
	readsText = facts.Traits{Input: facts.TextInput}
)

// builtins are the commands of the shell, and the programs that touch no file's content.
var builtins = []Program{{
	Names: "echo|gecho false seq|gseq sleep expr whoami id uname nproc uptime pwd",
	Style: NoOptions, Operands: anyText, Routine: true,
}, {
	Names: "true : tr|gtr",
	Style: NoOptions, Operands: anyText, Routine: true, Traits: readsData,
}, {
	Names: "basename", Style: NoOptions, Operands: anyText, Routine: true, Traits: facts.Traits{SafeWithItems: true},
}, {
	Names: "dirname", Operands: anyText, Unlisted: Text, Routine: true, Traits: facts.Traits{SafeWithItems: true},
}, {
	Names: "exit", Style: NoOptions, Operands: []Operand{{Is: Number, Repeats: true}}, Routine: true,
}, {
	Names: "hostname", Unlisted: Text, Routine: true, RoutineOptions: []Option{{Names: "-s -f -I"}},
}, {
	Names: "printf|gprintf", Style: NoOptions, Operands: anyText, Routine: true,
	// -v assigns a variable, as %n does.
	Refine: func(r *reading) {
		r.routineIf(len(r.words) > 0 && !looksLikeOption(r.words[0].Text) && isPlainFormat(r.words))
	},
}, {
	Names: "date|gdate", Routine: true,
	RoutineOptions: []Option{
		{Names: "-u|--utc -R"},
		// To an old BSD date, -d and a number set the summer time.
		{Names: "-d|--date", Value: Text, Accepts: func(date string) bool { return !isNumber(date) }},
		{Names: "-I|--iso-8601", Value: Name, Optional: true},
		{Names: "--rfc-3339", Value: Name},
	},
	OtherOptions: []Option{{Names: "-f|--file", Value: Read}},
	Operands:     []Operand{{Is: Text, Repeats: true, Accepts: isDateFormat}},
	Unlisted:     Text,
}, {
	Names: "which type whereis", Routine: true,
	RoutineOptions: []Option{{Names: "-a -t -p"}},
	Operands:       []Operand{{Is: Text, Repeats: true, Accepts: isProgramName}},
	Unlisted:       Text,
}, {
	Names: "command builtin", OptionsFirst: true, Routine: true,
	RoutineOptions: []Option{{Names: "-v -V"}},
	OtherOptions:   []Option{{Names: "-p"}},
	Operands: []Operand{
		{Is: Text, Repeats: true, If: "-v -V", Required: true, Accepts: isProgramName},
		{Is: Command, Unless: "-v -V", Exact: true, Accepts: never},
	},
	Refine: func(r *reading) { r.routineIf(r.Program == "command") },
}, {
	Names: "cd pushd", Routine: true,
	Operands: []Operand{{Is: Enter, Required: true, Accepts: isDirectoryName}},
	Unlisted: Text,
}, {
	Names: "test [ [[", Style: NoOptions, Operands: anyText, Routine: true, Refine: readTest,
}, {
	Names: "set", Routine: true,
	RoutineOptions: []Option{
		{Names: "-e -u -x"},
		{Names: "-o", Value: Name, OneOf: "pipefail errexit nounset xtrace"},
	},
	Unlisted: Text,
	// With no option it prints every variable.
	Refine: func(r *reading) { r.routineIf(len(r.Options) > 0) },
}, {
	// To activate the project's environment is to trust its programs, as running .venv/bin/pytest does.
	Names: "source|.", Routine: true, OptionsFirst: true, Unlisted: AnyPath,
	Operands: []Operand{{Is: Read, Required: true, Accepts: isActivateScript}},
	Refine: func(r *reading) {
		if r.Routine {
			r.addImplied(facts.Build)
		}
	},
}, {
	Names:        "read mapfile|readarray getopts",
	OtherOptions: []Option{{Names: "-d -i -n -N -p -u", Value: Text}},
	Unlisted:     Text, Traits: readsData,
}, {
	// The shell reader follows the text of these itself.
	Names: "eval trap alias export local declare unset shift return chdir popd", Unlisted: Text,
}, {
	Names: "mktemp|gmktemp",
	OtherOptions: []Option{
		{Names: "-p --suffix", Value: Text},
		{Names: "--tmpdir", Value: Text, Optional: true},
	},
	Unlisted: Text,
}, {
	// The arguments of these are prose, topics or the names of hosts.
	Names:    `man tldr info help whatis apropos hash say cowsay figlet dig nslookup host ping whois`,
	Unlisted: Text,
}, {
	Names: "interlock cc-safety-net", Unlisted: Text,
	Subcommands: []*Program{{
		Names: "run", Operands: []Operand{{Is: Command, AfterDashDash: true}},
		OtherOptions: []Option{{Names: "--config --plugin", Value: Read}, {Names: "--upstream", Value: Text}},
	}},
}, {
	Names: "history logger code", Unlisted: AnyPath,
}, {
	Names: "pbcopy xclip wl-copy mail sendmail envsubst bc claude codex llm", Traits: readsData,
}}

// isProgramName accepts "python3.12" and "redis-cli.exe", and no path.
func isProgramName(text string) bool { return isSpelledWith(text, "-+.") && text[0] != '.' }

func isActivateScript(file string) bool {
	dir, found := strings.CutSuffix(strings.TrimPrefix(file, "./"), "activate")
	return found && wordlist.Has(venvBin, dir)
}

func isDateFormat(text string) bool { return strings.HasPrefix(text, "+") }

// isDirectoryName rules out the operands that stand for a directory visited earlier.
func isDirectoryName(text string) bool { return text != "-" && !strings.HasPrefix(text, "+") }

// isPlainFormat accepts the verbs that only print. zsh evaluates the argument of a numeric one.
func isPlainFormat(words []facts.Word) bool {
	numeric := false
	for _, format, found := strings.Cut(words[0].Text, "%"); found; _, format, found = strings.Cut(format[1:], "%") {
		format = strings.TrimLeft(format, "0123456789.-")
		if format == "" || strings.IndexByte("dfs%", format[0]) < 0 {
			return false
		}
		numeric = numeric || format[0] == 'd' || format[0] == 'f'
	}
	return !numeric || !slices.ContainsFunc(words[1:], func(w facts.Word) bool { return !facts.IsPlainName(w.Text) })
}

// readTest leaves -v and -R out of what is routine, for the shell evaluates their subscripts.
func readTest(r *reading) {
	r.routineIf(r.Program != "[[")
	for i := 0; i < len(r.words); i++ {
		switch text := r.words[i].Text; {
		case wordlist.Has("-e -f -d -s -r -w -x -L -h", text) && i+1 < len(r.words):
			i++
			r.addEffect(facts.Effect{Access: facts.List, Path: r.words[i]})
		case looksLikeOption(text) && !wordlist.Has("-n -z -eq -ne -lt -le -gt -ge -a -o", text):
			r.Routine = false
		default:
			r.routineIf(!strings.Contains(text, "["))
		}
	}
}
