package config

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func withProfiles(guard, profiles string) string {
	return `{"guard":{` + guard + `"profile_header":"x-team","profiles":{` + profiles + `}}}`
}

func TestAProfilesFaultIsNamed(t *testing.T) {
	const policy = `"a":{"policy":{"version":1}}`
	for config, want := range map[string]string{
		`{"guard":{"profiles":{"a":{}}}}`:                       "needs guard.profile_header",
		`{"guard":{"profile_header":"x-team:"}}`:                "not the name of a header",
		`{"guard":{"profile_header":"X-Api-Key"}}`:              "holds a credential",
		`{"guard":{"profile_header":"x","profiles":["a"]}}`:     "guard.profiles: expected keys and values",
		`{"guard":{"help":"` + strings.Repeat("é", 501) + `"}}`: "guard.help is longer",
		`{"guard":{"$schema":"x"}}`:                             `unknown key "guard.$schema"`,

		withProfiles("", `"a":{"mode":"block"}`):                                 `guard.profiles.a.mode: "block" is not one of`,
		withProfiles("", `"a":{"unreadable":"pass"}`):                            `unknown key "guard.profiles.a.unreadable"`,
		withProfiles("", `"a":{},"a":{}`):                                        `"guard.profiles.a" is given twice`,
		withProfiles("", `"a":{},"A":{}`):                                        "differ only in letter case",
		withProfiles("", `"a.b":{}`):                                             "letters, digits, - and _",
		withProfiles("", `"a":{"monitor_rules":["gti"]}`):                        `guard.profiles.a.monitor_rules: "gti" is neither`,
		withProfiles("", `"a":{"policy":{"version":1,"x":1}}`):                   "guard.profiles.a.policy",
		withProfiles(`"policy_files":true,`, policy):                             "cannot be laid over guard.policy_files",
		withProfiles(`"project":{"policy":{"version":1}},`, policy):              "would take the place of guard.project",
		withProfiles(`"allow_degraded":true,`, `"a":{"monitor_rules":["call"]}`): "cannot only log",
	} {
		if _, err := Parse([]byte(config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %v, want %q", config, err, want)
		}
	}
}

// The interlock command writes a config out again for the module, so an empty list must stay apart from none.
func TestAProfileKeepsWhatItLeavesOut(t *testing.T) {
	c, err := Parse([]byte(withProfiles(`"mode":"monitor","level":"strict","monitor_rules":["git"],`,
		`"bare":null,"own":{"Mode":" Enforce","level":"standard","monitor_rules":[]}`)))
	if err == nil {
		written, _ := json.Marshal(c)
		c, err = Parse(written)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"bare", "unknown"} {
		g := c.Guard.WithProfile(name)
		if g.Mode != Monitor || g.Level != "strict" || !slices.Equal(g.MonitorRules, []string{"git"}) {
			t.Errorf("%s: got %+v", name, g)
		}
	}
	if g := c.Guard.WithProfile("own"); g.Mode != Enforce || g.Level != "standard" || len(g.MonitorRules) > 0 {
		t.Errorf("got %+v", g)
	}
}

func TestASchemaIsSkipped(t *testing.T) {
	c, err := Parse([]byte(`{"$schema":"./interlock.schema.json","guard":{}}`))
	if err != nil || c.Guard == nil {
		t.Errorf("got %+v, %v", c, err)
	}
}
