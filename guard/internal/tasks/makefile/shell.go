package makefile

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxIdiomBytes is the longest command whose output is worked out. It also bounds the nesting in that command.
const maxIdiomBytes = 400

// shell lists the command of $(shell) or != as a step, and returns what it prints.
func (m *pass) shell(source string) string {
	if source = trimSpace(source); source == "" {
		return ""
	}
	m.addStep(command{source: source, at: m.at})
	first, _ := cutWord(source)
	mayBeIdiom := wordlist.Has("pwd cd echo dirname basename realpath readlink mktemp", first) ||
		first == "git" && strings.Contains(source, "--show-toplevel")
	if !mayBeIdiom || len(source) > maxIdiomBytes || !m.spendTimes(len(source)+64, itemCost) {
		return paths.Output
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return paths.Output
	}
	return idioms{pass: m, workDir: m.dir}.output(file.Stmts)
}

// idioms works out the output of the few commands with which makefiles find their directories.
type idioms struct {
	*pass
	workDir string
}

func (s idioms) output(list []*syntax.Stmt) string {
	var printed []string
	for _, statement := range list {
		text, ok := s.statement(statement)
		if !ok {
			return paths.Output
		}
		printed = append(printed, text)
	}
	return trimSpace(strings.Join(printed, " "))
}

func (s *idioms) statement(statement *syntax.Stmt) (printed string, ok bool) {
	redirected := false
	for _, redirect := range statement.Redirs {
		redirected = redirected || redirect.N == nil || redirect.N.Value != "2"
	}
	switch c := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		printed, ok = s.statement(c.X)
		if c.Op == syntax.AndStmt && ok {
			var more string
			more, ok = s.statement(c.Y)
			printed = trimSpace(printed + " " + more)
		}
		ok = ok && (c.Op == syntax.AndStmt || c.Op == syntax.OrStmt)
	case *syntax.CallExpr:
		words := make([]string, len(c.Args))
		for i, word := range c.Args {
			words[i] = s.word(word.Parts)
		}
		if len(words) > 0 {
			printed, ok = s.command(words[0], words[1:])
		}
	}
	return printed, ok && (!redirected || printed == "")
}

func (s *idioms) word(parts []syntax.WordPart) string {
	var text string
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.Contains(part.Value, `\`) {
				return paths.Output
			}
			text += part.Value
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			text += s.word(part.Parts)
		case *syntax.CmdSubst:
			text += s.output(part.Stmts)
		case *syntax.ParamExp:
			text += s.parameter(part)
		default:
			text += paths.Output
		}
	}
	return text
}

func (s *idioms) parameter(p *syntax.ParamExp) string {
	if p.Param != nil && int(p.End().Offset()-p.Pos().Offset()) <= len("${}")+len(p.Param.Value) {
		switch p.Param.Value {
		case "PWD":
			return s.workDir
		case "HOME":
			return s.Paths.Home
		}
	}
	return paths.Output
}

func (s *idioms) command(name string, words []string) (printed string, ok bool) {
	var options string
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		options, words = options+words[0]+" ", words[1:]
	}
	operand := strings.Join(words, " ")
	switch {
	case name == "echo":
		return operand, options == "" || options == "-n "
	case name == "pwd":
		return s.workDir, true
	case name == "git":
		return s.Paths.Workspace, operand == "rev-parse --show-toplevel" && s.Paths.Within(s.Paths.Workspace, s.workDir)
	case name == "mktemp" && (operand == "" || wordlist.Has(options, "-t") || wordlist.Has(options, "--tmpdir")):
		return s.Paths.TempDir + "/tmp.XXXXXX", !strings.Contains(options, "-p") && !strings.Contains(options, "=")
	case len(words) != 1 || isBlankOrUnknown(operand):
		return "", false
	case name == "cd":
		s.workDir = s.absolute(s.workDir, operand)
		return "", true
	case name == "mktemp":
		return operand, options == "" || options == "-d "
	case name == "dirname":
		return path.Dir(strings.TrimSuffix(operand, "/")), operand != "/"
	case name == "basename":
		return path.Base(operand), options == ""
	}
	resolves := name == "realpath" && !strings.Contains(options, "relative") || name == "readlink" && options != ""
	return s.absolute(s.workDir, operand), resolves
}
