package powershell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// scriptBlock is the text of a word in braces, whose commands are already listed.
const scriptBlock = "{" + paths.Output + "}"

// maxExpansion bounds what variables add, so that doubling one cannot fill memory.
const maxExpansion = 1 << 18

// word reads one argument, and always moves on. An array gives several words.
func (p *reader) word() []facts.Word {
	start := p.at
	var text string
	switch {
	case p.take("{"), p.take("@{"):
		p.block('}')
		text = scriptBlock
	case p.take("("), p.take("@("):
		value := p.block(')')
		if p.peek() != '.' && len(value) > 0 && !isComputed(value) {
			return value
		}
		p.skipMembers()
		text = paths.Output
	case p.take("@'"):
		text = strings.Trim(p.skipPast("\n'@"), "\r\n")
	case p.take(`@"`):
		text = strings.Trim(p.expandable("\n\"@"), "\r\n")
	case p.take("@"):
		p.variableName()
		text = paths.Variable
	default:
		if array := p.array(); array != nil {
			return array
		}
		text = p.bare()
	}
	if p.at == start && !p.done() {
		p.at++
	}
	raw := p.source[start:p.at]
	return []facts.Word{{Text: text, Raw: raw, Glob: strings.ContainsAny(text, "*?"), Expanded: paths.HasMark(text)}}
}

func (p *reader) array() []facts.Word {
	start := p.at
	if p.take("$") {
		value := p.variables[p.variableName()]
		if len(value) > 1 && (p.done() || endsWord(p.peek())) && p.afford(len(value)*16) {
			return value
		}
	}
	p.at = start
	return nil
}

func (p *reader) afford(n int) bool {
	p.expanded += n
	p.broken = p.broken || p.expanded > maxExpansion
	return p.expanded <= maxExpansion
}

func endsWord(c byte) bool { return strings.IndexByte(" \t\r\n;|&,()}>", c) >= 0 }

func (p *reader) bare() string {
	var b strings.Builder
	for braces := 0; !p.done(); {
		switch c := p.peek(); {
		case c == '{' && (b.Len() == 0 || strings.IndexByte(`/\@`, p.source[p.at-1]) < 0):
			return b.String()
		case c == '{' || c == '}' && braces > 0:
			if c == '{' {
				braces++
			} else {
				braces--
			}
			b.WriteByte(c)
			p.at++
		case endsWord(c), strings.HasPrefix(p.rest(), "`\n"), strings.HasPrefix(p.rest(), "`\r"):
			return b.String()
		case p.take("'"):
			for b.WriteString(p.skipPast("'")); p.take("'"); {
				b.WriteString("'" + p.skipPast("'"))
			}
		case p.take(`"`):
			for b.WriteString(p.expandable(`"`)); p.take(`"`); {
				b.WriteString(`"` + p.expandable(`"`))
			}
		case p.take("$"):
			first := b.Len() == 0
			value := p.dollar()
			if first && p.peek() == '.' && !p.take(".Path") && !p.take(".FullName") {
				p.skipMembers()
				value = paths.Output
			}
			b.WriteString(value)
		default:
			p.literalByte(&b)
		}
	}
	return b.String()
}

func (p *reader) skipMembers() {
	for p.peek() == '.' || facts.IsNameByte(p.peek()) {
		p.at++
	}
}

func (p *reader) literalByte(b *strings.Builder) {
	escaped := p.take("`")
	if p.done() {
		return
	}
	c := p.peek()
	if i := strings.IndexByte("ntr", c); escaped && i >= 0 {
		c = "\n\t\r"[i]
	}
	b.WriteByte(c)
	p.at++
}

// expandable reads the inside of a double-quoted string.
func (p *reader) expandable(end string) string {
	var b strings.Builder
	for !p.take(end) {
		switch {
		case p.done():
			p.broken = true
			return b.String()
		case p.take("$"):
			b.WriteString(p.dollar())
		default:
			p.literalByte(&b)
		}
	}
	return b.String()
}

// dollar reads what follows a dollar sign.
func (p *reader) dollar() string {
	if p.take("(") {
		if value := p.block(')'); len(value) == 1 {
			return value[0].Text
		}
		return paths.Output
	}
	name := p.variableName()
	if value := p.variables[name]; len(value) == 1 && p.afford(len(value[0].Text)) {
		return value[0].Text
	}
	return p.builtinVariable(name)
}

func (p *reader) builtinVariable(name string) string {
	switch name {
	case "":
		return "$"
	case "true", "false":
		return "$" + name
	case "home", "env:home", "env:userprofile", "env:homepath":
		return p.paths.Home
	case "pwd":
		return p.dir
	case "env:temp", "env:tmp", "env:tmpdir":
		return p.paths.TempDir
	case "env:appdata":
		return p.paths.Home + "/AppData/Roaming"
	case "env:localappdata":
		return p.paths.Home + "/AppData/Local"
	case "env:systemdrive":
		return "C:"
	case "env:systemroot", "env:windir":
		return "C:/Windows"
	case "env:programfiles":
		return "C:/Program Files"
	case "profile":
		return p.paths.Home + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"
	case "_", "psitem":
		if p.item != "" && p.afford(len(p.item)) {
			return p.item
		}
		return paths.Output
	}
	return paths.Variable
}

func (p *reader) variableName() string {
	start := p.at
	var name string
	if p.take("{") {
		name = p.skipPast("}")
	} else {
		for facts.IsNameByte(p.peek()) ||
			p.peek() == ':' && p.at > start && p.at+1 < len(p.source) && facts.IsNameByte(p.source[p.at+1]) {
			p.at++
		}
		name = p.source[start:p.at]
	}
	return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "script:"), "global:")
}

// asPath applies the rule that either slash separates, on every system.
func asPath(w facts.Word) facts.Word {
	w.Text = strings.ReplaceAll(w.Text, `\`, "/")
	return w
}

// isParameter is false for a quoted word, which is always a value.
func isParameter(w facts.Word) bool {
	return len(w.Raw) > 1 && w.Raw[0] == '-' && len(w.Text) > 1 && (facts.IsNameByte(w.Raw[1]) || w.Raw[1] == '-')
}
