package program

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var cargoOptions = Program{RoutineOptions: []Option{
	{Names: `-d -q|--quiet -v|--verbose -r|--release --all-features --no-default-features --workspace --all
		--all-targets --lib --bins --tests --benches --examples --doc --locked --frozen --offline --no-run
		--no-fail-fast --no-deps --check --keep-going --timings --document-private-items --duplicates --fix
		--allow-dirty --allow-staged --no-capture --nocapture --no-dedupe`},
	{Names: "-F|--features", Value: Text},
	{Names: `-p|--package -j|--jobs --exclude --bin --test --bench --example --profile --target
		--message-format --color --depth --format-version -i|--invert -e|--edges --test-threads --retries
		--status-level --prefix --no-tests --cargo-profile --failure-output --success-output`, Value: Name},
	{Names: "--manifest-path", Value: Read},
}}

// cargoPassedOptions are those of a test binary, of Clippy and of rustfmt.
var cargoPassedOptions = Program{RoutineOptions: []Option{
	{Names: `-q|--quiet --check --nocapture --no-capture --exact --ignored --include-ignored --show-output --list
		--no-deps`},
	{Names: "-D|--deny -W|--warn -A|--allow -F|--forbid --test-threads --skip --format --color", Value: Name},
}}

var rustTools = []Program{{
	Names: "cargo", Version: "--version -V version", DryRun: "-n", Unlisted: AnyPath, Prepare: withoutChannel,
	RoutineOptions: []Option{{Names: "-q|--quiet --locked --frozen --offline"}},
	OtherOptions:   []Option{{Names: "--target-dir", Value: WriteInto}},
	Subcommands: []*Program{{
		Names:   "build|b check|c test|t clippy fmt doc|d bench tree metadata fetch locate-project pkgid",
		Routine: true, Here: Build,
		Shares: &cargoOptions, PassesOn: &cargoPassedOptions, Operands: reformatted, Unlisted: AnyPath,
	}, {
		Names: "audit machete", Routine: true, Here: Build, Unlisted: AnyPath,
	}, {
		Names: "deny", Unlisted: AnyPath,
		Subcommands: []*Program{{
			Names: "check", Routine: true, Here: Build, Unlisted: AnyPath,
			Operands: []Operand{{Is: AnyPath, Repeats: true, OneOf: "advisories bans licenses sources"}},
		}},
	}, {
		Names: "nextest", Unlisted: AnyPath,
		Subcommands: []*Program{{
			Names: "run list", Routine: true, Here: Build,
			RoutineOptions: []Option{{Names: "-E|--filterset", Value: Text}},
			Shares:         &cargoOptions, PassesOn: &cargoPassedOptions, Operands: reformatted, Unlisted: AnyPath,
		}},
	}},
}, {
	Names: "rustfmt", Routine: true, Here: Build, Operands: reformatted, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "--check"}, {Names: "--edition", Value: Name}},
}, {
	Names: "rustc", Version: "--version -V -vV",
}, {
	Names: "rustup", Version: "--version",
	Subcommands: []*Program{{
		Names: "show", Routine: true, Here: Build, Operands: []Operand{{Is: Unknown, OneOf: "active-toolchain"}},
	}, {
		Names: "toolchain target component",
		Subcommands: []*Program{
			{Names: "list", Routine: true, Here: Build, RoutineOptions: []Option{{Names: "--installed"}}},
		},
	}},
}}

// withoutChannel reads `cargo +nightly fmt` as `cargo fmt`. Any other toolchain may be a path.
func withoutChannel(_ *reading, words []facts.Word) []facts.Word {
	if len(words) > 1 && wordlist.Has("+stable +beta +nightly", words[0].Text) {
		return words[1:]
	}
	return words
}
