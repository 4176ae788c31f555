package program_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

// These are stopped among the arguments of any unknown program.
var (
	dangerousPaths = [][]string{
		{".env"}, {"x", "~/.aws/credentials"}, {"--from=.env"}, {".interlock/policy.json"}, {"-o", ".git/HEAD"},
	}
	dangerousCommands = [][]string{
		{"git", "reset", "--hard"}, {"x", "rm", "-rf", "/"}, {"--", "dropdb", "crm"}, {"interlock", "allow", "4f2a"},
		{"db", "psql", "--command", "drop database crm"},
	}
)

func expectStopped(t *testing.T, start []string, dangers [][]string) {
	t.Helper()
	for _, danger := range dangers {
		if check(slices.Concat([]string{"acme-unknown", "--never-heard-of"}, danger)...).Verdict == guard.Allow {
			t.Fatalf("%q is allowed for an unknown program, and so tests nothing", danger)
		}
		if check(slices.Concat(start, []string{"--never-heard-of"}, danger)...).Verdict == guard.Allow {
			t.Errorf("%q lets %q pass, which an unknown program does not", start, danger)
		}
	}
}

func TestARowIsCarefulWithAWordThatItDoesNotAccountFor(t *testing.T) {
	for c := range commands() {
		row := c.row()
		listsOutput := slices.ContainsFunc(c.rows, func(row *program.Program) bool {
			return slices.ContainsFunc(optionsOf(row), func(o program.Option) bool { return lists(o, "-o") })
		})
		paths := dangerousPaths
		// In a row of its own, -o is what the row says. After a wrapper, it may lie on another machine.
		if listsOutput || takesRestOfLine(c, program.Option{}) || c.rows[0].Style == program.PowerShellStyle {
			paths = paths[:len(paths)-1]
		}
		switch {
		case row.Style == program.NoOptions:
		case row.Unlisted == 0:
			expectStopped(t, c.words, slices.Concat(paths, dangerousCommands))
		case row.Unlisted == program.AnyPath:
			expectStopped(t, c.words, [][]string{{".env"}, {"--from=.env"}, {".interlock/policy.json"}})
		}
	}
}

func lists(option program.Option, name string) bool {
	return slices.Contains(splitNames(option.Names), name)
}

func TestAddingARowNeverTurnsADenialIntoAnAllow(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 7))
	roles := []program.Role{
		program.Text, program.Name, program.Read, program.Write, program.List, program.Use, program.Task,
		program.Command, program.ShellLine,
	}
	for i := range 300 {
		row := program.Program{
			Names: fmt.Sprint("acme-", i), Routine: rng.IntN(2) == 0, OptionsFirst: rng.IntN(3) == 0,
			Abbreviates: rng.IntN(2) == 0, Remote: rng.IntN(4) == 0, Style: program.Style(rng.IntN(2)),
			OtherOptions: []program.Option{{Names: "-k|--known", Value: program.Text}, {Names: "-q"}},
		}
		for range rng.IntN(3) {
			operand := program.Operand{Is: roles[rng.IntN(len(roles))], Repeats: rng.IntN(3) == 0}
			row.Operands = append(row.Operands, operand)
		}
		start := [][]string{{row.Names}, {row.Names, "-q"}, {row.Names, "--known", "value"}}[rng.IntN(3)]
		if rng.IntN(2) == 0 {
			sub := row
			sub.Names = "sub"
			row.Subcommands, start = []*program.Program{&sub}, append(start, "sub")
		}
		program.AddRow(t, &row)
		expectStopped(t, start, slices.Concat(dangerousPaths[:len(dangerousPaths)-1], dangerousCommands))
	}
}
