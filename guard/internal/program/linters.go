package program

// linters check or format files of a kind that belongs to no one toolchain.
var linters = []Program{{
	Names: "pre-commit prek", Local: venvBin,
	Subcommands: []*Program{{
		// These are the hooks that a commit runs.
		Names: "run", Routine: true, Here: Build,
		RoutineOptions: []Option{
			{Names: "-a|--all-files -v|--verbose --files --show-diff-on-failure"},
			{Names: "--from-ref --to-ref", Value: Unknown, Accepts: isFetchedRef},
		},
		Operands: []Operand{
			{Is: Reformat, Repeats: true, If: "--files"}, {Is: Unknown, Accepts: isRoutineTask},
		},
	}},
}, {
	Names: "markdownlint markdownlint-cli2 cspell codespell typos vale actionlint", Routine: true, Here: Build,
	Local: nodeBin,
	RoutineOptions: []Option{
		{Names: "--fix --no-progress"}, {Names: "--config", Value: Unknown, Accepts: isSettingsFile},
	},
	Operands:    reformatted,
	Subcommands: []*Program{{Names: "sync init link"}},
}, {
	Names: "shfmt", Routine: true, Here: Build, Operands: reformatted,
	RoutineOptions: []Option{{Names: "-d|--diff -l|--list -w|--write -s -ci -bn -sr"}, {Names: "-i", Value: Number}},
}, {
	Names: "stylua", Routine: true, Here: Build, Operands: reformatted, RoutineOptions: []Option{{Names: "-c|--check"}},
}, {
	// An operand could be a module or a repository on a server.
	Names: "buf",
	Subcommands: []*Program{{
		Names: "lint build format", Routine: true, Here: Build,
		RoutineOptions: []Option{{Names: "-d|--diff -w|--write --exit-code"}},
	}},
}}
