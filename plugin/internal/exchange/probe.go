package exchange

import (
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/version"
)

// isProbe reports whether a request asks what is enforced here. Only a GET does, so the header changes
// nothing for a model request.
func isProbe(h platform.Headers) bool {
	return h.Get(enforcement.ProbeHeader) != "" && h.Get(":method") == "GET"
}

func (s *stream) answerProbe() platform.Action {
	f := s.exchange.filter
	settings := f.settings.For(f.profileIn(s.proxy.Request()))
	snapshot, getenv := settings.PolicyOutsideProjects()
	status := enforcement.OfProfile(f.config, settings.Profile(), snapshot, getenv)
	status.Version, status.Config = version.String(), f.hash
	headers := [][2]string{{"content-type", "application/json"}, {"cache-control", "no-store"}}
	s.proxy.Respond(200, headers, status.Answer())
	return platform.Pause
}
