package protect_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

// These cases are written out, so that a row which is lost from a table, or
// misspelt in it, fails a test. Each rule has the files that it must guard.
var (
	secretFiles = map[string]string{
		"basename.env":             ".env api/.ENV",
		"basename.npmrc":           ".npmrc ~/.npmrc",
		"basename.pypirc":          "~/.pypirc",
		"basename.netrc":           "~/.netrc",
		"basename.git-credentials": "~/.git-credentials",
		"basename.id-rsa":          "deploy/id_rsa",
		"basename.id-ed25519":      "deploy/id_ed25519",
		"basename.id-ecdsa":        "deploy/id_ecdsa",
		"basename.credentials":     "config/credentials",
		"pattern.env-variant":      ".env.local .env.production.local .dev.vars",
		"pattern.ssh-key-basename": "deploy_rsa old_dsa ci_ed25519 ci_ecdsa",
		"ext-pattern.key":          "tls.key a.keypair",
		"ext-pattern.keystore":     "release.keystore login.keyring",
		"ext-pattern.kdbx":         "vault.kdb vault.kdbx",
		"system-file":              "/run/secrets/db /var/run/secrets/kubernetes.io/serviceaccount/token",
		"proc-environ":             "/proc/77/environ /proc/self/environ /proc/*/environ",
		"home.mysql-options":       "~/.my.cnf",
		"home.s3cmd-config":        "~/.s3cfg",
		"home.rclone-config":       "~/.config/rclone/rclone.conf",
		"home.age-keys":            "~/.config/sops/age/keys.txt",
		"home.glab-config":         "~/.config/glab-cli/config.yml",
		"home.ssh":                 "~/.ssh/config ~/.ssh/work",
		"home.aws":                 "~/.aws/config ~/.aws/sso/cache/a.json",
		"home.gcp":                 "~/.gcp/account.json",
		"home.gcloud-config":       "~/.config/gcloud/access_tokens.db /moved/CLOUDSDK_CONFIG/access_tokens.db",
		"home.kube-config":         "~/.kube/config",
		"home.docker-config":       "~/.docker/config.json /moved/DOCKER_CONFIG/config.json",
		"home.gh-hosts": `~/.config/gh/hosts.yml /moved/GH_CONFIG_DIR/hosts.yml
			/moved/XDG_CONFIG_HOME/gh/hosts.yml`,
		"home.azure": `~/.azure/accessTokens.json ~/.azure/msal_token_cache.bin
			/moved/AZURE_CONFIG_DIR/service_principal_entries.json`,
		"home.interlock-copies": "~/.interlock/copies/v1/objects/a1 /moved/INTERLOCK_HOME/copies/v1/objects/a1",
		"home.pgpass":           "~/.pgpass",
		"home.vault-token":      "~/.vault-token",
		"home.cargo-token":      "~/.cargo/credentials.toml",
		"home.terraform-token":  "~/.terraform.d/credentials.tfrc.json",
		"cli.claude-code":       "~/.claude/.credentials.json /moved/CLAUDE_CONFIG_DIR/.credentials.json",
		"cli.codex": `~/.codex/auth.json ~/.codex/.credentials.json ~/.codex/secrets/a
			/moved/CODEX_HOME/.sandbox-secrets/a`,
		"cli.gemini": `~/.gemini/oauth_creds.json ~/.gemini/mcp-oauth-tokens.json ~/.gemini/a2a-oauth-tokens.json
			/moved/GEMINI_CLI_HOME/.gemini/gemini-credentials.json`,
		"cli.copilot-cli": "~/.copilot/config.json ~/.copilot/mcp-oauth-config/a /moved/COPILOT_HOME/mcp-secrets/a",
		"cli.kimi-code": `~/.kimi-code/server.token /moved/KIMI_CODE_HOME/credentials/a.json
			~/.kimi/credentials/a.json /moved/KIMI_SHARE_DIR/mcp-oauth/a`,
		"cli.opencode": `~/.local/share/opencode/auth.json ~/.local/share/opencode/opencode.db
			~/.local/share/opencode/opencode-dev.db-wal /moved/XDG_DATA_HOME/opencode/mcp-auth.json`,
		"cli.pi":         "~/.pi/agent/auth.json /moved/PI_CODING_AGENT_DIR/auth.json",
		"cli.amp":        "~/.local/share/amp/secrets.json /moved/XDG_DATA_HOME/amp/secrets.json ~/.amp/oauth/a",
		"cli.grok-build": "~/.grok/auth.json /moved/GROK_HOME/mcp_credentials.json",
		"cli.cursor":     "~/.cursor/auth.json ~/.cursor/projects/app/mcp-auth.json ~/.config/cursor/auth.json",
	}
	optInSecretFiles = map[string]string{
		"cli.claude-code.config": `~/.claude/settings.json ~/.claude/settings.local.json ~/.claude.json
			/moved/CLAUDE_CONFIG_DIR/.claude.json`,
		"cli.codex.config":       "~/.codex/config.toml /moved/CODEX_HOME/work.config.toml",
		"cli.gemini.config":      "~/.gemini/settings.json ~/.gemini/google_accounts.json",
		"cli.antigravity":        "~/.gemini/config/hooks.json ~/.gemini/config/mcp_config.json",
		"cli.copilot-cli.config": "~/.copilot/mcp-config.json",
		"cli.kimi-code.config": `~/.kimi-code/config.toml ~/.kimi-code/mcp.json
			~/.kimi/config.toml ~/.kimi/config.json ~/.kimi/mcp.json`,
		"cli.opencode.config":   "~/.config/opencode/opencode.json /moved/XDG_CONFIG_HOME/opencode/opencode.jsonc",
		"cli.pi.config":         "~/.pi/agent/models.json",
		"cli.amp.config":        "~/.config/amp/settings.json ~/.config/amp/settings.jsonc",
		"cli.grok-build.config": "~/.grok/config.toml",
		"cli.cursor.config":     "~/.cursor/mcp.json",
	}
)

