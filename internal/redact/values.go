package redact

import "strings"

// value hides the word or quoted string that starts at i.
func (s *scanner) value(i int, evidence evidence) {
	if start := s.skipQuote(i); start > i {
		phrase := evidence == password && s.quotes.opens(s.text, i)
		s.hideQuoted(start, s.closingQuote(start, s.at(start-1)), evidence, phrase)
		return
	}
	if i < s.valueEnd {
		return
	}
	end := s.skip(i, isInert)
	s.valueEnd = end
	if c := s.at(end); c == '(' || c == '[' {
		return // A call or an index, so code.
	}
	word := strings.TrimRight(s.text[i:end], ",")
	if isSecret(word, evidence) {
		s.hide(i, i+len(word))
	}
}

// closingQuote finds the next such quote, or else the end of the line.
func (s *scanner) closingQuote(i int, quote byte) int {
	return s.skip(i, func(c byte) bool { return c != quote && c != '\n' })
}

// hideQuoted hides the secret parts of text[start:end]. The quote may really
// have closed a string, or the string may be run later, so syntax stays, and
// so does any word after it that could name a program or a file.
func (s *scanner) hideQuoted(start, end int, evidence evidence, phrase bool) {
	content := s.text[start:end]
	if phrase && isPhrase(content) {
		s.hide(start, end)
		return
	}
	if strings.Contains(content, "-----BEGIN") || strings.Contains(content, "://") {
		return // These have readers of their own.
	}
	if has(content, isBlank) {
		evidence = min(evidence, likely)
	}
	first := min(end, s.skip(start, isInert))
	if s.at(first) == '(' && !isScrambled(s.text[start:first]) || !isSecret(s.text[start:first], evidence) {
		if has(content, isBlank) || first == end {
			return
		}
	} else {
		s.hide(start, first)
	}
	if has(content, isBlank) {
		return
	}
	for i := first + 1; i < end; i++ {
		piece := s.text[i:min(end, s.skip(i, isInert))]
		if isScrambled(piece) && s.at(i-1) != '{' && s.at(i-1) != '>' && (s.at(i-1) != '$' || has(piece, isLower)) {
			s.hide(i, i+len(piece))
		}
		i += len(piece)
	}
}

func isSecret(word string, evidence evidence) bool {
	if word == "" || word[0] == '-' || isPath(word) || strings.Contains(word, "://") {
		return false
	}
	switch evidence {
	case weak:
		return isGenerated(word)
	case likely:
		return isGenerated(word) ||
			len(word) >= 6 && has(word, isDigit) && (has(word, isLower) || has(word, isUpper)) &&
				!strings.Contains(word, "/")
	}
	switch word {
	case "true", "false", "null", "nil", "None", "True", "False", "undefined", "string", "str", "required":
		return false
	}
	return has(word, func(c byte) bool { return isAlnum(c) || c >= 0x80 }) && !isMemberAccess(word)
}

func isPath(word string) bool {
	if word[0] == '/' {
		// One base64 key in 64 starts with a slash.
		return !isGenerated(word) || !has(word, isUpper) || strings.ContainsAny(word, ".-_")
	}
	return word[0] == '~' || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../")
}

// isMemberAccess matches code such as process.env.TOKEN.
func isMemberAccess(word string) bool {
	return strings.Contains(strings.Trim(word, "."), ".") &&
		!has(word, func(c byte) bool { return !isLower(c) && !isUpper(c) && c != '.' && c != '_' })
}

// isGenerated matches a long run of letters and digits, as keys have and
// names seldom do.
func isGenerated(word string) bool {
	run, digits := 0, 0
	for i := range len(word) {
		switch c := word[i]; {
		case isDigit(c):
			run, digits = run+1, digits+1
		case isAlnum(c):
			run++
		default:
			run, digits = 0, 0
		}
		if len(word) >= 16 && (run >= 12 && digits > 0 && digits < run || run >= 24) {
			return true
		}
	}
	return false
}

// isScrambled matches a piece of a password that no program or file is named like.
func isScrambled(piece string) bool {
	return !strings.ContainsAny(piece, "/~.") &&
		(isGenerated(piece) || strings.ContainsAny(piece, "!#%@^") ||
			has(piece, isDigit) && has(piece, isUpper) && has(piece, isLower))
}

// isPhrase matches several plain words.
func isPhrase(text string) bool {
	return strings.Contains(text, " ") && isAlnum(text[0]) &&
		!has(text, func(c byte) bool { return !isAlnum(c) && c != ' ' && c != '!' && c < 0x80 })
}
