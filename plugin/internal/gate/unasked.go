package gate

import (
	"cmp"

	"github.com/interlock-dev/interlock/internal/platform"
)

// BackendAnswered notes that the backend wrote the safeguard results itself, so ours will not be sent.
func (g *Gate) BackendAnswered() { g.backendAnswered = true }

// MayAskJudges reports whether a verdict could be enforced, monitored or reported, as far as the request shows.
func (g *Gate) MayAskJudges() bool {
	return g.settings.UsesModel() && (g.settings.safety.EnforceDenials || g.Reports())
}

// WarnOfNoEnvelope says that the judge, if there is one, is of no use to a request without an envelope.
func (s *Settings) WarnOfNoEnvelope(host platform.Host, agent string) {
	s.warnUnasked(host, agent, "no-envelope", "that do not ask for verdicts, as only Claude Code's in auto mode do")
}

func (s *Settings) warnOfBackend(host platform.Host, agent string) {
	s.warnUnasked(host, agent, "backend", "for which the backend gives the verdicts itself")
}

// warnUnasked logs once for each agent and cause, across all workers.
func (s *Settings) warnUnasked(host platform.Host, agent, cause, which string) {
	if s.judges == nil || !host.Claim("interlock.unasked."+cause+"."+agent) {
		return
	}
	remedy := "set safeguards.action_safety.enforce_denials"
	if s.guard == nil {
		remedy = "add a guard section and " + remedy
	}
	host.Log(platform.Warn, "the judge is not asked about requests from "+cmp.Or(agent, "an unknown agent")+
		" "+which+". To have their calls judged, "+remedy)
}
