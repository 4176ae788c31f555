package rulebooks

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

func TestRemoteURL(t *testing.T) {
	const refused = ""
	for spec, want := range map[string]string{
		"acme/rules#v1/ops":                          "https://github.com/acme/rules",
		"git@example.com:acme/rules#release/2/ops":   "git@example.com:acme/rules",
		"/srv/rules.git#main/ops":                    "/srv/rules.git",
		"../rules#main/ops":                          refused,
		"https://me:token@example.com/rules#v1/ops":  refused,
		"--upload-pack=x/y#main/ops":                 refused,
		"acme/rules#--upload-pack=x/ops":             refused,
		"acme/rules#refs/heads/*:refs/heads/all/ops": refused,
	} {
		source, err := policy.ParseRulebookSource(spec)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := remoteURL(source); got != want || (err != nil) != (want == refused) {
			t.Errorf("%s: got %q, %v", spec, got, err)
		}
	}
}
