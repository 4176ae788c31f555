package powershell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// fileCommands are the commands of cmd.exe that PowerShell has a cmdlet for.
const fileCommands = "rd rmdir del erase copy move ren type cd chdir pushd"

// batch reads a cmd.exe line. Its file commands are listed as the cmdlets that do the same.
func (p *reader) batch() {
	for !p.done() {
		c := &facts.Command{Dir: p.dir, Dialect: facts.Cmd}
		start := p.at
		words := withoutCondition(p.batchElements(c))
		c.Raw = strings.TrimSpace(p.source[start:p.at])
		if len(words) > 0 {
			c.Name, c.Args = words[0], words[1:]
			c.Name.Text = strings.TrimPrefix(c.Name.Text, "@")
			if wordlist.Has(fileCommands, strings.ToLower(c.Name.Text)) {
				c.Args = asParameters(c.Args)
			}
			p.run(c, stage{})
		} else if c.Redirects != nil {
			p.sink.Run(c)
		}
		if !p.done() {
			p.at++
		}
	}
}

func (p *reader) batchElements(c *facts.Command) (words []facts.Word) {
	for !p.done() && strings.IndexByte("&|\n()", p.peek()) < 0 {
		switch {
		case p.take(" "), p.take("\t"), p.take("\r"), p.take("2>&1"):
		case p.take(">"), p.take("2>"):
			appends := p.take(">")
			p.skipBlanks()
			if target := p.batchWord(); !strings.EqualFold(target.Text, "nul") {
				redirect := facts.Redirect{Target: asPath(target), Writes: true, Appends: appends}
				c.Redirects = append(c.Redirects, redirect)
			}
		default:
			words = append(words, p.batchWord())
		}
	}
	return words
}

func (p *reader) batchWord() facts.Word {
	var b strings.Builder
	start, quoted := p.at, false
	for !p.done() && (quoted || strings.IndexByte(" \t\r\n&|>()", p.peek()) < 0) {
		c := p.peek()
		p.at++
		switch {
		case c == '"':
			quoted = !quoted
		case c == '^' && !quoted && !p.done():
			b.WriteByte(p.peek())
			p.at++
		case c == '%':
			b.WriteString(p.batchVariable())
		default:
			b.WriteByte(c)
		}
	}
	return facts.Word{Text: b.String(), Raw: p.source[start:p.at], Glob: strings.ContainsAny(b.String(), "*?")}
}

func (p *reader) batchVariable() string {
	name := p.variableName()
	switch {
	case !p.take("%"):
		return paths.Output
	case name == "cd":
		return p.dir
	}
	return p.builtinVariable("env:" + name)
}

// withoutCondition drops "if exist X", "call" and "do" from the front of a command.
func withoutCondition(words []facts.Word) []facts.Word {
	for len(words) > 0 {
		switch first := strings.ToLower(words[0].Text); {
		case wordlist.Has("if not call do else", first):
			words = words[1:]
		case wordlist.Has("exist defined errorlevel", first):
			words = words[min(2, len(words)):]
		default:
			return words
		}
	}
	return words
}

// asParameters turns "/s /q" into parameters.
func asParameters(args []facts.Word) []facts.Word {
	var out []facts.Word
	for _, w := range args {
		switch text := strings.ToLower(w.Text); {
		case wordlist.Has("/s /s/q /q/s /f/s/q /s/f/q", text):
			out = append(out, facts.Lit("-Recurse"))
		case len(text) != 2 || text[0] != '/' || !facts.IsNameByte(text[1]):
			out = append(out, w)
		}
	}
	return out
}
