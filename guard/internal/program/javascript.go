package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	nodeToolNames = `tsc vue-tsc tsgo svelte-check eslint prettier stylelint biome oxlint oxfmt knip markdownlint
		markdownlint-cli2 cspell jest vitest mocha playwright vite next nuxt astro ng turbo nx lerna`
	nodeBin = "node_modules/.bin/"
)

// testRunnerOptions hold for Jest, Vitest, Mocha and Playwright, and for what is passed on to a script.
var testRunnerOptions = Program{RoutineOptions: []Option{
	{Names: `-i -u --run --coverage --no-coverage --verbose --silent --ci --runInBand --watch --watchAll --no-watch
		--passWithNoTests --no-cache --no-color --onlyChanged --changed --detectOpenHandles --forceExit --updateSnapshot
		--listTests --findRelatedTests --runTestsByPath --recursive --exit --fix --quiet --check --noEmit
		--write --no-file-parallelism --typecheck --globals --noStackTrace --onlyFailures --logHeapUsage --colors --list
		--last-failed --update-snapshots --json --pretty --cache --hideSkippedTests --only-failures
		--headed --no-isolate --isolate --expand --showSeed --useStderr --apply --unsafe`},
	{Names: "--config", Value: AnyPath, Accepts: isSettingsFile},
	{Names: "-t|--testNamePattern -g|--grep --testPathPattern --testPathPatterns --test-name-pattern", Value: Text},
	{
		Names: `--reporter --maxWorkers --workers --testTimeout --timeout --project --retries --max-warnings --retry
			--repeat-each --max-failures --selectProjects --rerun-each --minWorkers --maxConcurrency --hookTimeout`,
		Value: Name,
	},
	{Names: "--pool", Value: Name, OneOf: "forks threads"},
	{Names: "--environment --env", Value: AnyPath, OneOf: "node jsdom happy-dom"},
	{Names: "--coverage.enabled", Value: Name, Optional: true},
	{Names: "--coverage.reporter --coverageReporters", Value: AnyPath, OneOf: "text text-summary"},
	{Names: "--testPathIgnorePatterns --grep-invert --exclude --shard", Value: Text},
	{Names: "--bail", Value: Name, Optional: true},
}}

var packageOptions = Program{OtherOptions: []Option{
	{Names: "-p|--package --registry --filter|-F --workspace", Value: Text},
	{Names: "--cwd", Value: Directory},
	{Names: "-y|--yes -q --bun --prefer-offline"},
}}

var (
	aNodeTool = []Operand{{Is: Command, OneOf: nodeToolNames}}
	// scriptOrTool are the operands of the package managers that run a project's tools by name, as they do its scripts.
	scriptOrTool = []Operand{{Is: TaskOrCommand, Required: true, OneOf: nodeToolNames}, {Is: Reformat, Repeats: true}}
)

// The subcommands that the package managers have in common.
var (
	runScriptOrTool = &Program{
		Names: "run|run-script", Routine: true, Here: Build, RunsPackages: true, Operands: scriptOrTool,
		PassesOn: &testRunnerOptions, Unlisted: AnyPath,
	}
	runInstalledTool = &Program{
		Names: "exec", Routine: true, Here: Build, RunsPackages: true, Operands: aNodeTool, Shares: &shellModeOption,
	}
	runAnyPackage = &Program{Names: "exec|x dlx", RunsPackages: true, Operands: aCommand, Shares: &shellModeOption}
	listPackages  = &Program{
		Names: "ls|list why", Routine: true, Here: Build, Unlisted: Use,
		Operands:       []Operand{{Is: Use, Repeats: true, Accepts: isRegistryPackage}},
		RoutineOptions: []Option{{Names: "--json --all --long --prod"}, {Names: "--depth", Value: Name}},
	}
	// The operands of these are keys and packages.
	queryPackages = &Program{Names: "pkg config get", Unlisted: Use}
	askRegistry   = &Program{
		Names: "view|info outdated", Routine: true, Here: Build, Unlisted: Use,
		RoutineOptions: []Option{{Names: "--json --long"}},
		Operands:       []Operand{{Is: Use, Repeats: true, Accepts: isRegistryPackage}},
		// To Yarn these may be scripts.
		Refine: func(r *reading) { r.routineIf(r.Program != "yarn") },
	}
	managePackages = &Program{
		Names: "add install|i remove|uninstall update|up upgrade link init patch", Unlisted: AnyPath,
	}
	shellModeOption = Program{OtherOptions: []Option{{Names: "-c|--call|--shell-mode", Value: Script}}}
)

