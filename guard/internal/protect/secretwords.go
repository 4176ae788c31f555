package protect

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// file checks a word that is known to be a path.
func (s *secretScan) file(w facts.Word, h handling) {
	// A directory of that name is a package of source files.
	isPackage := strings.HasSuffix(w.Text, "/credentials/") && !paths.IsAbs(w.Text)
	if s.name != "" || w.Text == "" || isURL(w.Text) || isPackage {
		return
	}
	// Only a deny path keeps a file from being used.
	if h == used && !s.x.HasSecretDenyPaths() {
		return
	}
	abs, glob := s.x.Paths.Abs(s.dir, strings.TrimPrefix(w.Text, "file://")), w.Glob || w.FromItem()
	s.name = secretAt(s.x, abs, glob, h)
	if source := leadingVariables(s.x, s.by, abs, w.Raw); s.name == "" && source != "" {
		s.name = secretUnderVariable(s.x, source, strings.TrimPrefix(abs, paths.UnknownDir), glob, h)
	}
	if s.name == "" && w.Dynamic() && strings.Contains(w.Raw, "${") {
		s.name = secretAt(s.x, s.x.Paths.Abs(s.dir, withDefaults(w.Raw)), false, h)
	}
}

// withDefaults reads "${NAME:-DEFAULT}/rest" as if NAME were unset.
func withDefaults(raw string) string {
	raw = strings.ReplaceAll(strings.ReplaceAll(raw, `"`, ""), "'", "")
	before, rest, _ := strings.Cut(raw, "${")
	inner, after, _ := strings.Cut(rest, "}")
	if i := strings.IndexAny(inner, "-=+"); i >= 0 {
		return before + inner[i+1:] + after
	}
	return raw
}

// maybeFile checks a word that may as well be prose, a subcommand or a name.
func (s *secretScan) maybeFile(w facts.Word, h handling) {
	const workPerWord = 100
	if s.x.Paths.Work.Spend(workPerWord + len(w.Text)); isProse(w.Text) {
		return
	}
	mayBeSubcommand := !strings.ContainsAny(w.Text, "./") && strings.HasPrefix(strings.ToLower(w.Text), "credentials")
	if mayBeSubcommand || isSourcePackage(w.Text) {
		h = used
	}
	s.file(w, h)
}

// isProse reports whether text has blanks, and is more than a path with blanks in its directories.
func isProse(text string) bool {
	const blanks = " \t\n"
	return strings.ContainsAny(text, blanks) &&
		(strings.IndexByte("/~.", text[0]) < 0 || strings.ContainsAny(paths.Base(text), blanks))
}

// isSourcePackage spots a directory of sources that has the name of a secret file.
func isSourcePackage(text string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(text, "./"), "/")
	return strings.HasSuffix(text, "/credentials") && wordlist.Has("src lib pkg internal packages", top) &&
		!strings.Contains(text, "/.")
}

// text checks source whose structure is unknown.
func (s *secretScan) text(text string) {
	for token := range tokens(text) {
		s.maybeFile(facts.Lit(token), disclosed)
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
