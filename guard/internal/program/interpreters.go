package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// interpreters run code that is given inline, in a file or on the standard input.
var interpreters = []Program{{
	Names: "python|pypy|py", Versioned: true, OptionsFirst: true,
	Routine: true, Here: Build, Version: "--version -V", Local: venvBin,
	Traits: facts.Traits{Interprets: "python", Input: facts.DataInput},
	RoutineOptions: []Option{
		{Names: "-m", Value: Command, OneOf: pythonModules},
		{Names: "-B -u"},
		{Names: "-W", Value: Text, Accepts: isPlainWarningFilter},
		{Names: "-X", Value: Text, OneOf: "dev utf8 faulthandler"},
	},
	OtherOptions: []Option{
		{Names: "-c", Value: Code, EndsOptions: true},
		{Names: "-NUM -b -d -E -i -I -O -P -q -s -S -v -V|--version -x"},
	},
	Operands: []Operand{{Is: AnyPath, Repeats: true, If: "-c"}, {Is: CodeFile, Unless: "-c -V", Default: "-"}},
	Refine:   passScriptArguments,
}, {
	Names: "node|nodejs", Versioned: true, OptionsFirst: true,
	Routine: true, Version: "--version -v", Here: Build,
	Traits: facts.Traits{Interprets: "javascript", Input: facts.DataInput},
	Shares: &nodeOptions,
	RoutineOptions: []Option{
		{Names: "--test -c|--check --test-only --experimental-strip-types --experimental-test-coverage --no-warnings"},
		{Names: "--test-force-exit"},
		{Names: "--test-name-pattern --test-skip-pattern", Value: Text},
		{Names: "--test-reporter --test-concurrency --test-timeout", Value: Name},
		{Names: "--run", Value: Task},
	},
	Operands: nodeOperands, Refine: passScriptArguments,
}, {
	Names:        "tsx ts-node|ts-node-esm ts-node-dev|tsnd vite-node babel-node esno jiti zx",
	OptionsFirst: true, Shares: &nodeOptions, Operands: nodeOperands,
	Traits: facts.Traits{Interprets: "javascript", Input: facts.DataInput},
	OtherOptions: []Option{
		{Names: "-P|--project --tsconfig", Value: AnyPath},
		{Names: "-O|--compiler-options", Value: Text},
		{Names: "-T|--transpile-only --esm --files --swc --respawn"},
	},
	Prepare: withoutWatch, Refine: passScriptArguments,
}, {
	Names: "ruby", Versioned: true, OptionsFirst: true, Routine: true, Version: "--version -v",
	Traits:         facts.Traits{Interprets: "ruby", Input: facts.DataInput},
	RoutineOptions: []Option{{Names: "-c"}},
	OtherOptions: []Option{
		{Names: "-e", Value: Code},
		{Names: "-r", Value: Module},
		{Names: "-I -C -E", Value: AnyPath},
		{Names: "-i -F -W -x -K", Value: Text, Optional: true},
		{Names: "-NUM -a -d -l -n -p -s -S -v -w"},
	},
	Operands: []Operand{
		{Is: Read, Repeats: true, If: "-c"},
		{Is: CodeFile, Unless: "-e -c -v", Default: "-"},
		{Is: Edit, Repeats: true, If: "-i"},
		{Is: AnyPath, Repeats: true, If: "-e"},
	},
}, {
	Names: "perl", Versioned: true, OptionsFirst: true, Version: "--version",
	Traits: facts.Traits{Interprets: "perl", Input: facts.DataInput},
	OtherOptions: []Option{
		{Names: "-e -E", Value: Code},
		{Names: "-M -m", Value: Module},
		{Names: "-I", Value: AnyPath},
		{Names: "-i -F -x -d -C", Value: Text, Optional: true},
		{Names: "-NUM -a -c -g -l -n -p -s -S -T -v -V -w"},
	},
	Operands: []Operand{
		{Is: CodeFile, Unless: "-e -E -v -V", Default: "-"},
		{Is: Edit, Repeats: true, If: "-i"},
		{Is: AnyPath, Repeats: true, If: "-e -E"},
	},
}, {
	Names: "php", Versioned: true, OptionsFirst: true,
	Routine: true, Version: "--version -v",
	Traits:         facts.Traits{Interprets: "php", Input: facts.DataInput},
	RoutineOptions: []Option{{Names: "-l"}},
	OtherOptions: []Option{
		{Names: "-r", Value: Code},
		{Names: "-f", Value: CodeFile},
		{Names: "-d -c -S -t", Value: AnyPath},
		{Names: "-n -q -m -i -v"},
	},
	Operands: []Operand{{Is: Read, Repeats: true, If: "-l"}, {Is: CodeFile, Unless: "-r -f -l -v", Default: "-"}},
}, {
	Names: "lua|luajit", Versioned: true, OptionsFirst: true,
	Traits:       facts.Traits{Interprets: "lua", Input: facts.DataInput},
	OtherOptions: []Option{{Names: "-e", Value: Code}, {Names: "-l", Value: Module}, {Names: "-i -v"}},
	Operands:     []Operand{{Is: CodeFile, Unless: "-e -v", Default: "-"}},
}, {
	Names: "awk|gawk|mawk|nawk", OptionsFirst: true, Abbreviates: true, Routine: true,
	Traits:         facts.Traits{Interprets: "awk", Input: facts.DataInput},
	RoutineOptions: []Option{{Names: "-F|--field-separator -v|--assign", Value: Text}},
	OtherOptions: []Option{
		{Names: "-e|--source", Value: Code},
		{Names: "-f|--file", Value: CodeFile},
		{Names: "-i|--include -W", Value: Text},
		{Names: "--posix --traditional --re-interval --csv -b -M"},
	},
	Operands: []Operand{
		{Is: Code, Unless: "-e -f", Required: true, Accepts: isPlainAwk},
		// Some awks run a file name that ends in a pipe.
		{Is: Read, Repeats: true, Accepts: func(file string) bool { return !strings.Contains(file, "|") }},
	},
	Refine: readAwkWrites,
}, {
	Names: "osascript rscript julia", Traits: facts.Traits{Interprets: facts.OtherSource},
	OtherOptions: []Option{{Names: "-e", Value: Code}},
}}

