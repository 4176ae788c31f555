package dashboard

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

func writeLog(tb testing.TB, path string, records ...record.Record) {
	var text strings.Builder
	for _, r := range records {
		r.Version = record.Version
		text.WriteString("[warning] " + r.LogLine() + "\n")
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		tb.Fatal(err)
	}
}

// Each figure must be what `interlock log` lists for the view to which the figure leads. The zones are half
// and three quarters of an hour off UTC; in Santiago a midnight is skipped, and on Lord Howe half an hour.
func TestEveryCountIsTheLogs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 9))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	start := time.Date(2025, 9, 4, 0, 0, 0, 0, time.UTC)
	records := make([]record.Record, 500)
	for i := range records {
		records[i] = record.Record{
			Time:   start.Add(time.Duration(random.IntN(6*96)+random.IntN(2)*28*96) * 15 * time.Minute),
			Source: pick("hook", "user"), Outcome: audit.Outcomes[random.IntN(len(audit.Outcomes))],
			Project: pick("/src/app", "/src/app-admin", "/src/app/web"), Rule: pick("", "a.b", "a.b.c", "a.bc"),
			Agent: pick("codex", "claude-code"), Profile: pick("", "pay"), Conversation: pick("x", "y"),
			Subject: pick("ls", "rm -r Build"), Verdict: pick("allow", "deny"),
		}
	}
	file := filepath.Join(t.TempDir(), "envoy.log")
	writeLog(t, file, records...)
	d, _ := open(t, `{"version":1}`, file)

	choices := map[string][]string{
		"since":   {"2025-09-06", "2025-09-07", "2025-09-07 22:45", "2025-10-04T23:00"},
		"until":   {"2025-09-08", "2025-09-08 00:50", "2025-10-06", "2027-01-01"},
		"project": {"/src/app", "/src"}, "rule": {"a", "a.b"}, "agent": {"claude"}, "profile": {"PAY", ","},
		"conversation": {"x"}, "search": {"build"}, "verdict": {"deny"}, "outcome": {"granted", "stopped,masked"},
	}
	barsSeen := 0
	for range 150 {
		query := url.Values{"zone": {pick("Asia/Kolkata", "Asia/Kathmandu", "America/Santiago", "Australia/Lord_Howe")}}
		for _, name := range slices.Sorted(maps.Keys(choices)) {
			if random.IntN(5) == 0 || (name == "since" || name == "until") && random.IntN(3) > 0 {
				query.Set(name, pick(choices[name]...))
			}
		}
		// expect compares a figure with the log, after changes that are pairs of a name and a value.
		expect := func(what string, got int, changes ...string) {
			changed := maps.Clone(query)
			for pair := range slices.Chunk(changes, 2) {
				changed.Set(pair[0], pair[1])
			}
			if want := matches(records, changed); got != want {
				t.Fatalf("%s of %v, with %q: %d, and the log has %d", what, query, changes, got, want)
			}
		}
		s := get[summary](t, d, "summary?"+query.Encode())
		expect("the total", s.Total)
		expect("the list", len(get[[]listed](t, d, "decisions?limit=1000&"+query.Encode())))
		for _, outcome := range audit.Outcomes {
			expect("a tile", s.Outcomes[outcome], "outcome", string(outcome))
		}
		for rule, counts := range s.ByRule {
			expect("a rule", sum(counts), "rule", rule)
		}
		inBars := 0
		for _, b := range s.Chart.Bars {
			expect("a bar", sum(b.Counts), "since", b.Since, "until", b.Until)
			inBars, barsSeen = inBars+sum(b.Counts), barsSeen+min(1, sum(b.Counts))
		}
		expect("all the bars", inBars)
	}
	if barsSeen < 500 {
		t.Errorf("only %d bars had anything to count", barsSeen)
	}
}

func matches(records []record.Record, query url.Values) (n int) {
	filter := must(audit.Selection{
		Since: query.Get("since"), Until: query.Get("until"), Agent: query.Get("agent"), Rule: query.Get("rule"),
		Project: query.Get("project"), Conversation: query.Get("conversation"), Search: query.Get("search"),
		Verdicts: query["verdict"], Outcomes: query["outcome"], Profiles: query["profile"],
	}.Filter(time.Now().In(must(time.LoadLocation(query.Get("zone"))))))
	for _, r := range records {
		if filter.Match(r) {
			n++
		}
	}
	return n
}

func sum(counts byOutcome) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

func TestCountsFollowTheFiles(t *testing.T) {
	dir := t.TempDir()
	live, rotated, spare := filepath.Join(dir, "envoy.log"), filepath.Join(dir, "envoy.log.1"), filepath.Join(dir, "spare")
	calls := func(from, to int) (records []record.Record) {
		for i := from; i < to; i++ {
			records = append(records, record.Record{Time: time.Unix(int64(1e9+i), 0).UTC(), Outcome: record.Stopped})
		}
		return records
	}
	writeLog(t, live, calls(0, 3)...)
	byName, _ := open(t, `{"version":1}`, live)
	byPattern, _ := open(t, `{"version":1}`, live+"*")
	rename := func(from, to string) { must(0, os.Rename(from, to)) }
	for _, step := range []struct {
		name              string
		change            func()
		ofName, ofPattern int
	}{
		{"as it is", func() {}, 3, 3},
		{"grown", func() { writeLog(t, live, calls(0, 4)...) }, 4, 4},
		{"replaced by a copy", func() { writeLog(t, spare, calls(0, 4)...); rename(spare, live) }, 4, 4},
		{"renamed", func() { rename(live, rotated) }, 0, 4},
		{"opened anew", func() { writeLog(t, live, calls(4, 6)...) }, 2, 6},
		{"copied, cut and longer again", func() { writeLog(t, rotated, calls(4, 6)...); writeLog(t, live, calls(6, 9)...) }, 3, 5},
		{"the old one removed", func() { must(0, os.Remove(rotated)) }, 3, 3},
	} {
		step.change()
		for d, want := range map[*Dashboard]int{byName: step.ofName, byPattern: step.ofPattern} {
			got := get[summary](t, d, "summary")
			if isMissing := want == 0; got.Total != want || (len(got.Log.Gaps) > 0) != isMissing {
				t.Errorf("%s, %v: %d records and the gaps %q, want %d", step.name, d.sources.Files, got.Total, got.Log.Gaps, want)
			}
		}
	}
}

func TestTableKeepsEveryField(t *testing.T) {
	want := record.Record{Version: 7, Secrets: 3, Time: time.Unix(1e9, 5).UTC()}
	for field, value := range reflect.ValueOf(&want).Elem().Fields() {
		if value.Kind() == reflect.String {
			value.SetString(field.Name)
		} else if value.IsZero() {
			t.Fatalf("give %s a value", field.Name)
		}
	}
	held := newTable()
	held.add(want)
	if got := slices.Collect(held.oldestFirst(t.Context(), audit.Filter{})); !slices.Equal(got, []record.Record{want}) {
		t.Errorf("%+v", got)
	}
}

func TestCommandIsQuotedAndKeepsTheBrowsersDay(t *testing.T) {
	d, _ := open(t, `{"version":1}`, "my logs/*")
	query := url.Values{"zone": {"Pacific/Chatham"}, "since": {"2026-01-05"}, "until": {"90m"}, "search": {"$(x) it's"}}
	want := fmt.Sprintf(`interlock log -n 0 --since 2026-01-05T00:00:00+13:45 --until 90m --search %s --file 'my logs/*'`,
		`"\$(x) it's"`)
	if got := get[summary](t, d, "summary?"+query.Encode()).Command; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
