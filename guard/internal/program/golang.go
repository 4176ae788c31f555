package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var goBuildOptions = Program{RoutineOptions: []Option{
	{Names: "-v -x -a -n -race -trimpath -cover -json"},
	{Names: "-mod", Value: Name, OneOf: "readonly vendor"},
	{Names: "-gcflags", Value: Text, AllowsDash: true, Accepts: onlyTunesCompiler},
	{Names: "-tags -p -covermode", Value: Name},
	{Names: "-buildvcs", Value: Name, Optional: true},
	{Names: "-coverpkg", Value: Text},
	{Names: "-ldflags", Value: Text, AllowsDash: true, Accepts: onlyStripsOrStamps},
}}

var goPackages = []Operand{{Is: Build, Repeats: true, Accepts: func(name string) bool {
	return !strings.Contains(name, "@") && isProjectPart(name)
}}}

const plainGoVariables = `GOPATH GOROOT GOOS GOARCH GOBIN GOMOD GOMODCACHE GOCACHE GOVERSION GOFLAGS GOWORK CGO_ENABLED
	GOTOOLCHAIN GOEXE GOHOSTOS GOHOSTARCH GOPRIVATE GOEXPERIMENT GO111MODULE CC GOTMPDIR GOTOOLDIR`

var goTools = []Program{{
	Names: "go", Style: WholeWords, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "-C", Value: Directory}},
	Subcommands: []*Program{{
		Names: "version", Routine: true, Unlisted: Use,
	}, {
		Names: "env", Routine: true, Unlisted: Text, RoutineOptions: []Option{{Names: "-json"}},
		Operands: []Operand{{Is: Name, Repeats: true, Required: true, OneOf: plainGoVariables}},
	}, {
		Names: "build", Routine: true, Here: Build, Shares: &goBuildOptions, Operands: goPackages, Unlisted: Use,
		RoutineOptions: []Option{{Names: "-o", Value: Write}, {Names: "-buildmode", Value: Name}},
	}, {
		Names: "test", Routine: true, Here: Build, Shares: &goBuildOptions, Operands: goPackages, Unlisted: Use,
		RoutineOptions: []Option{
			{Names: "-short -failfast -benchmem -fullpath -update"},
			{Names: "-run -skip -bench -list -fuzz", Value: Text},
			{Names: "-count -timeout -benchtime -parallel -shuffle -cpu -fuzztime -vet", Value: Name},
			{Names: "-coverprofile -cpuprofile -memprofile", Value: Write},
		},
		OtherOptions: []Option{{Names: "-o -trace -blockprofile -mutexprofile", Value: Write}},
	}, {
		Names: "vet fmt", Routine: true, Here: Build, Operands: goPackages, Unlisted: Use,
		RoutineOptions: []Option{
			{Names: "-v -all -json"}, {Names: "-tags", Value: Name},
			{Names: "-mod", Value: Name, OneOf: "readonly vendor"},
		},
	}, {
		Names: "list", Routine: true, Here: Build, Operands: goPackages, Unlisted: Use,
		RoutineOptions: []Option{
			{Names: "-m -deps -test -e -u -find -versions"},
			{Names: "-json", Value: Name, Optional: true},
			{Names: "-mod", Value: Name, OneOf: "readonly vendor"},
			{Names: "-f", Value: Text},
			{Names: "-tags", Value: Name},
		},
	}, {
		Names: "doc", Routine: true, Here: Build, Operands: goPackages, Unlisted: Use,
		RoutineOptions: []Option{{Names: "-all -short -src -u"}},
	}, {
		Names: "mod", Routine: true, Here: Build, Unlisted: AnyPath,
		Operands: []Operand{{Is: Text, Required: true, OneOf: "verify graph download"}},
		Subcommands: []*Program{{
			Names: "why", Routine: true, Here: Build, Operands: goPackages, Unlisted: AnyPath,
			RoutineOptions: []Option{{Names: "-m"}},
		}, {
			Names: "tidy", Routine: true, Here: Build, Unlisted: AnyPath, RoutineOptions: []Option{{Names: "-diff"}},
			Refine: needsASwitch,
		}},
	}, {
		Names: "clean", Routine: true, Here: Build, Unlisted: AnyPath, RoutineOptions: []Option{{Names: "-testcache"}},
		Refine: needsASwitch,
	}, {
		Names: "tool", Unlisted: AnyPath,
		Subcommands: []*Program{{
			Names: "cover", Routine: true, Here: Build, Unlisted: AnyPath,
			RoutineOptions: []Option{{Names: "-func", Value: Read}},
		}},
	}},
}, {
	Names: "gofmt goimports gofumpt", Style: WholeWords, Routine: true, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "-l -d -s -e -w -extra"}, {Names: "-local", Value: Text}},
	Operands:       []Operand{{Is: Reformat, Repeats: true, If: "-w"}, {Is: Pathspec, Repeats: true}},
	Refine: func(r *reading) {
		if r.Has("-w") {
			r.addImplied(facts.Build)
		}
	},
}, {
	Names: "golangci-lint", Version: "--version version",
	Subcommands: []*Program{{
		Names: "run fmt", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "-v|--verbose --fix --fast --fast-only --new --no-config --diff --allow-parallel-runners"},
			{Names: "--show-stats --tests --whole-files --uniq-by-line --allow-serial-runners"},
			{Names: "-c|--config", Value: AnyPath, Accepts: isSettingsFile},
			{
				Names: `-E|--enable -D|--disable --enable-only --timeout --build-tags --max-same-issues
					--max-issues-per-linter -j|--concurrency --color`,
				Value: Name,
			},
			{Names: "--new-from-rev --new-from-merge-base", Value: Text},
		},
	}, {
		Names: "linters formatters", Routine: true, Here: Build,
	}, {
		Names: "config", Subcommands: []*Program{{Names: "verify path", Routine: true, Here: Build}},
	}},
}, {
	Names: "benchstat", Style: WholeWords, Routine: true,
	Operands: []Operand{{Is: Read, Repeats: true, Accepts: hasNoLabel}},
}, {
	Names: "staticcheck", Style: WholeWords, Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "-checks -tags", Value: Name}},
}, {
	Names: "govulncheck errcheck ineffassign deadcode revive golint gocyclo fieldalignment modernize",
	Style: WholeWords, Routine: true, Here: Build, Operands: reformatted,
	RoutineOptions: []Option{{Names: "-fix -test"}, {Names: "-tags -over", Value: Name}},
}}

func onlyTunesCompiler(flags string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.TrimPrefix(flags, "all=")), func(flag string) bool {
		return !wordlist.Has("-m -m=2 -N -l -e -S", flag)
	})
}

// onlyStripsOrStamps accepts -s, -w and "-X name=value". The linker's other flags can name a program to run.
func onlyStripsOrStamps(flags string) bool {
	before := ""
	for flag := range strings.FieldsSeq(flags) {
		if before == "-X" && (flag[0] == '-' || !isSpelledWith(flag, "-./=+:")) ||
			before != "-X" && !wordlist.Has("-s -w -X", flag) {
			return false
		}
		before = flag
	}
	return true
}

// hasNoLabel rules out "label=FILE", which hides the file's path.
func hasNoLabel(file string) bool { return !strings.Contains(file, "=") }
