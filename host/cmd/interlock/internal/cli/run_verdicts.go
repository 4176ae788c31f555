package cli

import (
	"cmp"
	"slices"

	"github.com/interlock-dev/interlock/guard/record"
)

const replayHint = "`interlock replay` shows policy lines that clear the routine ones"

// missingVerdicts is why calls got no verdict.
type missingVerdicts struct {
	// leftToAgent counts the calls about which Claude Code asked, and was told nothing.
	leftToAgent int
	hasJudge    bool
	// causes are the judge's, each once and with its remedy.
	causes []string
}

func (m *missingVerdicts) addCause(r record.Record) {
	var cause string
	switch r.Judge {
	case "error":
		cause = "the judge failed (" + cmp.Or(r.JudgeReason, r.Reason) + "): " +
			"check its model, its key and its server, or choose another"
	case "timeout":
		cause = "the judge did not answer in time: " +
			"choose a faster model, or raise safeguards.action_safety.timeout with --config"
	case "indeterminate":
		cause = "the judge was unsure: a stronger model may decide such calls, and " + replayHint
	default:
		cause = r.Reason
	}
	if !slices.Contains(m.causes, cause) && len(m.causes) < summaryLines {
		m.causes = append(m.causes, cause)
	}
}

// remedies say what would have given the calls a verdict.
func (m *missingVerdicts) remedies() []string {
	switch {
	case m.leftToAgent > 0 && !m.hasJudge:
		return []string{"no rule decides such calls, and there is no judge: " +
			"`interlock run --judge MODEL` gives them a verdict, and " + replayHint}
	case m.leftToAgent > 0 && len(m.causes) == 0:
		return []string{"their reply had a form in which no verdict can be reported, such as two calls with one id"}
	}
	return m.causes
}
