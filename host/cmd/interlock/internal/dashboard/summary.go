package dashboard

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

const mostConversations = 6

type byOutcome map[record.Outcome]int

// summary counts the records of a view. A record counts as it does in `interlock log`, even if it is about
// the making of a grant or the masking of a result.
type summary struct {
	Total int `json:"total"`
	// Since and Until are in milliseconds, and 0 if the view leaves them open.
	Since   int64  `json:"since"`
	Until   int64  `json:"until"`
	Command string `json:"command"`
	Chart   chart  `json:"chart"`
	// ByRule has, for each rule that matched, what a filter for it would select.
	ByRule map[string]byOutcome `json:"by_rule"`
	// Rules and Hours count only calls, by exact id and by Unix time. The page uses neither, but programs may.
	Rules map[string]byOutcome `json:"rules"`
	Hours map[int64]byOutcome  `json:"hours"`

	// The view's choice of outcomes does not narrow these.
	Outcomes byOutcome `json:"outcomes"`
	// Masked counts the results that held each kind of secret.
	Masked map[string]int `json:"masked"`
	// Conversations are the latest ones.
	Conversations []conversation `json:"conversations"`

	Log logFacts `json:"log"`
}

type conversation struct {
	ID      string    `json:"id"`
	Agent   string    `json:"agent"`
	Project string    `json:"project"`
	Last    time.Time `json:"last"`
}

func (d *Dashboard) summary(r *http.Request) (summary, error) {
	v, err := viewOf(r)
	if err != nil {
		return summary{}, err
	}
	s := summary{
		Since: millisOf(v.filter.Since), Until: millisOf(v.filter.Until), Command: v.command(d.sources.Files),
		Rules: map[string]byOutcome{}, Hours: map[int64]byOutcome{}, Outcomes: byOutcome{}, Masked: map[string]int{},
		ByRule: map[string]byOutcome{}, Conversations: []conversation{},
	}
	err = d.log.use(func(t *table) {
		s.Log, s.Chart = d.log.facts(), chartFor(v, t)
		for rec := range t.newestFirst(r.Context(), v.anyOutcome()) {
			s.addWhateverOutcome(rec)
			if v.filter.Outcomes == nil || slices.Contains(v.filter.Outcomes, rec.Outcome) {
				s.add(rec)
			}
		}
	})
	s.ByRule = withLongerIDs(s.ByRule)
	return s, err
}

func millisOf(moment time.Time) int64 {
	if moment.IsZero() {
		return 0
	}
	return moment.UnixMilli()
}

func (s *summary) addWhateverOutcome(r record.Record) {
	s.Outcomes[r.Outcome]++
	if r.Outcome == record.Masked {
		s.Masked[r.Kind]++
	}
	isListed := func(c conversation) bool { return c.ID == r.Conversation }
	hasRoom := len(s.Conversations) < mostConversations
	if r.Conversation != "" && hasRoom && !slices.ContainsFunc(s.Conversations, isListed) {
		s.Conversations = append(s.Conversations, conversation{
			ID: r.Conversation, Agent: r.Agent, Project: cmp.Or(r.Project, r.Dir), Last: r.Time,
		})
	}
}

func (s *summary) add(r record.Record) {
	s.Total++
	s.Chart.add(r)
	if r.Rule != "" {
		count(s.ByRule, r.Rule, r.Outcome, 1)
	}
	if r.Source == audit.SourceUser || r.Outcome == record.Masked {
		return
	}
	count(s.Hours, r.Time.Truncate(time.Hour).Unix(), r.Outcome, 1)
	if r.Rule != "" {
		count(s.Rules, r.Rule, r.Outcome, 1)
	}
}

// withLongerIDs adds to each rule those whose ids go on from its own, since a filter for it takes them in.
func withLongerIDs(rules map[string]byOutcome) map[string]byOutcome {
	sums := map[string]byOutcome{}
	for rule, counts := range rules {
		for _, parent := range audit.FiltersFor(rule) {
			if rules[parent] == nil {
				continue
			}
			for outcome, n := range counts {
				count(sums, parent, outcome, n)
			}
		}
	}
	return sums
}

func count[Key comparable](counts map[Key]byOutcome, key Key, outcome record.Outcome, n int) {
	if counts[key] == nil {
		counts[key] = byOutcome{}
	}
	counts[key][outcome] += n
}
