package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"slices"

	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/plugin/config"
)

// apply hands the settings, with the grants as last read, to configure if they
// differ from what the module has.
func (g *Gateway) apply(s *settings, configure func(host.Config) error) error {
	grants := g.grantsRead.Load()
	var allowOnce *config.AllowOnce
	if g.options.Place.StateDir() != "" {
		allowOnce = &config.AllowOnce{Grants: grants.live}
	}
	c, err := s.forHost(allowOnce)
	if err != nil {
		return err
	}
	if !bytes.Equal(c.Plugin, g.applied) {
		if err := configure(c); err != nil {
			return err
		}
	}
	g.applied = c.Plugin
	g.settings.Store(s)
	g.grantsApplied.Store(grants)
	return nil
}

// forHost adds what only this host can know: clusters, keys and grants. With
// no store, grants is nil, and denials carry no code.
func (s *settings) forHost(grants *config.AllowOnce) (host.Config, error) {
	c := s.config
	out := host.Config{Env: map[string]string{}, Clusters: map[string]*url.URL{}}
	if c.Guard != nil && grants != nil {
		section := *c.Guard
		own := cmp.Or(section.AllowOnce, &config.AllowOnce{})
		section.AllowOnce = &config.AllowOnce{Grants: slices.Concat(own.Grants, grants.Grants)}
		c.Guard = &section
	}
	if c.Safeguards.ActionSafety != nil {
		safety := *c.Safeguards.ActionSafety
		if safety.Chat != nil {
			chat := *safety.Chat
			connect(&chat.Endpoint, config.EvaluatorChat, out)
			safety.Chat = &chat
		}
		if safety.SystemOne != nil {
			systemOne := *safety.SystemOne
			connect(&systemOne.Endpoint, config.EvaluatorSystemOne, out)
			safety.SystemOne = &systemOne
		}
		c.Safeguards.ActionSafety = &safety
	}
	var err error
	out.Plugin, err = json.Marshal(c)
	return out, err
}

// connect gives a judge a cluster of its own, whatever Envoy's is called, and
// passes on its key alone.
func connect(judge *config.Endpoint, kind config.Evaluator, to host.Config) {
	judge.Cluster = string(kind)
	if target, err := url.Parse(judge.URL); err == nil {
		to.Clusters[judge.Cluster] = target
	}
	if key := os.Getenv(judge.APIKeyEnv); key != "" {
		to.Env[judge.APIKeyEnv] = key
	}
}
