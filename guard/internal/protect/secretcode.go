package protect

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// code checks the literals of an inline program that can reach a file.
func (s *secretScan) code(code *facts.Code) {
	runs := s.x.FailClosed || hasIdentifier(code.Bare, "exec( execsync execfile eval system spawn popen subprocess")
	s.interpolations(code)
	// The reader of a program's file gives each write as a call of its own.
	isWrite := s.by.Followed() && writesFiles(code)
	if !runs && !isWrite && !reachesFile(code.Bare) && !slices.ContainsFunc(code.Strings, isFileMethod) {
		return
	}
	decodes := hasIdentifier(code.Bare, "base64 b64 atob buffer.from")
	fromHome := hasIdentifier(code.Bare, "home expanduser")
	for _, literal := range code.Strings {
		if s.name != "" {
			return
		}
		if runs {
			s.text(literal)
		}
		if literal == "" {
			continue
		}
		s.maybeFile(facts.Lit(literal), disclosed)
		if rest, ok := strings.CutPrefix(literal, "<"); ok && rest != "" && code.Language == "perl" {
			s.maybeFile(facts.Lit(rest), disclosed)
		}
		if fromHome && strings.HasPrefix(strings.TrimPrefix(literal, "/"), ".") {
			s.maybeFile(facts.Lit("~/"+literal), disclosed)
		}
		if decodes {
			standard := toStandardBase64().Replace(literal)
			if decoded, err := base64.RawStdEncoding.DecodeString(standard); err == nil && len(decoded) > 0 {
				s.maybeFile(facts.Lit(string(decoded)), disclosed)
			}
		}
		s.excuseLoad(s.name != "" && !runs && onlyLoads(code))
		s.excuseLiteral(code, literal)
	}
}

var toStandardBase64 = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("-", "+", "_", "/", "=", "") })

// fileWords are parts of the names by which programs reach a file.
const fileWords = "open read file load getline copy path( slurp source include dotenv_values"

// reachesFile leaves out the plain variables and methods that only look like fileWords.
func reachesFile(bare string) bool {
	if !hasIdentifier(bare, fileWords) {
		return false
	}
	pieces := strings.FieldsFuncSeq(bare, func(c rune) bool { return strings.ContainsRune(" \t\n=,;)]}[{", c) })
	for piece := range pieces {
		for call := range strings.SplitAfterSeq(piece, "(") {
			const shortestFileWord = 4
			if len(call) < shortestFileWord {
				continue
			}
			isLookalike := wordlist.Has("file files filename filenames source sources payload", call) ||
				strings.HasSuffix(call, ".includes(")
			if !isLookalike && hasIdentifier(call, fileWords) {
				return true
			}
		}
	}
	return false
}

// isFileMethod spots the name in fs["readFileSync"].
func isFileMethod(literal string) bool {
	return wordlist.Has("readFile readFileSync createReadStream", literal)
}

// interpolations checks the code inside JavaScript's template literals.
func (s *secretScan) interpolations(code *facts.Code) {
	if code.Language != "javascript" {
		return
	}
	for _, rest, found := strings.Cut(code.Text, "${"); found; _, rest, found = strings.Cut(rest, "${") {
		var inner string
		inner, rest, _ = strings.Cut(rest, "}")
		if hasIdentifier(inner, fileWords) && strings.ContainsAny(inner, `"'`) {
			s.text(inner)
		}
	}
}
