package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var smallToolchainOptions = Program{RoutineOptions: []Option{
	{Names: `-v|--verbose -q|--quiet --check-formatted --warnings-as-errors --strict --parallel --skip-build
		--build-tests
		--enable-code-coverage --cover --coverage --trace --failed --stale --force --set-exit-if-changed --fatal-infos
		--fatal-warnings --no-fatal-infos --no-pub`},
	{Names: "-c|--configuration --target --product --only --exclude --seed --max-failures --reporter", Value: Name},
	{Names: "--filter --skip --name --plain-name", Value: Text},
	{Names: "--package-path", Value: Build},
}}

var otherToolchains = []Program{{
	Names: "dotnet", Style: WholeWords, Version: "--version --info --list-sdks --list-runtimes",
	Subcommands: []*Program{{
		Names: "build test format restore", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: `--no-restore --no-build --nologo|-nologo --no-incremental --no-dependencies --list-tests
				--verify-no-changes --locked-mode --blame -warnaserror -v:q -v:m -v:quiet -v:minimal -clp:ErrorsOnly
				-tl:off -m:1 -v:n -v:normal --disable-build-servers`},
			{
				Names: "-c|--configuration -f|--framework -v|--verbosity -r|--runtime --severity",
				Value: Text, Accepts: isBuildName,
			},
			{Names: "--collect", Value: Text, Accepts: func(name string) bool { return name == "XPlat Code Coverage" }},
			{Names: "--filter", Value: Text},
			{Names: "--project --solution --include", Value: Reformat},
			{Names: "-l|--logger", Value: Text, OneOf: `trx console console;verbosity=quiet console;verbosity=minimal
				console;verbosity=normal console;verbosity=detailed`},
		},
	}, {
		Names: "list sln", Routine: true, Here: Build,
		RoutineOptions: []Option{{Names: "--outdated --include-transitive"}},
		Operands:       []Operand{{Is: Unknown, Required: true, OneOf: "package reference list"}},
	}},
}, {
	Names: "swift", Version: "--version",
	Subcommands: []*Program{{
		Names: "build test", Routine: true, Here: Build,
		Shares: &smallToolchainOptions, Operands: reformatted, Unlisted: AnyPath,
	}, {
		Names: "format", Routine: true, Here: Build, Operands: reformatted,
		RoutineOptions: []Option{{Names: "-r|--recursive -i|--in-place -p|--parallel -s|--strict"}},
	}, {
		Names: "package", Routine: true, Here: Build,
		Operands: []Operand{{Is: Unknown, Required: true, OneOf: "describe dump-package show-dependencies resolve"}},
	}},
}, {
	Names: "swiftlint swiftformat", Routine: true, Here: Build, Operands: reformatted,
	RoutineOptions: []Option{
		{Names: "--strict --quiet --fix --lint"}, {Names: "--config", Value: Unknown, Accepts: isSettingsFile},
	},
}, {
	Names: "xcodebuild", Style: WholeWords, Routine: true, Here: Build, Version: "-version",
	RoutineOptions: []Option{
		{Names: "-quiet -list -showdestinations -showsdks"},
		{Names: "-project -workspace", Value: Build},
		{Names: "-scheme -target -configuration -sdk -testPlan", Value: Name},
		{Names: "-destination -only-testing -skip-testing", Value: Text},
	},
	Operands: []Operand{{Is: Unknown, Repeats: true, OneOf: `build test analyze build-for-testing test-without-building
		CODE_SIGNING_ALLOWED=NO`}},
	Prepare: withTestNamesApart,
}, {
	Names: "mix",
	Subcommands: []*Program{{
		Names: "compile test format credo dialyzer", Routine: true, Here: Build,
		Shares: &smallToolchainOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "dart flutter",
	Subcommands: []*Program{{
		Names: "analyze test format", Routine: true, Here: Build,
		Shares: &smallToolchainOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "zig", Version: "version",
	Subcommands: []*Program{
		{Names: "build", Routine: true, Here: Build, Operands: []Operand{{Is: Task, OneOf: "test"}}},
		{
			Names:   "fmt test",
			Routine: true, Here: Build, Operands: reformatted, RoutineOptions: []Option{{Names: "--check"}},
		},
	},
}}

// isBuildName accepts "Release" and "net8.0". MSBuild would read a comma or an escape as the start of another setting.
func isBuildName(text string) bool { return isSpelledWith(text, "-.") && text[0] != '.' }

// withTestNamesApart reads "-only-testing:App/Login" as "-only-testing=App/Login".
func withTestNamesApart(_ *reading, words []facts.Word) []facts.Word {
	words = slices.Clone(words)
	for i, w := range words {
		if name, test, found := strings.Cut(w.Text, ":"); found && wordlist.Has("-only-testing -skip-testing", name) {
			words[i].Text = name + "=" + test
		}
	}
	return words
}
