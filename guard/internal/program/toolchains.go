package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var cargoOptions = Program{RoutineOptions: []Option{
	{Names: `-d -q|--quiet -v|--verbose -r|--release --all-features --no-default-features --workspace --all
		--all-targets --lib --bins --tests --benches --examples --doc --locked --frozen --offline --no-run
		--no-fail-fast --no-deps --check`},
	{Names: `-p|--package -j|--jobs -F|--features --exclude --bin --test --bench --example --profile --target
		--message-format --color --depth`, Value: Name},
	{Names: "--manifest-path", Value: Read},
}}

// cargoPassedOptions are those of a test binary, of Clippy and of rustfmt.
var cargoPassedOptions = Program{RoutineOptions: []Option{
	{Names: "-q|--quiet --check --nocapture --no-capture --exact --ignored --include-ignored --show-output --list"},
	{Names: "-D|--deny -W|--warn -A|--allow --test-threads --skip", Value: Name},
}}

var rustTools = []Program{{
	Names: "cargo", Version: "--version -V", DryRun: "-n", Unlisted: AnyPath,
	OtherOptions: []Option{{Names: "--target-dir", Value: WriteInto}},
	Subcommands: []Program{{
		Names: "build check test clippy fmt doc bench tree metadata", Routine: true, Here: Build,
		Shares: &cargoOptions, PassesOn: &cargoPassedOptions, Operands: reformatted, Unlisted: AnyPath,
	}, {
		Names: "nextest", Unlisted: AnyPath,
		Subcommands: []Program{{
			Names: "run", Routine: true, Here: Build,
			Shares: &cargoOptions, PassesOn: &cargoPassedOptions, Operands: reformatted, Unlisted: AnyPath,
		}},
	}},
}, {
	Names: "rustfmt", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "--check"}, {Names: "--edition", Value: Name}},
}, {
	Names: "rustc", Version: "--version -V",
}, {
	Names: "rustup gem", Version: "--version",
}}

var jvmTools = []Program{{
	Names: "gradle|gradlew", Routine: true, Here: Build, Local: "./gradlew", DryRun: "-m|--dry-run",
	RoutineOptions: []Option{
		{Names: `-q|--quiet -i|--info -s|--stacktrace --no-daemon --offline --continue --parallel --build-cache
			--rerun-tasks`},
		{Names: "-x|--exclude-task --console --warning-mode", Value: Name},
		{Names: "--tests", Value: Text},
	},
	OtherOptions: []Option{{Names: "--task", Value: Text}, {Names: "-P -D", Value: AnyPath}},
	Operands: []Operand{{Is: Task, Repeats: true, Accepts: func(task string) bool {
		name := task[strings.LastIndexByte(task, ':')+1:]
		return task == "clean" || isRoutineTask(name) || wordlist.Has("jar bootJar javadoc spotlessApply", name)
	}}},
	Unlisted: AnyPath, Refine: buildsAfterClean,
}, {
	Names: "mvn|mvnw", Style: WholeWords, Routine: true, Here: Build, Local: "./mvnw", Version: "--version -v",
	RoutineOptions: []Option{
		{Names: "-q|--quiet -B|--batch-mode -o|--offline -e -am -ntp|--no-transfer-progress"},
		{Names: "-pl -T", Value: Name},
		{
			Names: "-Dtest -Dit.test -DskipTests -DskipITs -Dmaven.test.skip -DfailIfNoTests", Value: Text,
			Optional: true,
		},
	},
	Operands: []Operand{{Is: Task, Repeats: true, OneOf: `clean validate compile test-compile test package verify
		checkstyle:check spotless:check spotless:apply`}},
	Unlisted: AnyPath, Refine: buildsAfterClean,
}, {
	Names: "sbt", Routine: true, Here: Build, Unlisted: AnyPath,
	Operands: []Operand{{Is: Task, Repeats: true, OneOf: "clean compile test"}}, Refine: buildsAfterClean,
}, {
	Names: "javac", Style: WholeWords, Routine: true, Here: Build, Version: "--version -version",
	RoutineOptions: []Option{{Names: "-g -Xlint"}, {Names: "-d", Value: WriteInto}},
	Operands:       reformatted, Unlisted: AnyPath,
}, {
	Names: "java", Style: WholeWords, Version: "--version -version",
}}

const rubyToolNames = "rspec rubocop standardrb rake rails"

var rubyTools = []Program{{
	Names: "bundle|bundler", Version: "--version",
	Subcommands: []Program{{
		Names: "exec", Routine: true, Here: Build, Operands: []Operand{{Is: Command, OneOf: rubyToolNames}},
	}},
}, {
	Names: "rspec", Routine: true, Here: Build, Local: "bin/", Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-b|--backtrace --only-failures --next-failure --color --no-color"},
		{Names: "-e|--example", Value: Text},
		{Names: "-t|--tag -f|--format --seed --order", Value: Name},
		{Names: "--fail-fast", Value: Name, Optional: true},
	},
}, {
	Names: "rubocop standardrb", Routine: true, Here: Build, Local: "bin/", Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-a|--autocorrect -A|--autocorrect-all -D --fix --parallel"},
		{Names: "--only", Value: Text},
		{Names: "--format", Value: Name},
	},
}, {
	Names: "rake", Routine: true, Here: Build, Local: "bin/", DryRun: rakeListings,
	Operands: namedTasks, Unlisted: AnyPath,
}, {
	Names: "rails|hanami", Local: "bin/", DryRun: rakeListings, Unlisted: AnyPath, Traits: readsData,
	Subcommands: []Program{{
		Names:   "test test:all test:models test:controllers test:integration test:system routes",
		Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{{Names: "-v -f -b"}, {Names: "-n", Value: Text}},
	}},
}}

