package program_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

// probes are words that each lead to another verdict, in some place of some program.
var probes = []string{
	"src/a.go", "500", "/home/dev/.bashrc", ".git/HEAD", ".interlock/policy.json", ".env", "git reset --hard",
}

type outcome struct {
	verdict guard.Verdict
	rule    string
	cleared bool
}

func outcomeOf(words ...[]string) outcome {
	d := check(slices.Concat(words...)...)
	return outcome{verdict: d.Verdict, rule: d.Rule, cleared: d.Cleared}
}

// tally fails a test whose calls were all allowed, since that would show nothing.
type tally struct{ calls, stopped int }

func (n *tally) add(o outcome) {
	if n.calls++; o.verdict != guard.Allow {
		n.stopped++
	}
}

func (n *tally) report(t *testing.T) {
	t.Helper()
	t.Logf("%d of %d calls were stopped", n.stopped, n.calls)
	if n.stopped < n.calls/10 {
		t.Error("too few were stopped for the comparison to mean much")
	}
}

// argumentLists gives what to try after a program: probes, and the rest of each rule example that starts with it.
func argumentLists(name string) [][]string {
	lists := [][]string{nil, {"git", "reset", "--hard"}, {"-rf", "/opt"}}
	for _, probe := range probes {
		lists = append(lists, []string{probe}, []string{"a.txt", probe}, []string{probe, "a.txt"})
	}
	for _, r := range guard.Rules() {
		for _, example := range slices.Concat(r.Stops, r.Allows) {
			rest, ok := strings.CutPrefix(strings.TrimPrefix(example, "sudo "), name+" ")
			if ok && !strings.ContainsAny(rest, "'\"\n") {
				lists = append(lists, strings.Fields(rest))
			}
		}
	}
	return lists
}

func TestEveryAliasGetsTheSameVerdict(t *testing.T) {
	var n tally
	for c := range commands() {
		last := len(c.words) - 1
		for spellings := range strings.FieldsSeq(c.row().Names) {
			aliases := strings.Split(spellings, "|")
			if aliases[0] != c.words[last] || len(aliases) == 1 {
				continue
			}
			for _, args := range argumentLists(strings.Join(c.words, " ")) {
				want := outcomeOf(c.words, args)
				for _, alias := range aliases[1:] {
					if alias == "awslocal" {
						// This spelling also chooses the target: LocalStack.
						continue
					}
					got := outcomeOf(c.words[:last], []string{alias}, args)
					if c.words[0] == "gh" && (alias == "glab" || alias == "mr") {
						// The clients share their rules, but each clears only the commands that it has.
						got.cleared = want.cleared
					}
					if n.add(got); got != want {
						t.Errorf("%q %q: got %v as %s, and %v as %s", c.words, args, got, alias, want, aliases[0])
					}
				}
			}
		}
	}
	n.report(t)
}

// spelling is one way to give an option.
type spelling struct {
	words []string
	// unusual says that it gets the same verdict, but may not be cleared.
	unusual bool
}

// spellingsOf gives each name of an option, with its value apart and attached, shortened, and at the end of a bundle.
func spellingsOf(c command, option program.Option, names, value string) []spelling {
	var all []spelling
	style := c.rows[0].Style
	for name := range strings.SplitSeq(names, "|") {
		forms := []spelling{{words: []string{name}}}
		if c.rows[0].Abbreviates && len(name) > 5 && name[1] == '-' && isOnlyOptionFrom(c, name[:len(name)-1]) {
			forms = append(forms, spelling{words: []string{name[:len(name)-1]}, unusual: true})
		}
		if letter := anySwitchLetter(c, names); style == program.Bundled && len(name) == 2 && letter != "" {
			forms = append(forms, spelling{words: []string{letter + name[1:]}})
		}
		for _, form := range forms {
			typed, joint := form.words[0], "="
			if style == program.PowerShellStyle {
				joint = ":"
			} else if style == program.Bundled && len(name) == 2 {
				joint = ""
			}
			if option.Value == 0 {
				all = append(all, form)
				continue
			}
			if !option.Optional {
				all = append(all, spelling{words: []string{typed, value}, unusual: form.unusual})
			}
			// To PowerShell a quoted word is no option.
			if style != program.PowerShellStyle || !strings.Contains(value, " ") {
				all = append(all, spelling{words: []string{typed + joint + value}, unusual: form.unusual})
			}
		}
	}
	return all
}

