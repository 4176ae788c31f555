// Package enforcement says what a gateway enforces: in one line as it starts, and to whoever probes it.
package enforcement

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/ruleids"
	"github.com/interlock-dev/interlock/plugin/config"
)

// Guard is what becomes of a call that the guard denies.
type Guard string

// Only a guard that is On stops a call.
const (
	On      Guard = "on"
	Monitor Guard = "monitor"
	Off     Guard = "off"
)

// Status is what a gateway enforces. Any client may ask for its JSON, which so has no path, address or model name.
type Status struct {
	Guard Guard        `json:"guard"`
	Level policy.Level `json:"level,omitempty"`
	// PolicyFrom names the sources of the policy. Of leaves it to the caller, who knows them.
	PolicyFrom []string `json:"-"`
	// PolicyMonitors says that the policy itself has the mode monitor.
	PolicyMonitors bool `json:"-"`
	// TurnedOff lists the sections of the policy that have "enabled": false.
	TurnedOff        []string `json:"turned_off,omitempty"`
	MonitorRules     []string `json:"monitor_rules,omitempty"`
	PassesUnreadable bool     `json:"passes_unreadable,omitempty"`
	AllowsInChat     bool     `json:"allows_in_chat,omitempty"`
	AnswersCheck     bool     `json:"answers_check,omitempty"`
	Judge            Judge    `json:"judge,omitzero"`
	// Masks names the set of patterns with which secrets are masked.
	Masks config.MaskSet `json:"masks,omitempty"`
	// HasIdleSecrets says that the config has a secrets section that masks nothing.
	HasIdleSecrets bool `json:"-"`
	// Gaps are the rules that allow_degraded has let pass, and for a profile what its policy lacks or relaxes.
	Gaps []string `json:"-"`

	// Profile is empty for the config's own settings. Only those list the Profiles.
	Profile  string   `json:"profile,omitempty"`
	Profiles []Status `json:"-"`
	// ModeVaries tells a probe with no profile that some profile has the other mode.
	ModeVaries bool `json:"mode_varies,omitempty"`
	// Version is the module's, and Config the Hash of its config. Of leaves them to the caller.
	Version string `json:"version,omitempty"`
	Config  string `json:"config,omitempty"`
}

// Judge is the models that are asked about open calls. The zero value is none.
type Judge struct {
	Deciding config.Evaluator `json:"deciding,omitempty"`
	// Model names the deciding judge's model and address, if the caller of Of wants them in the line.
	Model          string           `json:"-"`
	Advising       config.Evaluator `json:"advising,omitempty"`
	EnforceDenials bool             `json:"enforce_denials,omitempty"`
	FailClosed     bool             `json:"fail_closed,omitempty"`
}

// Of describes a config under the policy in force. getenv gives the safety variables, and may be nil.
func Of(c *config.Config, snapshot *policy.Snapshot, getenv func(string) string) Status {
	load := func(profile string) *policy.Snapshot { return guard.LoadPolicy(c.Guard.WithProfile(profile).Sources()) }
	return OfLoaded(c, snapshot, load, getenv)
}

// ProfilePolicy gives the policy of a profile that has one of its own.
type ProfilePolicy func(profile string) *policy.Snapshot

// OfLoaded is Of for a caller that has already loaded the profiles' policies.
func OfLoaded(c *config.Config, snapshot *policy.Snapshot, policyOf ProfilePolicy, getenv func(string) string) Status {
	s := settingsOf(c, snapshot, getenv)
	if c.Guard != nil {
		s.Gaps, s.Profiles = unknownRules(c.Guard.MonitorRules), profilesOf(c, snapshot, policyOf, getenv)
	}
	return s
}

func unknownRules(monitored []string) (gaps []string) {
	for _, name := range ruleids.Unknown(monitored) {
		gaps = append(gaps, "monitor_rules names "+printable(name)+", which is no rule of this release")
	}
	return gaps
}

// settingsOf leaves out the gaps and the profiles, since a health check may probe every few seconds.
func settingsOf(c *config.Config, snapshot *policy.Snapshot, getenv func(string) string) Status {
	safety := c.Safeguards.ActionSafety
	s := Status{Guard: Off, AnswersCheck: safety != nil, Judge: judgeOf(safety)}
	if c.Secrets != nil {
		s.Masks, s.HasIdleSecrets = c.Secrets.Mask, c.Secrets.Mask == ""
	}
	if c.Guard == nil {
		return s
	}
	s.Guard, s.PolicyMonitors = Monitor, snapshot.Mode("") == policy.Monitor
	s.Level = snapshot.Safety(policy.Level(c.Guard.Level), getenv).Level
	s.TurnedOff = TurnedOff(snapshot)
	if c.Guard.Mode != config.Monitor {
		s.Guard, s.MonitorRules, s.PassesUnreadable = On, c.Guard.MonitorRules, c.Guard.Unreadable == config.Pass
		s.AllowsInChat = c.Guard.AllowInChat
	}
	return s
}

func judgeOf(safety *config.ActionSafety) Judge {
	if safety == nil || cmp.Or(safety.Evaluator, config.EvaluatorGuard) == config.EvaluatorGuard {
		return Judge{}
	}
	j := Judge{Deciding: safety.Evaluator, EnforceDenials: safety.EnforceDenials, FailClosed: safety.FailClosed}
	if safety.Evaluator == config.EvaluatorSystemOne && safety.SystemOne.Mode != config.Enforce {
		j.Deciding, j.Advising = "", config.EvaluatorSystemOne
		if safety.Chat != nil {
			j.Deciding = config.EvaluatorChat
		}
	}
	return j
}

// StopsNoCommand reports whether the policy turns off the rules against destructive commands.
func (s Status) StopsNoCommand() bool { return slices.Contains(s.TurnedOff, CommandProtection) }

// TurnsOffCommands is StopsNoCommand for a policy alone.
func TurnsOffCommands(snapshot *policy.Snapshot) bool {
	return Status{TurnedOff: TurnedOff(snapshot)}.StopsNoCommand()
}

// CommandProtection is the section of the policy that has those rules.
const CommandProtection = "destructive_command_protection"

// TurnedOff lists the protections that have "enabled": false.
func TurnedOff(snapshot *policy.Snapshot) (sections []string) {
	for _, field := range snapshot.Report().Fields {
		if strings.HasSuffix(field.Name, "_protection.enabled") && field.Value == "false" {
			sections = append(sections, strings.TrimSuffix(field.Name, ".enabled"))
		}
	}
	return sections
}

// DefaultPolicy stands in PolicyFrom where nothing changes the built-in rules.
const DefaultPolicy = "the defaults"

// ConfigPolicy is PolicyFrom for a config, called name, that takes in no policy files.
func ConfigPolicy(section *config.Guard, name string) []string {
	switch {
	case section == nil:
		return nil
	case section.HasPolicy() || section.Project.HasPolicy() || section.Machine.HasPolicy():
		return []string{name}
	default:
		return []string{DefaultPolicy}
	}
}
