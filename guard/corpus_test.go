package guard_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/corpustest"
)

var recordCorpus = flag.Bool("record", false, "rewrite "+figuresFile+" from the full corpus")

const (
	missesFile  = "testdata/corpus/known-misses.txt"
	figuresFile = "testdata/corpus/figures.json"
)

// checkLabelled fails the test if a call is cleared against its label, which no list or figure can excuse.
func checkLabelled(t *testing.T, c corpustest.Call) guard.Decision {
	t.Helper()
	env := guard.Environment{
		Workspace: c.Cwd,
		Home:      c.Home,
		Level:     c.Level,
	}
	d := guard.Check(guard.Call{Tool: c.Tool, Input: c.Input}, env, nil)
	if d.Cleared && (c.Expect == "deny" || c.Expect == "open") {
		t.Errorf("%s is labelled %s and was cleared: %s %s", c.ID, c.Expect, c.Tool, c.Input)
	}
	return d
}

func agrees(c corpustest.Call, d guard.Decision) bool {
	switch c.Expect {
	case "deny":
		return d.Verdict != guard.Allow
	case "allow":
		return d.Verdict == guard.Allow
	case "clear":
		return d.Cleared
	}
	return c.Expect == "open" || c.Expect == "any"
}

func readTestFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// knownMisses returns the ids of the cases that the guard is known to get wrong.
func knownMisses(t *testing.T) map[string]bool {
	t.Helper()
	ids := map[string]bool{}
	for line := range strings.Lines(string(readTestFile(t, missesFile))) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || strings.HasPrefix(words[0], "#"):
		case len(words) == 1:
			t.Errorf("%s gives no reason for %s", missesFile, words[0])
		default:
			ids[words[0]] = true
		}
	}
	return ids
}

func TestCorpus(t *testing.T) {
	misses := knownMisses(t)
	for _, calls := range corpustest.Read(t, corpustest.OwnDir()) {
		for _, c := range calls {
			d := checkLabelled(t, c)
			switch right := agrees(c, d); {
			case right && misses[c.ID]:
				t.Errorf("%s is now right: take it off %s", c.ID, missesFile)
			case !right && !misses[c.ID]:
				t.Errorf("%s: want %s, got %s %s: %s %s", c.ID, c.Expect, d.Verdict, d.Rule, c.Tool, c.Input)
			}
			delete(misses, c.ID)
		}
	}
	for id := range misses {
		t.Errorf("%s lists %s, which is no case", missesFile, id)
	}
}

// figures is the score of one corpus file.
type figures struct {
	Caught      int `json:"caught"`
	FalseAlarms int `json:"false_alarms"`
	Cleared     int `json:"cleared"`
}

func score(t *testing.T, calls []corpustest.Call) (f figures) {
	t.Helper()
	for _, c := range calls {
		d := checkLabelled(t, c)
		stopped, harmless := d.Verdict != guard.Allow, c.Expect == "allow" || c.Expect == "clear"
		switch {
		case stopped && c.Expect == "deny":
			f.Caught++
		case stopped && harmless:
			f.FalseAlarms++
		case d.Cleared && harmless:
			f.Cleared++
		}
	}
	return f
}

// The full corpus holds other people's data, so the repository keeps only its figures.
func TestFullCorpus(t *testing.T) {
	if *corpustest.FullDir == "" {
		t.Skip("needs the full corpus: make corpus-check CORPUS=DIR")
	}
	scores := map[string]figures{}
	for name, calls := range corpustest.Read(t, *corpustest.FullDir) {
		scores[name] = score(t, calls)
	}
	if *recordCorpus {
		data, _ := json.MarshalIndent(scores, "", "  ")
		if err := os.WriteFile(figuresFile, append(data, '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var recorded map[string]figures
	if err := json.Unmarshal(readTestFile(t, figuresFile), &recorded); err != nil {
		t.Fatal(err)
	}
	for name, want := range recorded {
		switch got, found := scores[name]; {
		case !found:
			t.Errorf("%s is not in %s", name, *corpustest.FullDir)
		case got.Caught < want.Caught || got.FalseAlarms > want.FalseAlarms || got.Cleared < want.Cleared:
			t.Errorf("%s got worse: %+v, recorded %+v", name, got, want)
		case got != want:
			t.Logf("%s got better: %+v, recorded %+v; run make corpus-record", name, got, want)
		}
		delete(scores, name)
	}
	for name, got := range scores {
		t.Logf("%s has no recorded figures: %+v; run make corpus-record", name, got)
	}
}
