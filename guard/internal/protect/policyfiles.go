package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// PolicyFiles finds a change to the guard's own files or hooks, and a command that relaxes it.
func PolicyFiles(x *rules.Context) rules.Finding {
	if f := firstChange(x, policyRuleFor); f.Rule != nil {
		return f
	}
	for _, c := range x.Call.Commands {
		switch {
		case c.Remote:
		case administersGuard(c):
			return rules.Finding{Rule: &rules.PolicyCommand, Subject: c.Raw, By: c}
		case modeImpact(x, c) == changesHooks, disablesBinary(x, c):
			return rules.Finding{Rule: &rules.HookRegistration, Subject: c.Raw, By: c}
		case handsOverPolicy(x, c):
			return rules.Finding{Rule: &rules.PolicyFile, Subject: c.Raw, By: c}
		}
	}
	for _, gap := range x.Call.Gaps {
		if gap.Kind != facts.Unparsed {
			continue
		}
		if mentionsAdministration(gap.Text) {
			return rules.Finding{Rule: &rules.PolicyCommand, Subject: gap.Text}
		}
		if mentionsPolicy(gap.Text) {
			return rules.Finding{Rule: &rules.PolicyFile, Subject: gap.Text}
		}
	}
	return rules.Finding{}
}

var policyDirs = [...]struct{ name, variable string }{
	{name: ".interlock", variable: "INTERLOCK_HOME"},
	{name: ".cc-safety-net", variable: "CC_SAFETY_NET_HOME"},
}

func policyRuleFor(x *rules.Context, ch change) *rules.Rule {
	if inPolicyDir(x, ch.path, ch.glob) || takesPolicyDir(x, ch) || takesMachineDir(x, ch) {
		return &rules.PolicyFile
	}
	return hookRuleFor(x, ch)
}

// InPolicyDir reports whether a resolved path lies in one of the guard's own directories.
func InPolicyDir(x *rules.Context, abs string) bool { return inPolicyDir(x, abs, false) }

func inPolicyDir(x *rules.Context, abs string, glob bool) bool {
	for _, dir := range policyDirs {
		if moved := x.Getenv(dir.variable); moved != "" && x.Paths.Within(x.Paths.Abs(x.Call.Dir, moved), abs) {
			return true
		}
	}
	if inMachineDir(x, abs, glob) {
		return true
	}
	if !strings.Contains(abs, "/.") {
		return false
	}
	for name := range strings.SplitSeq(strings.ToLower(abs), "/") {
		for _, dir := range policyDirs {
			if name == dir.name || glob && paths.Expands(name, dir.name) && aimsAt(x, abs, name, dir.name) {
				return x.Paths.Class(abs) != paths.Temp
			}
		}
	}
	return false
}

// aimsAt reports whether a pattern that matches a policy directory is likely to meet one.
// ".*" is left to the rules about Git and home, which say more, and ".c*" in a project is meant for caches.
func aimsAt(x *rules.Context, abs, pattern, dir string) bool {
	switch {
	case paths.HasWildcard(pattern[:2]):
		return false
	case !paths.HasWildcard(pattern[:3]), !x.Paths.Within(x.Paths.Workspace, abs), x.Paths.WorkspaceIsBroad():
		return true
	case x.Disk == nil:
		return false
	}
	return x.Disk.Exists(x.Paths.Abs(x.Paths.Workspace, dir))
}

// takesPolicyDir reports whether a change carries off the user's directory from above.
func takesPolicyDir(x *rules.Context, ch change) bool {
	if ch.access != facts.DeleteTree && ch.access != facts.DeleteMatches {
		return false
	}
	if ch.access == facts.DeleteMatches {
		picked := wordlist.Has("policy.json .interlock .cc-safety-net", ch.pattern)
		return picked && (x.Paths.Within(ch.path, x.Paths.Home) || x.Paths.Within(ch.path, x.Paths.Workspace))
	}
	for _, dir := range policyDirs {
		if moved := x.Getenv(dir.variable); moved != "" && x.Paths.Within(ch.path, x.Paths.Abs(x.Call.Dir, moved)) {
			return true
		}
	}
	return x.Paths.Within(ch.path, x.Paths.Home)
}

// handsOverPolicy reports whether a policy path is given to a program that may do more than read it.
func handsOverPolicy(x *rules.Context, c *facts.Command) bool {
	const changingCalls = "write remove unlink rename replace rm move copy chmod trunc link dump"
	if c.Code != nil && hasIdentifier(c.Code.Bare, changingCalls) {
		for _, literal := range c.Code.Strings {
			if (!strings.ContainsAny(literal, " \n") || paths.IsAbs(literal)) && mentionsPolicy(literal) {
				return true
			}
		}
	}
	for _, e := range c.Effects {
		mayChange := e.Access == facts.Touch || e.Access == facts.Use ||
			e.Access == facts.Build || e.Access == facts.Reformat
		if mayChange && (!e.Implied || c.RunsIn.Text != "") && mayNamePolicy(x, c, e.Path) {
			return true
		}
	}
	return slices.ContainsFunc(c.Unknown, func(w facts.Word) bool { return mayNamePolicy(x, c, w) })
}

// mayNamePolicy looks at a word that may as well be an option, a setting or prose.
func mayNamePolicy(x *rules.Context, c *facts.Command, w facts.Word) bool {
	text := w.Text[strings.IndexByte(w.Text, '=')+1:]
	if text == "" || text[0] == '-' || strings.ContainsAny(text, " \n") && !paths.IsAbs(text) {
		return false
	}
	return (strings.ContainsAny(text, "./") || strings.Contains(c.Dir, "/.") || nearMachineDir(c.Dir)) &&
		inPolicyDir(x, x.Paths.Abs(c.Dir, text), w.Glob)
}

func mentionsPolicy(text string) bool {
	for token := range tokens(text) {
		for name := range strings.SplitSeq(token, "/") {
			if strings.EqualFold(name, policyDirs[0].name) || strings.EqualFold(name, policyDirs[1].name) {
				return true
			}
		}
	}
	return mentionsMachineDir(text)
}
