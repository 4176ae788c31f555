package redact

import "strings"

// evidence is how strongly the context says that a value is a secret.
type evidence int

const (
	none evidence = iota
	// weak hides a value that looks generated.
	weak
	// likely hides a value that mixes letters and digits.
	likely
	// strong hides any one word.
	strong
	// password hides a phrase too.
	password
)

// secretNames are matched against the end of a name, so TOKEN_FILE and
// max_tokens are not secrets. The first match counts.
var secretNames = [...]struct {
	suffix string
	// wholeWord keeps "pass" from matching "bypass".
	wholeWord bool
	evidence  evidence
}{
	{"password", false, password},
	{"passwd", false, password},
	{"passphrase", false, password},
	{"storepass", false, password},
	{"keypass", false, password},
	{"pass", true, strong},
	{"secret", false, strong},
	{"token", false, strong},
	{"apikey", false, strong},
	{"authorization", false, strong},
	{"-bearer", false, strong},
	{"cookie", true, likely},
	{"credential", false, likely},
	{"credentials", false, likely},
	{"pwd", true, likely},
	{"auth", true, likely},
	{"key-data", true, weak},
	{"key_base", true, weak},
	{"signature", true, weak},
	{"sig", true, weak},
	{"pat", true, weak},
	{"key", true, weak},
}

var secretKeyKinds = [...]string{
	"api", "access", "secret", "private", "signing", "encryption", "master", "account", "license", "auth",
}

func evidenceOfName(name string) evidence {
	if len(name) < len("key") {
		return none
	}
	last := name[len(name)-1] | 0x20
	for i := range secretNames {
		entry := &secretNames[i]
		if entry.suffix[len(entry.suffix)-1] != last || !hasSuffixFold(name, entry.suffix) {
			continue
		}
		at := len(name) - len(entry.suffix)
		if entry.wholeWord && at > 0 && isAlnum(name[at-1]) && (isUpper(name[at-1]) || isLower(name[at])) {
			continue
		}
		if entry.suffix == "key" && isSecretKeyKind(strings.TrimRight(name[:at], "_-")) {
			return strong
		}
		return entry.evidence
	}
	return none
}

func isSecretKeyKind(prefix string) bool {
	for _, kind := range secretKeyKinds {
		if hasSuffixFold(prefix, kind) {
			return true
		}
	}
	return false
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// named hides the value that follows a secret's name in an assignment, a
// field, a header or an SQL statement.
func (s *scanner) named(start, end int) {
	name := s.text[start:end]
	if strings.EqualFold(name, "bearer") && isBlank(s.at(end)) {
		s.value(s.skip(end, isBlank), weak)
		return
	}
	if strings.EqualFold(name, "by") && hasSuffixFold(s.text[:start], "identified ") {
		s.value(s.skip(end, isBlank), strong)
		return
	}
	evidence := evidenceOfName(name)
	if evidence == none || s.at(start-1) == '$' || s.at(start-1) == '/' && s.at(end) != '=' {
		return
	}
	afterName := s.skipQuote(end)
	if s.at(afterName) == ']' {
		afterName++
	}
	separator := s.skip(afterName, isBlank)
	if c := s.at(separator); c != '=' && c != ':' {
		switch {
		case separator == end || afterName > end:
		case evidence == password && isQuote(s.at(separator)) && s.inRoleStatement(start):
			s.value(separator, strong)
		case evidence == password:
			s.value(separator, likely)
		case evidence == strong && !hasSuffixFold(name, "secret"): // A secret's name follows that one.
			s.value(separator, weak)
		}
		return
	}
	s.assigned(start, end, separator, evidence)
}

// inRoleStatement tells SQL's PASSWORD 'word', at i, from grep password 'file'.
func (s *scanner) inRoleStatement(i int) bool {
	before := s.text[:i]
	return s.program == &postgres || hasSuffixFold(before, " with ") || hasSuffixFold(before, " login ") ||
		hasSuffixFold(before, " encrypted ")
}

// assigned hides what follows the "=" or ":" at separator.
func (s *scanner) assigned(nameStart, nameEnd, separator int, evidence evidence) {
	afterSeparator := separator + 1
	if c := s.at(afterSeparator); c == '=' || c == '>' && s.at(separator) == '=' && separator > nameEnd {
		afterSeparator++
	}
	at := s.skip(afterSeparator, isBlank)
	assignment := s.at(separator) == '='
	name := s.text[nameStart:nameEnd]
	switch {
	case assignment && separator == nameEnd && at > afterSeparator:
		// In "TOKEN= make" the value is empty and the next word is a command.
		return
	case hasSuffixFold(name, "authorization"):
		if credentials, ok := s.afterScheme(at); ok {
			s.value(credentials, strong)
			return
		}
	case hasSuffixFold(name, "cookie") && !assignment:
		s.cookies(at)
		return
	}
	// Spaced words may be a command's operands, and an unquoted word after
	// "name =" is code.
	spaced, quoted := at > afterSeparator, s.skipQuote(at) > at
	if spaced && (!s.startsEntry(nameStart) || assignment && !quoted) {
		evidence = min(evidence, likely)
	}
	if assignment && evidence > likely && s.expandsSecret() {
		evidence = likely
	}
	s.value(at, evidence)
}

// afterScheme finds the credentials in an Authorization header's value.
func (s *scanner) afterScheme(at int) (int, bool) {
	start := s.skipQuote(at)
	end := s.skip(start, isWordByte)
	for _, scheme := range [...]string{"bearer", "basic", "token", "apikey", "bot", "negotiate"} {
		if strings.EqualFold(s.text[start:end], scheme) && isBlank(s.at(end)) {
			return s.skip(end, isBlank), true
		}
	}
	return 0, false
}

// cookies hides the values in "a=1; b=2".
func (s *scanner) cookies(at int) {
	at = s.skipQuote(at)
	for evidence := strong; ; evidence = weak {
		equals := s.skip(at, isWordByte)
		if equals == at || s.at(equals) != '=' {
			return
		}
		s.value(equals+1, evidence)
		end := s.skip(equals, isInert)
		if s.at(end) != ';' {
			return
		}
		at = s.skip(end+1, isBlank)
	}
}

// startsEntry reports whether the name at i starts a line, a list item, a
// member of an object or a quoted header.
func (s *scanner) startsEntry(i int) bool {
	before := s.text[:i]
	if isQuote(s.at(i - 1)) {
		if s.at(s.skip(i, isWordByte)) == ':' {
			return true
		}
		before = strings.TrimRight(before[:i-1], `\`)
	}
	before = strings.TrimRight(before, " \t-")
	return before == "" || before == "\ufeff" || strings.HasSuffix(before, `\n`) ||
		strings.IndexByte("\n{,", before[len(before)-1]) >= 0
}

// expandsSecret reports whether the text uses a variable with a secret's
// name. Such a variable may hold a command or its target.
func (s *scanner) expandsSecret() bool {
	for i := 0; !s.expansion.searched && !s.expansion.found; {
		next := strings.IndexByte(s.text[i:], '$')
		if next < 0 {
			break
		}
		start := s.skip(i+next+1, func(c byte) bool { return c == '{' })
		i = s.skip(start, func(c byte) bool { return isAlnum(c) || c == '_' })
		s.expansion.found = evidenceOfName(s.text[start:i]) > likely
	}
	s.expansion.searched = true
	return s.expansion.found
}
