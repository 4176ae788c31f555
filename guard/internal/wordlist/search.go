package wordlist

import (
	"math/bits"
	"strings"
)

// LongText is the length from which one pass of Search is quicker than a search for each part.
const LongText = 1 << 10

// Search reports whether text contains one of the parts. With anyCase, the parts must be in lower case, and
// the case of the ASCII letters in text does not count.
func Search(text string, parts []string, anyCase bool) bool {
	// Bit i is set for the first and for the second byte of part i.
	var first, second [256]uint64
	for i, part := range parts {
		if i >= 64 || len(part) < 2 {
			if anyCase {
				text = strings.ToLower(text)
			}
			if strings.Contains(text, part) {
				return true
			}
			continue
		}
		first[part[0]] |= 1 << i
		second[part[1]] |= 1 << i
	}
	for c := 'a'; anyCase && c <= 'z'; c++ {
		first[c-'a'+'A'], second[c-'a'+'A'] = first[c], second[c]
	}
	for at := 0; at+1 < len(text); at++ {
		for fits := first[text[at]] & second[text[at+1]]; fits != 0; fits &= fits - 1 {
			if startsWith(text[at:], parts[bits.TrailingZeros64(fits)], anyCase) {
				return true
			}
		}
	}
	return false
}

func startsWith(text, part string, anyCase bool) bool {
	for i := range len(part) {
		if i == len(text) || text[i] != part[i] && (!anyCase || text[i]-'A' >= 26 || text[i]|0x20 != part[i]) {
			return false
		}
	}
	return true
}
