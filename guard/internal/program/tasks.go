package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// taskRunners run tasks of the project's own by name.
var taskRunners = []Program{{
	// Every word after the first recipe is an argument or another recipe.
	Names: "just", Routine: true, Version: "--version", Here: Build, OptionsFirst: true, DryRun: "-n|--dry-run",
	RoutineOptions: []Option{
		{Names: "-q|--quiet -v|--verbose --no-deps -l|--list --summary"}, {Names: "--color", Value: Name},
	},
	OtherOptions: []Option{
		{Names: justOtherListings},
		{Names: `-g|--global-justfile -u|--unsorted --allow-missing --choose --clear-shell-args --evaluate --explain
			--highlight --no-dotenv --no-highlight --one --shell-command --timestamp --unstable --yes`},
		{Names: "-f|--justfile -d|--working-directory --tempdir --ceiling --shell --chooser", Value: AnyPath},
		{Names: "-E|--dotenv-path --dotenv-filename", Value: Use},
		{Names: "--shell-arg --command-color --timestamp-format", Value: Text},
		{Names: "--set", Value: AnyPath, NameFirst: true},
		{Names: "-c|--command", Value: Command},
	},
	Operands: tasksOrListing, Unlisted: AnyPath, Refine: func(r *reading) { r.onlyShows(JustRunsNothing) },
}, {
	Names: "task|go-task", Routine: true, Version: "--version", Here: Build, DryRun: "-n|--dry",
	PassesTestFilters: true,
	RoutineOptions: []Option{
		{Names: "-s|--silent -v|--verbose -f|--force -p|--parallel -x|--exit-code -F|--failfast -c|--color"},
		{Names: "-l|--list -a|--list-all"},
		{Names: "-C|--concurrency -o|--output", Value: Name},
		{Names: "-d|--dir", Value: Directory},
	},
	OtherOptions: []Option{
		{Names: taskOtherListings},
		{Names: "-g|--global -w|--watch -y|--yes -j|--json --status --summary --insecure --interactive"},
		{Names: "-I|--interval --sort --output-group-begin --output-group-end", Value: Text},
		{Names: "-t|--taskfile", Value: AnyPath},
	},
	Operands: tasksOrListing, Unlisted: AnyPath,
	Refine: func(r *reading) { r.onlyShows(TaskRunsNothing + " --summary") },
}, {
	// A first word that is none of its own commands is a task.
	Names: "mise", Routine: true, Version: "--version", Here: Build, OptionsFirst: true, DryRun: "-n|--dry-run",
	Shares: &miseOptions, LocalOptions: true, Operands: miseTasks, Unlisted: AnyPath, PassesTestFilters: true,
	Subcommands: []*Program{miseRun, {
		Names: "exec|x", Routine: true, Here: Build, Shares: &miseOptions,
		OtherOptions: []Option{{Names: "-c|--command", Value: Script}},
		// A tool that is named here would be installed.
		Operands: []Operand{{Is: Text, Accepts: never}, {Is: Command, AfterDashDash: true}},
	}, {
		Names: "tasks|t|task", Routine: true, Here: Build,
		Subcommands: []*Program{miseRun, {Names: "ls", Routine: true, Here: Build}},
	}, {
		Names: "ls|list current version|v", Routine: true, Here: Build,
	}, {
		Names: "watch|w", OptionsFirst: true, Shares: &miseOptions, Operands: miseTasks, Unlisted: AnyPath,
	}, {
		Names: `activate alias backends|b bin-paths cache completion config|cfg deactivate deps doctor|dr edit en env|e
			fmt generate|gen|g github help implode install|i install-into latest link|ln lock ls-remote mcp
			outdated plugins|p prepare prune registry reshim search self-update set settings shell|sh shell-alias sync
			test-tool tool tool-alias tool-stub trust uninstall unset unuse|remove upgrade|up use|u
			where which`,
	}},
}, {
	Names: "ninja", Routine: true, Version: "--version", Here: Build,
	RoutineOptions: []Option{{Names: "-v"}, {Names: "-j -k", Value: Name}, {Names: "-C", Value: Read}},
	Operands:       []Operand{{Is: Task, Repeats: true}}, Unlisted: AnyPath,
}, {
	Names: "bazel|bazelisk",
	RoutineOptions: []Option{
		{Names: "-k|--keep_going --verbose_failures --nocache_test_results"},
		{Names: "--test_output --test_timeout --runs_per_test -c|--compilation_mode -j|--jobs", Value: Name},
		{Names: "--test_filter", Value: Text},
	},
	Subcommands: []*Program{{
		Names: "build test", Routine: true, Here: Build, Unlisted: AnyPath,
		Operands: []Operand{{Is: Text, Repeats: true, Accepts: func(target string) bool {
			return strings.HasPrefix(target, "//") || target == "..."
		}}},
	}},
}}

