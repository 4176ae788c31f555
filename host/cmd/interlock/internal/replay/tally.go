package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
	"github.com/interlock-dev/interlock/internal/redact"
)

const (
	maxExamples     = 3
	maxSubjectRunes = 200
	// maxListed bounds the kinds of open call, the entries, and the groups of a change.
	maxListed = 15
)

// tally adds up outcomes. It keeps a few examples of each group, and no call.
type tally struct {
	all     Counts
	sources map[string]*Counts
	rules   groups
	open    map[kind]*OpenKind
	secrets *secretTally
	// proposal is nil without a proposed policy.
	proposal *proposalTally
}

type proposalTally struct {
	file                                                         string
	counts                                                       Counts
	newlyStopped, noLongerStopped, newlyCleared, noLongerCleared groups
}

func newTally(proposed *policy.Document) *tally {
	t := &tally{sources: map[string]*Counts{}, rules: groups{}, open: map[kind]*OpenKind{}, secrets: newSecretTally()}
	if proposed != nil {
		t.proposal = &proposalTally{
			file:         proposed.Name,
			newlyStopped: groups{}, noLongerStopped: groups{}, newlyCleared: groups{}, noLongerCleared: groups{},
		}
	}
	return t
}

func (t *tally) add(call transcripts.Call, o outcome) {
	if t.sources[call.Source] == nil {
		t.sources[call.Source] = &Counts{}
	}
	t.all.add(call, o.decision, o.prompts)
	t.sources[call.Source].add(call, o.decision, o.prompts)
	if isStopped(o.decision) {
		t.rules.add(o.decision.Rule, call, o.decision)
	}
	if k := o.open.kind; k != (kind{}) {
		if t.open[k] == nil {
			t.open[k] = &OpenKind{Group: Group{Name: k.name}, Entry: k.entry, Why: k.why}
		}
		t.open[k].add(call, o.decision)
		if o.open.cleared {
			t.open[k].Clears++
		}
	}
	if t.proposal != nil {
		t.proposal.add(call, o)
	}
}

func isStopped(d guard.Decision) bool { return d.Verdict != guard.Allow }

func (c *Counts) add(call transcripts.Call, d guard.Decision, prompts bool) {
	c.Calls++
	switch {
	case isStopped(d):
		c.Stopped++
	case d.Cleared:
		c.Cleared++
	default:
		c.Open++
	}
	if call.Recorded != nil {
		c.Recorded++
	}
	if prompts {
		c.Prompts++
	}
	if prompts && d.Cleared {
		c.PromptsSaved++
	}
}

func (p *proposalTally) add(call transcripts.Call, o outcome) {
	was, will := o.decision, o.proposed
	// The prompts are the same calls under both policies, so that the two shares can be compared.
	p.counts.add(call, will, o.prompts)
	switch {
	case isStopped(will) && !isStopped(was):
		p.newlyStopped.add(will.Rule, call, will)
	case isStopped(was) && !isStopped(will):
		p.noLongerStopped.add(was.Rule, call, was)
	}
	switch {
	case will.Cleared && !was.Cleared:
		p.newlyCleared.add(cmp.Or(o.open.name, call.Tool), call, will)
	case was.Cleared && !will.Cleared:
		p.noLongerCleared.add(call.Tool, call, was)
	}
}

// groups are found by their names.
type groups map[string]*Group

func (g groups) add(name string, call transcripts.Call, d guard.Decision) {
	if g[name] == nil {
		g[name] = &Group{Name: redact.Excerpt(name, maxNameRunes)}
	}
	g[name].add(call, d)
}

func (g *Group) add(call transcripts.Call, d guard.Decision) {
	g.Calls++
	if d.Verdict == guard.Ask {
		g.Asked++
	}
	if call.Recorded != nil {
		g.Recorded++
	}
	if len(g.Examples) == maxExamples {
		return
	}
	example := Example{
		Tool:    redact.Call(call.Tool, maxNameRunes),
		Subject: redact.Call(d.Subject, maxSubjectRunes),
		Origin:  call.Origin,
	}
	if !slices.ContainsFunc(g.Examples, func(e Example) bool { return e.Subject == example.Subject }) {
		g.Examples = append(g.Examples, example)
	}
}

func largestFirst(a, b Group) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) }

func (g groups) sorted() []Group {
	list := make([]Group, 0, len(g))
	for _, group := range g {
		list = append(list, *group)
	}
	slices.SortFunc(list, largestFirst)
	return list
}

func (g groups) change() (c Change) {
	for _, group := range g {
		c.Calls += group.Calls
	}
	c.Groups = g.sorted()[:min(len(g), maxListed)]
	return c
}

func (t *tally) report(read transcripts.Summary) Report {
	r := Report{
		Read: read, Counts: t.all, Sources: []SourceCounts{}, PromptMethod: PromptMethod,
		Rules: t.rules.sorted(), OpenCalls: t.commonestOpen(), Secrets: t.secrets.report(),
	}
	for _, source := range slices.Sorted(maps.Keys(t.sources)) {
		r.Sources = append(r.Sources, SourceCounts{Source: source, Counts: *t.sources[source]})
	}
	if p := t.proposal; p != nil {
		r.Proposal = &Proposal{
			File: p.file, Counts: p.counts,
			NewlyStopped: p.newlyStopped.change(), NoLongerStopped: p.noLongerStopped.change(),
			NewlyCleared: p.newlyCleared.change(), NoLongerCleared: p.noLongerCleared.change(),
		}
	}
	return r
}

func (t *tally) commonestOpen() []OpenKind {
	kinds := slices.SortedFunc(maps.Values(t.open), func(a, b *OpenKind) int {
		return cmp.Or(largestFirst(a.Group, b.Group), cmp.Compare(a.Why, b.Why),
			cmp.Compare(a.Entry.Command, b.Entry.Command))
	})
	listed, entries := []OpenKind{}, 0
	for i, k := range kinds {
		if k.Why == "" && k.Clears == 0 {
			k.Entry, k.Why = Entry{}, Arguments
		}
		if k.Clears > 0 {
			entries++
		}
		if i < maxListed || k.Clears > 0 && entries <= maxListed {
			listed = append(listed, *k)
		}
	}
	return listed
}
