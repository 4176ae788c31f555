package wordlist

import "strings"

// Match reports whether a name fits a pattern in which a star stands for any text.
func Match(pattern, name string) bool {
	_, ok := Capture(pattern, name)
	return ok
}

// Capture is Match, and also gives what each star stands for.
func Capture(pattern, name string) (starred []string, ok bool) {
	head, rest, wild := strings.Cut(pattern, "*")
	if name, ok = strings.CutPrefix(name, head); !wild {
		return nil, ok && name == ""
	}
	for ok {
		var part, before string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			name, ok = strings.CutSuffix(name, part)
			return append(starred, name), ok
		}
		before, name, ok = strings.Cut(name, part)
		starred = append(starred, before)
	}
	return nil, false
}

// MatchEach compares words with patterns, one by one. The pattern star stands for any number of words, and fits
// compares any other. Of several stars at the end, only the last may stand for no word.
func MatchEach(patterns, words []string, star string, fits func(pattern, word string) bool) bool {
	// After a miss, the last star takes one more word.
	next, lastStar, taken := 0, -1, 0
	for at := 0; at < len(words); {
		switch {
		case next < len(patterns) && patterns[next] == star:
			lastStar, taken, next = next, at, next+1
		case next < len(patterns) && fits(patterns[next], words[at]):
			next, at = next+1, at+1
		case lastStar < 0:
			return false
		default:
			taken++
			next, at = lastStar+1, taken
		}
	}
	return next == len(patterns) || next == len(patterns)-1 && patterns[next] == star
}
