package secrets

import "strings"

// followers lists, for each letter, those that commonly follow it in English and in the names in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwy", "aeilorsuy", "acehiklorstu", "adeilorsuy", "abcdefgilmnpqrstuvwxy", "adefilorstu",
	"aehilnorsu", "aeiortu", "abcdefglmnoprstvxz", "eosu", "aeis", "adeilostuy", "abeimopsuy", "acdefgiklnostuv",
	"abcdfgiklmnoprstuvw", "aehiloprstu", "u", "acdefgiklmnorstuvy", "acehiklopstuwy", "acehiloprstuy",
	"abcefgilmnprst", "aei", "aehior", "ceipt", "nps", "ae",
}

// isNoise reports whether a text reads as random. In names nearly every pair of neighbours is one that words
// have, and in a key most are not.
func isNoise(text string) bool {
	pairs, oddHalves := oddness(text[:min(len(text), maxJudged)])
	return pairs >= 3 && oddHalves*5 >= pairs*4
}

// oddness counts the pairs of neighbouring letters and digits, and twice those that no word would have.
func oddness(text string) (pairs, oddHalves int) {
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !alphanumeric.has(a) || !alphanumeric.has(b) || digits.has(a) && digits.has(b) {
			continue
		}
		pairs++
		switch {
		case lowers.has(a) && uppers.has(b) && i >= 2 && lowers.has(text[i-2]):
			oddHalves++ // A new word may begin here.
		case digits.has(a) || digits.has(b) || lowers.has(a) && uppers.has(b),
			!isOneOf(toLower(b), followers[toLower(a)-'a']):
			oddHalves += 2
		}
	}
	return pairs, oddHalves
}

// isWordy is stricter than the opposite of isNoise, which a short text always is.
func isWordy(text string) bool {
	pairs, oddHalves := oddness(text)
	return pairs >= 1 && oddHalves*2 <= pairs
}

// isJumbled is isNoise for a piece of code, where abbreviations are common.
func isJumbled(piece string) bool {
	return isNoise(piece) && (len(piece) >= 8 || classesOf(piece).includes(letters|digits))
}

// hasRandomCase catches the short keys whose letters happen to follow each other as in words.
func hasRandomCase(text string) bool {
	capitals, rises := 0, 0
	for i := 1; i < len(text); i++ {
		if uppers.has(text[i]) {
			capitals++
			if lowers.has(text[i-1]) {
				rises++
			}
		}
	}
	return letters.hasAll(text) && capitals*3 >= len(text) && rises*6 >= len(text)
}

// isGeneratedPassword matches what a password generator makes of letters, digits and signs. Such a value can
// open as code or a template does, but it has hardly any word in it.
func isGeneratedPassword(value string) bool {
	if len(value) < 12 || !isNoise(value) || !classesOf(value).includes(lowers|others) {
		return false
	}
	inWords, jumbled := 0, 0
	for i := 0; i < len(value); i++ {
		piece := value[i : i+alphanumeric.span(value[i:])]
		found := classesOf(piece)
		switch i += len(piece); {
		case len(piece) >= 4 && isWordy(piece):
			inWords += len(piece)
		case found&letters == 0 || startsWith(piece, "0x"):
		case digits.has(piece[0]),
			len(piece) >= 3 && (found.includes(digits) || !isWordy(piece) && found.includes(letters)):
			jumbled += len(piece)
		}
	}
	return jumbled*3 >= len(value) && inWords*4 <= len(value) && !strings.Contains(value, "()")
}

// longestPiece is the length of the longest run of letters and digits.
func longestPiece(text string) (longest int) {
	for i := 0; i < len(text); i++ {
		size := alphanumeric.span(text[i:])
		longest, i = max(longest, size), i+size
	}
	return longest
}