var javascriptTools = []Program{{
	Names: "npm", Version: "--version -v", Abbreviates: true, Shares: &packageOptions, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-s|--silent --workspaces --if-present"},
		{Names: "-w|--workspace", Value: Build, Accepts: isWorkspaceName},
		{Names: "--prefix", Value: Build},
		{Names: "--loglevel", Value: Name, OneOf: "silent error warn"},
	},
	// npm would read a tool's options as its own, so running one is never routine.
	Subcommands: []*Program{runAnyPackage, listPackages, queryPackages, askRegistry, {
		Names: "run|run-script", Routine: true, Here: Build,
		PassesOn: &testRunnerOptions, Unlisted: AnyPath,
		Operands: []Operand{{Is: Task, Required: true}, {Is: Reformat, Repeats: true}},
	}, {
		Names: "explain", Routine: true, Here: Build, Unlisted: AnyPath,
		Operands: []Operand{{Is: AnyPath, Accepts: isRegistryPackage}},
	}, {
		Names: "test|t", Routine: true, Here: Build,
		Shares: &testRunnerOptions, PassesOn: &testRunnerOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "pnpm|pn", Routine: true, Here: Build, Version: "--version -v", RunsPackages: true,
	RoutineOptions: []Option{
		{Names: "-s|--silent -r|--recursive -w|--workspace-root --if-present --parallel --stream --no-bail"},
		{Names: "-F|--filter", Value: Text},
		{Names: "-C|--dir", Value: Directory},
	},
	Shares: &packageOptions, PassesOn: &testRunnerOptions, Operands: scriptOrTool, Unlisted: AnyPath,
	Subcommands: []*Program{
		runScriptOrTool, runInstalledTool, runAnyPackage, listPackages, queryPackages, askRegistry, managePackages,
	},
}, {
	Names: "yarn|yarnpkg", Routine: true, Here: Build, Version: "--version -v", RunsPackages: true,
	RoutineOptions: []Option{
		{Names: "-s|--silent"}, {Names: "--workspace", Value: Text}, {Names: "--cwd", Value: Directory},
	},
	Shares: &packageOptions, PassesOn: &testRunnerOptions, Operands: scriptOrTool, Unlisted: AnyPath,
	Subcommands: []*Program{
		runScriptOrTool, runInstalledTool, runAnyPackage, listPackages, queryPackages, askRegistry, managePackages,
		{
			Names: "workspaces", Unlisted: AnyPath,
			Subcommands: []*Program{{Names: "list info", Routine: true, Here: Build, Unlisted: AnyPath}, {
				Names: "foreach", Unlisted: AnyPath,
				RoutineOptions: []Option{{Names: "-A|--all -p|--parallel -t|--topological --topological-dev -v -i"}},
				Subcommands: []*Program{{
					Names: "run", Routine: true, Here: Build, Unlisted: AnyPath,
					Operands: []Operand{{Is: Task, Required: true}},
				}},
			}},
		},
	},
	Prepare: yarnWorkspaceAsOption,
}, {
	Names: "bun", Routine: true, Here: Build, Version: "--version -v", RunsPackages: true,
	Traits: facts.Traits{Interprets: "javascript", Input: facts.DataInput},
	RoutineOptions: []Option{
		{Names: "-s|--silent --bun"}, {Names: "-F|--filter", Value: Text}, {Names: "--cwd", Value: Directory},
	},
	OtherOptions: []Option{{Names: "-e|--eval -p|--print", Value: Code}, {Names: "-r|--preload", Value: Module}},
	Shares:       &packageOptions, PassesOn: &testRunnerOptions, Operands: scriptOrTool, Unlisted: AnyPath,
	Subcommands: []*Program{
		runScriptOrTool, runAnyPackage, listPackages, managePackages,
		{Names: "pm", Subcommands: []*Program{{Names: "ls", Routine: true, Here: Build}}},
		// With a filter it runs the script of that name, and is not the bundler.
		{
			Names: "build", Routine: true, Here: Build, Unlisted: AnyPath,
			Refine: func(r *reading) { r.routineIf(r.Has("--filter")) },
		},
	},
	Refine: func(r *reading) {
		if len(r.Operands) == 0 && len(r.Runs) == 0 {
			r.addRun(facts.Run{Kind: facts.RunInput, Language: r.Interprets})
		}
		passScriptArguments(r)
	},
}, {
	Names: "npx bunx pnpx", Routine: true, Here: Build,
	RunsPackages: true, Operands: aNodeTool, Shares: &packageOptions,
	RoutineOptions: []Option{{Names: "--no-install --no"}},
	OtherOptions:   []Option{{Names: "-c|--call", Value: Script}, {Names: "-w --prefix", Value: Text}},
	// A tool that is missing would be downloaded, and the package of its name may be another.
	Refine: func(r *reading) {
		r.routineIf(r.Program == "npx" || r.Program == "bunx" && !r.Has("--no"))
		if r.inner.Is != 0 && !r.Has("--no-install --no") {
			r.RoutineIfExists = nodeBin + r.words[r.innerAt].Text
		}
	},
}, {
	Names: "deno", Version: "--version", Traits: facts.Traits{Interprets: "javascript", Input: facts.DataInput},
	Operands: []Operand{{Is: CodeFile, Default: "-"}}, Unlisted: AnyPath, Refine: passScriptArguments,
	OtherOptions: []Option{{Names: "-c|--config --import-map", Value: AnyPath}},
	Subcommands: []*Program{
		{Names: "task", Routine: true, Here: Build, Operands: []Operand{{Is: Task}}, Unlisted: AnyPath},
		{Names: "eval", Operands: []Operand{{Is: Code}}, Unlisted: AnyPath},
		{Names: "run", Operands: []Operand{{Is: CodeFile}}, Unlisted: AnyPath},
		{
			Names: "test lint fmt check", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
			RoutineOptions: []Option{{Names: "-q --check --parallel"}, {Names: "--filter", Value: Text}},
		},
	},
}, {
	Names: "npm-run-all|npm-run-all2 run-s run-p", Operands: namedTasks, Unlisted: AnyPath,
}, {
	Names: "concurrently|conc", Unlisted: Text, Refine: runCommandOperands,
	OtherOptions: []Option{{
		Names: `-n|--names -c|--prefix-colors -p|--prefix -s|--success -m|--max-processes -l|--prefix-length
			-t|--timestamp-format --name-separator --hide --restart-tries --restart-after --kill-signal`,
		Value: Text,
	}, {Names: "--teardown", Value: Script}},
}, {
	Names: "start-server-and-test|start-test|server-test", Unlisted: Text, Refine: runCommandOperands,
}, {
	Names: "wait-on", Unlisted: Text,
}, {
	Names: "nodemon", Unlisted: AnyPath, Refine: runWatchedCommand,
	OtherOptions: []Option{
		{Names: "-x|--exec -e|--ext -i|--ignore -d|--delay -s|--signal", Value: Text},
		{Names: "-w|--watch --config -r|--require", Value: AnyPath},
	},
}, {
	Names: "cross-env-shell", Assigns: true, Operands: []Operand{{Is: ShellLine}},
}, {
	Names: "dotenv-cli", Operands: aCommand,
	OtherOptions: []Option{{Names: "-e", Value: Use}, {Names: "-v -c", Value: Text}, {Names: "-o|--override"}},
}, {
	Names: "corepack", Routine: true, Here: Build, Unlisted: AnyPath,
	Refine: func(r *reading) { r.routineIf(r.inner.Is != 0) },
}}

// isRegistryPackage accepts "@scope/name@1.2" and the name of a field, and no address, repository or directory.
func isRegistryPackage(text string) bool {
	if scope, name, _ := strings.Cut(text, "/"); strings.HasPrefix(scope, "@") && isSpelledWith(scope[1:], "-.") {
		text = name
	}
	return isSpelledWith(text, "-.@^") && text[0] != '.' && !strings.Contains(text, "@.")
}

func isWorkspaceName(name string) bool { return isProjectPart(strings.TrimPrefix(name, "@")) }

// runCommandOperands runs each operand in a shell. An address or a form such as "npm:lint" is no command.
func runCommandOperands(r *reading) {
	for _, o := range r.operands {
		first, _, _ := strings.Cut(o.Text, " ")
		if !strings.Contains(first, ":") || strings.Contains(first, "=") {
			r.apply(Script, o.placedWord)
		}
	}
}

// runWatchedCommand gives nodemon's operands to the command that it restarts, which by default is node.
func runWatchedCommand(r *reading) {
	command, ok := r.Value("--exec")
	if !ok && len(r.Operands) == 0 {
		return
	}
	if !ok {
		command = facts.Lit("node")
	}
	words := facts.Words(r.Operands)
	if at := slices.Index(r.words, command); ok && at >= 0 && !strings.Contains(command.Text, " ") {
		// In `nodemon --exec git clean -fd`, the options that nodemon does not know go to the command.
		words = r.words[at+1:]
	}
	source := facts.Word{Text: command.Text + quoted(words)}
	r.addRun(facts.Run{Kind: facts.RunSource, Language: facts.ShellSource, Words: []facts.Word{source}})
}

// yarnWorkspaceAsOption reads `yarn workspace NAME test` as `yarn --workspace NAME test`.
func yarnWorkspaceAsOption(_ *reading, words []facts.Word) []facts.Word {
	at := slices.IndexFunc(words, func(w facts.Word) bool { return !looksLikeOption(w.Text) })
	if at < 0 || at+2 >= len(words) || words[at].Text != "workspace" || looksLikeOption(words[at+1].Text) {
		return words
	}
	if at > 0 && !wordlist.Has("-s --silent", words[at-1].Text) {
		// The word may be the value of the option before it.
		return words
	}
	return slices.Concat(words[:at], []facts.Word{facts.Lit("--workspace")}, words[at+1:])
}
