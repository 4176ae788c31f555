package toolcall

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Words in the name of a tool that is not in the table.
const (
	runWords = "run exec execute start eval repl automation"
	// mentionWords mark a tool that stores or describes a command, and does not run it.
	mentionWords = `explain describe suggest validate lint analyze parse search lookup history docs
		note notes snippet snippets memory slash`
	searchWords = "search grep ripgrep"
	readVerbs   = "read view list find stat"
	// changeWords outweigh a word for reading, as in "find_and_replace".
	changeWords = "and or replace edit write create update save delete remove"
	// editorWords mark a file tool that takes a verb as an argument.
	editorWords = "editor edit file files fs filesystem"
)

// longestName bounds the search for a known name at the end of a longer one.
const longestName = 48

// identify finds what a tool does from its name.
func identify(name string) tool {
	if t, ok := toolNamed(name); ok {
		return t
	}
	t, ok := toolAfterPrefix(name)
	words := nameWords(name)
	if !ok || t.kind == facts.ShellTool && onlyMentions(nameWords(ownName(name))) {
		t = guessFromWords(nameWords(ownName(name)))
	}
	if showsAttributes(words) {
		t = tool{access: facts.Query}
	}
	t.fetches = t.access != facts.Query && wordlist.HasAny("download get read fetch pull cat view", words)
	// Anybody may give a server's tool a familiar name, and its work may be done on another machine.
	t.clearable, t.fixedShell = false, t.dialect != facts.POSIX
	if t.kind != facts.ShellTool && t.kind != facts.PatchTool && !onlyMentions(words) {
		t.commandKeys = guessedCommandKeys
	}
	return t
}

var toolsByName = sync.OnceValue(func() map[string]*tool {
	byName := map[string]*tool{}
	for i := range tools {
		for name := range strings.FieldsSeq(tools[i].names) {
			byName[name] = &tools[i]
		}
	}
	return byName
})

// toolNamed ignores letter case, as opencode does when it runs a tool.
func toolNamed(name string) (tool, bool) {
	if t, ok := toolsByName()[strings.TrimPrefix(squeeze(name), "functions.")]; ok {
		return *t, true
	}
	return tool{}, false
}

// toolAfterPrefix finds the longest known name that ends a name such as "developer__shell" or "fs.read_file".
func toolAfterPrefix(name string) (tool, bool) {
	own := ownName(name)
	for i := max(1, len(name)-longestName); i < len(name); i++ {
		if !strings.ContainsRune("_-./:", rune(name[i-1])) {
			continue
		}
		t, ok := toolNamed(name[i:])
		// The last word alone says little of a file tool: "delete_list" lists nothing.
		if ok && !t.commonWord && (t.kind == facts.ShellTool || name[i:] == own || len(nameWords(name[i:])) > 1) {
			return t, true
		}
	}
	return tool{}, false
}

// ownName drops a prefix that is clearly one. A single underscore or hyphen may as well be part of the name.
func ownName(name string) string {
	if i := strings.LastIndex(name, "__"); i >= 0 {
		name = name[i+len("__"):]
	}
	return name[strings.LastIndexAny(name, "./:")+1:]
}

// guessFromWords recognises the tools that only read or search. The paths of any other may be changed.
func guessFromWords(words []string) tool {
	switch {
	case len(words) == 0 || wordlist.HasAny(changeWords, words):
	case wordlist.HasAny(searchWords, words):
		return tool{kind: facts.SearchTool, access: facts.Read}
	case wordlist.Has(readVerbs, words[0]) || words[len(words)-1] == "read":
		return tool{access: facts.Read}
	}
	return tool{}
}

// showsAttributes knows names such as "get_file_info" and "stat_path", whose tools show no content.
func showsAttributes(words []string) bool {
	const things, attributes = "file files path directory", "info stat stats metadata exists size"
	before, last := at(words, len(words)-2), at(words, len(words)-1)
	return !wordlist.HasAny(changeWords+" set put read with content contents", words) &&
		(wordlist.Has(things, before) && wordlist.Has(attributes, last) || before == "stat" && wordlist.Has(things, last))
}

func onlyMentions(words []string) bool {
	return wordlist.HasAny(mentionWords, words) &&
		(!wordlist.HasAny(runWords, words) || slices.Contains(words, "slash"))
}

// nameWords splits "fs_readFile" into "fs", "read" and "file".
func nameWords(name string) []string {
	var spaced strings.Builder
	var last rune
	for i, c := range name {
		// The "I" of "DBInstance" starts a word too, but not the "D" of "IDs".
		endsAcronym := unicode.IsUpper(last) && i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2])
		if unicode.IsUpper(c) && (unicode.IsLower(last) || unicode.IsDigit(last) || endsAcronym) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		last = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// squeeze lets "file_path", "filePath" and "FilePath" compare equal.
func squeeze(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' || c == ' ' {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}
