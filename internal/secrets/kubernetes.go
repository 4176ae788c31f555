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
	for at := start; ; at += len("ata") {
		next := strings.Index(s.text[at:s.manifestEnd], "ata")
		if next < 0 {
			return
		}
		at += next
		label := s.text[s.skipBack(at, wordBytes) : at+len("ata")]
		if entries := s.afterSeparator(at + len("ata")); entries > 0 && (label == "data" || label == "stringData") {
			at = min(s.entries(entries, label == "data"), s.manifestEnd) - len("ata")
		}
	}
}

// afterData are the fields that can follow a Secret's data.
var afterData = words{"kind", "metadata", "type", "immutable", "data", "stringdata"}

// entries takes the values of a mapping in YAML or JSON, and returns where the last one ends.
func (s *scanner) entries(i int, areEncoded bool) (end int) {
	for end = i; i < s.manifestEnd && s.text[i] != '}'; i++ {
		if s.text[i] != ':' || !(spaces | quotes).has(s.at(i+1)) || s.endsLineNumber(i) {
			continue
		}
		if afterData.has(s.labelBefore(i + 1)) {
			break
		}
		start := s.skip(s.skip(i+1, blanks), quotes)
		end = s.skip(start, visible&^quotes)
		value := s.text[start:end]
		if areEncoded && base64Bytes.hasAll(value) && len(value)%4 == 0 ||
			(name{evidence: password, isVariable: true}).isSecret(value, beside) {
			s.add(start, end, kindSecret)
		}
		i = end - 1
	}
	return end
}

// endsLineNumber knows the colons in grep's prefix.
func (s *scanner) endsLineNumber(i int) bool {
	start := s.skipBack(i, digits)
	return start < i && (s.at(start-1) == ':' || lineBreaks.has(s.at(start-1)))
}
