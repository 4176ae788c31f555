// Package powershell reads the subset of PowerShell and of cmd.exe that agents
// write, into the facts that every rule shares.
package powershell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Read gives sink the commands of source, and returns the directory in which it ends.
// The reading is a subset, so only plain source is understood in full.
func Read(source string, dialect facts.Dialect, dir string, r *paths.Resolver, sink facts.Sink) (endDir string) {
	if dialect == facts.Cmd || !isPlain(source) {
		sink.Unsure()
	}
	p := reader{source: source, dir: dir, paths: r, sink: sink, dialect: dialect}
	if dialect == facts.Cmd {
		p.batch()
		return p.dir
	}
	if strings.Contains(source, "\xe2\x80") {
		// PowerShell takes typographic dashes and quotes for plain ones.
		plain := strings.NewReplacer("–", "-", "—", "-", "‘", "'", "’", "'", "“", `"`, "”", `"`)
		p.source = plain.Replace(source)
	}
	p.block(0)
	if p.broken {
		sink.Gap(facts.Gap{Kind: facts.Unparsed, Text: source})
	}
	return p.dir
}

type reader struct {
	source  string
	at      int
	dir     string
	dialect facts.Dialect
	paths   *paths.Resolver
	sink    facts.Sink
	// variables are keyed in lower case. More than one word is an array.
	variables map[string][]facts.Word
	exported  []facts.Assignment
	// item is a pattern for all that $_ stands for, or "" if that is not known.
	item string
	// expanded counts the bytes that variables have added.
	expanded int
	broken   bool
	// printsSetup says that the current statement runs a tool for the code that sets it up in a shell, and
	// setupVariable is the latest variable that was given such code.
	printsSetup   bool
	setupVariable string
}

func (p *reader) rest() string { return p.source[p.at:] }

func (p *reader) peek() byte {
	if p.at >= len(p.source) {
		return 0
	}
	return p.source[p.at]
}

func (p *reader) done() bool { return p.at >= len(p.source) }

func (p *reader) take(prefix string) bool {
	if !strings.HasPrefix(p.rest(), prefix) {
		return false
	}
	p.at += len(prefix)
	return true
}

// skipPast moves beyond the next end, and returns what came before it.
func (p *reader) skipPast(end string) string {
	before, _, found := strings.Cut(p.rest(), end)
	if p.at += len(before); found {
		p.at += len(end)
	} else {
		p.broken = true
	}
	return before
}

func (p *reader) skipBlanks() {
	for {
		switch {
		case p.take(" "), p.take("\t"), p.take("`\n"), p.take("`\r\n"), p.take("\u00a0"), p.take("\ufeff"):
		case p.take("<#"):
			p.skipPast("#>")
		case p.peek() == '#':
			for !p.done() && p.peek() != '\n' && p.peek() != '\r' {
				p.at++
			}
		default:
			return
		}
	}
}

func (p *reader) skipLineBreaks() {
	for p.skipBlanks(); p.take("\r") || p.take("\n"); {
		p.skipBlanks()
	}
}

// block reads statements up to a closing bracket, or with 0 to the end, and returns their value.
func (p *reader) block(closer byte) []facts.Word {
	if !p.sink.Enter() {
		p.at = len(p.source)
		return nil
	}
	defer p.sink.Leave()
	var value []facts.Word
	var piped stage
	for {
		p.skipBlanks()
		switch c := p.peek(); {
		case p.done():
			p.broken = p.broken || closer != 0
			return value
		case c == ')' || c == '}':
			if p.at++; c == closer {
				return value
			}
			p.broken = true
		case p.take("&&"), p.take("||"), p.take(";"), p.take("\n"), p.take("\r"):
		default:
			piped = p.statement(piped)
			if p.skipBlanks(); !strings.HasPrefix(p.rest(), "||") && p.take("|") {
				if len(piped.value) == 1 && piped.value[0].Text == paths.Output {
					piped = p.show(piped)
				}
				continue
			}
			if closer == 0 {
				p.show(piped)
				p.printsSetup = false
			}
			value, piped = append(value, piped.value...), stage{}
		}
	}
}

