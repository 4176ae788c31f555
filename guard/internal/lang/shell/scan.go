package shell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// scan picks commands out of text that has no reliable structure. It is lenient
// on purpose: a shell runs the lines before a syntax error, and other programs
// have other grammars.
func (r *Reader) scan(text string) {
	const workPerScannedByte = 15
	if !r.spendBytes(len(text)) || !r.pay(workPerScannedByte*len(text)) || !r.Enter() {
		return
	}
	outer := r.frame
	r.guessed, r.stdin = true, input{}
	if r.origin == facts.FromShell {
		r.origin = facts.FromRawText
	}
	r.subshell(func() {
		for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
			r.scanLine(line)
		}
	})
	r.frame = outer
	r.Leave()
}

// scanPieces scans strings that a program may run one by one, or joined.
func (r *Reader) scanPieces(texts []string) {
	for _, text := range texts {
		r.scan(text)
	}
	if len(texts) > 1 {
		r.scan(strings.Join(texts, " "))
	}
}

func (r *Reader) scanLine(line string) {
	c, start := &facts.Command{}, 0
	var words []facts.Word
	redirect := byte(0)
	for i := 0; i <= len(line) && !r.stopped(); {
		next := byte('\n')
		if i < len(line) {
			next = line[i]
		}
		switch {
		case next == ' ' || next == '\t' || next == '\r':
			i++
		case next == '<' || next == '>':
			redirect, i = next, i+1
			if strings.HasPrefix(line[i:], "<") {
				redirect, i = 0, i+1
			}
		case next == '#' || strings.IndexByte(commandEnds, next) >= 0:
			r.pay(workPerWord * (1 + len(words)))
			c.Raw = strings.TrimSpace(line[start:min(i, len(line))])
			r.runScanned(c, words, next == '|' && !strings.HasPrefix(line[i:], "||"))
			if next == '#' {
				return
			}
			c, words, redirect, i, start = &facts.Command{}, nil, 0, i+1, i+1
		default:
			word, length := scanWord(line[i:])
			if i += length; redirect != 0 {
				c.Redirects, redirect = append(c.Redirects, facts.Redirect{Target: word, Writes: redirect == '>'}), 0
			} else {
				words = append(words, word)
			}
		}
	}
}

const commandEnds = "\n;&|()`"

func (r *Reader) runScanned(c *facts.Command, words []facts.Word, piped bool) {
	for len(words) > 0 {
		if a, ok := words[0].AsAssignment(); ok {
			c.Env = append(c.Env, a)
		} else if !wordlist.Has("{ ! if then else elif do while until", words[0].Text) {
			break
		}
		words = words[1:]
	}
	if len(words) > 0 {
		c.Name, c.Args = words[0], words[1:]
	} else if len(c.Redirects) == 0 {
		return
	}
	r.derive(1)
	text := r.capture(func() { r.Run(c) })
	if r.stdin = (input{}); piped {
		r.stdin = input{connected: true, text: text, from: c}
	}
}

// scanWord reads one word. A quote counts only if it closes on its line and hides no substitution.
func scanWord(text string) (facts.Word, int) {
	var word facts.Word
	var b []byte
	i := 0
	for ; i < len(text) && strings.IndexByte(" \t\r<>"+commandEnds, text[i]) < 0; i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && text[i+1] != '\n':
			i++
			b = append(b, text[i])
		case c == '\'' || c == '"':
			quoted, _, closed := strings.Cut(text[i+1:], text[i:i+1])
			if closed && (c == '\'' || !strings.Contains(quoted, "$(") && !strings.Contains(quoted, "`")) {
				b, i = append(b, quoted...), i+len(quoted)+1
			}
		default:
			b, word.Glob = append(b, c), word.Glob || c == '*'
		}
	}
	word.Text, word.Raw = string(b), text[:i]
	if strings.HasPrefix(word.Text, "$") && !strings.HasPrefix(strings.TrimLeft(word.Text, "${"), "HOME") {
		word.Text = paths.Variable + strings.TrimLeftFunc(word.Text, func(c rune) bool { return c != '/' })
	}
	return word, i
}
