package shell

import (
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/gitargs"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// git follows aliases that the call defines, and the subcommands that run other commands.
func (r *Reader) git(c *facts.Command) bool {
	line := gitargs.Split(c.Args)
	if alias, ok := gitargs.Alias(c); ok && !strings.HasPrefix(alias, "!") && !strings.HasPrefix(alias+" ", line.Sub.Text+" ") {
		r.Unsure()
		r.within("git", func() {
			r.runInner(c, slices.Concat([]facts.Word{c.Name}, line.Globals, r.splitWords(alias), line.Args), nil)
		})
		return true
	}
	var scripts []facts.Word
	switch line.Sub.Text {
	case "submodule", "bisect":
		if i := slices.IndexFunc(line.Args, func(w facts.Word) bool { return w.Text == "foreach" || w.Text == "run" }); i >= 0 {
			scripts = []facts.Word{{Text: joined(argv.Syntax{StopAtOperand: true}.Parse(line.Args[i+1:]).Operands)}}
		}
	case "rebase":
		scripts = argv.Syntax{Valued: "-x --exec"}.Parse(line.Args).Values("-x --exec")
	}
	for _, script := range scripts {
		r.within("git", func() { r.childShell(c, script.Text, nil) })
	}
	return false
}

func (r *Reader) ansible(c *facts.Command) bool {
	args := argv.Syntax{Valued: "-m -a -i -u -e -l --module-name --args"}.Parse(c.Args)
	module, named := args.Value("-m --module-name")
	script, ok := args.Value("-a --args")
	if !ok || named && !wordlist.Has("shell command raw", strings.TrimPrefix(module.Text, "ansible.builtin.")) {
		return false
	}
	r.inChild(c.Program, func() {
		r.leaveMachine()
		r.handOver(script.Text)
	})
	return true
}

// windowsShell follows `cmd /c`, `pwsh -Command` and `pwsh -EncodedCommand`.
func (r *Reader) windowsShell(c *facts.Command) bool {
	dialect, source, ok := facts.PowerShell, r.stdin.text, r.stdin.connected
	if c.Program == "cmd" {
		dialect = facts.Cmd
	}
	for i := 0; i < len(c.Args); i++ {
		option, rest := strings.ToLower(strings.TrimLeft(c.Args[i].Text, "-/")), c.Args[i+1:]
		abbreviates := func(name string) bool { return option != "" && strings.HasPrefix(name, option) }
		switch {
		case len(option) == len(c.Args[i].Text):
			source, ok = joined(c.Args[i:]), c.Program == "powershell"
		case abbreviates("command") || dialect == facts.Cmd && option == "k":
			if text := joined(rest); text != "-" {
				source, ok = text, true
			}
		case dialect == facts.Cmd:
			continue
		case (abbreviates("encodedcommand") || option == "ec") && len(rest) > 0:
			source, ok = decodeUTF16(rest[0].Text), true
		case abbreviates("file"):
			ok = false
		case abbreviates("executionpolicy") || option == "ep" || abbreviates("windowstyle") || abbreviates("workingdirectory"):
			i++
			continue
		default:
			continue
		}
		break
	}
	if ok {
		r.Unsure()
		r.inChild(c.Program, func() { r.handOverForeign(c, dialect, source) })
	}
	return ok
}

func (r *Reader) handOverForeign(c *facts.Command, dialect facts.Dialect, source string) {
	r.derivedText, r.stdin = true, input{}
	switch {
	case strings.HasPrefix(source, paths.Fetched):
		r.Gap(facts.Gap{Kind: facts.Download, Command: c})
	case paths.IndexMark(source) == 0:
		r.Gap(facts.Gap{Kind: facts.UnseenSource, Command: c})
	default:
		r.readForeign(dialect, source)
	}
}

// decodeUTF16 gives a mark for text that is not base64.
func decodeUTF16(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return paths.Output
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
