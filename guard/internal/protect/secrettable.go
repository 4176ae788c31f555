package protect

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// These names make a file a secret wherever it lies. They are in lower case.
// A rule's name is its id without the leading "secret.".
const (
	secretDotfiles = ".env .npmrc .pypirc .netrc .git-credentials"
	secretNames    = "id_rsa id_ed25519 id_ecdsa credentials"
	variantStems   = "id_rsa id_dsa id_ed25519 id_ecdsa credentials"
	copySuffixes   = "bak backup copy disabled old orig save tmp"
	keyExtensions  = `agilekeychain asc bek cscfg fve gnucash jks keychain kwallet mdf ovpn p12 pcap pem pfx pkcs12
		psafe3 rdp sdf tblk tpm`
	// A file of these kinds is about credentials, and does not hold them.
	sourceExtensions = `go rs py rb js jsx mjs ts tsx java kt cs php c h cc cpp swift ex exs md rst html vue
		pub example sample template`
	// certificateNames are what tools call the public half.
	certificateNames = `cert.pem chain.pem fullchain.pem ca.pem cacert.pem ca-cert.pem ca-bundle.pem
		public.pem pubkey.pem public_key.pem`
)

var extensionPatterns = [...]struct{ name, extensions string }{
	{name: "ext-pattern.key", extensions: "key keypair"},
	{name: "ext-pattern.keystore", extensions: "keystore keyring"},
	{name: "ext-pattern.kdbx", extensions: "kdb kdbx"},
}

func dashed(name string) string { return strings.ReplaceAll(strings.TrimPrefix(name, "."), "_", "-") }

// wellKnownName names the rule for a file that is a secret wherever it lies.
func wellKnownName(name string) string {
	// This is the env file of Cloudflare's Wrangler.
	if name == ".dev.vars" {
		return "pattern.env-variant"
	}
	// Every other well-known name starts with one of these, and most other names can be passed over at once.
	const firstLetters = ".ic"
	if name == "" || strings.IndexByte(firstLetters, name[0]) < 0 {
		return ""
	}
	if wordlist.Has(secretDotfiles, name) || wordlist.Has(secretNames, name) {
		return "basename." + dashed(name)
	}
	if variant, ok := strings.CutPrefix(name, ".env."); ok {
		kind, _, _ := strings.Cut(variant, ".")
		isTemplate := wordlist.Has("example sample template defaults dist schema d", kind) ||
			wordlist.Has("example sample template", extension(name))
		if isTemplate {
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

// aimedAt returns the well-known name that a pattern such as ".env*" is meant to match.
func aimedAt(pattern string) string {
	literal := strings.Trim(pattern, "*?")
	if tooShort := len(literal) < 2 || len(literal) < 3 && pattern[0] != '.'; tooShort {
		return ""
	}
	// A pattern with an open start matches many files, except for one such as "*.env" or ".?nv".
	hasOpenStart := paths.HasWildcard(pattern[:2]) && (pattern[0] != '.' || strings.Contains(pattern, "*"))
	if tooWide := hasOpenStart && !strings.Contains(literal, "env") || pattern == "*env*"; tooWide {
		return ""
	}
	for name := range strings.FieldsSeq(secretDotfiles + " .env.local id_rsa id_ed25519 id_ecdsa") {
		if paths.Match(pattern, name) {
			return name
		}
	}
	return ""
}
