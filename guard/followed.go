package guard

import (
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/internal/redact"
)

// Body is a script or an SQL file that a call runs, or the recipes of a manifest that it runs.
type Body struct {
	// File is relative to the workspace, if it lies there.
	File string
	// Text is not redacted, but it is empty for a secret file, and holds no value from one.
	Text string
	// Complete says that Text is all of it, as the disk has it.
	Complete bool
}

// trustUnknownPlaces is for the commands of followed files, which are stopped only for harm that resolves.
// Where a script computes a directory, it is taken to be one of the script's own, and never to be empty.
func (in *inspection) trustUnknownPlaces() {
	for _, c := range in.facts.Commands {
		if !c.Followed() {
			continue
		}
		if paths.IndexMark(c.Dir) == 1 {
			c.Dir = in.paths.TempDir + "/script/s/own/" + paths.Output
		}
		for i := range c.Effects {
			if path := &c.Effects[i].Path; strings.HasPrefix(path.Text, paths.Output+"/") {
				path.Text = paths.Output + path.Text
			}
		}
	}
}

// whereIs returns the place of a finding's subject, which is none if the call itself spells it.
func (in *inspection) whereIs(found rules.Finding) facts.Place {
	if found.By != nil {
		return found.By.Place
	}
	for _, gap := range in.facts.Gaps {
		if gap.Text == found.Subject && rules.ForGap(gap) == found.Rule {
			return gap.Place
		}
	}
	return facts.Place{}
}

// locate makes a decision on a command in a file say where that is. The subject is then the call itself.
func (in *inspection) locate(d *Decision, at facts.Place, command string) {
	const quoteRunes = 120
	d.File, d.Line, d.Subject = in.shortName(at.File), at.Line, in.excerpt(in.facts.Source)
	d.Reason += " The call runs it from " + in.position(at)
	if in.isSecret(at.File) {
		d.Reason += "."
		return
	}
	quote := strings.Join(strings.Fields(redact.Excerpt(in.withoutSecrets(command), quoteRunes)), " ")
	d.Reason += ", which has " + strconv.Quote(paths.Show(quote)) + "."
}

func (in *inspection) position(at facts.Place) string {
	return in.shortName(at.File) + ":" + strconv.Itoa(at.Line)
}

func (in *inspection) shortName(abs string) string {
	if rel, ok := in.paths.Rel(in.paths.Workspace, abs); ok {
		abs = rel
	}
	return excerpt(strings.Join(strings.Fields(abs), " "))
}

func (in *inspection) bodies() []Body {
	var bodies []Body
	for _, file := range in.facts.Bodies {
		body := Body{File: in.shortName(file.Path)}
		if !in.isSecret(file.Path) {
			body.Text, body.Complete = paths.Show(in.withoutSecrets(file.Text)), file.Knowledge == facts.OnDisk
		}
		bodies = append(bodies, body)
	}
	return bodies
}
