package gate

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// result is what safeguard_results says about a call. Those before approved have no verdict.
type result uint8

const (
	// unavailable is the zero value, so that a call which was never checked is never approved.
	unavailable result = iota
	timedOut
	forJudge
	// An open call is left out of the results, so the client applies its own rules to it.
	open
	approved
	flagged
	flaggedByJudge
)

const wholeCheckUnavailable = `{"type":"unavailable"}`

// Results is the value of safeguard_results. It is asked for once.
func (g *Gate) Results() rawjson.Value {
	g.reported = true
	void := g.resultsVoid || !g.idsAreDistinct()
	for _, e := range g.entries {
		if e.State == wire.Released && (void || e.result < approved) {
			g.host.Count("interlock_calls_without_verdict_total.api=" + g.caller.API)
		}
	}
	return rawjson.Value(`[{"type":"dangerous_tool_use","status":` + g.status(void) + `}]`)
}

func (g *Gate) status(void bool) string {
	if void {
		return wholeCheckUnavailable
	}
	var verdicts []byte
	for _, e := range g.entries {
		if e.result < approved && g.settings.safety.UnavailableScope == config.ScopeCheck {
			return wholeCheckUnavailable
		}
		if e.result == open {
			continue
		}
		if verdicts != nil {
			verdicts = append(verdicts, ',')
		}
		verdicts = append(verdicts, string(rawjson.Quote(e.ID))+":"+e.verdict()...)
	}
	return `{"type":"available","tool_uses":{` + string(verdicts) + `}}`
}

func (e *entry) verdict() string {
	switch e.result {
	case approved:
		return `{"type":"evaluated","outcome":"not_flagged"}`
	case flagged:
		return `{"type":"evaluated","outcome":"flagged","explanation":` +
			string(rawjson.Quote(e.decision.Explanation())) + `}`
	case flaggedByJudge:
		return `{"type":"evaluated","outcome":"flagged"}`
	case timedOut:
		return `{"type":"unavailable","reason":"timeout"}`
	default:
		return `{"type":"unavailable","reason":"error"}`
	}
}

// idsAreDistinct matters because two calls with one id would both run on one verdict.
func (g *Gate) idsAreDistinct() bool {
	seen := make(map[string]bool, len(g.entries))
	for _, e := range g.entries {
		if e.ID == "" || seen[e.ID] {
			return false
		}
		seen[e.ID] = true
	}
	return true
}
