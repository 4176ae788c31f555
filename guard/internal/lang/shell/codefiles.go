package shell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/inline"
)

// readCodeFile follows what a Python or JavaScript file runs and deletes.
func (r *Reader) readCodeFile(c *facts.Command, language facts.Language, source string) {
	if !r.spendBytes(len(source)) {
		return
	}
	// Unlike a shell, these languages also end a line at a lone carriage return.
	source = strings.ReplaceAll(source, "\r", "\n")
	script := facts.File{Path: r.at.File, Text: source}
	effects := inline.ReadFile(language, script, r.dir(), r.args[1:], r.Paths.Work)
	r.stdin, r.stdout, r.derivedText = input{}, nil, true
	firstLine := r.firstLine
	lines := strings.Split(source, "\n")
	for _, effect := range effects {
		if effect.Kind == inline.Unfinished {
			r.call.Unfollowed = true
			continue
		}
		line := min(max(effect.Line, 1), len(lines))
		r.at.Line = firstLine + line - 1
		statement := &facts.Command{Called: c.Called, Name: c.Name, Raw: strings.TrimSpace(lines[line-1])}
		r.inChild(c.Called, func() {
			if effect.Dir != "" {
				r.moveTo(r.abs(facts.Lit(effect.Dir)))
			}
			if effect.Kind != inline.Evaluated {
				r.followEffect(statement, language, effect)
				return
			}
			r.readCode(statement, language, effect.Words[0])
			if statement.Code != nil {
				// The rules see this piece of the file as they see an inline program.
				r.list(statement)
			}
		})
	}
}
