package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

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
	Names: "clang-tidy", Style: WholeWords, Routine: true, Here: Build, Operands: reformatted,
	RoutineOptions: []Option{
		{Names: "-quiet"}, {Names: "-p", Value: Build},
		{Names: "-checks -warnings-as-errors -header-filter", Value: Text},
	},
}, {
	Names: "cmake", Routine: true, Here: Build, Version: "--version",
	RoutineOptions: []Option{
		{Names: "-v|--verbose --clean-first"},
		{Names: "-S", Value: Query},
		{Names: "-B", Value: WriteInto},
		{Names: "--build", Value: Build},
		{Names: "-G --config", Value: Name},
		{Names: "-j|--parallel", Value: Number, Optional: true},
		{Names: "-t|--target", Value: Task},
		{Names: "-D", Value: Text, Accepts: isPlainCMakeSetting},
	},
	Subcommands: []*Program{{Names: "-E"}},
	Operands:    []Operand{{Is: Enter, Repeats: true, Unless: "--build"}}, Unlisted: AnyPath,
}, {
	Names: "ctest", Routine: true, Here: Build, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "-V|--verbose -N --output-on-failure --rerun-failed --stop-on-failure --progress"},
		{Names: "-R -E -L", Value: Text},
		{Names: "-C -j|--parallel --timeout", Value: Name},
		{Names: "--test-dir", Value: Query},
	},
}, {
	Names: "meson",
	Subcommands: []*Program{{
		Names: "compile test", Routine: true, Here: Build, Unlisted: AnyPath,
		RoutineOptions: []Option{{Names: "-v --print-errorlogs"}, {Names: "-C", Value: Query}},
	}},
}}

func isPlainCMakeSetting(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	return wordlist.Has("CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS BUILD_TESTING", name) &&
		facts.IsPlainName(value)
}
