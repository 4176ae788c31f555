package policy

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
)

type pathList int

const (
	deleteAllowList pathList = iota
	secretAllowList
	secretDenyList
)

func (l *layer) addPaths(target *[]setting[string], list *node, kind pathList) {
	for _, n := range l.list(list, maxListItems) {
		text := l.text(n)
		if text == "" {
			continue
		}
		p := cleanPath(text)
		if cause, repair := kind.objection(p, l.home); cause != "" {
			l.refuse(n, "holds "+quote(text)+", which "+cause, repair)
		} else if !holds(*target, p) && (kind == secretDenyList || l.mayRelax(n, "", p)) {
			for _, spelled := range l.spellings(p, kind == secretDenyList) {
				*target = append(*target, setting[string]{spelled, l.place(n)})
			}
		}
	}
}

func cleanPath(p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(p+"/", home+"/"); ok {
			// Cleaned apart, so that ".." cannot swallow the tilde.
			return strings.TrimSuffix("~/"+path.Clean("./"+rest), "/.")
		}
	}
	return path.Clean(p)
}

func (kind pathList) objection(p, home string) (cause, repair string) {
	inHome, anchored := belowHome(p, home)
	switch {
	case kind == deleteAllowList && !anchored:
		return "is relative", "write an absolute path, or one that starts with ~/"
	case strings.HasPrefix(p+"/", "~/../"):
		return "leads out of the home directory", "write it as an absolute path"
	case coversHome(p, home):
		return "is the home directory or lies above it", "name a directory further down"
	case strings.ContainsAny(p, "*?"):
		return "is a pattern, and paths are taken literally", "name the file or its directory"
	case kind == secretAllowList && (paths.Under(".interlock", inHome) || paths.Under(".cc-safety-net", inHome)):
		return "is part of the guard's own configuration", "remove it"
	}
	return "", ""
}

// plainPath gives the form in which paths compare: lower case, with no drive and no trailing slash.
func plainPath(p string) (plain string, absolute bool) {
	p = strings.ToLower(p)
	if len(p) >= 2 && p[1] == ':' && (len(p) == 2 || p[2] == '/') {
		return p[2:], true
	}
	return strings.TrimSuffix(p, "/"), strings.HasPrefix(p, "/")
}

// belowHome gives the part of p below home, and whether p is anchored at all.
func belowHome(p, home string) (rest string, anchored bool) {
	p, absolute := plainPath(p)
	if rest, ok := strings.CutPrefix(p+"/", "~/"); ok {
		return rest, true
	}
	if home, known := plainPath(cleanPath(home)); known && absolute {
		if rest, ok := strings.CutPrefix(p, home+"/"); ok {
			return rest, true
		}
	}
	return "", absolute
}

func coversHome(p, home string) bool {
	p, absolute := plainPath(p)
	if !absolute {
		return p == "~"
	}
	if home, known := plainPath(cleanPath(home)); known {
		return paths.Under(p, home)
	}
	parent := path.Dir(p)
	return p == "" || p == "/root" || p == "/home" || p == "/users" || parent == "/home" || parent == "/users"
}
