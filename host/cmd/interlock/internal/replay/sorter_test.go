package replay

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
)

func TestSorterSaysNothingOfWhatTheLogLacks(t *testing.T) {
	sorter := NewSorter(policy.Sources{})
	for subject, want := range map[string]SortedCall{
		"ls src":           {Name: "ls"},
		"ls src/a src/b…":  {Name: "ls", Why: Partial},
		"acme lint a":      {Name: "acme lint", Entry: `{"command": "acme lint *"}`},
		"acme lint a b c…": {Name: "acme lint", Why: Partial},
		"python x.py":      {Name: "python", Why: NeedsJudge},
	} {
		if got := sorter.Sort(record.Record{Tool: "Bash", Subject: subject, Project: "/home/dev/shop"}); got != want {
			t.Errorf("%s: %+v", subject, got)
		}
	}
}
