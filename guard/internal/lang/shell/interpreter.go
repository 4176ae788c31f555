package shell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/inline"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

func (r *Reader) runInterpreter(c *facts.Command) {
	if optionFromItem(c) {
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	}
	var code []facts.Word
	ranCommand := false
	for _, run := range c.Runs {
		switch {
		case run.Guessed:
		case run.Language == facts.ShellSource:
			ranCommand = r.followRun(c, run)
		case run.Kind == facts.RunSource:
			code = append(code, run.Words[0])
		case run.Kind == facts.RunFile:
			if run.Words[0].Text == "-" {
				r.runNamedFiles(c, r.expanded(r.stdin.files), run.Words[1:])
			}
			r.readScript(c, run.Words[0], run.Words[1:])
		case run.Kind == facts.RunInput:
			if r.runNamedFiles(c, r.expanded(r.stdin.files), run.Words); r.stdin.connected {
				r.readScript(c, facts.Lit("-"), nil)
			}
		case run.Kind == facts.LoadModule, run.Words[0].Dynamic():
			r.loads(c, run.Words[0])
		default:
			ranCommand = r.followRun(c, run)
		}
	}
	if code != nil {
		r.readCode(c, c.Interprets, facts.Join(code, "\n"))
	}
	if !ranCommand {
		r.print(markFor(strings.ReplaceAll(r.stdin.text, paths.Item, "")))
	}
}

func (r *Reader) readScript(c *facts.Command, script facts.Word, args []facts.Word) {
	if source, ok := r.contentOf(script); ok {
		r.readCode(c, c.Interprets, source)
	} else if script.Text == "-" {
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	} else if !r.runNamedFiles(c, r.named(script), args) {
		r.loads(c, script)
	}
}

func (r *Reader) readCode(c *facts.Command, language facts.Language, source string) {
	if !r.spendBytes(len(source)) {
		return
	}
	code, effects := r.readInline(language, source)
	c.Code = &code
	switch {
	case strings.HasPrefix(source, paths.Fetched):
		r.Gap(facts.Gap{Kind: facts.Download, Command: c})
	case strings.Contains(code.Bare, paths.Item):
		r.Gap(facts.Gap{Kind: facts.ItemAsCode, Command: c})
	case paths.HasMark(source):
		r.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	}
	for _, effect := range effects {
		r.Unsure()
		r.inChild(c.Called, func() {
			r.origin, r.stdin, r.stdout, r.derivedText = facts.FromInterpreter, input{}, nil, true
			r.followEffect(c, language, effect)
		})
	}
}

func (r *Reader) followEffect(c *facts.Command, language facts.Language, effect inline.Effect) {
	switch effect.Kind {
	case inline.Shell:
		r.childShell(c, effect.Words[0], nil)
	case inline.Argv:
		words := facts.Literals(effect.Words)
		if r.derive(len(words)) {
			r.runInner(c, words, nil)
		}
	case inline.Suspect:
		r.scanPieces(effect.Words)
	case inline.Evaluated:
		inner := *c
		r.readCode(&inner, language, effect.Words[0])
	case inline.Computed:
		r.Gap(facts.Gap{Kind: facts.DynamicAwk, Command: c})
	}
}
