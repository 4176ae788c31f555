package guard

import (
	"fmt"
	"strings"
	"testing"
)

func nested(open, middle, closing string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(closing, depth)
}

// filling repeats unit up to the longest command.
func filling(prefix, unit string) string {
	return prefix + strings.Repeat(unit, (131_000-len(prefix))/len(unit))
}

func doublingFunctions() string {
	var b strings.Builder
	for i := range 25 {
		fmt.Fprintf(&b, "f%d() { f%d; f%d; }; ", i, i+1, i+1)
	}
	return b.String() + "f0"
}

func manyKeys(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `"k%d":0,`, i)
	}
	return "{" + b.String() + `"end":0}`
}

type limitCase struct {
	rule string
	call Call
}

func limitCases() []limitCase {
	return []limitCase{
		{rule: "input.invalid", call: Call{Tool: "Bash", Input: []byte(`{"command":"ls"} x`)}},
		{rule: "input.invalid", call: Call{Tool: "Read", Input: nil}},
		{rule: "input.invalid", call: Call{Tool: "shell", Input: []byte(`{"command":["ls",1]}`)}},
		{rule: "limit.input-bytes", call: Call{Tool: "Write", Input: make([]byte, 64<<20+1)}},
		{rule: "limit.input-depth", call: Call{Tool: "other", Input: []byte(nested(`{"a":`, "1", "}", 65))}},
		{
			rule: "limit.input-depth",
			call: Call{Tool: "Bash", Input: []byte(`{"command":"ls","x":` + nested("[", "", "]", 5000) + "}")},
		},
		{
			rule: "limit.input-nodes",
			call: Call{Tool: "other", Input: []byte("[" + strings.Repeat("0,", 10_000) + "0]")},
		},
		{rule: "limit.input-keys", call: Call{Tool: "other", Input: []byte(manyKeys(10_000))}},
		{
			rule: "limit.path-bytes",
			call: Call{Tool: "Read", Input: []byte(`{"path":"` + strings.Repeat("a", 1<<20+1) + `"}`)},
		},
		{rule: "limit.command-length", call: bash("echo " + strings.Repeat("a", 131_072))},
		{rule: "limit.command-length", call: bash("echo " + strings.Repeat("😀", 65_536))},
		{rule: "limit.command-words", call: bash("echo" + strings.Repeat(" a", 16_384))},
		{rule: "limit.command-words", call: bash(filling("", "a|") + "a")},
		{rule: "limit.command-words", call: bash(filling("", "a&&") + "a")},
		{rule: "limit.nesting", call: bash(nested("echo $(", "ls", ")", 65))},
		{rule: "limit.nesting", call: bash(filling("", "$("))},
		{rule: "limit.nesting", call: bash(filling("", "(("))},
		{rule: "limit.nesting", call: bash(filling("", "{ "))},
		{rule: "limit.nesting", call: bash(filling("", "if "))},
		{rule: "limit.nesting", call: bash(filling("echo ", "${a:-"))},
		{rule: "limit.nesting", call: bash(filling("echo ", "${a["))},
		{rule: "limit.nesting", call: bash(filling("echo ", "{a,"))},
		{rule: "limit.nesting", call: bash(filling("[[ ", "! "))},
		{rule: "limit.nesting", call: bash(filling("echo $((", "1+") + "1))")},
		{rule: "limit.nesting", call: bash(filling("echo $((", "a?"))},
		{rule: "limit.nesting", call: bash(filling("", "time "))},
		{rule: "limit.derived-tokens", call: bash("echo " + strings.Repeat("{a,b}", 40))},
		{rule: "limit.derived-tokens", call: bash("a=aa;" + strings.Repeat("a=$a$a;", 60))},
		{rule: "limit.derived-tokens", call: bash("a=(a);" + strings.Repeat(`a+=("${a[@]}");`, 60))},
		{rule: "limit.derived-tokens", call: bash(doublingFunctions())},
		{rule: "limit.derived-tokens", call: bash(nested("for a in /a /b /c /d; do ", "ls", "; done", 30))},
		{rule: "limit.wrapper-depth", call: bash(strings.Repeat("sudo ", 11) + "ls")},
		{rule: "limit.wrapper-depth", call: bash(strings.Repeat("eval ", 11) + "ls")},
		{rule: "limit.wrapper-depth", call: bash(`a='eval "$a"'; eval "$a"`)},
		{rule: "limit.wrapper-depth", call: bash("echo '. ./x' > x; . ./x")},
	}
}

// withDisk has a budget of work that is ample for all the other limits.
func withDisk() Environment {
	env := project
	env.Disk = emptyDisk{}
	return env
}

