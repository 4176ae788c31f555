package protect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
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
func MayBeSecret(x *rules.Context, abs string) bool {
	name := strings.ToLower(paths.Base(abs))
	isEnvFile := strings.HasPrefix(name, ".env.") &&
		!wordlist.Has(".env.example .env.sample .env.template .env.defaults", name)
	if isEnvFile || strings.HasSuffix(name, ".pem") || isVariant(name) {
		return true
	}
	return x.Policy.SecretsProtected() && secretAt(x, abs, paths.HasWildcard(abs), disclosed) != ""
}

// secretAt names the rule that protects a resolved path, or the file that it links to.
func secretAt(x *rules.Context, abs string, glob bool, h handling) string {
	name := secretNamed(x, abs, glob, h)
	if name == "" {
		if target, differs := Linked(x, abs); differs {
			return secretNamed(x, target, glob, h)
		}
	}
	return name
}

// secretNamed is secretAt for the path as it is spelled.
func secretNamed(x *rules.Context, abs string, glob bool, h handling) string {
	const workPerName, workPerByte, workPerGlobByte = 300, 5, 40
	if x.Paths.Work.Spend(workPerName + workPerByte*len(abs)); glob {
		x.Paths.Work.Spend(workPerGlobByte * len(abs))
	}
	if listedIn(x, x.SecretDenyPaths(), abs, glob) {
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
	if glob && paths.HasWildcard(base) {
		base = cmp.Or(aimedAt(base), base)
	}
	keyLike := keyLikeName(base)
	if keyLike != "" && isDependency(abs) {
		keyLike = ""
	}
	placed = cmp.Or(placed, systemPlace(abs))
	for _, name := range [...]string{wellKnownName(base), placed, keyLike} {
		isOn := name != "" && x.Policy.SecretRuleOn("secret."+name, true)
		if isOn && !listedIn(x, x.SecretAllowPaths(), abs, false) {
			return name
		}
	}
	return ""
}

// listedIn reports whether a path lies in one of the policy's resolved paths, before or after links are followed.
func listedIn(x *rules.Context, list []string, abs string, glob bool) bool {
	var resolved string
	if x.Disk != nil && len(list) > 0 {
		resolved = x.Disk.Resolve(abs)
	}
	if glob {
		x.Paths.Work.Spend(len(list) * len(abs))
	}
	return slices.ContainsFunc(list, func(dir string) bool {
		return x.Paths.Within(dir, abs) || glob && paths.Match(abs, dir) ||
			x.Disk != nil && x.Paths.Within(x.Disk.Resolve(dir), resolved)
	})
}
