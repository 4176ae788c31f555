package protect

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Everything here is in lower case, and a rule's name is its id less "secret.".
const (
	secretDotfiles = ".env .npmrc .pypirc .netrc .git-credentials"
	secretNames    = "id_rsa id_ed25519 id_ecdsa credentials"
	variantStems   = "id_rsa id_dsa id_ed25519 id_ecdsa credentials"
	copySuffixes   = "bak backup copy disabled old orig save tmp"
	keyExtensions  = "agilekeychain asc bek cscfg fve gnucash jks keychain kwallet mdf ovpn p12 pcap pem pfx pkcs12 psafe3 rdp sdf tblk tpm"
	// A file of these kinds is about credentials, and does not hold them.
	sourceExtensions = "go rs py rb js jsx mjs ts tsx java kt cs php c h cc cpp swift ex exs md rst html vue pub example sample template"
	// certificateNames are what tools call the public half.
	certificateNames = "cert.pem chain.pem fullchain.pem ca.pem cacert.pem ca-cert.pem ca-bundle.pem public.pem pubkey.pem public_key.pem"
)

var extensionPatterns = [...]struct{ name, extensions string }{
	{"ext-pattern.key", "key keypair"}, {"ext-pattern.keystore", "keystore keyring"}, {"ext-pattern.kdbx", "kdb kdbx"},
}

// place is a rule about paths below one directory of home.
type place struct {
	name, dir string
	// files are patterns below dir, each with all that it holds. None means the whole of dir.
	files string
	// variable names another place for dir.
	variable string
	// copies says that a backup of the file has a rule of its own.
	copies bool
}

func (p place) optIn() bool {
	return strings.HasSuffix(p.name, ".config") || p.name == "cli.antigravity"
}

var places = [...]place{
	{name: "home.ssh", dir: ".ssh"},
	{name: "home.aws", dir: ".aws"},
	{name: "home.gcp", dir: ".gcp"},
	{name: "home.gcloud-config", dir: ".config/gcloud", variable: "CLOUDSDK_CONFIG"},
	{name: "home.kube-config", dir: ".kube", files: "config", copies: true},
	{name: "home.docker-config", dir: ".docker", files: "config.json", variable: "DOCKER_CONFIG", copies: true},
	{name: "home.gh-hosts", dir: ".config/gh", files: "hosts.yml", variable: "GH_CONFIG_DIR"},
	{name: "home.azure", dir: ".azure", files: "accesstokens.json msal_token_cache.* service_principal_entries.*", variable: "AZURE_CONFIG_DIR"},
	{name: "home.pgpass", dir: ".pgpass"},
	{name: "home.vault-token", dir: ".vault-token"},
	{name: "home.cargo-token", dir: ".cargo/credentials.toml"},
	{name: "home.terraform-token", dir: ".terraform.d/credentials.tfrc.json"},
	{name: "cli.claude-code", dir: ".claude", files: ".credentials.json", variable: "CLAUDE_CONFIG_DIR"},
	{name: "cli.codex", dir: ".codex", files: "auth.json .credentials.json secrets .sandbox-secrets", variable: "CODEX_HOME"},
	{name: "cli.gemini", dir: ".gemini", files: "oauth_creds.json mcp-oauth-tokens.json a2a-oauth-tokens.json gemini-credentials.json"},
	{name: "cli.copilot-cli", dir: ".copilot", files: "config.json mcp-oauth-config mcp-secrets", variable: "COPILOT_HOME"},
	{name: "cli.kimi-code", dir: ".kimi-code", files: "server.token credentials", variable: "KIMI_CODE_HOME"},
	{name: "cli.kimi-code", dir: ".kimi", files: "credentials mcp-oauth", variable: "KIMI_SHARE_DIR"},
	{name: "cli.opencode", dir: ".local/share/opencode", files: "auth.json mcp-auth.json opencode*.db opencode*.db-*"},
	{name: "cli.pi", dir: ".pi/agent", files: "auth.json", variable: "PI_CODING_AGENT_DIR"},
	{name: "cli.amp", dir: ".local/share/amp", files: "secrets.json"},
	{name: "cli.amp", dir: ".amp", files: "oauth"},
	{name: "cli.grok-build", dir: ".grok", files: "auth.json mcp_credentials.json", variable: "GROK_HOME"},
	{name: "cli.cursor", dir: ".cursor", files: "auth.json projects/*/mcp-auth.json"},
	{name: "cli.cursor", dir: ".config/cursor", files: "auth.json"},
	{name: "cli.claude-code.config", dir: ".claude", files: "settings.json settings.local.json", variable: "CLAUDE_CONFIG_DIR"},
	{name: "cli.claude-code.config", dir: ".claude.json"},
	{name: "cli.codex.config", dir: ".codex", files: "config.toml *.config.toml", variable: "CODEX_HOME"},
	{name: "cli.gemini.config", dir: ".gemini", files: "settings.json google_accounts.json"},
	{name: "cli.antigravity", dir: ".gemini/config", files: "hooks.json mcp_config.json"},
	{name: "cli.copilot-cli.config", dir: ".copilot", files: "mcp-config.json", variable: "COPILOT_HOME"},
	{name: "cli.kimi-code.config", dir: ".kimi-code", files: "config.toml mcp.json", variable: "KIMI_CODE_HOME"},
	{name: "cli.kimi-code.config", dir: ".kimi", files: "config.toml config.json mcp.json", variable: "KIMI_SHARE_DIR"},
	{name: "cli.opencode.config", dir: ".config/opencode", files: "opencode.json opencode.jsonc"},
	{name: "cli.pi.config", dir: ".pi/agent", files: "models.json", variable: "PI_CODING_AGENT_DIR"},
	{name: "cli.amp.config", dir: ".config/amp", files: "settings.json settings.jsonc"},
	{name: "cli.grok-build.config", dir: ".grok", files: "config.toml", variable: "GROK_HOME"},
	{name: "cli.cursor.config", dir: ".cursor", files: "mcp.json"},
}

