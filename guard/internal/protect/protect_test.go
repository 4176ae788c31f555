package protect_test

import (
	"fmt"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestCalls(t *testing.T) { guardtest.RunFile(t, "testdata/calls.txt") }

func expectAll(t *testing.T, env guard.Environment, policyText string, wants map[string]string) {
	t.Helper()
	snapshot := guardtest.Policy(t, policyText)
	for line, want := range wants {
		guardtest.Expect(t, want, line, env, snapshot)
	}
}

const defaults = `{"version":1}`

func TestSecretPolicy(t *testing.T) {
	expectAll(t, guardtest.Env(), `{"version":1,"secret_protection":{
		"deny_paths":["ops/vault"], "allow_paths":[".env.test","ops","~/.codex"],
		"overrides":{"secret.ext.pem":"off","secret.basename.id-rsa":"off","secret.cli.gemini.config":"on"}}}`,
		map[string]string{
			"cat ops/vault/a":             "secret.deny-path",
			"ssh -i ops/vault/a host":     "secret.deny-path",
			"cat ops/v*":                  "secret.deny-path",
			"cat ops/.env":                "allow",
			"cat .env.test":               "allow",
			"cat api/.env.test":           "secret.pattern.env-variant",
			"cat ~/.codex/auth.json":      "secret.cli.codex",
			"cat site.pem":                "allow",
			"cat ~/.ssh/id_rsa":           "secret.home.ssh",
			"cat ~/.gemini/settings.json": "secret.cli.gemini.config",
		})
}

func TestNoPolicyOpensTheGuardItself(t *testing.T) {
	expectAll(t, guardtest.Env(), `{"version":1,"secret_protection":{"enabled":false},
		"destructive_command_protection":{"enabled":false}}`,
		map[string]string{
			"cat .env":                        "allow",
			"rm .interlock/policy.json":       "policy.file",
			"rm -r .git":                      "rm.git-metadata",
			"echo {} > .claude/settings.json": "persistence.agent-settings",
		})
}

func TestLinksAreFollowed(t *testing.T) {
	env := guardtest.Env()
	env.Disk = guardtest.Links{
		"/home/dev/project/keys":  "/home/dev/.aws",
		"/home/dev/project/p":     "/home/dev/.interlock/policy.json",
		"/home/dev/project/hooks": "/home/dev/project/.git/hooks",
		"/home/dev/project/rc":    "/home/dev/.bashrc",
	}
	expectAll(t, env, defaults, map[string]string{
		"cat keys/config":       "secret.home.aws",
		"echo > p":              "policy.file",
		"echo > hooks/pre-push": "git.metadata-write",
		"echo > rc":             "persistence.shell-startup",
		"rm hooks":              "allow",
	})
}

func TestVariablesMovePlaces(t *testing.T) {
	env := guardtest.Env()
	moved := map[string]string{
		"INTERLOCK_HOME": "/srv/guard/state",
		"CODEX_HOME":     "/srv/codex",
		"XDG_DATA_HOME":  "/srv/data",
	}
	env.Getenv = func(name string) string { return moved[name] }
	expectAll(t, env, defaults, map[string]string{
		"echo > /srv/guard/state/policy.json": "policy.file",
		"mv /srv/guard /srv/old":              "policy.file",
		"rm /srv/codex/hooks.json":            "policy.hook-registration",
		"cat /srv/codex/auth.json":            "secret.cli.codex",
		"cat /srv/data/opencode/auth.json":    "secret.cli.opencode",
	})
}

func TestOtherMachines(t *testing.T) {
	expectAll(t, guard.Environment{Workspace: `C:\Users\Dev\app`, Home: `C:\Users\Dev`}, defaults, map[string]string{
		"cat /c/users/dev/.aws/config":                "secret.home.aws",
		`PS> type c:\USERS\dev\.kube\config`:          "secret.home.kube-config",
		`Write {"file_path":".GIT\\Hooks\\pre-push"}`: "git.metadata-write",
	})
	expectAll(t, guard.Environment{}, defaults, map[string]string{
		"cat /Users/ann/.aws/config": "secret.home.aws",
		"echo >> /root/.bashrc":      "persistence.shell-startup",
		"rm -r .git":                 "rm.git-metadata",
	})
}

func TestADenyPathHoldsHoweverItsAccentsAreEncoded(t *testing.T) {
	const joined, apart = "caf\u00e9", "cafe\u0301"
	for _, listed := range []string{joined, apart} {
		expectAll(t, guardtest.Env(), `{"version":1,"secret_protection":{"deny_paths":["`+listed+`"]}}`,
			map[string]string{
				"cat " + joined + "/a": "secret.deny-path",
				"cat " + apart + "/a":  "secret.deny-path",
				"cat cafe/a":           "allow",
			})
	}
}

func TestADenialThatCanBeLiftedHidesNoneThatCannot(t *testing.T) {
	const program = `exec {"input":"await tools.exec_command({cmd: 'git reset --hard'}); ` +
		`await tools.exec_command({cmd: '%s'})"}`
	guardtest.Expect(t, "rm.git-metadata", fmt.Sprintf(program, "rm -rf .git"), guardtest.Env(), nil)
	guardtest.Expect(t, "git.reset-hard", fmt.Sprintf(program, "git clean -fd"), guardtest.Env(), nil)

	env := guardtest.Env()
	env.Dirs = []string{env.Workspace, env.Workspace + "/.interlock"}
	guardtest.Expect(t, "policy.file", "git reset --hard; echo {} > policy.json", env, nil)
}
