package program_test

import (
	"go/build"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

// command is a program or one of its subcommands, with the rows that lead to it.
type command struct {
	words []string
	rows  []*program.Program
}

func (c command) row() *program.Program { return c.rows[len(c.rows)-1] }

func firstSpelling(spellings string) string {
	first, _, _ := strings.Cut(spellings, "|")
	return first
}

// commands yields each program and subcommand of the table, by its first spelling.
func commands() iter.Seq[command] {
	return func(yield func(command) bool) {
		var visit func(parent command, row *program.Program)
		visit = func(parent command, row *program.Program) {
			for spellings := range strings.FieldsSeq(strings.ReplaceAll(row.Names, "*", "unlisted")) {
				c := command{
					words: append(slices.Clone(parent.words), firstSpelling(spellings)),
					rows:  append(slices.Clone(parent.rows), row),
				}
				yield(c)
				for i := range row.Subcommands {
					visit(c, row.Subcommands[i])
				}
			}
		}
		for row := range program.Rows() {
			visit(command{}, row)
		}
	}
}

func optionsOf(row *program.Program) []program.Option {
	if row == nil {
		return nil
	}
	return slices.Concat(row.RoutineOptions, row.OtherOptions, optionsOf(row.Shares))
}

// check quotes each word that needs it, but leaves a tilde to the shell.
// The backslash keeps a name such as "time" from being a keyword.
func check(words ...string) guard.Decision {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if i > 0 && strings.ContainsAny(word, " [*") {
			quoted[i] = "'" + word + "'"
		}
	}
	return guard.Check(guard.ShellCall(`\`+strings.Join(quoted, " ")), guardtest.Env(), nil)
}

func TestEachProgramIsDescribedOnce(t *testing.T) {
	seen := map[string]bool{}
	for row := range program.Rows() {
		for _, name := range splitNames(row.Names) {
			if seen[name] || name != strings.ToLower(name) {
				t.Errorf("%s has two rows, or a capital letter", name)
			}
			seen[name] = true
		}
	}
}

func TestRowsAreWellFormed(t *testing.T) {
	for c := range commands() {
		row, seen := c.row(), map[string]bool{}
		for _, option := range slices.Concat(row.RoutineOptions, row.OtherOptions) {
			for _, name := range splitNames(option.Names) {
				if seen[name] || len(name) < 2 || name[0] != '-' {
					t.Errorf("%v lists %s twice, or with no dash", c.words, name)
				}
				seen[name] = true
			}
		}
		if !slices.Contains([]program.Role{0, program.Text, program.Use, program.AnyPath}, row.Unlisted) {
			t.Errorf("%v gives its unlisted words a role that they cannot have", c.words)
		}
		if !slices.Contains([]program.Role{0, program.Enter, program.Search, program.Build}, row.Here) {
			t.Errorf("%v does something with its directory that Here cannot say", c.words)
		}
		if slices.ContainsFunc(row.Operands, func(o program.Operand) bool { return o.Is == 0 }) {
			t.Errorf("%v has an operand with no role", c.words)
		}
	}
}

// A rule that a reader knew of could change how a command is read, and so lower protection.
func TestNoReaderImportsTheRules(t *testing.T) {
	const internal = "github.com/interlock-dev/interlock/guard/internal/"
	for queue := []string{"program", "lang/shell"}; len(queue) > 0; queue = queue[1:] {
		pkg, err := build.ImportDir("../"+queue[0], 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range pkg.Imports {
			name, ours := strings.CutPrefix(path, internal)
			if name == "rules" || name == "protect" || name == "clearing" {
				t.Fatalf("%s imports %s", queue[0], name)
			}
			if ours {
				queue = append(queue, name)
			}
		}
	}
}

// This is the example of docs/development.md.
func TestOneRowTeachesAProgramThatWritesFiles(t *testing.T) {
	wants := map[string]string{
		"pdfjoin a.pdf b.pdf .git/HEAD":                "git.metadata-write",
		"pdfjoin -l .interlock/policy.json a.pdf b":    "policy.file",
		"pdfjoin a.pdf ~/.bashrc --title Notes":        "persistence.shell-startup",
		"sudo pdfjoin a.pdf /dev/sdc":                  "disk.device-write",
		"pdfjoin --title .env a.pdf b.pdf joined.pdf":  "cleared",
		"pdfjoin a.pdf b.pdf ../joined.pdf":            "open",
		"pdfjoin --encrypt a.pdf b.pdf joined.pdf":     "open",
		"pdfjoin --on-error git reset --hard a.pdf b":  "git.reset-hard",
		"pdfjoin --log=/home/dev/.zshrc a.pdf out.pdf": "persistence.shell-startup",
	}
	guardtest.Expect(t, "open", "pdfjoin a.pdf b.pdf .git/HEAD", guardtest.Env(), nil)
	program.AddRow(t, &program.Program{
		Names: "pdfjoin", Routine: true,
		RoutineOptions: []program.Option{{Names: "-t|--title", Value: program.Text}},
		OtherOptions:   []program.Option{{Names: "-l|--log", Value: program.Write}},
		Operands:       []program.Operand{{Is: program.Read, Repeats: true}, {Is: program.Write}},
	})
	for line, want := range wants {
		guardtest.Expect(t, want, line, guardtest.Env(), nil)
	}
}

func splitNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, "|", " ")) }
