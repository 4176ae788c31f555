package secrets

import (
	"cmp"
	"strings"
	"sync"
)

const (
	// In a run of base64 any prefix turns up by chance, so a key must start within this much of its run.
	maxLeadIn = 120
	// maxJudged is how much of a value is looked at. The rest of a longer one is only masked.
	maxJudged = 200

	awsSecretSize = 40
)

type prefix struct {
	text   string
	vendor *vendor
}

// prefixesByStart is built when it is first needed, because most runs of the command never mask.
var prefixesByStart = sync.OnceValue(func() *[256][]prefix {
	var table [256][]prefix
	for i := range vendors {
		for _, text := range strings.Fields(vendors[i].prefixes) {
			table[startOf(text)] = append(table[startOf(text)], prefix{text, &vendors[i]})
		}
	}
	return &table
})

func startOf(text string) uint8 { return text[0]*37 + text[1] }

// KeyAt finds the key that opens a text, if its issuer has marked it. Otherwise end is 0. Where the mark is an
// address, the key starts after it.
func KeyAt(text string) (start, end int) {
	mark, size := vendorKey(text)
	if strings.HasSuffix(mark.text, "/") {
		return len(mark.text), size
	}
	return 0, size
}

// vendorKeys looks for keys at the start of a run, and after each separator in it.
func (s *scanner) vendorKeys(start, end int) {
	if s.at(start-1) == '%' && hexDigits.hasAll(s.ahead(start, 2)) {
		start += 2 // The separator is encoded for a URL.
	}
	for i := start; i < end && i < start+maxLeadIn; i = s.skip(i, alphanumeric) + 1 {
		if kind, size := s.keyAt(i); size > 0 {
			s.add(i, i+size, kind)
			if kind == "aws-key" {
				s.awsSecret(i + size)
			}
			i, start = i+size, i+size
		}
	}
	s.azureSecret(start, end)
}

func (s *scanner) keyAt(i int) (kind string, size int) {
	if mark, size := vendorKey(s.text[i:]); size > 0 {
		return mark.vendor.kind, size
	}
	return s.unprefixedKey(i)
}

func vendorKey(text string) (mark prefix, size int) {
	if len(text) < shortestRun {
		return prefix{}, 0
	}
	for _, p := range prefixesByStart()[startOf(text)] {
		if rest, found := strings.CutPrefix(text, p.text); found {
			if size := p.vendor.bodySize(rest); size > 0 {
				return p, len(p.text) + size
			}
		}
	}
	return prefix{}, 0
}

// bodySize is 0 if what follows a prefix is a name or a placeholder.
func (v *vendor) bodySize(text string) int {
	alphabet := cmp.Or(v.alphabet, wordBytes)
	body := text[:alphabet.span(text[:min(len(text), maxJudged)])]
	if len(body) < v.least || isPlaceholder(body) {
		return 0
	}
	if v.exact {
		// Capitals alone are too few to be told from words, and hardly need to be.
		if len(body) > v.least || len(text) > len(body) && identifier.has(text[len(body)]) ||
			alphabet.includes(lowers) && !isNoise(body) {
			return 0
		}
		return len(body)
	}
	found, longest := classesOf(body), longestPiece(body)
	if isNoise(body) && (longest >= 10 || found.includes(letters)) || longest >= 16 && found.includes(digits) ||
		len(body) <= 24 && found.includes(letters|digits) || !alphabet.includes(lowers) && found.includes(digits) {
		return len(strings.TrimRight(text[:alphabet.span(text)], "."))
	}
	return 0
}

// unprefixedKey knows the keys that have a shape of their own.
func (s *scanner) unprefixedKey(i int) (kind string, size int) {
	text := s.ahead(i, maxJudged)
	first := alphanumeric.span(text)
	switch {
	case startsWith(text, "eyj") && text[2] == 'J':
		if token := s.text[i:s.skip(i, dotted)]; strings.Contains(token, ".ey") || strings.Count(token, ".") == 4 {
			if token = strings.TrimRight(token, "."); len(token) >= 40 && !isPlaceholder(token) {
				return "jwt", len(token)
			}
		}
	case strings.HasPrefix(text, "AA") && s.at(i-1) == ':' && digits.spanBack(s.behind(i-1, 12)) >= 8:
		if size := wordBytes.span(text); size >= 33 && size <= 36 && isNoise(text[:size]) {
			return "telegram-token", size
		}
	case s.at(i-1) == '|' && digits.spanBack(s.behind(i-1, 20)) >= 15:
		size := wordBytes.span(text)
		if size >= 27 && size <= 40 && isNoise(text[:size]) && !hexDigits.hasAll(text[:8]) {
			return "facebook-token", size
		}
	case first == 6 && len(text) >= 40 && text[first] == '_' && text[36:40] == "_mmk":
		return "maxmind-key", 40
	case first == 32 && hexDigits.hasAll(text[:first]) && strings.HasPrefix(text[first:], "-us"):
		return "mailchimp-key", wordBytes.span(text)
	case first == 17 && strings.HasPrefix(text, "pat") && s.at(i+first) == '.' && hexDigits.span(text[first+1:]) == 64:
		return "airtable-token", first + 1 + 64
	case first >= 52 && strings.Contains(text[:first], "JQQJ99"):
		return "azure-key", first
	case first >= 24 && first <= 28 && isOneOf(text[0], "MNO") && s.at(i+first) == '.' && s.at(i+first+7) == '.':
		if size := dotted.span(text); size >= first+8+27 && isNoise(text[:size]) {
			return "discord-token", size
		}
	}
	return "", 0
}

// azureSecret knows Entra's client secrets, which have a digit and "Q~" after three characters.
func (s *scanner) azureSecret(start, end int) {
	if size := end - start; size >= 37 && size <= 41 && digits.has(s.at(start+3)) && s.ahead(start+4, 2) == "Q~" {
		s.add(start, end, "azure-key")
	}
}

// awsSecret takes the secret that follows a key's id in a table or a CSV file.
func (s *scanner) awsSecret(idEnd int) {
	gap := s.restOfLine(idEnd, 2*awsSecretSize)
	start := idEnd + (anyByte &^ (alphanumeric | base64Sign)).span(gap)
	if value := s.ahead(start, awsSecretSize+1); base64Bytes.span(value) == awsSecretSize {
		if value = value[:awsSecretSize]; isNoise(value) && !isPlaceholder(value) {
			s.add(start, start+awsSecretSize, "aws-key")
		}
	}
}