// stage is one element of a pipeline.
type stage struct {
	// command is nil for an expression.
	command *facts.Command
	value   []facts.Word
	// assigned says that the value went into a variable.
	assigned bool
}

func (p *reader) statement(input stage) stage {
	start := p.at
	if name, ok := p.assignmentTarget(); ok {
		return p.assign(name, start)
	}
	invoked := p.take("&") || p.take(". ")
	p.skipBlanks()
	isExpression := !invoked && strings.IndexByte(`$'"@([{`, p.peek()) >= 0
	outerItem := p.item
	if from := input.command; from != nil && from.Program == "get-childitem" && p.takesEach() {
		if len(from.Lists) == 1 {
			p.item = from.Lists[0].Text + "/*"
		}
	}
	words, redirects := p.elements()
	p.item = outerItem
	if p.at == start && !p.done() {
		p.at++
	}
	c := &facts.Command{
		Redirects: redirects,
		Dir:       p.dir,
		Dialect:   p.dialect,
		Exported:  p.exported,
		Raw:       strings.TrimSpace(p.source[start:p.at]),
	}
	if isPiped := input.command != nil; isPiped && len(words) > 0 {
		// After a pipe, these are neither the keyword nor where.exe.
		if name := strings.ToLower(words[0].Text); name == "foreach" || name == "where" {
			words[0].Text = name + "-object"
		}
	}
	isCommand := !isExpression && len(words) > 0 && words[0].Text != scriptBlock &&
		!wordlist.Has(keywords, strings.ToLower(words[0].Text))
	if !isCommand {
		if redirects != nil {
			p.sink.Run(c)
		}
		return stage{value: words}
	}
	c.Name, c.Args, c.Stdin.From = words[0], words[1:], input.command
	if len(input.value) == 1 && !input.value[0].Dynamic() {
		c.Stdin.Known, c.Stdin.Text = true, input.value[0].Text
	}
	return p.run(c, input)
}

// takesEach reports whether ForEach-Object starts here, with a block that has no condition.
func (p *reader) takesEach() bool {
	const longestBlock = 256
	next := strings.ToLower(p.rest()[:min(len(p.rest()), longestBlock)])
	name, block, _ := strings.Cut(next, "{")
	return wordlist.Has("% foreach foreach-object", strings.TrimSpace(name)) && !strings.Contains(block, "if")
}

const keywords = `if elseif else foreach for while do until switch try catch finally function filter param begin
	process end trap`

// elements reads the words and redirections of one command.
func (p *reader) elements() (words []facts.Word, redirects []facts.Redirect) {
	for {
		p.skipBlanks()
		if p.done() || strings.IndexByte(";\n\r|)}&", p.peek()) >= 0 {
			return words, redirects
		}
		if p.take(",") {
			p.skipLineBreaks()
			continue
		}
		redirectsStream := strings.IndexByte("123456*", p.peek()) >= 0 && strings.HasPrefix(p.rest()[1:], ">")
		if p.peek() == '>' || redirectsStream {
			redirects = p.redirect(redirects)
			continue
		}
		start := p.at
		word := p.word()
		if n := len(words); n > 0 && p.source[start] == '(' {
			p.staticCall(words[n-1].Raw, word)
			if variable, ok := p.environmentCall(words[n-1].Raw, word); ok {
				words, word = words[:n-1], []facts.Word{variable}
			}
		}
		words = append(words, word...)
	}
}

func (p *reader) redirect(redirects []facts.Redirect) []facts.Redirect {
	p.skipPast(">")
	appends := p.take(">")
	if p.take("&1") || p.take("&2") {
		return redirects
	}
	if p.skipBlanks(); p.done() || p.take("$null") {
		return redirects
	}
	for _, target := range p.word() {
		redirects = append(redirects, facts.Redirect{Target: asPath(target), Writes: true, Appends: appends})
	}
	return redirects
}
