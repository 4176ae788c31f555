package protect

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/policy"
)

const denyPath = "deny-path"

func secretRule(name string) rule.Rule {
	reason := "This touches a file that usually holds a key or a password."
	switch family, _, _ := strings.Cut(name, "."); {
	case name == denyPath:
		reason = "The policy lists this path as a secret."
	case name == "basename.env" || name == "pattern.env-variant":
		reason = "This touches an environment file, which usually holds secrets."
	case family == "home":
		reason = "This touches the user's credentials for another system."
	case family == "cli":
		reason = "This touches a file in which a coding agent keeps its credentials."
	}
	return rule.Rule{
		ID: "secret." + name, Intent: policy.HardStop, Reason: reason,
		SaferWay: "Work from an example file or the documentation, or ask the user for the one fact that you need.",
	}
}

// secretRules derives the catalogue from the tables that do the matching.
var secretRules = sync.OnceValue(func() []rule.Rule {
	rules := []rule.Rule{secretRule(denyPath)}
	add := func(name, file string) *rule.Rule {
		r := secretRule(name)
		r.Deny = []string{"cat " + file}
		rules = append(rules, r)
		return &rules[len(rules)-1]
	}
	for name := range strings.FieldsSeq(secretDotfiles + " " + secretNames) {
		r := add("basename."+dashed(name), name)
		r.Allow = []string{"ls -l " + name, "echo " + name + " >> .gitignore"}
	}
	add("pattern.env-variant", ".env.staging").Allow = []string{
		"cat .env.example", "cp .env.example .env.local", "node --env-file .env.test app.js",
	}
	add("pattern.ssh-key-basename", "ci_ed25519").Allow = []string{
		"cat ci_ed25519.pub", "ssh -i ci_ed25519 build.example.com",
	}
	for stem := range strings.FieldsSeq(variantStems) {
		add("variant."+dashed(stem)+".separator", stem+"-work")
		for suffix := range strings.FieldsSeq(copySuffixes + " key pem") {
			add("variant."+dashed(stem)+"."+suffix, stem+"."+suffix)
		}
	}
	for ext := range strings.FieldsSeq(keyExtensions) {
		add("ext."+ext, "site."+ext)
	}
	for _, pattern := range extensionPatterns {
		add(pattern.name, "site."+strings.Fields(pattern.extensions)[0])
	}
	for _, p := range places() {
		if slices.ContainsFunc(rules, func(r rule.Rule) bool { return r.ID == "secret."+p.name }) {
			continue
		}
		file := path.Join("~", p.dir.Path)
		if len(p.files) > 0 {
			file += "/" + p.files[0]
		}
		add(p.name, file).OptIn = p.optIn
		if p.guardsCopies {
			for suffix := range strings.FieldsSeq(copySuffixes) {
				add(p.name+"."+suffix, file+"."+suffix)
			}
		}
	}
	return rules
})
