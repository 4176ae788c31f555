package clearing

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// The secret rules deny only what is surely a secret. These names are too common to
// deny, and too suggestive to approve.
const (
	secretWords = `env envrc secret secrets credential credentials creds password passwords passwd htpasswd pgpass
		token apikey key pem p8 p12 pfx ppk jks keystore rsa ed25519 ecdsa kubeconfig tfstate tfvars npmrc netrc
		pypirc`
	secretDirs = "secret secrets .secrets credentials .ssh .aws .kube .gnupg .docker"
	// A file of these kinds is about secrets, and does not hold them.
	aboutSecrets = `go rs py rb js jsx mjs cjs ts tsx vue svelte java kt scala cs php c h cc cpp hpp swift dart ex
		exs md mdx rst html css example sample template defaults`
)

// suggestsSecret takes a path or a pattern, in lower case, from the root of its workspace.
func suggestsSecret(relative string) bool {
	dir, name := path.Split(relative)
	if wordlist.Has(aboutSecrets, strings.TrimPrefix(path.Ext(name), ".")) {
		return false
	}
	for parent := range strings.SplitSeq(relative, "/") {
		if wordlist.Has(secretDirs, parent) {
			return true
		}
	}
	isSeparator := func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') }
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if wordlist.Has(secretWords, word) {
			return true
		}
	}
	// The address of a remote may hold a token.
	isGitConfig := name == "config" && path.Base(dir) == ".git"
	hasSecretPart := wordlist.AnyWithin("service-account service_account serviceaccount .dev.vars .my.cnf", name)
	return isGitConfig || name == "auth.json" || aimsAtSecret(name) ||
		hasSecretPart && !wordlist.Has(".yaml .yml", path.Ext(name))
}

// aimsAtSecret spots a pattern that spells a part of a secret's name, as "id*" and "*.p?m" do.
func aimsAtSecret(pattern string) bool {
	matches := func(part, names string) bool {
		if strings.IndexAny(part, paths.Wildcards) < 1 {
			return false
		}
		for name := range strings.FieldsSeq(names) {
			if paths.Match(part, name) {
				return true
			}
		}
		return false
	}
	const names = "id_rsa id_ed25519 id_ecdsa credentials credentials.json secrets.json secrets.yaml secrets.yml"
	return matches(pattern, names) ||
		matches(strings.TrimPrefix(path.Ext(pattern), "."), "env key pem p12 pfx tfstate tfvars")
}

// namesSecret reports whether a value that is no operand is the name of a secret all the same.
func (p *proof) namesSecret(text string) bool {
	return text != "" && !strings.ContainsAny(text, " \n") && protect.MayBeSecret(p.x, p.x.Paths.Abs(p.dir, text))
}

// selectsSecret reports whether a pattern that narrows a search picks out secrets.
func (p *proof) selectsSecret(pattern string) bool {
	return !strings.HasPrefix(pattern, "!") && (p.namesSecret(pattern) || suggestsSecret(strings.ToLower(pattern)))
}