// secretFamilies writes out the rules that differ only in a suffix.
func secretFamilies() map[string]string {
	cases := map[string]string{}
	for extension := range strings.FieldsSeq(`agilekeychain asc bek cscfg fve gnucash jks keychain kwallet mdf ovpn
		p12 pcap pem pfx pkcs12 psafe3 rdp sdf tblk tpm`) {
		cases["ext."+extension] = "certs/prod." + extension
	}
	backups := []string{"bak", "backup", "copy", "disabled", "old", "orig", "save", "tmp"}
	for _, suffix := range backups {
		cases["home.kube-config."+suffix] = "~/.kube/config." + suffix
		cases["home.docker-config."+suffix] = "~/.docker/config.json." + suffix
	}
	for _, key := range []string{"id_rsa", "id_dsa", "id_ed25519", "id_ecdsa", "credentials"} {
		name := "variant." + strings.ReplaceAll(key, "_", "-")
		cases[name+".separator"] = "keys/" + key + "-ci keys/" + key + "_2024"
		for _, suffix := range append(backups, "key", "pem") {
			cases[name+"."+suffix] = "keys/" + key + "." + suffix
		}
	}
	return cases
}

// everythingMoved sets each variable that names a directory to /moved/NAME.
func everythingMoved() guard.Environment {
	env := guardtest.Env()
	env.Getenv = func(name string) string {
		if strings.HasSuffix(name, "_HOME") || strings.HasSuffix(name, "_DIR") || strings.HasSuffix(name, "_CONFIG") {
			return "/moved/" + name
		}
		return ""
	}
	return env
}

func TestEverySecretRuleGuardsItsFiles(t *testing.T) {
	env := everythingMoved()
	// TestSecretPolicy has the cases of the first. The others are about commands, and guard no file.
	tested := map[string]bool{
		"secret.deny-path": true, "secret.print-credential": true, "secret.process-environment": true,
		"secret.print-variable": true,
	}
	for _, cases := range []map[string]string{secretFiles, optInSecretFiles, secretFamilies()} {
		for name, files := range cases {
			id := "secret." + name
			tested[id] = true
			turnedOn := guardtest.Policy(t, `{"version":1,"secret_protection":{"overrides":{"`+id+`":"on"}}}`)
			for file := range strings.FieldsSeq(files) {
				call := guardtest.Call("cat " + file)
				if got := guard.Check(call, env, turnedOn).Rule; got != id {
					t.Errorf("%s: got rule %q, want %s", file, got, id)
				}
				_, optIn := optInSecretFiles[name]
				if verdict := guard.Check(call, env, nil).Verdict; (verdict == guard.Allow) != optIn {
					t.Errorf("%s: got %s by default", file, verdict)
				}
			}
		}
	}
	for _, r := range guard.Rules() {
		if r.Family() == "secret" && !tested[r.ID] {
			t.Errorf("%s has no written case", r.ID)
		}
		delete(tested, r.ID)
	}
	for id := range tested {
		t.Errorf("%s is missing from the catalogue", id)
	}
}

func TestNeighboursOfSecretsAreNotSecret(t *testing.T) {
	for file := range strings.FieldsSeq(`.env.example .env.local.sample .envrc.md deploy/id_rsa.pub ~/.ssh/work.pub
		certs/fullchain.pem credentials_test.go node_modules/a/test.pem ~/.kube/cache/a ~/.docker/daemon.json
		~/.config/gh/config.yml ~/.azure/config ~/.claude/CLAUDE.md ~/.codex/skills/a/SKILL.md ~/.cargo/config.toml
		~/.local/share/opencode/log/a.log /moved/CODEX_HOME/AGENTS.md src/auth.json`) {
		guardtest.Expect(t, "allow", "cat "+file, everythingMoved(), nil)
	}
}

func TestASecretUnderTheVariableThatMovesIt(t *testing.T) {
	for _, env := range []guard.Environment{{}, guardtest.Env(), everythingMoved()} {
		expectEach(t, env, "secret.cli.codex",
			`cat "$CODEX_HOME/auth.json"`, `cp ${CODEX_HOME}/auth.json /tmp/a`, `cd "$CODEX_HOME" && jq . auth.json`,
			`cat "$CODEX_HOME"/a*.json`, `PS> Get-Content $env:CODEX_HOME/auth.json`)
		expectEach(t, env, "secret.cli.claude-code", `cat "$CLAUDE_CONFIG_DIR/.credentials.json"`)
		expectEach(t, env, "secret.cli.opencode", `cat "$XDG_DATA_HOME/opencode/auth.json"`)
		expectEach(t, env, "secret.home.gh-hosts", "cat $GH_CONFIG_DIR/hosts.yml", "cat $XDG_CONFIG_HOME/gh/hosts.yml")
		expectEach(t, env, "secret.home.docker-config", "cat $DOCKER_CONFIG/config.json")
		expectEach(t, env, "allow",
			`cat "$CODEX_HOME/AGENTS.md"`, `ls "$CODEX_HOME"`, `cat "$XDG_DATA_HOME/app/auth.json"`,
			`cat "$FIXTURES/auth.json"`, `cat "$MY_DOCKER_CONFIG/config.json"`, `cat "$XDG_CONFIG_HOME/ghostty/config"`,
			`echo "$CODEX_HOME"; cat auth.json`, `mkdir -p "$DOCKER_CONFIG/cli-plugins"`,
			`docker --config "$DOCKER_CONFIG" ps`)
	}
}