const rakeListings = "-T|--tasks -D -n"

const phpToolNames = "phpunit pest phpstan psalm phpcs pint"

var phpunitOptions = Program{RoutineOptions: []Option{
	{Names: "--testdox --stop-on-failure --no-coverage --parallel"},
	{Names: "--filter", Value: Text},
	{Names: "--testsuite --group", Value: Name},
	{Names: "--colors", Value: Name, Optional: true},
}}

var composerScript = []Operand{{Is: Task, Required: true, Accepts: func(name string) bool {
	return isRoutineTask(name) || name == "validate"
}}}

var phpTools = []Program{{
	Names: "composer", Routine: true, Here: Build, Version: "--version", Operands: composerScript, Unlisted: AnyPath,
	Subcommands: []Program{
		{Names: "run|run-script", Routine: true, Here: Build, Operands: composerScript, Unlisted: AnyPath},
		{Names: "exec", Operands: aCommand},
	},
}, {
	Names: "artisan", RoutineThrough: "php", Traits: readsData,
	Subcommands: []Program{{
		Names: "test", Routine: true, Here: Build, Shares: &phpunitOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "sail", Launches: "artisan php",
}, {
	Names: "console|symfony", Traits: readsData,
}, {
	Names: "phpunit pest", Routine: true, Here: Build, Local: "vendor/bin/",
	Shares: &phpunitOptions, Operands: reformatted, Unlisted: AnyPath,
}, {
	Names: "phpstan", Local: "vendor/bin/",
	Subcommands: []Program{{
		Names: "analyse|analyze", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{{Names: "--no-progress"}, {Names: "-l|--level --memory-limit", Value: Name}},
	}},
}, {
	Names: "psalm phpcs pint", Routine: true, Here: Build, Local: "vendor/bin/", Operands: reformatted,
	Unlisted:       AnyPath,
	RoutineOptions: []Option{{Names: "--test --dirty --no-cache"}, {Names: "--standard", Value: Name}},
}}

var nativeTools = []Program{{
	Names: "cc gcc g++ c++ clang clang++", Routine: true, Here: Build, Version: "--version",
	RoutineOptions: []Option{
		{Names: "-c -g -S -pedantic -pthread -fPIC -fsyntax-only"},
		{Names: "-o", Value: Write},
		{Names: "-I", Value: Query},
		{Names: "-D", Value: Text},
		{Names: "-l -std -fsanitize", Value: Name},
		{Names: "-O", Value: Name, Optional: true},
		// -Wl, and its like hand options to other programs.
		{
			Names: "-W", Value: Text, Optional: true,
			Accepts: func(name string) bool { return !strings.Contains(name, ",") },
		},
	},
	Operands: reformatted, Unlisted: AnyPath,
}, {
	Names: "clang-format", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "-i -n|--dry-run --Werror"}, {Names: "--style", Value: Name}},
}, {
	Names: "cmake", Routine: true, Here: Build, Version: "--version",
	RoutineOptions: []Option{
		{Names: "--verbose"},
		{Names: "-S", Value: Query},
		{Names: "-B --build", Value: WriteInto},
		{Names: "-G --config", Value: Name},
		{Names: "-j|--parallel", Value: Number, Optional: true},
		{Names: "--target", Value: Task},
		{Names: "-D", Value: Text, Accepts: isPlainCMakeSetting},
	},
	Subcommands: []Program{{Names: "-E"}},
	Operands:    []Operand{{Is: Enter, Repeats: true, Unless: "--build"}}, Unlisted: AnyPath,
}, {
	Names: "ctest", Routine: true, Here: Build, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-V|--verbose -N --output-on-failure --rerun-failed"},
		{Names: "-R -E -L", Value: Text},
		{Names: "-C -j|--parallel", Value: Name},
		{Names: "--test-dir", Value: Query},
	},
}, {
	Names: "meson",
	Subcommands: []Program{{
		Names: "compile test", Routine: true, Here: Build, Unlisted: AnyPath,
		RoutineOptions: []Option{{Names: "-v"}, {Names: "-C", Value: Query}},
	}},
}}

func isPlainCMakeSetting(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	return wordlist.Has("CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS BUILD_TESTING", name) &&
		facts.IsPlainName(value)
}

var smallToolchainOptions = Program{RoutineOptions: []Option{
	{Names: "-v --check-formatted --warnings-as-errors --strict"},
	{Names: "-c", Value: Name},
	{Names: "--filter", Value: Text},
}}

var otherToolchains = []Program{{
	Names: "dotnet", Style: WholeWords, Version: "--version",
	Subcommands: []Program{{
		Names: "build test format", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "--no-restore --no-build --nologo --no-incremental --list-tests --verify-no-changes"},
			{Names: "-c|--configuration -f|--framework -v|--verbosity", Value: Name},
			{Names: "--filter", Value: Text},
		},
	}},
}, {
	Names: "swift", Version: "--version",
	Subcommands: []Program{{
		Names: "build test", Routine: true, Here: Build,
		Shares: &smallToolchainOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "mix",
	Subcommands: []Program{{
		Names: "compile test format credo", Routine: true, Here: Build,
		Shares: &smallToolchainOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "dart flutter",
	Subcommands: []Program{{
		Names: "analyze test format", Routine: true, Here: Build,
		Shares: &smallToolchainOptions, Operands: reformatted, Unlisted: AnyPath,
	}},
}, {
	Names: "zig",
	Subcommands: []Program{
		{Names: "build", Routine: true, Here: Build, Operands: []Operand{{Is: Task, OneOf: "test"}}},
	},
}}
