package protect

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/agents"
)

// place is a directory below home in which a tool keeps secrets.
type place struct {
	// name is the rule's id without the leading "secret.".
	name string
	// dir gives the path, in lower case, and the variable that moves it.
	dir agents.Dir
	// files are patterns below dir, each with all that it holds. With none, the whole of dir is secret.
	files []string
	// guardsCopies says that a backup of the file has a rule of its own.
	guardsCopies bool
	// optIn says that the rule is off until a policy turns it on.
	optIn bool
}

const sshPlace = "home.ssh"

// toolPlaces belong to tools other than coding agents.
var toolPlaces = []place{
	{name: sshPlace, dir: agents.Dir{Path: ".ssh"}},
	{name: "home.aws", dir: agents.Dir{Path: ".aws"}},
	{name: "home.gcp", dir: agents.Dir{Path: ".gcp"}},
	{name: "home.gcloud-config", dir: agents.Dir{Path: ".config/gcloud", Variable: "CLOUDSDK_CONFIG"}},
	{
		name: "home.gcloud-config",
		dir:  agents.Dir{Path: ".config/gcloud", Variable: "XDG_CONFIG_HOME", Subdir: "gcloud"},
	},
	{name: "home.kube-config", dir: agents.Dir{Path: ".kube"}, files: []string{"config"}, guardsCopies: true},
	{
		name:  "home.docker-config",
		dir:   agents.Dir{Path: ".docker", Variable: "DOCKER_CONFIG"},
		files: []string{"config.json"}, guardsCopies: true,
	},
	{
		name:  "home.gh-hosts",
		dir:   agents.Dir{Path: ".config/gh", Variable: "GH_CONFIG_DIR"},
		files: []string{"hosts.yml"},
	},
	{
		name:  "home.gh-hosts",
		dir:   agents.Dir{Path: ".config/gh", Variable: "XDG_CONFIG_HOME", Subdir: "gh"},
		files: []string{"hosts.yml"},
	},
	{
		name:  "home.azure",
		dir:   agents.Dir{Path: ".azure", Variable: "AZURE_CONFIG_DIR"},
		files: []string{"accesstokens.json", "msal_token_cache.*", "service_principal_entries.*"},
	},
	// Interlock's copies hold whatever was deleted or overwritten, env files and keys too.
	{
		name:  "home.interlock-copies",
		dir:   agents.Dir{Path: ".interlock", Variable: "INTERLOCK_HOME"},
		files: []string{"copies"},
	},
	{name: "home.pgpass", dir: agents.Dir{Path: ".pgpass"}},
	{name: "home.mysql-options", dir: agents.Dir{Path: ".my.cnf"}},
	{name: "home.s3cmd-config", dir: agents.Dir{Path: ".s3cfg"}},
	{name: "home.rclone-config", dir: agents.Dir{Path: ".config/rclone/rclone.conf"}},
	{name: "home.age-keys", dir: agents.Dir{Path: ".config/sops/age"}},
	{name: "home.glab-config", dir: agents.Dir{Path: ".config/glab-cli/config.yml"}},
	{name: "home.vault-token", dir: agents.Dir{Path: ".vault-token"}},
	{name: "home.cargo-token", dir: agents.Dir{Path: ".cargo/credentials.toml"}},
	{name: "home.terraform-token", dir: agents.Dir{Path: ".terraform.d/credentials.tfrc.json"}},
}

// places adds the agents' credentials to toolPlaces, and then their config files.
var places = sync.OnceValue(func() []place {
	var credentials, configs []place
	for _, agent := range agents.All() {
		for _, dir := range agent.UserDirs {
			if len(dir.Credentials) > 0 {
				name := strings.TrimPrefix(agent.CredentialsRule, "secret.")
				credentials = append(credentials, place{name: name, dir: dir, files: dir.Credentials})
			}
			if len(dir.MayHoldKeys) > 0 {
				name := strings.TrimPrefix(agent.ConfigRule, "secret.")
				configs = append(configs, place{name: name, dir: dir, files: dir.MayHoldKeys, optIn: true})
			}
		}
	}
	return slices.Concat(toolPlaces, credentials, configs)
})

// placedSecret names the rule for a path that is a secret because of where it lies.
func placedSecret(x *rules.Context, abs string, glob bool, h handling) string {
	homeRel, inHome := x.Paths.HomeRel(abs)
	if !inHome {
		homeRel, inHome = x.Paths.UsualHomeRel(abs)
	}
	isDotfile := inHome && strings.HasPrefix(homeRel, ".")
	// Only a hook, which has a disk, knows the variables that move these places.
	if !isDotfile && x.Disk == nil && x.Paths.Class(abs) == paths.Inside {
		return ""
	}
	homeRel = strings.ToLower(homeRel)
	all := places()
	const workPerPlace = 15
	x.Paths.Work.Spend(workPerPlace * len(all))
	for i := range all {
		p := &all[i]
		rel, found := p.movedRel(x, abs)
		if isDotfile && (paths.Under(p.dir.Path, homeRel) || p.dir.Path == "" && !found) {
			rel, found = strings.TrimPrefix(homeRel[len(p.dir.Path):], "/"), true
		}
		// Public keys are public, and a write to ~/.ssh is a question for the user.
		if !found || p.name == sshPlace && (h == overwritten || strings.HasSuffix(rel, ".pub")) {
			continue
		}
		if name := p.match(rel, glob); name != "" && x.Policy.SecretRuleOn("secret."+name, !p.optIn) {
			return name
		}
	}
	return ""
}

// secretUnderVariable names the rule for a path such as "$CODEX_HOME/auth.json", which is as secret
// as the file at its usual place. Source holds the variable, and rest is the path after its value.
func secretUnderVariable(x *rules.Context, source, rest string, glob bool, h handling) string {
	variables := strings.FieldsFunc(source, func(r rune) bool { return r != '_' && !unicode.IsUpper(r) })
	rest = strings.TrimPrefix(rest, "/")
	x.Paths.Work.Spend((10 + len(source)) * len(places()))
	for _, p := range places() {
		if !slices.Contains(variables, p.dir.Variable) || p.dir.Subdir != "" && !paths.Under(p.dir.Subdir, rest) {
			continue
		}
		usual := path.Join(x.Paths.Home, p.dir.Path, rest[len(p.dir.Subdir):])
		if name := secretNamed(x, usual, glob, h); name != "" {
			return name
		}
	}
	return ""
}

// movedRel returns a path relative to the directory that the place's variable names.
func (p *place) movedRel(x *rules.Context, abs string) (string, bool) {
	dir := p.dir.Moved(x.Getenv)
	if dir == "" {
		return "", false
	}
	rel, ok := x.Paths.Rel(x.Paths.Abs(x.Call.Dir, dir), abs)
	return strings.ToLower(rel), ok
}

// match names the rule for a path relative to the place's directory.
func (p *place) match(rel string, glob bool) string {
	// A tool's directory holds little else, so it is as secret as its files. An agent's is not.
	isToolDir := rel == "" && strings.HasPrefix(p.name, "home.")
	if len(p.files) == 0 || isToolDir {
		return p.name
	}
	for _, file := range p.files {
		isFile := paths.Under(file, rel) || paths.HasWildcard(file) && paths.Match(file, rel)
		expandsToFile := glob && !strings.Contains(rel, "**") && paths.Expands(rel, file)
		if isFile || expandsToFile {
			return p.name
		}
		if suffix, ok := strings.CutPrefix(rel, file+"."); ok && p.guardsCopies && wordlist.Has(copySuffixes, suffix) {
			return p.name + "." + suffix
		}
	}
	return ""
}
