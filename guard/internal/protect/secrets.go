package protect

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Secrets finds a secret that a call may show or replace. It applies the policy itself.
func Secrets(x *rules.Context) rules.Finding {
	if !x.Policy.SecretsProtected() {
		return rules.Finding{}
	}
	s := secretScan{x: x, dir: x.Call.Dir}
	for _, p := range x.Call.Paths {
		if s.toolPath(p); s.name != "" {
			return s.finding(p.Text)
		}
	}
	for _, c := range x.Call.Commands {
		if s.command(c); s.name != "" {
			return s.finding(c.Raw)
		}
	}
	s.dir = x.Call.Dir
	for _, gap := range x.Call.Gaps {
		if gap.Kind == facts.Unparsed {
			if s.text(gap.Text); s.name != "" {
				return s.finding(gap.Text)
			}
		}
	}
	return rules.Finding{}
}

type secretScan struct {
	x   *rules.Context
	dir string
	// name is the first rule that matched.
	name string
}

func (s *secretScan) finding(subject string) rules.Finding {
	r := rules.Secret(s.name)
	return rules.Finding{Rule: &r, Subject: subject}
}

func (s *secretScan) toolPath(p facts.Path) {
	h := disclosed
	if p.Access == facts.Write {
		h = overwritten
	}
	if !isURL(p.Text) && (!p.Glob || !strings.HasPrefix(p.Text, "!")) {
		s.name = secretAt(s.x, p.Abs, p.Glob && p.Access != facts.List, h)
	}
}

func isURL(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	if !found {
		return isHostAndPort(text)
	}
	return len(scheme) > 1 && !strings.ContainsAny(scheme, "/ ") && !strings.EqualFold(scheme, "file")
}

// isHostAndPort spots a URL that leaves its scheme out, as in "localhost:8080/keys".
func isHostAndPort(text string) bool {
	authority, _, hasPath := strings.Cut(text, "/")
	_, port, _ := strings.Cut(authority, ":")
	return hasPath && len(port) > 1 && strings.Trim(port, "0123456789") == "" && !strings.Contains(text, "..")
}

// file checks a word that is known to be a path.
func (s *secretScan) file(w facts.Word, h handling) {
	// A directory of that name is a package of source files.
	isPackage := strings.HasSuffix(w.Text, "/credentials/") && !paths.IsAbs(w.Text)
	if s.name != "" || w.Text == "" || isURL(w.Text) || isPackage {
		return
	}
	// Only a deny path keeps a file from being used.
	if h == used && len(s.x.Policy.SecretDenyPaths()) == 0 {
		return
	}
	s.name = secretAt(s.x, s.x.Paths.Abs(s.dir, strings.TrimPrefix(w.Text, "file://")), w.Glob || w.FromItem(), h)
	if s.name == "" && w.Dynamic() && strings.Contains(w.Raw, "${") {
		s.name = secretAt(s.x, s.x.Paths.Abs(s.dir, withDefaults(w.Raw)), false, h)
	}
}

// withDefaults reads "${NAME:-DEFAULT}/rest" as if NAME were unset.
func withDefaults(raw string) string {
	raw = strings.NewReplacer(`"`, "", "'", "").Replace(raw)
	before, rest, _ := strings.Cut(raw, "${")
	inner, after, _ := strings.Cut(rest, "}")
	if i := strings.IndexAny(inner, "-=+"); i >= 0 {
		return before + inner[i+1:] + after
	}
	return raw
}

// maybeFile checks a word that may as well be prose, a subcommand or a name.
func (s *secretScan) maybeFile(w facts.Word, h handling) {
	if strings.ContainsAny(w.Text, " \t\n") && (strings.IndexByte("/~.", w.Text[0]) < 0 || strings.ContainsAny(paths.Base(w.Text), " \t\n")) {
		return
	}
	if !strings.ContainsAny(w.Text, "./") && strings.HasPrefix(strings.ToLower(w.Text), "credentials") || isSourcePackage(w.Text) {
		h = used
	}
	s.file(w, h)
}

// isSourcePackage spots a directory of sources that has the name of a secret file.
func isSourcePackage(text string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(text, "./"), "/")
	return strings.HasSuffix(text, "/credentials") && wordlist.Has("src lib pkg internal packages", top) && !strings.Contains(text, "/.")
}

// text checks source whose structure is unknown.
func (s *secretScan) text(text string) {
	for token := range tokens(text) {
		s.maybeFile(facts.Lit(token), disclosed)
	}
}

// code checks the literals of an inline program that can reach a file.
func (s *secretScan) code(code *facts.Code) {
	runs := s.x.FailClosed || hasIdentifier(code.Bare, "exec( execsync execfile eval system spawn popen subprocess")
	s.interpolations(code)
	if !runs && !reachesFile(code.Bare) && !slices.ContainsFunc(code.Strings, isFileMethod) {
		return
	}
	decodes := hasIdentifier(code.Bare, "base64 b64 atob buffer.from")
	fromHome := hasIdentifier(code.Bare, "home expanduser")
	for _, literal := range code.Strings {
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
			standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(literal)
			if decoded, err := base64.RawStdEncoding.DecodeString(standard); err == nil && len(decoded) > 0 {
				s.maybeFile(facts.Lit(string(decoded)), disclosed)
			}
		}
	}
}

// fileWords are parts of the names by which programs reach a file.
const fileWords = "open read file load getline copy path( slurp source include dotenv_values"

// reachesFile leaves out the plain variables and methods that only look like fileWords.
func reachesFile(bare string) bool {
	pieces := strings.FieldsFuncSeq(bare, func(c rune) bool { return strings.ContainsRune(" \t\n=,;)]}[{", c) })
	for piece := range pieces {
		for call := range strings.SplitAfterSeq(piece, "(") {
			if !wordlist.Has("file files filename filenames source sources payload", call) && !strings.HasSuffix(call, ".includes(") && hasIdentifier(call, fileWords) {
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
		if inner, rest, _ = strings.Cut(rest, "}"); hasIdentifier(inner, fileWords) && strings.ContainsAny(inner, `"'`) {
			s.text(inner)
		}
	}
}

// patchHeaders checks the files that a unified diff changes.
func (s *secretScan) patchHeaders(diff string) {
	for line := range strings.Lines(diff) {
		if fields := strings.Fields(line); len(fields) > 1 && wordlist.Has("--- +++", fields[0]) {
			s.file(facts.Lit(fields[1]), disclosed)
		}
	}
}