// match names the rule for a path relative to the place's directory.
func (p place) match(rel string, glob bool) string {
	// A tool's directory that holds little else is as good as its file.
	if p.files == "" || rel == "" && strings.HasPrefix(p.name, "home.") {
		return p.name
	}
	for file := range strings.FieldsSeq(p.files) {
		if under(file, rel) || hasWildcard(file) && patternMatches(file, rel) || glob && !strings.Contains(rel, "**") && globMatches(rel, file) {
			return p.name
		}
		if suffix, ok := strings.CutPrefix(rel, file+"."); ok && p.copies && wordlist.Has(copySuffixes, suffix) {
			return p.name + "." + suffix
		}
	}
	return ""
}

func dashed(name string) string { return strings.ReplaceAll(strings.TrimPrefix(name, "."), "_", "-") }

// wellKnownName names the rule for a file that is a secret wherever it lies.
func wellKnownName(name string) string {
	if name == "" || strings.IndexByte(".ic", name[0]) < 0 {
		return ""
	}
	if wordlist.Has(secretDotfiles, name) || wordlist.Has(secretNames, name) {
		return "basename." + dashed(name)
	}
	if variant, ok := strings.CutPrefix(name, ".env."); ok {
		kind, _, _ := strings.Cut(variant, ".")
		if wordlist.Has("example sample template defaults dist schema d", kind) || wordlist.Has("example sample template", extension(name)) {
			return ""
		}
		return "pattern.env-variant"
	}
	for stem := range strings.FieldsSeq(variantStems) {
		switch rest, ok := strings.CutPrefix(name, stem); {
		case !ok || len(rest) < 2:
		case rest[0] == '.' && wordlist.Has(copySuffixes+" key pem", rest[1:]):
			return "variant." + dashed(stem) + rest
		case (rest[0] == '-' || rest[0] == '_') && !wordlist.Has(sourceExtensions, extension(rest)):
			return "variant." + dashed(stem) + ".separator"
		}
	}
	return ""
}

// isVariant reports whether a name goes on from that of a key, as "id_rsa-cert.pub" does.
func isVariant(name string) bool {
	for stem := range strings.FieldsSeq(variantStems) {
		if rest, ok := strings.CutPrefix(name, stem); ok && strings.IndexAny(rest, "-_") == 0 {
			return true
		}
	}
	return false
}

// keyLikeName names the rule for a file that only looks like a key.
func keyLikeName(name string) string {
	ext := extension(name)
	if !strings.Contains(name, ".") {
		if i := strings.LastIndexByte(name, '_'); i > 0 && wordlist.Has("rsa dsa ed25519 ecdsa", name[i+1:]) {
			return "pattern.ssh-key-basename"
		}
		return ""
	}
	if len(ext) < 3 || len(name) == len(ext)+1 {
		return ""
	}
	if wordlist.Has(keyExtensions, ext) && !wordlist.Has(certificateNames, name) {
		return "ext." + ext
	}
	for _, pattern := range extensionPatterns {
		if wordlist.Has(pattern.extensions, ext) {
			return pattern.name
		}
	}
	return ""
}

func extension(name string) string { return strings.TrimPrefix(path.Ext(name), ".") }

// isDependency reports whether a file came with a package, whose keys are test data.
func isDependency(file string) bool {
	return hasIdentifier(file, "/node_modules/ /__pycache__/ /vendor/bundle/ /vendor/cache/ /site-packages/")
}

// aimedAt returns the well-known name that a pattern such as ".env*" is after.
func aimedAt(pattern string) string {
	if literal := strings.Trim(pattern, "*?"); len(literal) < 2 || len(literal) < 3 && pattern[0] != '.' || hasWildcard(pattern[:2]) && !strings.Contains(literal, "env") || pattern == "*env*" {
		return ""
	}
	for name := range strings.FieldsSeq(secretDotfiles + " .env.local id_rsa id_ed25519 id_ecdsa") {
		if patternMatches(pattern, name) {
			return name
		}
	}
	return ""
}
