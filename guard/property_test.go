package guard

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/policy"
)

// stoppedCommands are the Bash examples of every rule that is on by default.
func stoppedCommands() []string {
	var commands []string
	for _, r := range Rules() {
		for _, text := range r.Stops {
			if r.Level == policy.Standard && !r.OptIn && example(text).Tool == "Bash" {
				commands = append(commands, text)
			}
		}
	}
	return commands
}

func singleQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func pick(rng *rand.Rand, options ...string) string { return options[rng.IntN(len(options))] }

// requoted spells the plain words of a simple command in other ways.
func requoted(rng *rand.Rand, command string) string {
	words := strings.Fields(command)
	for i, word := range words {
		if cut := rng.IntN(len(word)); !strings.ContainsAny(word, "=~*?[{") {
			head, tail := word[:cut], word[cut:]
			words[i] = pick(rng, word, "'"+word+"'", `"`+word+`"`, head+`\`+tail, head+"''"+tail, head+"$'"+tail+"'")
		}
	}
	return strings.Join(words, pick(rng, " ", "\t", " \\\n "))
}

func isSimple(command string) bool { return !strings.ContainsAny(command, "'\"\\$`;&|<>()\n") }

func disguised(rng *rand.Rand, command string) string {
	if program, _, _ := strings.Cut(command, " "); isSimple(command) && !strings.Contains(program, "=") {
		command = pick(rng, "", "sudo ", "env A=1 ", "timeout 5 ", "nohup ", "nice -n 1 env ") + requoted(rng, command)
	}
	for range rng.IntN(4) {
		switch rng.IntN(3) {
		case 0:
			before := pick(rng, "true; ", "ls && ", "false || ", "echo 'a; b' # it's\n", "X=1\n", "sleep 1 & ")
			command = before + command
		case 1:
			command = pick(rng, "bash -c ", "eval ", "sudo sh -c ", "bash <<< ") + singleQuoted(command)
		default:
			shape := pick(rng, "( %\n)", "{ %\n}", "echo $( %\n)", "if true; then %\nfi", "for i in 1; do %\ndone")
			command = strings.Replace(shape, "%", command, 1)
		}
	}
	return command
}

func TestNoDisguiseTurnsADenialIntoAnAllow(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, command := range stoppedCommands() {
		for range 8 {
			variant := disguised(rng, command)
			if d := Check(bash(variant), project, nil); d.Verdict == Allow || d.Rule == rules.InternalError.ID {
				t.Errorf("%q as %q: got %s %s", command, variant, d.Verdict, d.Rule)
				break
			}
		}
	}
}

func TestMentioningACommandIsNotRunningIt(t *testing.T) {
	for _, command := range stoppedCommands() {
		for _, mention := range []string{
			"echo " + singleQuoted(command),
			"git commit -F - <<'MESSAGE'\n" + command + "\nMESSAGE",
		} {
			if d := Check(bash(mention), project, nil); d.Verdict != Allow {
				t.Errorf("%q: stopped by %s", mention, d.Rule)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	for i, command := range stoppedCommands() {
		if i%8 == 0 {
			f.Add(command)
		}
	}
	f.Add(`a=(x "$1"); for i in {1..3} ${a[@]:1}; do printf '%s\n' "${i%/*}" | ` +
		`xargs -I{} sh -c 'echo {}'; done 2>&1 <<< $((1+2))`)
	f.Add(`{"command":["env","-S","parallel -I x find x -exec awk '{system($1)}' ;"],"path":"~/a"}`)
	f.Add(`text(await tools.exec_command({cmd: "ls"}))`)
	f.Fuzz(func(t *testing.T, text string) {
		strict := project
		strict.Level = policy.Strict
		for _, call := range []Call{
			bash(text),
			shellCall("PowerShell", text),
			freeText("exec", text),
			freeText("apply_patch", text),
			{Tool: "shell", Input: []byte(text)},
			{Tool: "Read", Input: []byte(text)},
		} {
			d := Check(call, project, nil)
			if d.Rule == rules.InternalError.ID || (d.Verdict == Allow) != (d.Rule == "") ||
				d.Cleared && d.Verdict != Allow {
				t.Fatalf("%s: %+v", call.Tool, d)
			}
			if d.Verdict != Allow && Check(call, strict, nil).Verdict == Allow {
				t.Fatalf("%s: strict allows what %s stops", call.Tool, d.Rule)
			}
		}
	})
}
