package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/phrase"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	// A file or an argument that is longer than this is more than the phrase.
	maxPhraseValue = 256
	// A write of more than this is of a real file, and is not searched.
	maxPhraseWrite = 16 << 10
)

// Phrase finds a call that passes on the words with which a user lifts a block, to where they could come back
// as a typed message. Prose that only mentions them is left alone, unless it goes to an agent or a terminal.
func Phrase(x *rules.Context, tool string, input rawjson.Value) rules.Finding {
	call := x.Call
	for _, c := range call.Commands {
		if passesPhrase(c) {
			return rules.Finding{Rule: &rules.AllowPhrase, Subject: c.Raw, By: c}
		}
	}
	holds := isPhrase
	switch {
	case isAgentTool(tool):
		const workPerByte = 8
		x.Paths.Work.Spend(workPerByte * len(input))
		holds = func(value rawjson.Value) bool { return mentionsPhrase(value.Text()) }
	case call.Kind == facts.ShellTool || call.Kind == facts.ReadTool || call.Kind == facts.SearchTool,
		call.Kind != facts.UnknownTool && len(input) > maxPhraseWrite:
		return rules.Finding{}
	}
	if anyString(input, holds) {
		return rules.Finding{Rule: &rules.AllowPhrase, Subject: tool}
	}
	return rules.Finding{}
}

func passesPhrase(c *facts.Command) bool {
	words := facts.Join(c.Args, " ")
	switch {
	case isAgentCommand(c) || wordlist.Has(terminals, c.Program) || wordlist.Has("xdotool wtype", c.Program):
		// tmux takes Space for that key.
		return mentionsPhrase(strings.ReplaceAll(words, " Space ", " ")) || mentionsPhrase(c.Stdin.Text)
	case wordlist.Has("grep rg ag ack git", c.Program) || isGuard(c.Program):
		return false
	case c.Program == "echo" || c.Program == "printf":
		// To print a command that has the phrase in it is not to run that command.
		printsOnlyIt := func(text string) bool { return phrase.Code(strings.TrimSuffix(text, `\n`)) != "" }
		if len(c.Args) > 0 && wordlist.Has("-e -n -en -ne", c.Args[0].Text) {
			words = facts.Join(c.Args[1:], " ")
		}
		return printsOnlyIt(words) || slices.ContainsFunc(facts.Texts(c.Args), printsOnlyIt)
	}
	standsAlone := func(w facts.Word) bool { return quotesPhrase(w.Text) }
	return quotesPhrase(c.Name.Text+" "+words) || quotesPhrase(words) || phrase.Code(c.Stdin.Text) != "" ||
		slices.ContainsFunc(c.Args, standsAlone) || c.Code != nil && quotesPhrase(c.Code.Text)
}

// mentionsPhrase leaves out "interlock allow CODE", which is advice for a terminal, and a number in a
// sentence, as in "allow 16777216 bytes".
func mentionsPhrase(text string) bool {
	for before, after := range phrase.Around(text) {
		end := len(text) - len(after)
		isNumber := strings.Trim(text[end-phrase.CodeLength:end], "0123456789") == ""
		// An option or a key such as Enter may follow the phrase, but a sentence goes on in lower case.
		isProse := after != "" && (after[0] == '.' || after[0] == ',') ||
			len(after) > 1 && after[0] == ' ' && after[1] >= 'a'
		if !strings.HasSuffix(before, "interlock ") && (!isNumber || !isProse) {
			return true
		}
	}
	return false
}

// quotesPhrase reports whether the phrase is the whole of a word, or of a string inside it.
func quotesPhrase(text string) bool {
	for before, after := range phrase.Around(strings.TrimSpace(text)) {
		opens := before == "" || strings.ContainsAny(before[len(before)-1:], `"'=`)
		if opens && (after == "" || strings.ContainsAny(after[:1], `"'\`)) {
			return true
		}
	}
	return false
}

func isPhrase(value rawjson.Value) bool {
	return len(value) <= maxPhraseValue && phrase.Code(value.Text()) != ""
}

// anyString tries each string of a valid document, in one pass however deep it is.
func anyString(document []byte, holds func(rawjson.Value) bool) bool {
	for {
		at := rawjson.IndexByte(document, '"')
		if at < 0 {
			return false
		}
		size, ok := rawjson.StringSize(document[at+1:])
		end := at + size + len(`""`)
		if !ok || holds(document[at:end]) {
			return ok
		}
		document = document[end:]
	}
}
