package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

const (
	pythonToolNames = `pytest ruff mypy pyright basedpyright ty pyrefly black isort flake8 pylint pycodestyle pyflakes
		pydocstyle bandit vulture codespell yamllint coverage tox nox pre-commit poe mkdocs`
	venvBin = ".venv/bin/ venv/bin/"
)

// pythonTools build, check and test Python.
var pythonTools = []Program{{
	Names: "pytest|py.test", Routine: true, Here: Build, Local: venvBin, Version: "--version",
	RoutineOptions: []Option{
		{Names: `-x|--exitfirst -q|--quiet -v|--verbose -s -l|--showlocals --lf|--last-failed --ff|--failed-first --nf
			--sw --co|--collect-only --no-header --no-summary --disable-warnings --strict-markers --doctest-modules
			--cov-branch --no-cov --fixtures --markers --strict-config --stepwise --cache-clear --full-trace --runxfail
			--disable-pytest-warnings --setup-show --continue-on-collection-errors --reuse-db --no-migrations
			--cov-append --benchmark-only --benchmark-skip --benchmark-disable --snapshot-update --setup-plan
			--no-cov-on-fail`},
		{Names: "-c", Value: Use, Accepts: isSettingsFile},
		{Names: "-o|--override-ini", Value: Use, OneOf: "addopts= log_cli=true log_cli=false"},
		{Names: "-k -m --deselect --ignore-glob", Value: Text},
		{Names: "-W", Value: Text, Accepts: isPlainWarningFilter},
		{Names: `-n -r --tb --maxfail --durations --color --capture --timeout --cov-fail-under --log-cli-level
			--log-level --numprocesses --dist --import-mode --asyncio-mode --show-capture --reruns
			--count --durations-min --timeout-method --randomly-seed --hypothesis-seed`, Value: Name},
		{Names: "--ignore --rootdir", Value: Query},
		{Names: "--junitxml|--junit-xml", Value: Write},
		{Names: "--cov", Value: Build, Optional: true},
		// Another kind of report may name a place to write to, and -p loads a plugin.
		{Names: "--cov-report", Value: Name, OneOf: "term term-missing term-missing:skip-covered html xml json lcov"},
		{Names: "-p", Value: Text, Accepts: func(plugin string) bool { return strings.HasPrefix(plugin, "no:") }},
	},
	Operands: builtParts, Unlisted: Use,
	Refine: func(r *reading) {
		// What follows "::" names a test in the file.
		for i := range r.Effects {
			if effect := &r.Effects[i]; effect.Access == facts.Build {
				effect.Path.Text, _, _ = strings.Cut(effect.Path.Text, "::")
			}
		}
	},
}, {
	Names: "ruff", Local: venvBin, Version: "--version", Unlisted: Use,
	Subcommands: []*Program{{
		Names: "check format", Routine: true, Here: Build, Operands: builtParts, Unlisted: Use,
		RoutineOptions: []Option{
			{Names: `-q|--quiet -v|--verbose --fix --no-fix --diff --check --statistics --no-cache --show-fixes
				--preview
				--unsafe-fixes --fix-only --exit-zero --exit-non-zero-on-fix --force-exclude --isolated --show-files
				--no-unsafe-fixes --no-preview --show-settings`},
			{Names: `--select --ignore --extend-select --extend-ignore --output-format --line-length
				--target-version`, Value: Name},
			{Names: "--exclude --extend-exclude", Value: Text},
			{Names: "--config", Value: Use, Accepts: isSettingsFile},
		},
	}, {
		Names: "rule", Routine: true, Operands: []Operand{{Is: Name}}, Unlisted: Use,
	}},
}, {
	Names: "mypy pyright basedpyright", Routine: true, Here: Build, Local: venvBin, Version: "--version",
	RoutineOptions: []Option{
		{Names: `--strict --ignore-missing-imports --check-untyped-defs --no-error-summary --pretty --show-error-codes
			--no-incremental --outputjson --explicit-package-bases --namespace-packages --disallow-untyped-defs
			--warn-unused-ignores --show-column-numbers --no-color-output --no-strict-optional --warnings --stats
			--no-pretty --show-error-context --hide-error-context --warn-unreachable --warn-return-any
			--show-traceback`},
		{Names: "--config-file", Value: Use, Accepts: isSettingsFile},
		{Names: "-p --exclude", Value: Text},
		{Names: "--cache-dir", Value: Use, OneOf: "/dev/null"},
		{Names: "--python-version --follow-imports --disable-error-code --enable-error-code --level", Value: Name},
	},
	Operands: builtParts, Unlisted: Use,
}, {
	Names: "ty pyrefly", Local: venvBin,
	Subcommands: []*Program{{
		Names: "check", Routine: true, Here: Build, Operands: reformatted,
		RoutineOptions: []Option{{Names: "--output-format", Value: Name}},
	}},
}, {
	Names: "pyflakes pydocstyle bandit vulture", Routine: true, Here: Build, Local: venvBin, Operands: reformatted,
	RoutineOptions: []Option{
		{Names: "-r -q -l"}, {Names: "--min-confidence", Value: Name},
		{Names: "-c", Value: Unknown, Accepts: isSettingsFile},
	},
}, {
	Names: "mkdocs", Local: venvBin,
	Subcommands: []*Program{{
		Names: "build", Routine: true, Here: Build, RoutineOptions: []Option{{Names: "-s|--strict -q|--quiet"}},
	}},
}, {
	Names: "black isort flake8 pylint pycodestyle", Routine: true, Here: Build, Local: venvBin, Version: "--version",
	RoutineOptions: []Option{
		{Names: "-q|--quiet -E|--errors-only --check --check-only --diff --count --statistics --show-source"},
		{
			Names: `-l|--line-length --max-line-length --profile --select --ignore --extend-ignore --disable --enable
				--max-complexity --target-version --fail-under --score`,
			Value: Name,
		},
		{Names: "--exclude", Value: Text},
		{Names: "--config --rcfile", Value: AnyPath, Accepts: isSettingsFile},
	},
	Operands: reformatted, Unlisted: AnyPath,
}, {
	Names: "coverage", Local: venvBin,
	Subcommands: []*Program{{
		Names: "run", Routine: true, Here: Build, OptionsFirst: true, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "-m", Value: Command, OneOf: "pytest unittest"}, {Names: "--branch"},
			{Names: "--source", Value: Query},
		},
		Refine: func(r *reading) { r.routineIf(r.inner.Is != 0) },
	}, {
		Names: "report html xml json", Routine: true, Here: Build, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "-m|--show-missing --skip-covered"}, {Names: "--fail-under", Value: Name},
			{Names: "--include --omit", Value: Text},
		},
	}},
}, {
	Names: "tox", Routine: true, Here: Build, Local: venvBin, PassesTestFilters: true,
	RoutineOptions: []Option{{Names: "-q -v -l -a"}, {Names: "-e", Value: Name, Accepts: areTestEnvironments}},
	Subcommands:    []*Program{{Names: "run|r list|l", Routine: true, Here: Build, PassesTestFilters: true}},
}, {
	Names: "nox", Routine: true, Here: Build, Local: venvBin, PassesTestFilters: true,
	RoutineOptions: []Option{
		{Names: "-l|--list -r -R"}, {Names: "-s|-e|--session|--sessions", Value: Unknown, Accepts: areTestEnvironments},
	},
	// The default sessions may be anything.
	Refine: func(r *reading) { r.routineIf(r.Has("-s -l")) },
}, {
	Names: "poe", Routine: true, Here: Build, Local: venvBin,
	Operands: []Operand{{Is: Unknown, Required: true, Accepts: isRoutineTask}},
}, {
	Names: "unittest", Routine: true, Refine: onlyThroughInterpreter, Here: Build, Unlisted: Use,
	RoutineOptions: []Option{
		{Names: "-v|--verbose -q|--quiet -b|--buffer -f|--failfast"}, {Names: "-k -p|--pattern", Value: Text},
		{Names: "-s|--start-directory -t", Value: Query},
	},
	// A dotted name outside the tests would be imported and called.
	Operands: []Operand{{Is: Build, Repeats: true, Accepts: func(name string) bool {
		return name == "discover" || strings.HasPrefix(name, "test")
	}}},
}, {
	Names: "py_compile compileall", Routine: true, Refine: onlyThroughInterpreter, Here: Build,
	RoutineOptions: []Option{{Names: "-q"}},
	Operands:       reformatted, Unlisted: AnyPath,
}, {
	Names: "json.tool", Routine: true, Refine: onlyThroughInterpreter, Here: Build,
	RoutineOptions: []Option{
		{Names: "--sort-keys --compact --no-ensure-ascii --json-lines"}, {Names: "--indent", Value: Name},
	},
	Operands: inputThenOutput, Unlisted: Text,
}, {
	Names: "manage.py|django-admin|django-admin.py|django", Refine: onlyThroughInterpreter, Traits: readsData,
	Subcommands: []*Program{{
		Names: "test check", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "--keepdb --failfast --parallel --buffer"},
			{Names: "-v|--verbosity", Value: Name},
			{Names: "-k --tag --exclude-tag", Value: Text},
		},
	}, {
		Names: "showmigrations", Routine: true, Here: Build,
	}, {
		Names: "makemigrations", Routine: true, Here: Build, Refine: needsASwitch,
		RoutineOptions: []Option{{Names: "--dry-run"}, {Names: "--check"}},
	}},
}}

// isPlainWarningFilter rules out a category with a dot in it, whose module Python would import.
func isPlainWarningFilter(filter string) bool { return isSpelledWith(filter, ": ") }

// areTestEnvironments accepts lists such as "py311,lint" and "tests-3.12".
func areTestEnvironments(list string) bool {
	return allItems(list, ",", func(name string) bool {
		return isRoutineTask(name) || allItems(name, "-", isTestFactor)
	})
}

func isTestFactor(factor string) bool {
	return isRoutineTask(factor) || isNumber(strings.Replace(strings.TrimPrefix(factor, "py"), ".", "", 1))
}