// With one of these options, just and Task start no command of the manifest.
const (
	JustRunsNothing = "-l|--list --summary " + justOtherListings
	TaskRunsNothing = "-l|--list -a|--list-all " + taskOtherListings

	justOtherListings = `-n|--dry-run -s|--show -e|--edit -h|--help -V|--version --changelog --completions
		--dump --fmt --groups --init --json --man --usage --variables`
	taskOtherListings = "-i|--init -h|--help --version --completion --experiments"
)

// namedTasks are required, since the default task may be anything.
var namedTasks = []Operand{{Is: Task, Repeats: true, Required: true}}

var tasksOrListing = []Operand{{Is: Task, Repeats: true}}

var miseTasks = []Operand{{Is: Task, Repeats: true, Required: true, Accepts: func(task string) bool {
	return task == ":::" || isRoutineTask(task)
}}}

var miseOptions = Program{
	RoutineOptions: []Option{
		{Names: "-q|--quiet -v|--verbose -S|--silent -f|--force -r|--raw --continue-on-error --no-timings --skip-deps"},
		{Names: "-j|--jobs -o|--output", Value: Name},
		{Names: "-C|--cd", Value: Directory},
	},
	OtherOptions: []Option{
		{Names: "-y|--yes --locked --no-config --no-env --no-hooks --no-cache --no-prepare --fresh-env --skip-tools"},
		{Names: "-E|--env -t|--tool --timeout", Value: Text},
		{Names: "-s|--shell", Value: AnyPath},
	},
}

var miseRun = &Program{
	Names: "run|r", Routine: true, Here: Build, OptionsFirst: true, DryRun: "-n|--dry-run",
	Shares: &miseOptions, OtherOptions: []Option{{Names: "-c"}}, Operands: miseTasks, Unlisted: AnyPath,
	PassesTestFilters: true,
}

// onlyShows is for a runner to which "help" is a task like any other, and a task's "-h" no option of its own.
func (r *reading) onlyShows(options string) {
	r.ShowsHelp, r.DryRun = r.Has("--help --version"), r.DryRun || r.Has(options)
	// The default task may be anything.
	r.routineIf(len(r.Tasks) > 0 || len(r.words) == 1 && r.Has("--list --list-all --summary") && !r.Options[0].HasValue)
}

// applyTask records a task. One that is not known to be routine may as well be a variable, a file or a tool.
func (r *reading) applyTask(role Role, w placedWord) {
	r.Tasks = append(r.Tasks, w.Word)
	if isRoutineTask(w.Text) && !strings.Contains(w.Text, ".") {
		return
	}
	r.unknown = append(r.unknown, w)
	if role != TaskOrCommand {
		return
	}
	// A name with a dot may be a file, which bun would run.
	r.Routine = false
	r.addRun(facts.Run{Words: withoutVersion(r.words[w.at:])})
	if r.Interprets != "" {
		r.addRun(facts.Run{Kind: facts.RunFile, Language: r.Interprets, Words: []facts.Word{w.Word}})
	}
}

// buildsAfterClean lets "clean" be routine only as the first task, where the output is built again.
func buildsAfterClean(r *reading) {
	r.routineIf(len(r.Tasks) > 0)
	for i, task := range r.Tasks {
		r.routineIf(task.Text != "clean" || i == 0 && len(r.Tasks) > 1)
	}
}
