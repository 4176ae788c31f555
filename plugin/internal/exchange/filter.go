package exchange

import (
	"errors"
	"strings"

	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/config"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/room"
)

// Filter is a loaded config, from which exchanges are made.
type Filter struct {
	config *config.Config
	// hash tells this config from others.
	hash string
	// settings are the config's own, and lead to those of its profiles.
	settings *gate.Settings
	room     *room.Room
	others   otherPosts
}

// NewFilter parses and checks a config. Filters that run in one memory must be given one room.
func NewFilter(
	configuration []byte, startup platform.Startup, machine gate.Machine, shared *room.Room,
) (platform.Filter, error) {
	c, err := config.Parse(configuration)
	if err != nil {
		return nil, err
	}
	if c.Guard != nil && c.Guard.PolicyFiles {
		// The interlock command reads the files itself, and does not pass the key on.
		return nil, errors.New("guard.policy_files works only with the interlock command, since the module reads " +
			"no files: remove the key, and put the policy in the config, as `interlock policy bundle` does")
	}
	settings, err := gate.NewSettings(c, startup, machine)
	if err != nil {
		return nil, err
	}
	f := &Filter{config: c, hash: enforcement.Hash(c), settings: settings, room: shared}
	f.announce(startup)
	return f, nil
}

// newExchange starts on one request and its reply. ready is called when a
// judge's verdicts end a wait.
func (f *Filter) newExchange(proxy platform.Host, ready func()) *Exchange {
	x := &Exchange{filter: f, settings: f.settings, proxy: proxy, ready: ready}
	x.host, x.share = &streamHost{Host: proxy, exchange: x}, f.room.Join(x)
	return x
}

// profileIn is the name that a request gives its profile. It is empty if the config has no profiles.
func (f *Filter) profileIn(h platform.Headers) string {
	if f.config.Guard == nil || len(f.config.Guard.Profiles) == 0 {
		return ""
	}
	// A proxy may have joined several values with commas, which no profile's name has.
	names := trustedHeader(h, f.config.Guard.ProfileHeader)
	return strings.TrimSpace(names[strings.LastIndexByte(names, ',')+1:])
}

func (f *Filter) readsReplies() bool {
	return f.config.Guard != nil || f.config.Safeguards.ActionSafety != nil || f.settings.Masks()
}
