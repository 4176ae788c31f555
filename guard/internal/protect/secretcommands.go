package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// These lists hold for the words that no row of the program table accounts for.
const (
	// usingOptions take a file that the program needs and does not show.
	usingOptions = `--env-file --env-file-if-exists --envfile --env_file --dotenv --kubeconfig --key --cert --cacert
		--cafile --certfile --keyfile --key-file --cert-file --ssl-key --ssl-cert --ssl-ca --ssl-keyfile --ssl-certfile
		--tlskey --tlscert --tlscacert --tls-key --tls-cert --private-key --identity --identity-file --netrc-file
		--userconfig --keystore -keystore --ks`
	// textOptions take text, or a pattern of files to leave out.
	textOptions = `--message --title --body --notes --description --subject --grep --query --jq --exclude --exclude-dir
		--ignore --ignore-pattern --set --set-string --field-selector --sort-by`
)

func (s *secretScan) command(c *facts.Command) {
	s.dir, s.by = c.Dir, c
	for _, effect := range c.Effects {
		s.effect(c, effect)
		s.excuseRead(c, effect)
		if s.excuseScript(c, effect); s.name != "" {
			return
		}
	}
	s.loadedFile(c)
	if c.Code != nil {
		s.code(c.Code)
	}
	for _, run := range c.Runs {
		unread := run.Language == facts.OtherSource && run.Kind == facts.RunSource
		if unread && hasIdentifier(run.Words[0].Text, fileWords+" shell system") {
			s.text(run.Words[0].Text)
		}
	}
	if s.patchHeaders(c.Patch); s.name == "" {
		s.unknown(c.Unknown)
	}
}

func (s *secretScan) effect(c *facts.Command, e facts.Effect) {
	switch {
	case e.Implied:
		// The name of the project's own directory says nothing of what it holds.
		if _, inWorkspace := s.x.Paths.WorkspaceRel(s.x.Abs(c, e.Path)); e.Access == facts.Search && !inWorkspace {
			s.file(e.Path, disclosed)
		}
	case e.Access.Writes():
		s.write(e)
	case e.Access == facts.DeleteMatches:
		for _, name := range e.Names[:min(len(e.Names), facts.MaxNesting)] {
			s.file(facts.Word{Text: name, Glob: true}, overwritten)
		}
	case e.Access.Removes() && e.Access != facts.Move && c.DirIfCdFails == "" &&
		s.x.Paths.Class(s.x.Abs(c, e.Path)) == paths.Temp:
		// Deleting a scratch copy shows nothing, and loses nothing that was meant to last.
		s.file(e.Path, used)
	case e.Access.Removes(), e.Access == facts.Reformat, e.Access == facts.Read && e.Maybe:
		s.maybeFile(e.Path, disclosed)
	case e.Access == facts.Read, e.Access == facts.Search, e.Access == facts.List && s.x.FailClosed,
		e.Access == facts.Select && !e.Maybe && !strings.HasPrefix(e.Path.Text, "!"):
		s.file(e.Path, disclosed)
	case e.Access == facts.Use, e.Access == facts.Build, e.Access == facts.Touch:
		s.file(e.Path, used)
	}
}

// write lets a secret be made from its template, and leaves a guessed name alone.
func (s *secretScan) write(e facts.Effect) {
	if e.Maybe || isTemplate(e.From) {
		s.file(e.Path, used)
	} else {
		s.file(e.Path, overwritten)
	}
}

// unknown takes every word for a possible path, and so too what follows "=" or "@" in one.
func (s *secretScan) unknown(words []facts.Word) {
	for i := 0; i < len(words); i++ {
		w, h := words[i], disclosed
		if w.Text == "" || strings.Contains(w.Text, "jsonpath=") {
			continue
		}
		if w.Text[0] == '-' {
			option, value, attached := strings.Cut(w.Text, "=")
			isText := wordlist.Has(textOptions, option)
			if isText || wordlist.Has(usingOptions, option) {
				if h = used; !attached && i+1 < len(words) {
					i++
					value = words[i].Text
				}
			} else if _, file, ok := strings.Cut(w.Text, "@"); ok && !attached {
				value = file
			}
			if w.Text = value; isText {
				continue
			}
		}
		if eq := strings.IndexByte(w.Text, '='); eq >= 0 && !isURL(w.Text) && !strings.ContainsAny(w.Text[:eq], " /") {
			w.Text, _, _ = strings.Cut(w.Text[eq+1:], ";")
		}
		if w.Text = strings.TrimLeft(w.Text, "@<"); w.Text != "" {
			s.maybeFile(w, h)
			s.afterColon(w, h)
			s.excuseLoad(strings.HasPrefix(words[i].Text, "dotenv_config_path="))
			if s.by.Program == "perl" {
				// The table does not know what perl does with a file, but its one-liner may be a plain mask.
				s.excuseRead(s.by, facts.Effect{Access: facts.Read})
			}
			if s.excuseScriptWord(w); s.name != "" {
				return
			}
		}
	}
}

// afterColon checks the path in "host:.env" and "HEAD:.env".
func (s *secretScan) afterColon(w facts.Word, h handling) {
	if _, file, found := strings.Cut(w.Text, ":"); found && !isURL(w.Text) && !strings.Contains(w.Text, " ") &&
		(strings.HasPrefix(file, ".") || strings.HasPrefix(file, "~") || strings.HasPrefix(file, "id_")) {
		s.file(facts.Lit(file), h)
	}
}

func isTemplate(file string) bool {
	name := strings.ToLower(paths.Base(file))
	return wellKnownName(name) == "" && hasIdentifier(name, "example sample template .dist .defaults")
}

// patchHeaders checks the files that a unified diff changes.
func (s *secretScan) patchHeaders(diff string) {
	for line := range strings.Lines(diff) {
		if fields := strings.Fields(line); len(fields) > 1 && wordlist.Has("--- +++", fields[0]) {
			s.file(facts.Lit(fields[1]), disclosed)
		}
	}
}
