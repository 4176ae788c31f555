package redact

import "strings"

// readsSecret are the options by which a program takes a secret from a pipe.
var readsSecret = [...]string{
	"--password-stdin", "--with-token", "--with-api-key", "sudo -S", "chpasswd", "secret set", "secret put",
}

// maxReaderBytes bounds the search for them, which keeps the scan linear.
const maxReaderBytes = 200

// piped hides what the echo that ends at i gives to a program that reads a secret.
func (s *scanner) piped(i int) {
	at := s.skip(i, isBlank)
	if at == i {
		return
	}
	if strings.HasPrefix(s.text[at:], "-n ") {
		at += len("-n ")
	}
	echoed, reader, _ := strings.Cut(s.text[at:min(len(s.text), at+maxReaderBytes)], "|")
	if strings.Contains(echoed, "\n") || strings.Contains(echoed, "; ") || strings.Contains(echoed, "&&") {
		return
	}
	if end := strings.IndexAny(reader, ";|&\n"); end >= 0 {
		reader = reader[:end]
	}
	for _, option := range readsSecret {
		if strings.Contains(reader, option) {
			s.value(at, password)
			return
		}
	}
}

// isRandom matches a long word that reads as noise: it keeps changing between
// capitals, small letters and digits, and little of it could be spoken. Hashes
// and UUIDs have one case, so they stay.
func isRandom(word string) bool {
	if len(word) < 20 || !has(word, isUpper) || !has(word, isLower) {
		return false
	}
	changes, spoken, run := 0, 0, 0
	for i := range len(word) {
		c := word[i]
		if i > 0 && isAlnum(c) && isAlnum(word[i-1]) &&
			(isLower(c) != isLower(word[i-1]) || isDigit(c) != isDigit(word[i-1])) {
			changes++
		}
		if run++; !isLower(c) {
			run = 0
		}
		if run == 3 {
			spoken += 3
		} else if run > 3 {
			spoken++
		}
	}
	return changes*3 >= len(word) && spoken*5 < len(word)*2
}
