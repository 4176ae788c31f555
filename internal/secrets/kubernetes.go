package secrets

import "strings"

// maxManifest is how far a Secret's data may stand from its "kind".
const maxManifest = overlap / 2

// manifest takes every value in the data of the Kubernetes Secret whose kind stands at i, whatever its name.
// kubectl prints the data before the kind, and people write it after.
func (s *scanner) manifest(i int) {
	before := s.text[max(s.manifestEnd, i-maxManifest, 0):max(s.manifestEnd, i)]
	start := max(s.manifestEnd, i) - len(before) + max(0, strings.LastIndex(before, "apiVersion"))
	after, _, _ := strings.Cut(s.ahead(i, maxManifest), "kind")
	after, _, _ = strings.Cut(after, "apiVersion")
	s.manifestEnd = max(s.manifestEnd, i+len(after))
	for at := start; ; at += len("data") {
		next := strings.Index(s.text[at:s.manifestEnd], "data")
		if next < 0 {
			return
		}
		at += next
		if entries := s.afterSeparator(at + len("data")); entries > 0 && !wordBytes.has(s.at(at-1)) {
			s.encodedEntries(entries)
			return
		}
	}
}

// encodedEntries takes values for as long as they are base64, in YAML or JSON.
func (s *scanner) encodedEntries(i int) {
	for ; i < s.manifestEnd && s.text[i] != '}'; i++ {
		// The colons in grep's prefix have a digit before them or after.
		isEntry := s.text[i] == ':' && (spaces | quotes).has(s.at(i+1)) && !s.endsLineNumber(i)
		if !isEntry {
			continue
		}
		start := s.skip(s.skip(i+1, blanks), quotes)
		end := s.skip(start, base64Bytes)
		if end == start || (end-start)%4 != 0 || !(spaces | quotes).has(s.at(end)) {
			return
		}
		s.add(start, end, kindSecret)
		i = end
	}
}

func (s *scanner) endsLineNumber(i int) bool {
	start := s.skipBack(i, digits)
	return start < i && (s.at(start-1) == ':' || lineBreaks.has(s.at(start-1)))
}
