package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// inputs gives each text that a client may take as a program: its arguments
// less any option name, its standard input, and files that the call just wrote.
func (m *match) inputs() []string {
	const workPerByte = 2
	texts := m.unpaidInputs()
	for _, text := range texts {
		m.x.Paths.Work.Spend(workPerByte * len(text))
	}
	return texts
}

// unpaidInputs is inputs for a reader that pays for their bytes itself.
func (m *match) unpaidInputs() []string {
	texts := []string{m.Stdin.Text}
	for _, w := range m.Args {
		texts = append(texts, withoutOptionName(w.Text))
	}
	for _, o := range m.Options {
		// The value at the end of a bundle, as in -Atc'SQL', is no word of its own.
		if o.HasValue && !o.ValueGuessed && len(o.Name) == 2 {
			texts = append(texts, o.Value.Text)
		}
	}
	for _, r := range m.Redirects {
		if !r.Writes {
			texts = append(texts, r.Target.Text)
		}
	}
	for _, c := range m.neighbours() {
		if c == m.Command {
			break
		}
		file, content := saves(c)
		namesFile := func(text string) bool { return strings.TrimPrefix(text, "./") == file }
		if content != "" && slices.ContainsFunc(texts, namesFile) {
			texts = append(texts, content)
		}
	}
	const workPerText = 100
	m.x.Paths.Work.Spend(workPerText * len(texts))
	return texts
}

func withoutOptionName(text string) string {
	if len(text) < 2 || text[0] != '-' {
		return text
	}
	if name, value, ok := strings.Cut(text, "="); ok && !strings.ContainsAny(name, " \t\n") {
		return value
	}
	if text[1] != '-' {
		return text[2:]
	}
	return text
}

// saves gives the file that c redirects known text into, and that text.
func saves(c *facts.Command) (file, content string) {
	if len(c.Redirects) == 0 || !c.Redirects[0].Writes {
		return "", ""
	}
	file = strings.TrimPrefix(c.Redirects[0].Target.Text, "./")
	if c.Program == "echo" || c.Program == "printf" {
		return file, facts.Join(c.Args, " ")
	}
	return file, c.Stdin.Text
}
