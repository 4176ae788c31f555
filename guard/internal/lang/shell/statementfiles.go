package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/sql"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// statementFiles is the state of one database client, as it goes through its files.
type statementFiles struct {
	client *facts.Command
	// switches are the lines so far that move it to another database. They hold for later files too.
	switches string
}

// followStatements lists a database client again for each file that it runs, with that file as its input.
func (r *Reader) followStatements(c *facts.Command) {
	if r.Files == nil || !program.RunsStatements(c) {
		return
	}
	s := statementFiles{client: c}
	for _, text := range append(facts.Texts(c.Args), c.Stdin.Text) {
		r.followIncludes(&s, text, c.Dir)
	}
	for _, w := range program.StatementFiles(c) {
		for _, abs := range r.named(w) {
			r.followStatementFile(&s, abs)
		}
	}
	for _, abs := range r.expanded(r.stdin.files) {
		r.followStatementFile(&s, abs)
	}
}

func (r *Reader) followStatementFile(s *statementFiles, abs string) {
	script := r.open(abs)
	if !r.noteBody(script) {
		return
	}
	r.within(s.client.Called, func() {
		if !r.descend(abs) {
			return
		}
		line, quote := sql.Reader{MySQL: s.client.Program == "mysql", Work: r.Paths.Work}.Locate(script.Text)
		r.inBody(facts.Place{File: abs, Line: line}, func() {
			if !r.spendBytes(len(script.Text) + len(s.switches)) {
				return
			}
			again := *s.client
			again.Stdin = facts.Stdin{Known: true, Text: s.switches + script.Text}
			again.Place, again.Raw, again.Effects, again.Unknown = r.at, quote, nil, nil
			r.call.Commands = append(r.call.Commands, &again)
			r.followIncludes(s, script.Text, path.Dir(abs))
		})
	})
}

// followIncludes follows the files that the commands of a client's own shell read in. dir holds the text.
func (r *Reader) followIncludes(s *statementFiles, text, dir string) {
	for command := range sql.Commands(text) {
		const workPerStatementOfFile = 200
		r.Paths.Work.Spend(workPerStatementOfFile + workPerByte*len(command))
		if sql.SwitchesDatabase(command) && len(s.switches) < maxSwitchBytes {
			s.switches += command + "\n;\n"
		}
		name, besideScript := sql.Include(command)
		if name == "" {
			continue
		}
		if besideScript {
			name = r.Paths.Abs(dir, name)
		}
		for _, abs := range r.named(facts.Lit(name)) {
			r.followStatementFile(s, abs)
		}
	}
}

const maxSwitchBytes = 4 << 10

// statementsIn gives what cat prints of a file, as in psql -c "$(cat reset.sql)". Only SQL is read for that.
func (r *Reader) statementsIn(w facts.Word) string {
	if r.piped || !strings.EqualFold(path.Ext(w.Text), ".sql") {
		return paths.Output
	}
	if files := r.named(w); len(files) == 1 {
		if script := r.open(files[0]); r.noteBody(script) {
			r.Unsure()
			return script.Text
		}
	}
	return paths.Output
}

// filesPrinted returns the files whose text a part of a pipeline passes on.
func (r *Reader) filesPrinted(listed []*facts.Command) []facts.Word {
	if len(listed) != 1 || !wordlist.Has("cat pv envsubst tee", listed[0].Program) {
		return nil
	}
	c := listed[0]
	files := slices.Clone(r.stdin.files)
	for _, e := range c.Effects {
		if e.Access == facts.Read {
			files = append(files, r.resolved(e.Path)...)
		}
	}
	return files
}
