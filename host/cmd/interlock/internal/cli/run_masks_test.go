package cli

import (
	"strconv"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/launch"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/plugin/config"
)

func masked(kind, tool string, secrets int) record.Record {
	return record.Record{
		Source: "gateway", Verdict: "mask", Outcome: record.Masked, Kind: kind, Tool: tool, Secrets: secrets,
	}
}

func TestMasksDoNotPushStoppedCallsOutOfRunsSummary(t *testing.T) {
	var out strings.Builder
	summary := runSummary{used: true, out: &console{w: &out}}
	summary.decided(stoppedReset)
	for i := range summaryLines + 5 {
		summary.decided(masked("github-token", "Bash", 2))
		summary.decided(masked("password", "tool\x1b"+strconv.Itoa(i), 1))
	}
	summary.print()
	for _, want := range []string{
		"interlock: 1 call was stopped", "git reset --hard", "masked 75 secrets,",
		"  masked 50 secrets (github-token) in the output of Bash\n", "  and 6 of other kinds or tools\n",
	} {
		if got := out.String(); !strings.Contains(got, want) || strings.Contains(got, "\x1b") {
			t.Errorf("want %q in %s", want, got)
		}
	}
}

func TestRunSaysWhatIsNotMaskedOnlyIfItMasks(t *testing.T) {
	plan := launch.Plan{Unguarded: []string{"a provider"}, Compresses: "a flag"}
	for _, set := range []config.MaskSet{"", config.MaskV1} {
		var out strings.Builder
		summary := runSummary{out: &console{w: &out}, masks: maskTally{gaps: maskingGaps(plan)}}
		summary.enforcing(enforcement.Status{Guard: enforcement.On, Masks: set})
		summary.hold()
		summary.print()
		// A warning is given before the agent starts, and again after it ends.
		for text, times := range map[string]int{"not masked: a provider": 2, "refused: a flag": 2, "no secret was": 1} {
			if set == "" {
				times = 0
			}
			if strings.Count(out.String(), text) != times {
				t.Errorf("want %q %d times in %s", text, times, &out)
			}
		}
	}
}

func TestAllowPassesOverMasks(t *testing.T) {
	withAuditLog(t, stoppedReset, masked("github-token", "Bash", 1))
	got := transcriptOf(allowAtATerminal(false), "n\n")
	if !strings.Contains(got, "with the code 01234567") || strings.Contains(got, "mask") {
		t.Error(got)
	}
}
