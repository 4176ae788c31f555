package secrets

import (
	"encoding/base64"
	"strings"
)

const (
	kindPrivateKey = "private-key"
	shortestLine   = 40
	// maxGap has room for a line's number or grep's file name, and maxHeader for a header's further fields.
	maxGap, maxHeader = 200, 400
)

// keyOpenings are how the common encodings of a private key begin, in base64, after their length.
var keyOpenings = [...]string{
	"IBAAK", "IBADANBgkqhkiG9w0BAQEFAA", "MHcCAQEEI", "MIGHAgEAMBMG", "MC4CAQAwBQYDK2V", "b3BlbnNzaC1rZXktdjE",
}

// privateKey reads the block of base64 lines that starts in a run. It is a private key if its header, its
// footer or its first bytes say so, which also finds a key of which head, tail or grep shows only a part.
func (s *scanner) privateKey(start, end int) {
	if end-start < shortestLine || start < s.blockEnd {
		return
	}
	lineStart, lineEnd := s.nextKeyLine(start, end-start)
	if lineEnd == 0 {
		return
	}
	before := len(s.found)
	isPrivate := opensPrivateKey(s.text[lineStart:lineEnd]) || endsInPrivateHeader(s.behind(lineStart, maxHeader))
	for lineEnd > 0 {
		s.addKeyLine(lineStart, lineEnd, before)
		lineStart, lineEnd = s.nextKeyLine(lineEnd, maxGap)
	}
	gap, footer, found := strings.Cut(s.ahead(s.blockEnd, 2*maxGap), "-----")
	label, _, _ := strings.Cut(strings.TrimLeft(footer, "-"), "-----") // grep and diff add a hyphen of their own.
	isFooter := found && strings.HasPrefix(label, "END ") && strings.Count(gap, "\n") <= 4
	switch {
	case isFooter && (isPrivate || strings.Contains(label, "PRIVATE KEY")):
		s.shortLines(gap, before)
	case !isPrivate:
		s.found = s.found[:before]
	}
}

// nextKeyLine finds a full line of base64 that starts within reach of i, with no marker or paragraph between.
func (s *scanner) nextKeyLine(i, reach int) (start, end int) {
	for limit, breaks := min(i+reach, len(s.text)), 0; i < limit && breaks <= 2; i = max(end, i+1) {
		end = s.skip(i, base64Bytes)
		if judged := s.text[i:min(end, i+maxJudged)]; len(judged) >= shortestLine {
			// A name may stand before the line, as in KEY=MIIE.
			start = i + strings.IndexByte(judged[:shortestLine-2], '=') + 1
			if classesOf(judged).includes(letters) && isNoise(judged) {
				return start, end
			}
		}
		if s.text[i] == '\n' {
			breaks++
		}
		if s.ahead(i, len("-----END")) == "-----END" || s.ahead(i, len("-----BEGIN")) == "-----BEGIN" {
			break
		}
	}
	return 0, 0
}

// addKeyLine leaves what stands between the lines, such as their numbers. If nothing does, one mask covers all.
func (s *scanner) addKeyLine(start, end, first int) {
	if last := len(s.found) - 1; last >= first && spaces.hasAll(s.text[s.found[last].End:start]) {
		s.found[last].End = end
	} else {
		s.found = append(s.found, Secret{Start: start, End: end, Kind: kindPrivateKey, Continues: last >= first})
	}
	s.blockEnd = end
}

// shortLines takes the last word of each line between the full lines and the footer.
func (s *scanner) shortLines(gap string, first int) {
	at := s.blockEnd
	if footerLine := strings.LastIndexByte(gap, '\n'); footerLine >= 0 {
		gap = gap[:footerLine]
	}
	for line := range strings.Lines(gap) {
		end := len(strings.TrimRight(line, " \t\r\n\"'`+,;\\"))
		start := end - base64Bytes.spanBack(line[:end])
		if end-start >= 4 && !digits.hasAll(line[start:end]) {
			s.addKeyLine(at+start, at+end, first)
		}
		at += len(line)
	}
}

var privateMembers = words{"d", "p", "q", "dp", "dq", "qi", "k"}

// webKey takes a private member of a JSON Web Key.
func (s *scanner) webKey(start, end int) {
	const reach = 4 << 10
	if end-start < shortestLine || s.at(start-1) != '"' || !privateMembers.has(s.labelBefore(start)) {
		return
	}
	if start >= s.webKeyEnd {
		s.webKeyEnd = start + reach/2
		s.isWebKey = strings.Contains(s.ahead(max(0, start-reach), 2*reach), `"kty"`)
	}
	if s.isWebKey && isNoise(s.text[start:end]) {
		s.add(start, end, kindPrivateKey)
	}
}

func opensPrivateKey(line string) bool {
	line = strings.TrimPrefix(line, "+") // in a diff
	for _, opening := range keyOpenings {
		at := strings.Index(line[:min(len(line), shortestLine)], opening)
		if at == 0 || at > 0 && strings.HasPrefix(line, "MI") {
			return true
		}
	}
	// Kubernetes encodes a whole PEM file again. This is its "-----BEGIN".
	if !strings.HasPrefix(line, "LS0tLS1CRUdJTi") {
		return false
	}
	header, _ := base64.StdEncoding.DecodeString(line[:min(len(line), 52)&^3]) // What precedes a fault will do.
	return strings.Contains(string(header), "PRIVATE")
}

func endsInPrivateHeader(text string) bool {
	if at := strings.LastIndex(text, "BEGIN "); at >= 0 {
		label, rest, _ := strings.Cut(text[at:], "----")
		return strings.Contains(label, "PRIVATE KEY") && !strings.Contains(rest, "END ")
	}
	return strings.Contains(text[max(0, len(text)-shortestLine):], "Private-Lines: ") // PuTTY's
}
