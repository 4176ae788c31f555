package program

const phpToolNames = "phpunit pest phpstan psalm phpcs phpcbf pint php-cs-fixer paratest"

var phpunitOptions = Program{RoutineOptions: []Option{
	{Names: `--testdox --stop-on-failure --stop-on-error --no-coverage --coverage --coverage-text --parallel --compact
		--no-progress --list-tests --display-warnings --display-deprecations --bail --dirty`},
	{Names: "-c|--configuration", Value: AnyPath, Accepts: isSettingsFile},
	{Names: "--filter", Value: Text},
	{Names: "--testsuite --group --exclude-group --processes", Value: Name},
	{Names: "--colors", Value: Name, Optional: true},
}}

var composerScript = []Operand{{Is: Task, Required: true, Accepts: func(name string) bool {
	return isRoutineTask(name) || name == "validate"
}}}

var phpTools = []Program{{
	Names: "composer", Routine: true, Here: Build, Version: "--version", Operands: composerScript, Unlisted: AnyPath,
	RoutineOptions:    []Option{{Names: "-q|--quiet -n|--no-interaction --no-ansi --strict"}},
	PassesTestFilters: true,
	Subcommands: []*Program{
		{Names: "run|run-script", Routine: true, Here: Build, Operands: composerScript, Unlisted: AnyPath},
		{
			Names: "show outdated why depends licenses", Routine: true, Here: Build, Unlisted: AnyPath,
			RoutineOptions: []Option{{Names: "-D|--direct -t|--tree"}},
			Operands:       []Operand{{Is: AnyPath, Accepts: isRepositoryName}},
		},
		{
			Names:   "dump-autoload",
			Routine: true, Here: Build, RoutineOptions: []Option{{Names: "-o"}}, Unlisted: AnyPath,
		},
		{Names: "exec", Operands: aCommand},
	},
}, {
	Names: "artisan", Refine: onlyThroughInterpreter, Traits: readsData,
	Subcommands: []*Program{{
		Names: "test", Routine: true, Here: Build, Shares: &phpunitOptions, Operands: reformatted, Unlisted: AnyPath,
	}, {
		Names: "route:list list", Routine: true, Here: Build,
		RoutineOptions: []Option{{Names: "--json --except-vendor"}, {Names: "--path --name", Value: Text}},
	}},
}, {
	Names: "sail",
}, {
	Names: "console|symfony", Traits: readsData,
}, {
	Names: "phpunit pest paratest", Routine: true, Here: Build, Local: "vendor/bin/",
	Shares: &phpunitOptions, Operands: reformatted, Unlisted: AnyPath,
}, {
	Names: "phpstan", Local: "vendor/bin/",
	Subcommands: []*Program{{
		Names: "analyse|analyze", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "--no-progress --no-interaction --no-ansi"},
			{Names: "-l|--level --memory-limit --error-format", Value: Name},
			{Names: "-c|--configuration", Value: AnyPath, Accepts: isSettingsFile},
		},
	}},
}, {
	Names: "php-cs-fixer", Local: "vendor/bin/",
	Subcommands: []*Program{{
		Names: "fix check", Routine: true, Here: Build, Operands: reformatted,
		RoutineOptions: []Option{{Names: "-v --dry-run --diff"}},
	}},
}, {
	Names: "psalm phpcs phpcbf pint", Routine: true, Here: Build, Local: "vendor/bin/", Operands: reformatted,
	Unlisted:       AnyPath,
	RoutineOptions: []Option{{Names: "--test --dirty --no-cache --no-progress"}, {Names: "--standard", Value: Name}},
}}