func TestEachLimitRefusesWithItsOwnRule(t *testing.T) {
	for i, c := range limitCases() {
		if d := Check(c.call, project, nil); d.Rule != c.rule && d.Rule != "limit.work" {
			t.Errorf("case %d (%.40s) with no disk: got %s %s", i, c.call.Input, d.Verdict, d.Rule)
		}
		if d := Check(c.call, withDisk(), nil); d.Verdict != Deny || d.Rule != c.rule || d.Subject != "" || d.Level != "" {
			t.Errorf("case %d (%.40s): want %s, got %s %s %.20q", i, c.call.Input, c.rule, d.Verdict, d.Rule, d.Subject)
		}
	}
}

func BenchmarkRefusals(b *testing.B) {
	for _, c := range limitCases() {
		b.Run(c.rule, func(b *testing.B) {
			for b.Loop() {
				Check(c.call, project, nil)
			}
		})
	}
}

func TestCallsAtTheLimitsAreChecked(t *testing.T) {
	const bad = "git reset --hard"
	for _, command := range []string{
		nested("echo $(", bad, ")", 64),
		nested(`echo "$(`, bad, `)"`, 64),
		nested("if true; then ", bad, "; fi", 64),
		nested("( ", bad, " )", 64),
		strings.Repeat("sudo ", 10) + bad,
		"echo" + strings.Repeat(" a", 16_380) + "; " + bad,
		"echo " + strings.Repeat("é", 131_000) + "; " + bad,
		strings.Repeat("a | ", 10_000) + bad,
		strings.Repeat("a && ", 10_000) + bad,
		"if a; then b; " + strings.Repeat("elif a; then b; ", 4000) + "else " + bad + "; fi",
		filling("cat > x <<'END'\n", "(a [b] {c}) ") + "\nEND\n" + bad,
	} {
		if d := Check(bash(command), withDisk(), nil); d.Rule != "git.reset-hard" {
			t.Errorf("%.40s: got %s %s", command, d.Verdict, d.Rule)
		}
	}
}

// BenchmarkLongCommands shows that no shape of input makes the work grow faster than its length.
func BenchmarkLongCommands(b *testing.B) {
	repeated := func(prefix, unit string, words int) string {
		return prefix + strings.Repeat(unit, min(16_000/words, 130_000/len(unit)))
	}
	for name, command := range map[string]string{
		"statements":     repeated("", "ls a;", 2),
		"pipeline":       repeated("", "cat|", 1) + "cat",
		"assignments":    repeated("", "a=1 ", 1) + "git push",
		"exports":        repeated("", "export a=1;", 1),
		"cd":             repeated("", "cd a;", 2),
		"cd-branches":    repeated("", "a&&cd b;", 3),
		"rm":             repeated("rm -rf", " a/b", 1),
		"rm-many":        repeated("", "rm -rf a;", 3),
		"git":            repeated("", "git checkout a;", 3),
		"git-options":    repeated("git", " -c a=b", 2) + " push",
		"curl":           repeated("curl", " -d a", 2),
		"cp-targets":     repeated("cp", " -t a b", 3),
		"sed-labels":     filling("sed '", ":A;") + "' a",
		"tee":            repeated("tee", " -i a", 2),
		"unset":          repeated("unset", " -v a", 2),
		"long-dir":       "cd " + strings.Repeat("a/", 30_000) + repeated("; rm -rf", " a", 1),
		"long-dir-files": "cd " + strings.Repeat("a/", 30_000) + repeated("; tee", " a", 1),
		"bundle":         filling("rm -", "v"),
		"git-bundle":     filling("git checkout -", "q"),
		"find":           repeated("find .", " -exec rm {} +", 4),
		"find-groups":    repeated("find .", ` \( -name a -o`, 4) + " -delete",
		"find-deletes":   repeated("find .", " -name a -delete", 3),
		"find-starts":    repeated("find", " a", 4) + " -exec rm {} +",
		"guess":          repeated("tool", " reboot", 1),
		"parallel":       repeated("parallel rm :::", " a", 4),
		"unparsed":       filling(`"`, "a b;"),
		"quotes":         filling(")", `"$( `),
		"path":           filling("rm -rf ", "*/"),
		"python":         filling("python3 -c '", "a=(b,") + "'",
		"python-calls":   filling("python3 -c '", "system(") + "'",
		"heredoc":        filling("cat > x <<END\n", "some text\n") + "END",
		"traps":          repeated("", "trap a 0;", 4),
		"functions":      doublingFunctions(),
		"too-deep":       filling("", "(("),
	} {
		call := bash(command)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Check(call, project, nil)
			}
		})
	}
}
