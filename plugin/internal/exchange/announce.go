package exchange

import (
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/version"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
)

// announce logs what a config enforces. What it fails to enforce is a warning, since many gateways log nothing lower.
func (f *Filter) announce(startup platform.Startup) {
	snapshot := f.settings.Policy()
	policyOf := func(profile string) *policy.Snapshot { return f.settings.For(profile).Policy() }
	status := enforcement.OfLoaded(f.config, snapshot, policyOf, nil)
	status.PolicyFrom = enforcement.ConfigPolicy(f.config.Guard, "the config")
	status.Version, status.Config = version.String(), f.hash
	startup.Log(platform.Info, enforcement.Marker+status.String())
	if warning := status.Warning(); warning != "" {
		startup.Log(platform.Warn, enforcement.Marker+warning)
	}
	for _, problem := range snapshot.Problems() {
		startup.Log(platform.Warn, enforcement.Marker+"the policy is degraded: "+problem.String())
	}
}

// Gauges implements platform.Filter. The version is the last label, because it has dots.
func (f *Filter) Gauges() []string {
	nameOf := func(s *gate.Settings) string {
		return "interlock_info.mode=" + s.Mode() + ".config=" + f.hash + s.ProfileLabel() + ".version=" + version.String()
	}
	names := []string{nameOf(f.settings)}
	if f.config.Guard != nil {
		for profile := range f.config.Guard.Profiles {
			names = append(names, nameOf(f.settings.For(profile)))
		}
	}
	return names
}
