package toolentry

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// An entry that lets a call go must not reach further than its author meant. This file holds its wildcards back.

//go:noinline
func fitsAsWords(pattern, line string) bool {
	pattern, _ = splitWords(pattern)
	words, _ := splitWords(hideStars(line))
	return !anyClimbs(words) && fitsWordByWord(pattern, words)
}

//go:noinline
func withoutEscapedQuotes(line string) string {
	return strings.ReplaceAll(strings.ReplaceAll(line, `\'`, "_"), `\"`, "_")
}

// fitsWordByWord lets only a "*" that stands alone fit several words. So "rm -r build/*" names no second directory.
func fitsWordByWord(pattern, text string) bool {
	return wordlist.MatchEach(strings.Split(pattern, wordStart), strings.Split(text, wordStart), "*", fitsWord)
}

// fitsWord does not take "feat/a:main" for "feat/*", since what follows the colon is another place.
func fitsWord(pattern, word string) bool {
	return wordlist.Match(pattern, word) &&
		(!strings.Contains(pattern, "/*") || strings.Count(word, ":") == strings.Count(pattern, ":"))
}

// anyClimbs reports whether one of the words may name a parent directory, once the shell has expanded it.
func anyClimbs(words string) bool {
	for _, word := range strings.Split(words, wordStart) {
		if climbs(word) || climbs(strings.ReplaceAll(word, `\`, "")) || wordlist.AnyWithin("{.. ,..", word) {
			return true
		}
	}
	return false
}
