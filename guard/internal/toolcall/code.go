package toolcall

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// interpreters give the command that runs a piece of code, so that a tool which
// runs code is checked as that command would be.
var interpreters = [...]struct{ languages, program, option string }{
	{languages: "python python3 py ipython", program: "python3", option: "-c"},
	{languages: "javascript js typescript ts node nodejs", program: "node", option: "-e"},
	{languages: "ruby rb", program: "ruby", option: "-e"},
	{languages: "perl", program: "perl", option: "-e"},
	{languages: "php", program: "php", option: "-r"},
	{languages: "lua", program: "lua", option: "-e"},
}

func (r *reader) readCode(members []member) {
	language := cmp.Or(squeeze(find(members, "language lang runtime").Text()), r.tool.language)
	if code := find(members, "code script sourcecode pythoncode"); code.IsString() {
		r.addCode(language, code.Text())
	}
}

func (r *reader) addCode(language, code string) {
	// A notebook hands a whole cell to a shell if its first line says so.
	first, rest, _ := strings.Cut(strings.TrimSpace(code), "\n")
	if wordlist.Has("%%bash %%sh", strings.TrimSpace(first)) {
		language, code = "shell", rest
	}
	switch {
	case wordlist.Has("shell bash sh zsh", language):
		r.Scripts = append(r.Scripts, Script{Source: code})
	case wordlist.Has("powershell pwsh", language):
		r.Scripts = append(r.Scripts, Script{Source: code, Dialect: facts.PowerShell})
	}
	for _, in := range interpreters {
		if wordlist.Has(in.languages, language) {
			r.addWords([]string{in.program, in.option, code})
			if in.program == "python3" {
				r.addShellEscapes(code)
			}
		}
	}
}

// addShellEscapes adds the lines that a notebook hands to a shell, such as "!ls".
func (r *reader) addShellEscapes(code string) {
	for line := range strings.Lines(code) {
		command, ok := strings.CutPrefix(strings.TrimSpace(line), "!")
		// A line of Python may start with "!=", and one of Markdown in a string with "![".
		if ok && command != "" && command[0] != '=' && command[0] != '[' {
			r.Scripts = append(r.Scripts, Script{Source: command})
		}
	}
}
