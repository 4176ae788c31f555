package powershell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// assignmentTarget consumes "$name =" or "[type]$name +=", and the words that only lead up to a statement.
func (p *reader) assignmentTarget() (string, bool) {
	start := p.at
	if p.take("return ") {
		return "", true
	}
	if p.take("[") {
		for facts.IsNameByte(p.peek()) || p.peek() == '.' {
			p.at++
		}
		p.take("]")
	}
	if p.take("$") {
		name := p.variableName()
		p.skipBlanks()
		// A loop's variable stands for all of its values at once.
		if p.take("=") || p.take("in ") {
			return name, true
		}
		if p.take("+=") {
			delete(p.variables, name)
			return "", true
		}
	}
	p.at = start
	return "", false
}

func (p *reader) assign(name string, start int) stage {
	if !p.sink.Enter() {
		p.at = len(p.source)
		return stage{}
	}
	defer p.sink.Leave()
	p.skipBlanks()
	result := p.statement(stage{})
	value := result.value
	if p.skipBlanks(); p.peek() == '|' || len(value) == 0 || isComputed(value) {
		value = []facts.Word{{Text: paths.Output}}
	}
	for !strings.HasPrefix(p.rest(), "||") && p.take("|") {
		p.skipLineBreaks()
		result = p.statement(result)
		p.skipBlanks()
	}
	result.assigned = name != ""
	if name != "" && value[0].Text == paths.Output {
		// Listing the assignment shows where the output of its commands goes.
		assignment := facts.Assignment{Name: strings.TrimPrefix(name, "env:"), Value: value[0]}
		raw := strings.TrimSpace(p.source[start:p.at])
		p.sink.Run(&facts.Command{Env: []facts.Assignment{assignment}, Dir: p.dir, Dialect: p.dialect, Raw: raw})
	}
	// $HOME is read-only: the assignment fails, and the script goes on.
	if name == "" || name == "home" {
		return result
	}
	if p.variables == nil {
		p.variables = map[string][]facts.Word{}
	}
	p.variables[name] = value
	if p.printsSetup {
		p.setupVariable = name
	} else if p.setupVariable == name {
		p.setupVariable = ""
	}
	if variable, ok := strings.CutPrefix(name, "env:"); ok {
		p.exported = append(p.exported, facts.Assignment{Name: strings.ToUpper(variable), Value: value[0]})
	}
	return result
}

// isComputed reports whether the words of an expression hold an operator.
func isComputed(words []facts.Word) bool {
	for _, w := range words {
		if w.Raw == "+" || isParameter(w) {
			return true
		}
	}
	return false
}
