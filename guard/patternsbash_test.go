package guard_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

const harmInABranch = "git reset --hard"

func isStopped(script string) bool {
	files := guardtest.Files{"t.sh": strings.ReplaceAll(script, "HARM", harmInABranch)}
	return guard.Check(guard.ShellCall("bash t.sh -f"), files.Env(), nil).Verdict == guard.Deny
}

func TestQuotedWildcardsStandForThemselves(t *testing.T) {
	for script, want := range map[string]bool{
		`case $1 in -h|-\?) exit;; esac; HARM`:                     true,
		`case $1 in -h|-?) exit;; esac; HARM`:                      false,
		`case $1 in '-?') HARM;; esac`:                             false,
		`case $1 in "*") exit;; esac; HARM`:                        true,
		`case $1 in ${any:-"*"}) exit;; esac; HARM`:                true,
		`case $1 in "-"[!f]*) HARM;; esac`:                         false,
		`p='-*'; [[ $1 == $p ]] && HARM`:                           true,
		`p='-*'; [[ $1 == "$p" ]] && HARM`:                         false,
		`p='@(-f|-x)'; [[ $1 == $p ]] && HARM`:                     true,
		`[[ $1 =~ "-f|-x" ]] || HARM`:                              true,
		`[[ $1 =~ "--force" ]] && HARM`:                            false,
		`d=a/b; [[ ${d%"/*"} == a ]] || HARM`:                      true,
		`d=a-b; [[ ${d%"-b"} == a ]] || HARM`:                      false,
		`shopt -s nocasematch; case $1 in -F) HARM;; esac`:         true,
		`shopt -s nocasematch; [[ $1 == -X || $1 =~ -X ]] && HARM`: false,
	} {
		if got := isStopped(script); got != want {
			t.Errorf("stopped is %t for %s", got, script)
		}
	}
}

// choiceByPattern is a script that runs MATCH or OTHER.
func choiceByPattern(w scriptWriter) string {
	pieces := func(choices ...string) string {
		return w.pick(choices...) + w.pick(append(choices, make([]string, len(choices))...)...)
	}
	text := pieces("a", "a", "A", "b", "-", "*", "?", "/", "!", "]", `\`, "[a]")
	pattern := pieces("a", "A", "-", "/", "*", "*", "?", `\*`, `\?`, `"*"`, `'?'`, `$'*'`, `"[a]"`, `\\`, `"\a"`, "$p", `"$p"`,
		"[a-b]", `[a"-"c]`, "[!a]", `["!"a]`, "[]a]", "[a-]", "[.-0]", "[[=a=]]", "[[:upper:]]", "[a[!]")
	return fmt.Sprintf("%s; t='%s'; p='%s'\n", w.pick(":", ":", "shopt -s nocasematch"), text,
		w.pick("a", "*", "a*", `\*`, "[!a]", "@(a|b)")) +
		fmt.Sprintf(w.pick("case $t in %s) MATCH;; *) OTHER;; esac", "if [[ $t == %s ]]; then MATCH; else OTHER; fi",
			"if [[ $t != %s ]]; then OTHER; else MATCH; fi", "if [[ $t =~ %s ]]; then MATCH; else OTHER; fi"), pattern)
}

// Bash itself says which way each choice goes. It runs with no PATH, so it starts no program.
func TestPatternsChooseAsInBash(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("needs bash")
	}
	const harness = `MATCH() { echo MATCH; }; OTHER() { echo OTHER; }; PATH=/nonexistent
while IFS= read -r -d '' script; do eval "$script"; shopt -u nocasematch; done`
	w := scriptWriter{Rand: rand.New(rand.NewPCG(11, 13))}
	scripts := make([]string, 3000)
	for i := range scripts {
		scripts[i] = choiceByPattern(w)
	}
	command := exec.CommandContext(t.Context(), bash, "-c", harness)
	command.Dir, command.Stdin = t.TempDir(), strings.NewReader(strings.Join(scripts, "\x00")+"\x00")
	output, err := command.Output()
	ways := strings.Fields(string(output))
	if err != nil || len(ways) != len(scripts) {
		t.Fatalf("bash took %d ways through %d scripts: %v", len(ways), len(scripts), err)
	}
	decided, otherWay := 0, map[string]string{"MATCH": "OTHER", "OTHER": "MATCH"}
	for i, script := range scripts {
		if !isStopped(strings.Replace(script, ways[i], "HARM", 1)) {
			t.Errorf("bash reaches %s, and the guard does not:\n%s", ways[i], script)
		}
		if !isStopped(strings.Replace(script, otherWay[ways[i]], "HARM", 1)) {
			decided++
		}
	}
	if decided < len(scripts)/2 {
		t.Errorf("of %d choices, only %d are decided", len(scripts), decided)
	}
}