// pythonModules are the tools that can be run as a module of their own name.
const pythonModules = `pytest ruff mypy pyright black isort flake8 pylint pycodestyle pyflakes bandit coverage tox nox
	mkdocs pip unittest py_compile compileall json.tool`

var nodeOptions = Program{OtherOptions: []Option{
	{Names: "-e|--eval", Value: Code},
	{Names: "--print", Value: Code, Optional: true},
	{Names: "-r|--require --import --loader --experimental-loader --preload", Value: Module},
	{Names: "--title --input-type -C|--conditions --cwd --max-old-space-size", Value: Text},
	{Names: "--env-file --env-file-if-exists", Value: Use},
	{Names: `-p -c|--check -v|--version --watch --no-warnings --enable-source-maps --experimental-vm-modules
		--experimental-strip-types --expose-gc --inspect --trace-warnings`},
}}

var nodeOperands = []Operand{
	{Is: Reformat, Repeats: true, If: "--test -c"},
	{Is: Code, If: "-p --print", Unless: "-e"},
	{Is: AnyPath, Repeats: true, If: "-e -p --print"},
	{Is: CodeFile, Unless: "-e -p --print --test -c -v --run", Default: "-"},
}

// passScriptArguments gives the file that an interpreter runs the words that follow its name.
func passScriptArguments(r *reading) {
	for i := range r.Runs {
		run := &r.Runs[i]
		if run.Kind != facts.RunFile || len(run.Words) != 1 {
			continue
		}
		if at := slices.IndexFunc(r.operands, func(o operand) bool { return o.Word == run.Words[0] }); at >= 0 {
			run.Words = r.words[r.operands[at].at:]
		}
	}
}

// withoutWatch reads `tsx watch FILE` as `tsx FILE`.
func withoutWatch(_ *reading, words []facts.Word) []facts.Word {
	if len(words) > 1 && words[0].Text == "watch" {
		return words[1:]
	}
	return words
}
