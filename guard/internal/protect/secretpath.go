package protect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// handling is what a call does with a path, as far as secrets go.
type handling uint8

const (
	// disclosed may put the content where the agent or a stranger sees it.
	disclosed handling = iota
	// overwritten only replaces or extends the file.
	overwritten
	// used hands the file to a program that needs it and does not show it.
	used
)

// MayBeSecret reports whether a resolved path, or a pattern, is a secret under the
// policy, or is let through only because its name suggests that it is none.
func MayBeSecret(x *rule.Context, abs string) bool {
	name := strings.ToLower(paths.Base(abs))
	if strings.HasSuffix(name, ".pem") || isVariant(name) || strings.HasPrefix(name, ".env.") && !wordlist.Has(".env.example .env.sample .env.template .env.defaults", name) {
		return true
	}
	return x.Policy.SecretsProtected() && secretAt(x, abs, hasWildcard(abs), disclosed) != ""
}

// secretAt names the rule that protects a resolved path, or the file that it links to.
func secretAt(x *rule.Context, abs string, glob bool, h handling) string {
	name := secretNamed(x, abs, glob, h)
	if name == "" {
		if target, differs := Linked(x, abs); differs {
			return secretNamed(x, target, glob, h)
		}
	}
	return name
}

func secretNamed(x *rule.Context, abs string, glob bool, h handling) string {
	if listedIn(x, x.Policy.SecretDenyPaths(), abs, glob) {
		return denyPath
	}
	if h == used {
		return ""
	}
	placed := placedSecret(x, abs, glob, h)
	// No allow path opens an agent's own credentials.
	if strings.HasPrefix(placed, "cli.") {
		return placed
	}
	base := strings.ToLower(abs[strings.LastIndexByte(abs, '/')+1:])
	if glob && hasWildcard(base) {
		base = cmp.Or(aimedAt(base), base)
	}
	keyLike := keyLikeName(base)
	if keyLike != "" && isDependency(abs) {
		keyLike = ""
	}
	for _, name := range [...]string{wellKnownName(base), placed, keyLike} {
		if name != "" && x.Policy.SecretRuleOn("secret."+name, true) && !listedIn(x, x.Policy.SecretAllowPaths(), abs, false) {
			return name
		}
	}
	return ""
}

func listedIn(x *rule.Context, list []string, abs string, glob bool) bool {
	var resolved string
	if x.Disk != nil && len(list) > 0 {
		resolved = x.Disk.Resolve(abs)
	}
	return slices.ContainsFunc(list, func(entry string) bool {
		dir := x.Paths.Abs(x.Paths.Workspace, entry)
		return x.Paths.Within(dir, abs) || glob && patternMatches(abs, dir) ||
			x.Disk != nil && x.Paths.Within(x.Disk.Resolve(dir), resolved)
	})
}

func placedSecret(x *rule.Context, abs string, glob bool, h handling) string {
	homeRel, inHome := x.Paths.HomeRel(abs)
	if !inHome {
		homeRel, inHome = x.Paths.UsualHomeRel(abs)
	}
	dotted := inHome && strings.HasPrefix(homeRel, ".")
	// Only a hook, which has a disk, knows the variables that move these places.
	if !dotted && x.Disk == nil && x.Paths.Class(abs) == paths.Inside {
		return ""
	}
	homeRel = strings.ToLower(homeRel)
	for _, p := range places {
		var rel string
		ok := dotted && under(p.dir, homeRel)
		if ok {
			rel = strings.TrimPrefix(homeRel[len(p.dir):], "/")
		} else if rel, ok = movedRel(x, p, abs); !ok {
			continue
		}
		// Public keys are public, and a write there is a question for the user.
		if p.name == "home.ssh" && (h == overwritten || strings.HasSuffix(rel, ".pub")) {
			continue
		}
		if name := p.match(rel, glob); name != "" && x.Policy.SecretRuleOn("secret."+name, !p.optIn()) {
			return name
		}
	}
	return ""
}

// movedRel finds a path in a place that the environment has moved.
func movedRel(x *rule.Context, p place, abs string) (string, bool) {
	dir := ""
	if p.variable != "" {
		dir = x.Getenv(p.variable)
	}
	for _, base := range [...]struct{ dir, variable string }{{".config/", "XDG_CONFIG_HOME"}, {".local/share/", "XDG_DATA_HOME"}} {
		if rest, ok := strings.CutPrefix(p.dir, base.dir); ok && dir == "" && x.Getenv(base.variable) != "" {
			dir = x.Getenv(base.variable) + "/" + rest
		}
	}
	if dir == "" {
		return "", false
	}
	rel, ok := x.Paths.Rel(x.Paths.Abs(x.Call.Dir, dir), abs)
	return strings.ToLower(rel), ok
}
