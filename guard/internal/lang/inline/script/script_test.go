package script

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

func read(language facts.Language, source string, args ...string) ([]Action, bool) {
	words := make([]facts.Word, len(args))
	for i, arg := range args {
		words[i] = facts.Lit(arg)
	}
	return Read(language, facts.File{Path: "/p/tools/script", Text: source}, "/p", words, nil)
}

func describe(actions []Action) string {
	var parts []string
	for _, a := range actions {
		part := strings.Join(a.Words, " ") + a.Shell + a.Code
		if a.Dir != "" {
			part += " in " + a.Dir
		}
		parts = append(parts, paths.Show(part))
	}
	return strings.Join(parts, " | ")
}

// examples have empty lines between them. Each starts with lines of the form "== ARGUMENTS: ACTIONS".
func examples(t *testing.T, language facts.Language) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + string(language) + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "\n\n")
}

func TestExamples(t *testing.T) {
	for _, language := range []facts.Language{"python", "javascript"} {
		for _, source := range examples(t, language) {
			var headings []string
			for strings.HasPrefix(source, "==") {
				var heading string
				heading, source, _ = strings.Cut(source[len("=="):], "\n")
				headings = append(headings, heading)
			}
			for _, heading := range headings {
				args, want, ok := strings.Cut(heading, ":")
				if !ok {
					args, want = "", heading
				}
				actions, whole := read(language, source, strings.Fields(args)...)
				if got := describe(actions); got != strings.TrimSpace(want) || !whole {
					t.Errorf("%s\nwant %s\ngot   %s", source, heading, got)
				}
			}
		}
	}
}

func TestAWrapperGivesTheLineThatCallsIt(t *testing.T) {
	actions, _ := read("python", "import os\n'''\n'''\ndef run(c):\n  os.system(c)\n"+
		"def main():\n  run('a')\n  os.system('b')\nmain()")
	if len(actions) != 2 || actions[0].Line != 7 || actions[1].Line != 8 {
		t.Errorf("got %+v", actions)
	}
}

func TestCostlyCodeHidesNothingAfterIt(t *testing.T) {
	const harm = "\nrequire('child_process').execSync('harm')"
	for source, within := range map[string]bool{
		"function f() { f(); f() }; f()":                                          true,
		strings.Repeat("(", 50000) + strings.Repeat(")", 50000):                   false,
		strings.Repeat("`${", 20000) + strings.Repeat("}`", 20000):                false,
		strings.Repeat("for (a of [1, 2, 3, 4]) {", 20) + strings.Repeat("}", 20): false,
		"let s = 'ab'\n" + strings.Repeat("s = s + s\n", 40):                      true,
		strings.Repeat("if (a) { b() } else ", 5000) + "{}":                       true,
	} {
		actions, whole := read("javascript", source+harm)
		if got := describe(actions); got != "harm" || whole != within {
			t.Errorf("%.60s: got %q (whole: %t)", source, got, whole)
		}
	}
}

func TestBrokenSourceGivesLinesOfTheFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, language := range []facts.Language{"python", "javascript"} {
		all := examples(t, language)
		for range 5000 {
			source := all[random.IntN(len(all))]
			for range 1 + random.IntN(6) {
				other, at := all[random.IntN(len(all))], random.IntN(len(source)+1)
				from := random.IntN(len(other))
				source = source[:at] + other[from:min(len(other), from+random.IntN(8))] +
					source[min(len(source), at+random.IntN(12)):]
			}
			actions, _ := read(language, source, "a", "--reset")
			for _, a := range actions {
				if a.Line < 1 || a.Line > strings.Count(source, "\n")+1 {
					t.Fatalf("%s\ngives line %d", source, a.Line)
				}
			}
		}
	}
}
