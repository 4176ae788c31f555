package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// nodeTools build, check and test JavaScript.
var nodeTools = []Program{{
	Names: "tsc vue-tsc tsgo", Style: WholeWords, Routine: true, Here: Build, Local: nodeBin, Version: "--version -v",
	RoutineOptions: []Option{
		{Names: `-b|--build --noEmit --pretty --strict --skipLibCheck --incremental --listFiles --showConfig
			--declaration --verbose --force --noUnusedLocals --noUnusedParameters --noImplicitAny --esModuleInterop
			--allowJs --checkJs --noErrorTruncation --listFilesOnly --explainFiles --diagnostics --extendedDiagnostics
			--emitDeclarationOnly --isolatedModules --resolveJsonModule`},
		{Names: "--target --module --moduleResolution --jsx --lib --types", Value: Name},
		{Names: "-p|--project", Value: Read},
	},
	OtherOptions: []Option{{Names: "--outFile", Value: Write}, {Names: "--outDir", Value: WriteInto}},
	Operands:     reformatted, Unlisted: AnyPath,
}, {
	Names: "eslint stylelint oxlint", Routine: true, Here: Build, Local: nodeBin, Version: "--version",
	RoutineOptions: []Option{
		{Names: `--fix --fix-dry-run --quiet --cache --no-cache --no-color --no-warn-ignored --deny-warnings
			--type-aware --report-unused-disable-directives --no-error-on-unmatched-pattern`},
		{Names: "-c|--config", Value: Use, Accepts: isSettingsFile},
		{Names: "-f|--format --max-warnings", Value: Name},
		{Names: "--ext --ignore-pattern", Value: Text},
	},
	Operands: builtParts, Unlisted: Use,
}, {
	Names: "prettier oxfmt", Routine: true, Here: Build, Local: nodeBin, Version: "--version",
	RoutineOptions: []Option{
		{Names: "-c|--check -l|--list-different -w|--write --cache --ignore-unknown"},
		{Names: "--log-level --loglevel --print-width --tab-width", Value: Name},
		{Names: "--ignore-path", Value: AnyPath, OneOf: ".gitignore .prettierignore"},
		{Names: "--config", Value: AnyPath, Accepts: isSettingsFile},
	},
	Operands: reformatted, Unlisted: AnyPath,
}, {
	Names: "biome", Local: nodeBin,
	Subcommands: []*Program{{
		Names: "check lint format ci", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: `--write --apply --fix --unsafe --changed --staged --verbose --error-on-warnings
				--no-errors-on-unmatched`},
			{Names: "--max-diagnostics --diagnostic-level --reporter --colors", Value: Name},
			{Names: "--only --skip", Value: Text},
		},
	}},
}, {
	Names: "jest mocha vitest", Routine: true, Here: Build, Local: nodeBin,
	Shares: &testRunnerOptions, Operands: builtParts, Unlisted: Use,
	Subcommands: []*Program{{Names: "init", Unlisted: Use}},
}, {
	Names: "playwright", Local: nodeBin,
	Subcommands: []*Program{{
		Names: "test", Routine: true, Here: Build, Shares: &testRunnerOptions, Operands: builtParts, Unlisted: AnyPath,
	}},
}, {
	Names: "vite", Local: nodeBin,
	Subcommands: []*Program{{
		Names: "build", Routine: true, Here: Build, RoutineOptions: []Option{{Names: "-m|--mode", Value: Name}},
	}},
}, {
	Names: "next", Local: nodeBin, Subcommands: []*Program{{Names: "build lint", Routine: true, Here: Build}},
}, {
	Names: "nuxt astro",
	Local: nodeBin, Subcommands: []*Program{{Names: "build check typecheck", Routine: true, Here: Build}},
}, {
	Names: "svelte-check knip", Routine: true, Here: Build, Local: nodeBin,
	RoutineOptions: []Option{{Names: "--tsconfig", Value: Read}, {Names: "--threshold", Value: Name}},
}, {
	Names: "ng", Local: nodeBin,
	Subcommands: []*Program{{
		Names: "build test lint", Routine: true, Here: Build,
		RoutineOptions: []Option{
			{Names: "--watch --no-watch --no-progress --code-coverage --fix"},
			{Names: "-c|--configuration --browsers", Value: Name},
		},
		Operands: []Operand{{Is: Unknown, Accepts: facts.IsPlainName}},
	}},
}, {
	Names: "turbo", Routine: true, Here: Build, Local: nodeBin, Operands: namedTasks, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "--force --continue --affected --no-cache --no-daemon --only --parallel"},
		{Names: "-F|--filter", Value: Text},
		{Names: "--concurrency --output-logs --log-order --ui", Value: Name},
	},
	Subcommands: []*Program{{Names: "run", Routine: true, Here: Build, Operands: namedTasks, Unlisted: AnyPath}},
}, {
	// A first word that is none of its own commands is a target, and the second its project.
	Names: "nx", Routine: true, Here: Build, Local: nodeBin,
	RoutineOptions: []Option{
		{Names: "--skip-nx-cache --verbose --all --fix --coverage"},
		{
			// Some of these reach a shell.
			Names: "-p|--projects --exclude --base --head --testPathPattern --testNamePattern --testFile", Value: Text,
			Accepts: func(value string) bool { return isSpelledWith(value, "-./@,~") },
		},
		{Names: "--output-style", Value: Name},
		{Names: "--parallel", Value: Number, Optional: true},
	},
	Operands: []Operand{
		{Is: Unknown, Required: true, Accepts: isRoutineTask}, {Is: Unknown, Accepts: isRegistryPackage},
	},
	Subcommands: []*Program{{
		Names: "run", Routine: true, Here: Build,
		Operands: []Operand{{Is: Unknown, Required: true, Accepts: func(target string) bool {
			_, task, _ := strings.Cut(target, ":")
			return isRoutineTask(task)
		}}},
	}, {
		Names: "run-many affected", Routine: true, Here: Build,
		RoutineOptions: []Option{{Names: "-t|--target|--targets", Value: Unknown, Accepts: areRoutineTasks}},
		Operands:       []Operand{{Is: Unknown, Repeats: true, Accepts: isRoutineTask}},
	}},
}, {
	Names: "lerna", Local: nodeBin,
	Subcommands: []*Program{{
		Names: "run", Routine: true, Here: Build,
		RoutineOptions: []Option{{Names: "--stream --parallel --no-bail"}, {Names: "--scope", Value: Text}},
		Operands:       []Operand{{Is: Unknown, Required: true, Accepts: areRoutineTasks}},
	}},
}}