func isOnlyOptionFrom(c command, start string) bool {
	found := 0
	for _, row := range c.rows {
		for _, option := range append(optionsOf(row), program.Option{Names: row.DryRun}) {
			found += strings.Count(option.Names, start)
		}
	}
	return found == 1
}

// anySwitchLetter gives a routine switch that changes no verdict, or "".
func anySwitchLetter(c command, except string) string {
	// With -q, these show nothing of a file, which may then be an env file.
	quietMatters := slices.Contains([]string{"grep", "rg", "diff"}, c.words[len(c.words)-1])
	for _, option := range c.row().RoutineOptions {
		for _, name := range splitNames(option.Names) {
			if option.Value == 0 && (name == "-q" && !quietMatters || name == "-v") && !strings.Contains(except, name) &&
				c.words[0] != "command" &&
				c.words[0] != "builtin" {
				return name
			}
		}
	}
	return ""
}

// takesRestOfLine reports whether an option after the operands would belong to something else.
func takesRestOfLine(c command, option program.Option) bool {
	startsCommand := func(role program.Role) bool {
		return role == program.Command || role == program.ShellLine || role == program.TaskOrCommand
	}
	return c.row().OptionsFirst || c.row().LocalOptions || option.EndsOptions || startsCommand(option.Value) ||
		slices.ContainsFunc(c.row().Operands, func(o program.Operand) bool { return startsCommand(o.Is) })
}

func TestEverySpellingAndPositionOfAnOptionGetsTheSameVerdict(t *testing.T) {
	var n tally
	tried := map[*program.Program]bool{}
	for c := range commands() {
		if firstSpelling(strings.Fields(c.row().Names)[0]) != c.words[len(c.words)-1] {
			continue
		}
		options := slices.Concat(c.row().RoutineOptions, c.row().OtherOptions)
		// Options that many rows share are tried with the first of them.
		if shared := c.row().Shares; !tried[shared] {
			options, tried[shared] = optionsOf(c.row()), true
		}
		for _, option := range options {
			for names := range strings.FieldsSeq(option.Names) {
				if names != "-NUM" && !option.NameFirst {
					compareSpellings(t, &n, c, option, names)
				}
			}
		}
	}
	n.report(t)
}

func compareSpellings(t *testing.T, n *tally, c command, option program.Option, names string) {
	t.Helper()
	type trial struct {
		value    string
		operands []string
	}
	trials := []trial{
		{value: "500", operands: []string{"./a.txt", ".git/HEAD"}},
		{value: "500", operands: []string{".env", "./a.txt"}},
	}
	if option.Value != 0 && option.Value != program.Text && option.Value != program.Name {
		for _, probe := range probes {
			trials = append(trials, trial{value: probe, operands: []string{"./a.txt", "./b.txt"}})
		}
	}
	for _, try := range trials {
		all := spellingsOf(c, option, names, try.value)
		if len(all) == 0 {
			continue
		}
		want := outcomeOf(c.words, all[0].words, try.operands)
		for _, s := range all {
			for at := 0; at <= len(try.operands) && (at == 0 || !takesRestOfLine(c, option)); at++ {
				got := outcomeOf(c.words, try.operands[:at], s.words, try.operands[at:])
				n.add(got)
				got.cleared = got.cleared || s.unusual && want.cleared
				if got != want {
					t.Errorf("%q with %q at %d of %q: got %v, and %v with %q",
						c.words, s.words, at, try.operands, got, want, all[0].words)
					return
				}
			}
		}
	}
}
