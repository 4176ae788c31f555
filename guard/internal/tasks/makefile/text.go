package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// textFunction calls a function of text or of file names. Where a mark leaves the result open, that has a mark too.
func (m *pass) textFunction(name, first, second, third string) string {
	switch name {
	case "subst":
		return m.subst(first, second, third)
	case "patsubst":
		return m.patsubst(first, second, third)
	case "findstring":
		if paths.HasMark(first) || paths.HasMark(second) && !strings.Contains(second, first) {
			return paths.Output
		} else if strings.Contains(second, first) {
			return first
		}
		return ""
	case "filter", "filter-out":
		return m.filter(first, second, name == "filter")
	case "strip":
		return strings.Join(m.words(first), " ")
	case "sort":
		words := m.words(first)
		slices.Sort(words)
		return strings.Join(slices.Compact(words), " ")
	case "words":
		if paths.HasMark(first) {
			return nonEmpty
		}
		return strconv.Itoa(len(m.words(first)))
	case "word":
		return m.wordRange(first, first, second)
	case "wordlist":
		return m.wordRange(first, second, third)
	case "firstword":
		word, _ := cutWord(first)
		return word
	case "lastword":
		first = trimRight(first)
		return first[strings.LastIndexAny(first, " \t\n")+1:]
	case "join":
		return join(m.words(first), m.words(second))
	case "addprefix":
		return m.eachWord(second, func(word string) string { return first + word })
	case "addsuffix":
		return m.eachWord(second, func(word string) string { return word + first })
	case "dir":
		return m.eachWord(first, dirOf)
	case "notdir":
		return m.eachWord(first, fileOf)
	case "suffix":
		return m.eachWord(first, suffixOf)
	case "basename":
		return m.eachWord(first, func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "abspath", "realpath":
		return m.eachWord(first, func(word string) string { return m.absolute(m.dir, word) })
	case "wildcard":
		return m.eachWord(first, m.wildcard)
	}
	return paths.Output
}

// words splits a text, or returns nothing if there is no room for that.
func (m *pass) words(text string) []string {
	var words []string
	for word, rest := cutWord(text); word != ""; word, rest = cutWord(rest) {
		if !m.spend(len(word)) {
			return nil
		}
		words = append(words, word)
	}
	return words
}

// asItem notes that a word of a list is never empty, though the list may be.
func asItem(word string) string {
	if strings.HasPrefix(word, paths.Output) && !strings.HasPrefix(word, nonEmpty) {
		return paths.Output + word
	}
	return word
}

func (m *pass) eachWord(text string, change func(word string) string) string {
	var b strings.Builder
	for word, rest := cutWord(text); word != ""; word, rest = cutWord(rest) {
		if word = change(asItem(word)); !m.spend(len(word)) {
			return ""
		}
		if word != "" && b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}

func (m *pass) subst(from, to, text string) string {
	switch {
	case from == "":
		return text + to
	case paths.HasMark(from):
		return paths.Output
	case !m.spendTimes(strings.Count(text, from), len(to)+1):
		return ""
	}
	return strings.ReplaceAll(text, from, to)
}

func (m *pass) patsubst(from, to, text string) string {
	hasStem := strings.Contains(from, "%")
	return m.eachWord(text, func(word string) string {
		stem, ok := match(from, word)
		switch {
		case !m.spend(len(from)):
			return ""
		case ok && hasStem:
			return withStem(to, stem)
		case ok:
			return to
		case hasStem && isBlankOrUnknown(word):
			// The list was made for this pattern, so what is known of the result is worth keeping.
			return withStem(to, word)
		}
		return word
	})
}

func (m *pass) filter(patternList, text string, keep bool) string {
	plain := map[string]bool{}
	patterns := slices.DeleteFunc(m.words(patternList), func(pattern string) bool {
		plain[pattern] = true
		return !strings.Contains(pattern, "%")
	})
	unknownPattern, cost := paths.HasMark(patternList), len(strings.Join(patterns, " "))
	return m.eachWord(text, func(word string) string {
		matches := plain[word] || m.spend(cost) && slices.ContainsFunc(patterns, func(pattern string) bool {
			_, ok := match(pattern, word)
			return ok
		})
		switch {
		case isBlankOrUnknown(word):
			return word
		case keep && !matches && (unknownPattern || paths.HasMark(word[len(word)-1:])):
			return paths.Output
		case matches == keep:
			return word
		}
		return ""
	})
}

func (m *pass) wordRange(first, last, text string) string {
	from, fromErr := strconv.Atoi(trimSpace(first))
	to, toErr := strconv.Atoi(trimSpace(last))
	words := m.words(text)
	switch {
	case from > len(words) && paths.HasMark(text):
		return paths.Output
	case fromErr == nil && toErr != nil:
		// An unknown end is most often the number of words.
		to = len(words)
	case fromErr != nil:
		return paths.Output
	}
	if to = min(to, len(words)); from < 1 || from > to {
		return ""
	}
	return strings.Join(words[from-1:to], " ")
}

func join(starts, ends []string) string {
	for i, end := range ends {
		if i < len(starts) {
			starts[i] += end
		} else {
			starts = append(starts, end)
		}
	}
	return strings.Join(starts, " ")
}

func dirOf(name string) string {
	dir, _ := path.Split(name)
	switch {
	case dir != "":
		return dir
	case paths.HasMark(name):
		return nonEmpty + "/"
	}
	return "./"
}

func fileOf(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }

func suffixOf(name string) string {
	if suffix := path.Ext(name); suffix != "" || !paths.HasMark(fileOf(name)) {
		return suffix
	}
	return paths.Output
}

// absolute leaves a name alone that is unknown from its start, since it may be absolute already.
func (m *pass) absolute(dir, name string) string {
	if paths.IndexMark(name) == 0 {
		return asItem(name)
	}
	return m.Paths.Abs(dir, name)
}
