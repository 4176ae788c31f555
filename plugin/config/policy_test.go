package config

import (
	"strings"
	"testing"
)

func TestPolicyFilesGoWithNoInlinePolicy(t *testing.T) {
	for key, value := range map[string]string{
		"policy": `{"version":1}`, "rules": `{"version":1,"rules":[]}`, "rulebooks": `["{"]`, "project": `{}`,
		"machine": `{}`,
	} {
		_, err := Parse([]byte(`{"guard":{"policy_files":true,"` + key + `":` + value + `}}`))
		if err == nil || !strings.Contains(err.Error(), "guard.policy_files and guard."+key+" ") {
			t.Errorf("%s: got %v", key, err)
		}
	}
	if _, err := Parse([]byte(`{"guard":{"policy_files":true,"level":"strict","policy":null}}`)); err != nil {
		t.Error(err)
	}
}

func TestThePolicysModeBecomesTheGuards(t *testing.T) {
	for section, want := range map[string]Mode{
		`"policy":{}`:                 "",
		`"policy":{"mode":"monitor"}`: Monitor,
		`"policy":{"mode":"monitor"},"allow_degraded":true`: Monitor,
		`"policy":{"mode":"monitor"},"mode":"enforce"`:      Enforce,
		`"policy":{"mode":"enforce"},"mode":"monitor"`:      Enforce,
		`"machine":{"policy":{}},"mode":"monitor"`:          Enforce,
		`"machine":{"policy":{"mode":"monitor"}}`:           Monitor,
	} {
		if c, err := Parse([]byte(`{"guard":{` + section + `}}`)); err != nil || c.Guard.Mode != want {
			t.Errorf("%s: got %+v, %v", section, c, err)
		}
	}
}

func TestAProfileIsLaidOverTheMachinesPolicy(t *testing.T) {
	const start = `{"guard":{"machine":{"policy":{"safety":{"level":"strict"}}},"profile_header":"x-team","profiles":`
	c, err := Parse([]byte(start + `{"web":{"policy":{"safety":{"level":"standard"}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if s := c.Guard.WithProfile("web").Snapshot(); !s.Safety("", nil).FailClosed || len(s.Relaxations()) != 1 {
		t.Errorf("got %+v", s.Report())
	}
	_, err = Parse([]byte(start + `{"web":{"policy":{"mode":"monitor"}}}}}`))
	if err == nil || !strings.Contains(err.Error(), "guard.profiles.web.policy") {
		t.Errorf("a profile's policy set the mode: %v", err)
	}
}
