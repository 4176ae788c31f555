package powershell_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/internal/lang/powershell"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
)

func TestCalls(t *testing.T) { guardtest.RunFile(t, "testdata/calls.txt") }

func TestDeletesInAHomeWorkspace(t *testing.T) {
	env := guard.Environment{Workspace: `C:\Users\dev`, Home: `C:\Users\dev`}
	guardtest.Expect(t, "powershell.remove-item-recursive-force-home-cwd", "PS> Remove-Item Music -Recurse", env, nil)
}

func TestRecognize(t *testing.T) {
	for source, want := range map[string]bool{
		"cd a; Remove-Item b":            true,
		"$env:CI = 1; npm test":          true,
		"$n = 3":                         true,
		"rm build -Recurse":              true,
		"rm --recursive build":           false,
		"add-apt-repository ppa:a/b":     false,
		"echo 'a; Remove-Item b'":        false,
		"cat <<E\nGet-Content a.txt\nE":  false,
		"start-stop-daemon --stop -n ab": false,
	} {
		if got := powershell.Recognize(source); got != want {
			t.Errorf("Recognize(%q) = %t", source, got)
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	for _, opener := range []string{"(", "{", `"$(`, "@(", "$a=", "return "} {
		line := "PS> " + strings.Repeat(opener, 5000)
		d := guard.Check(guardtest.Call(line), guardtest.Env(), nil)
		if d.Verdict != guard.Deny || d.Stage != guard.StageCommandValidation {
			t.Errorf("%s: got %s at stage %s", opener, d.Verdict, d.Stage)
		}
	}
}

// tally is a sink that only keeps count.
type tally struct{ depth, commands int }

func (s *tally) Run(c *facts.Command) {
	s.commands++
	program.Describe(c)
}
func (*tally) Script(string, string) {}
func (*tally) Gap(facts.Gap)         {}
func (*tally) Unsure()               {}
func (s *tally) Leave()              { s.depth-- }
func (s *tally) Enter() bool {
	if s.depth == facts.MaxNesting {
		return false
	}
	s.depth++
	return true
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`$a = 'x','y'; ri $a -r | % { "$($_.b)" } 2>&1 > c`, "@'\na\n'@ | iex <# b #>",
		`if exist "a b" (rd /s %X% ^& 2>nul)`, "& ${a}.b @c `", "1", "a *", "$0=",
	} {
		f.Add(seed)
	}
	resolver := paths.New(paths.Config{Workspace: "/w", Home: "/h"})
	f.Fuzz(func(t *testing.T, source string) {
		powershell.Recognize(source)
		for _, dialect := range []facts.Dialect{facts.PowerShell, facts.Cmd} {
			var sink tally
			powershell.Read(source, dialect, "/w", &resolver, &sink)
			if sink.depth != 0 || sink.commands > len(source) {
				t.Errorf("depth %d and %d commands from %d bytes", sink.depth, sink.commands, len(source))
			}
		}
	})
}
