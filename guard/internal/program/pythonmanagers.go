package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

var uvOptions = Program{OtherOptions: []Option{
	{Names: `-p|--python --with --with-requirements --from --extra --group --package --project --index --spec
		-e|--environment`, Value: AnyPath},
	{Names: "--env-file", Value: Use},
	{Names: "-C|--directory", Value: Directory},
	{Names: "-m|--module --no-project --isolated --all-extras --dev --no-dev --active --script --no-cache -v"},
}}

var runInEnvironment = &Program{
	Names: "run", Routine: true, Here: Build, Shares: &uvOptions,
	RoutineOptions: []Option{
		{Names: `-q|--quiet --frozen --locked --no-sync --offline --all-extras --all-groups --all-packages --dev
			--no-dev`},
		{Names: "--extra --group --package", Value: AnyPath, Accepts: facts.IsPlainName},
		{Names: "-p|--python", Value: AnyPath, Accepts: isPythonVersion},
		{Names: "--project", Value: Build},
		{Names: "--directory", Value: Directory},
	},
	Operands: []Operand{{Is: Command, OneOf: pythonToolNames + " python python3"}},
	Refine:   runFileWithPython,
}

func isPythonVersion(text string) bool { return strings.HasPrefix(text, "3.") && isNumber(text[2:]) }

var listInstalled = &Program{
	Names: "list show freeze check tree", Routine: true, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-v|--verbose -f|--files --outdated --tree --top-level"}, {Names: "--format --depth", Value: Name},
	},
	Operands: []Operand{{Is: Name, Repeats: true}},
}

// runFileWithPython reads `uv run tool.py` as `uv run python tool.py`.
func runFileWithPython(r *reading) {
	for i := range r.Runs {
		run := &r.Runs[i]
		if run.Kind == facts.RunCommand && (strings.HasSuffix(run.Words[0].Text, ".py") || r.Has("--script")) {
			run.Words = append([]facts.Word{facts.Lit("python")}, run.Words...)
		}
	}
}

// pythonManagers keep environments and packages.
var pythonManagers = []Program{{
	Names: "uv", Version: "--version", Shares: &uvOptions,
	RoutineOptions: []Option{{Names: "--directory", Value: Directory}},
	Subcommands: []*Program{
		runInEnvironment,
		{Names: "tool", Subcommands: []*Program{{Names: "run", RunsPackages: true, Operands: aCommand}}},
		{Names: "pip", Unlisted: AnyPath, Subcommands: []*Program{listInstalled}},
		{
			Names: "tree build", Routine: true, Here: Build,
			RoutineOptions: []Option{{Names: "--frozen --locked --wheel --sdist"}, {Names: "--depth", Value: Name}},
		},
		{
			Names: "lock", Routine: true, Here: Build, RoutineOptions: []Option{{Names: "--check --locked"}},
			Refine: needsASwitch,
		},
		{Names: "python", Subcommands: []*Program{{Names: "list", Routine: true, Here: Build}}},
		{Names: "add remove sync", Unlisted: AnyPath},
	},
}, {
	Names: "poetry", Version: "--version", Shares: &uvOptions,
	Subcommands: []*Program{
		runInEnvironment,
		{
			Names:   "show check build",
			Routine: true, Here: Build, RoutineOptions: []Option{{Names: "--tree --outdated --lock"}},
			Operands: []Operand{{Is: Unknown, Accepts: facts.IsPlainName}},
		},
		{Names: "env", Subcommands: []*Program{{Names: "info list", Routine: true, Here: Build}}},
	},
}, {
	Names: "hatch", Version: "--version", Shares: &uvOptions,
	Subcommands: []*Program{runInEnvironment, {
		Names: "test fmt build", Routine: true, Here: Build, Operands: reformatted,
		RoutineOptions: []Option{{Names: "--check --cover --all"}},
	}},
}, {
	Names: "pipenv pdm", Version: "--version", Shares: &uvOptions,
	Subcommands: []*Program{runInEnvironment},
}, {
	Names: "rye pixi pipx", Shares: &uvOptions,
	Subcommands: []*Program{{Names: "run", RunsPackages: true, Operands: aCommand, Refine: runFileWithPython}},
}, {
	Names: "uvx", RunsPackages: true, Shares: &uvOptions, Operands: aCommand,
}, {
	Names: "pip", Versioned: true, Version: "--version", Unlisted: AnyPath,
	Subcommands: []*Program{listInstalled},
}}
