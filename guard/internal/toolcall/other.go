package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// readOther reads any tool but a shell.
func (r *reader) readOther(name string, input rawjson.Value) {
	r.Kind = r.tool.kind
	switch {
	case r.tool.language != "" && input.IsString():
		r.addCode(r.tool.language, input.Text())
	case r.tool.clearable || !input.IsObject():
		r.walk("", input, 0, r.readString)
	default:
		r.readByShape(nameWords(name), r.members(input))
	}
	for i := 0; r.deletes && i < len(r.Paths); i++ {
		r.Paths[i].Access = facts.DeleteTree
	}
	if r.Kind == facts.SearchTool && r.tool.clearable && r.SearchRoot == "" {
		r.addPath(facts.Path{Text: ".", Access: r.tool.access})
	}
	r.noteSearch(name, input)
	r.Unsure = r.Unsure || len(r.Paths) == 0
	if len(r.Scripts) > 0 {
		r.Kind, r.MayBeBlank = facts.ShellTool, true
	} else {
		r.Scripts = slices.DeleteFunc(r.mentions, isText)
	}
}

// readByShape reads a tool whose arguments are not all known.
func (r *reader) readByShape(name []string, members []member) {
	if r.tool.access == facts.Unspecified && wordlist.HasAny(editorWords, name) {
		r.obeyVerb(find(members, "command action operation").Text())
	}
	r.readArguments(members, 1)
	r.Scripts = slices.DeleteFunc(r.Scripts, isText)
	r.MayBeText = len(r.Scripts) > 0
	for i := range r.Scripts {
		r.Scripts[i].Sniff = true
	}
	if r.tool.language != "" || wordlist.HasAny(runWords, name) {
		r.readCode(members)
	}
}

// editorVerbs are what an editor may be told to do with its path.
var editorVerbs = [...]struct {
	verbs    string
	access   facts.Access
	twoPaths bool
}{
	{verbs: "view read list", access: facts.Read},
	{verbs: "create write edit strreplace insert append undoedit", access: facts.Write},
	{verbs: "delete remove", access: facts.DeleteTree},
	{verbs: "move rename", access: facts.DeleteTree, twoPaths: true},
}

func (r *reader) obeyVerb(verb string) {
	for _, row := range editorVerbs {
		if wordlist.Has(row.verbs, squeeze(verb)) {
			r.tool.access, r.tool.twoPaths = row.access, row.twoPaths
		}
	}
}

const (
	// textOpeners start an SQL statement or a request in English, and name no program.
	textOpeners = `select insert update delete create alter drop with explain show describe grant revoke begin pragma
		summarize summarise review tell`
	// proseWords are common in a sentence, and rare among the first words of a command.
	proseWords = `please the an this that these those is are was were why what how when whether about
		you your our we not never don't doesn't should would could`
)

// isText reports whether what a tool calls a command is a verb, SQL, a slash command or a sentence.
func isText(s Script) bool {
	if s.Argv != nil {
		return false
	}
	if !strings.ContainsAny(s.Source, " \t\n;&|<>$`/") {
		return true
	}
	first := true
	for word := range strings.FieldsSeq(s.Source) {
		word = strings.ToLower(strings.TrimRight(word, ",:"))
		switch {
		case first && wordlist.Has(textOpeners, word), first && isSlashCommand(word), wordlist.Has(proseWords, word):
			return true
		case first && wordlist.Has("echo printf", word), strings.ContainsAny(word, "-\"'#;&|<>$="):
			// From here on, a command may hold a sentence too.
			return false
		}
		first = false
	}
	return false
}

// isSlashCommand tells an agent's "/review" from a program's path, such as "/bin/rm".
func isSlashCommand(word string) bool { return strings.LastIndexByte(word, '/') == 0 }
