package gate

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/internal/refusal"
)

const maxField = 256

// shorten bounds and redacts text that a client or a model chose.
func shorten(text string) string { return redact.Excerpt(text, maxField) }

// record counts a decision, adds who made the call and where, and logs it. Each call gets here once.
func (g *Gate) record(e *entry) {
	e.recorded = true
	if e.decision.Verdict == "" { // The guard was not asked.
		return
	}
	line, host := e.line, g.host
	if e.decision.Rule == refusal.CutOffCall.ID {
		// Nobody proposed anything wrong, so this must not stand among the denials.
		g.count("cut-off", "")
		host.Log(platform.Info, "a reply ended before one of its calls was settled, in the request "+
			strconv.Quote(shorten(g.caller.RequestID)))
		return
	}
	g.count(verdictLabel(line.Outcome), e.decision.Family())
	level := platform.Warn
	if e.decision.Verdict == guard.Allow && line.Outcome != record.Unjudged {
		if level = platform.Info; !g.settings.log.Allowed && !e.destroysFile() {
			return
		}
	}
	g.settings.sign(&line, g.caller, host)
	line.Project, line.Dir = shorten(g.context.Environment.Workspace), shorten(e.dir)
	line.Tool = shorten(e.Name())
	if line.Judge = e.answer.Outcome; e.answer.Reason != "" {
		line.JudgeReason = loggedReason(e.answer.Reason, g.context.Conversation.UserRequest)
	}
	host.Log(level, line.LogLine())
}

func (g *Gate) count(verdict, family string) {
	g.host.Count("interlock_calls_total.api=" + g.caller.API + ".verdict=" + verdict +
		".family=" + cmp.Or(family, "none") + g.settings.ProfileLabel())
}

func (s *Settings) sign(line *record.Record, c Caller, host platform.Host) {
	line.Time, line.Source = host.Now().UTC(), "gateway"
	line.Agent, line.API, line.Profile = c.Agent, c.API, s.profile
	line.RequestID, line.Identity = shorten(c.RequestID), shorten(c.Identity)
	line.Conversation, line.Model = shorten(c.Conversation), shorten(c.Model)
}

// destroysFile reports whether the log must lead to the call's copy, because the call is known to need it.
func (e *entry) destroysFile() bool {
	isKnown := func(s guard.Stake) bool { return s.Change != guard.MayChange }
	return e.line.Copy != "" && slices.ContainsFunc(e.decision.AtStake, isKnown)
}

func verdictLabel(outcome record.Outcome) string {
	switch outcome {
	case record.Stopped, record.Flagged:
		return "deny"
	case record.Allowed:
		return "allow"
	default:
		return string(outcome)
	}
}
