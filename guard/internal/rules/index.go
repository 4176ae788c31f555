package rules

import (
	"iter"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Commands lists the rules about commands. Where two match one command, the earlier is reported.
func Commands() [][]Rule {
	return [][]Rule{
		gitDiscardRules, gitHistoryRules, gitConfigRules, rmRules, findRules, overwriteRules, unreadableRules,
		removeItemRules, sqlRules, migrationRules, nosqlRules, searchRules, queueRules, backupRules, vaultRules,
		storageRules, forgeRules, containerRules, machineRules, kubernetesRules, helmRules, iacRules,
		awsRules, gcloudRules, azureRules, cloudRules, hostingRules, webRules, packageRules,
		diskRules, permissionRules, systemRules, targetRules, toolCallRules, unknownToolRules,
	}
}

// Index finds the rules that concern a program.
type Index struct {
	byProgram map[string][]*Rule
	prefixes  []prefixed
}

type prefixed struct {
	prefix string
	rule   *Rule
}

// NewIndex keeps the order of the rules that share a program.
func NewIndex(families ...[]Rule) *Index {
	ix := &Index{byProgram: make(map[string][]*Rule, 512)}
	for _, family := range families {
		for i := range family {
			for name := range family[i].programs() {
				ix.add(name, &family[i])
			}
		}
	}
	return ix
}

// programs yields the programs that a rule is about, some of them more than once.
func (r *Rule) programs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.FieldsSeq(r.Programs) {
			if !yield(name) {
				return
			}
		}
		for i := -1; i < len(r.Checks); i++ {
			forms := r.Forms
			if i >= 0 {
				forms = r.Checks[i].Forms
			}
			for line := range strings.Lines(forms) {
				programs, _ := cutForm(line)
				for name := range strings.SplitSeq(programs, "|") {
					if name != "" && !yield(name) {
						return
					}
				}
			}
		}
	}
}

func (ix *Index) add(name string, r *Rule) {
	if prefix, ok := strings.CutSuffix(name, "*"); ok {
		ix.prefixes = append(ix.prefixes, prefixed{prefix: prefix, rule: r})
	} else if known := ix.byProgram[name]; len(known) == 0 || known[len(known)-1] != r {
		ix.byProgram[name] = append(known, r)
	}
}

// The price of trying one rule on a command, and more for each of its words.
const workPerRule, workPerRuleWord = 100, 20

// Match returns the first rule that is on and denies the command, or failing that the first that asks, or nil.
func (ix *Index) Match(x *Context, c *facts.Command) *Rule {
	var found *Rule
	recognised := false
	// try reports whether the search goes on.
	try := func(r *Rule) bool {
		if found != nil && r.Ask || r.Fallback && recognised || r.Switch != Always && !x.IsOn(r) {
			return true
		}
		x.Paths.Work.Spend(workPerRule + workPerRuleWord*len(c.Args))
		matches, knows := r.matches(x, c)
		recognised = recognised || knows
		if matches && x.IsOn(r) && x.IsOn(reportedAs(r, c)) {
			found = reportedAs(r, c)
		}
		return found == nil || found.Ask
	}
	for _, r := range ix.byProgram[c.Program] {
		if !try(r) {
			return found
		}
	}
	for _, p := range ix.prefixes {
		if strings.HasPrefix(c.Program, p.prefix) && !try(p.rule) {
			break
		}
	}
	return found
}

// matches also reports whether the rule recognises the command: its forms fit, even if an exception does too.
func (r *Rule) matches(x *Context, c *facts.Command) (matches, recognises bool) {
	if r.Match != nil {
		return r.Match(x, c) && (!r.Discards || !losesNothing(x, c)), false
	}
	if c.ShowsHelp || c.DryRun {
		return false, false
	}
	m := &match{x: x, Command: c}
	fits := m.fitsAny(r.Forms, nil) ||
		slices.ContainsFunc(r.Checks, func(check Check) bool { return m.fitsAny(check.Forms, check.When) })
	if m.fitsAny(r.Except, nil) {
		return false, true
	}
	return fits && (r.ExceptWhen == nil || !r.ExceptWhen(m)), fits
}

// reportedAs returns the rule under which a match of r is reported. What these
// rules find outside shell source has a rule of its own, which a policy can turn off.
func reportedAs(r *Rule, c *facts.Command) *Rule {
	family, _, _ := strings.Cut(r.ID, ".")
	switch {
	case r.Locked || c.Origin == facts.FromShell || !wordlist.Has("git rm find dd mkfs shred", family):
		return r
	case c.Origin == facts.FromInterpreter:
		return &dangerInProgram
	}
	return &dangerInRawText
}
