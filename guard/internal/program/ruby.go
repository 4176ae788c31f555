package program

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

const rubyToolNames = "rspec rubocop standardrb rake rails"

var rubyTools = []Program{{
	Names: "bundle|bundler", Version: "--version",
	Subcommands: []*Program{{
		Names: "exec", Routine: true, Here: Build, Operands: []Operand{{Is: Command, OneOf: rubyToolNames}},
	}, {
		Names: "check list show info outdated", Routine: true, Here: Build,
		Operands: []Operand{{Is: Unknown, Accepts: facts.IsPlainName}},
	}},
}, {
	Names: "gem", Version: "--version -v",
	Subcommands: []*Program{
		{Names: "list", Routine: true, Operands: []Operand{{Is: Unknown, Accepts: facts.IsPlainName}}},
	},
}, {
	Names: "rspec", Routine: true, Here: Build, Local: "bin/", Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-b|--backtrace --only-failures --next-failure --color --no-color --dry-run --no-profile --warnings"},
		{Names: "-e|--example", Value: Text},
		{Names: "-t|--tag -f|--format --seed --order", Value: Name},
		{Names: "--fail-fast --profile", Value: Name, Optional: true},
	},
}, {
	Names: "rubocop standardrb", Routine: true, Here: Build, Local: "bin/", Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-a|--autocorrect -A|--autocorrect-all -D --fix --parallel --force-exclusion --no-color -l|--lint"},
		{Names: "--only --except", Value: Text},
		{Names: "-f|--format --fail-level --cache", Value: Name},
		{Names: "-c|--config", Value: AnyPath, Accepts: isSettingsFile},
	},
}, {
	Names: "rake", Routine: true, Here: Build, Local: "bin/", DryRun: rakeListings,
	Operands: namedTasks, Unlisted: AnyPath,
}, {
	Names: "rails|hanami", Local: "bin/", DryRun: rakeListings, Unlisted: AnyPath, Traits: readsData,
	Subcommands: []*Program{{
		Names: `test test:all test:models test:controllers test:integration test:system test:jobs test:helpers
			test:mailers routes zeitwerk:check`,
		Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "-v|--verbose -f|--fail-fast -b|--backtrace"}, {Names: "-n|--name -g|--grep", Value: Text},
			{Names: "--seed", Value: Name},
		},
	}},
}}

const rakeListings = "-T|--tasks -D -n"
