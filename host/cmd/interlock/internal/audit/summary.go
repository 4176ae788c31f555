package audit

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/internal/refusal"
)

// Summary says how many calls the rules met, and whose, for each thing that became of such calls.
type Summary struct {
	// Records counts all that were summed up, and First and Last are the times of the oldest and the newest.
	Records int       `json:"records"`
	First   time.Time `json:"first,omitzero"`
	Last    time.Time `json:"last,omitzero"`
	// Monitored is what enforcing would stop.
	Monitored Group `json:"monitored"`
	Stopped   Group `json:"stopped"`
	Asked     Group `json:"asked"`
	Flagged   Group `json:"flagged"`
	Granted   Group `json:"granted"`
	// WouldAsk counts the monitored calls that a hook would put to the user, if its agent can ask.
	WouldAsk int `json:"would_ask"`
	// CutOff counts the records that earlier releases made when a stream broke. They are in no group.
	CutOff int `json:"cut_off"`
	// Gaps are the parts of the logs that no count takes in.
	Gaps []Gap `json:"gaps,omitempty"`
}

// Count is a number of calls, and who made them.
type Count struct {
	Calls int `json:"calls"`
	// People counts the different identities.
	People int `json:"people"`
	// Unidentified counts the calls that have no identity, and so add nobody to People.
	Unidentified int `json:"calls_without_identity"`
}

// Group is the calls that had one outcome.
type Group struct {
	Count
	// Rules has the rule with the most calls first.
	Rules []RuleCount `json:"rules"`
}

// RuleCount is one rule's part of a group.
type RuleCount struct {
	Rule string `json:"rule"`
	Count
	// Subject is the command or path that the rule met most often.
	Subject string `json:"subject,omitempty"`
}

// Summariser sums up records, in any order. It holds no record, only a hash for each identity and subject.
type Summariser struct {
	summary Summary
	seed    maphash.Seed
	groups  map[record.Outcome]*groupTally
}

type groupTally struct {
	callers
	rules map[string]*ruleTally
}

type ruleTally struct {
	callers
	subjects  map[uint64]int
	commonest string
	most      int
}

type callers struct {
	calls, unidentified int
	people              map[uint64]struct{}
}

// NewSummariser starts with no records.
func NewSummariser() *Summariser {
	s := &Summariser{seed: maphash.MakeSeed(), groups: map[record.Outcome]*groupTally{}}
	for outcome := range s.summary.groups() {
		s.groups[outcome] = &groupTally{rules: map[string]*ruleTally{}}
	}
	return s
}

func (s *Summary) groups() map[record.Outcome]*Group {
	return map[record.Outcome]*Group{
		record.Monitored: &s.Monitored, record.Stopped: &s.Stopped, record.Asked: &s.Asked,
		record.Flagged: &s.Flagged, record.Granted: &s.Granted,
	}
}

// Add is a visitor that never fails.
func (s *Summariser) Add(r record.Record) error {
	sum := &s.summary
	if sum.Records == 0 || r.Time.Before(sum.First) {
		sum.First = r.Time.UTC()
	}
	if sum.Records == 0 || r.Time.After(sum.Last) {
		sum.Last = r.Time.UTC()
	}
	sum.Records++
	if r.Rule == refusal.CutOffCall.ID {
		sum.CutOff++
		return nil
	}
	group := s.groups[r.Outcome]
	if group == nil || r.Source == SourceUser {
		return nil
	}
	if r.Outcome == record.Monitored && r.Source == "hook" && r.Verdict == string(guard.Ask) {
		sum.WouldAsk++
	}
	name := cmp.Or(r.Rule, r.Stage)
	rule := group.rules[name]
	if rule == nil {
		rule = &ruleTally{subjects: map[uint64]int{}}
		group.rules[name] = rule
	}
	group.add(s.seed, r.Identity)
	rule.add(s.seed, r.Identity)
	rule.addSubject(s.seed, r.Subject)
	return nil
}

func (c *callers) add(seed maphash.Seed, identity string) {
	c.calls++
	// An identity that looked like a secret was redacted, and then reads the same for everyone.
	if identity == "" || strings.Contains(identity, redact.Mask) {
		c.unidentified++
		return
	}
	if c.people == nil {
		c.people = map[uint64]struct{}{}
	}
	c.people[maphash.String(seed, identity)] = struct{}{}
}

func (c *callers) count() Count {
	return Count{Calls: c.calls, People: len(c.people), Unidentified: c.unidentified}
}

func (t *ruleTally) addSubject(seed maphash.Seed, subject string) {
	if subject == "" {
		return
	}
	key := maphash.String(seed, subject)
	t.subjects[key]++
	// A tie goes by the alphabet, so that the order of the files does not matter.
	if n := t.subjects[key]; n > t.most || n == t.most && subject < t.commonest {
		t.commonest, t.most = subject, n
	}
}

// Summary gives the counts so far.
func (s *Summariser) Summary() Summary {
	summary := s.summary
	for outcome, group := range summary.groups() {
		tally := s.groups[outcome]
		*group = Group{Count: tally.count(), Rules: []RuleCount{}}
		for name, rule := range tally.rules {
			group.Rules = append(group.Rules, RuleCount{Rule: name, Count: rule.count(), Subject: rule.commonest})
		}
		slices.SortFunc(group.Rules, func(a, b RuleCount) int {
			return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Rule, b.Rule))
		})
	}
	return summary
}
