package gateway

import (
	"strings"
	"testing"
)

func TestAReloadWarnsOfAProfileThatLosesItsProtection(t *testing.T) {
	b := newBench(t)
	b.options.Local, b.options.Module = true, nil
	b.configure("guard: {profile_header: x-team, profiles: {a: {}}}")
	b.start()
	b.configure("guard: {profile_header: x-team, " +
		"profiles: {a: {policy: {destructive_command_protection: {enabled: false}}}}}")
	b.wantNotice("reloaded")
	b.wantNotice("in the profile a", "most destructive commands run")
}

func TestTheEnvironmentRaisesAProfileToo(t *testing.T) {
	b := newBench(t)
	t.Setenv("INTERLOCK_LEVEL", "strict")
	b.configure("guard: {profile_header: x-team, profiles: {bare: {}, low: {level: standard}, own: {policy: {}}}}")
	loaded, err := b.options.load()
	if err != nil {
		t.Fatal(err)
	}
	for name := range loaded.config.Guard.Profiles {
		if level := loaded.config.Guard.WithProfile(name).Level; level != "strict" {
			t.Errorf("%s has the level %q", name, level)
		}
	}
	// A switch is passed on as a project's policy, which the profile's own would replace.
	t.Setenv("CC_SAFETY_NET_PARANOID_RM", "1")
	if _, err := b.options.load(); err == nil || !strings.Contains(err.Error(), "the profile own") {
		t.Errorf("got %v", err)
	}
}
