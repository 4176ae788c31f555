package exchange

import (
	"errors"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
)

// Filter is a loaded config, from which exchanges are made.
type Filter struct {
	config   *config.Config
	settings *gate.Settings
	others   otherPosts
}

// NewFilter parses and checks a config.
func NewFilter(configuration []byte, startup platform.Startup, machine gate.Machine) (platform.Filter, error) {
	c, err := config.Parse(configuration)
	if err != nil {
		return nil, err
	}
	if c.Guard != nil && c.Guard.PolicyFiles {
		// The interlock command reads the files itself, and does not pass the key on.
		return nil, errors.New("guard.policy_files works only with the interlock command, since the module reads " +
			"no files: remove the key, and put the policy in guard.policy, guard.rules and guard.rulebooks")
	}
	settings, err := gate.NewSettings(c, startup, machine)
	if err != nil {
		return nil, err
	}
	announce(c, settings.Policy(), startup)
	return &Filter{config: c, settings: settings}, nil
}

// newExchange starts on one request and its reply. ready is called when a
// judge's verdicts end a wait.
func (f *Filter) newExchange(host platform.Host, ready func()) *Exchange {
	return &Exchange{filter: f, host: host, ready: ready}
}

func (f *Filter) readsReplies() bool {
	return f.config.Guard != nil || f.config.Safeguards.ActionSafety != nil || f.settings.Masks()
}

// refusesUnreadable holds under masking too, because a call that is not read may write a mask.
func (f *Filter) refusesUnreadable() bool {
	passes := f.config.Guard != nil && f.config.Guard.Unreadable == config.Pass
	return (f.settings.Enforces() || f.settings.Masks()) && !passes
}
