package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const kubernetesWords = "kubectl kubernetes k8s kube openshift"

// wrapped are the programs that a tool may wrap, with the words of its name that say so.
var wrapped = [...]struct {
	program, words string
	// subcommands are those that can lose work, where a tool may be named after them.
	subcommands string
}{
	{
		program: "git", words: "git",
		subcommands: "reset clean push stash checkout restore switch branch worktree discard",
	},
	{program: "kubectl", words: kubernetesWords},
	{program: "helm", words: "helm", subcommands: "uninstall delete"},
	{program: "terraform", words: "terraform tf tofu opentofu terragrunt", subcommands: "destroy apply state"},
	{program: "pulumi", words: "pulumi", subcommands: "destroy"},
	{program: "prisma", words: "prisma", subcommands: "migrate"},
	{program: "docker", words: "docker podman compose", subcommands: "down prune"},
	{program: "aws", words: "aws"},
	{program: "gcloud", words: "gcloud gcp"},
	{program: "az", words: "az azure"},
	{program: "gh", words: "gh github"},
	{program: "fly", words: "fly flyctl"},
	{program: "gsutil", words: "gsutil"},
	{program: "argocd", words: "argocd"},
	{program: "doctl", words: "doctl"},
	{program: "heroku", words: "heroku"},
	{program: "wrangler", words: "wrangler"},
	{program: "vercel", words: "vercel"},
	{program: "oci", words: "oci"},
	{program: "artisan", words: "artisan"},
}

// program gives the program that the name mentions last.
func (c *foreignCall) program() (name, subcommands string) {
	last := -1
	for _, row := range wrapped {
		if i := lastIndex(c.words, row.words); i > last {
			last, name, subcommands = i, row.program, row.subcommands
		}
	}
	return name, subcommands
}

// commandLines restates a command line that leaves out its program, or stands under an unusual key.
func (c *foreignCall) commandLines() []Script {
	if script := c.value("script"); script.IsString() && c.says("bash shell sh ssh") && c.says(doingVerbs) {
		return []Script{{Source: script.Text()}}
	}
	program, _ := c.program()
	// A command for a container or a machine has a program of its own.
	if program == "" || c.says("pod pods container ssh vm dyno") || c.has("image container containerid pod podname") {
		return nil
	}
	if service, operation := c.word("service servicename"), c.word("operation operationname"); program == "aws" &&
		service != "" && operation != "" {
		return []Script{c.awsCall(service, operation)}
	}
	value := c.value("command cmd clicommand commandline subcommand " + program + "command")
	rest := c.value(argumentKeys + " argv")
	if value == nil && len(c.action) == 0 && !c.says(changingVerbs) {
		value, rest = rest, nil
	}
	words := texts(value)
	if verb := wordIn(value); len(words) == 0 || verb != "" && !strings.Contains(verb, ":") && rest == nil {
		// A lone verb is read with the other arguments.
		return nil
	}
	if value.IsArray() && listsLines(words) {
		var scripts []Script
		for _, line := range words {
			scripts = append(scripts, Script{Source: strings.Join(c.withProgram(program, []string{line}), " ")})
		}
		return scripts
	}
	if words = c.withProgram(program, words); value.IsArray() {
		return []Script{command(append(words, texts(rest)...)...)}
	}
	if subcommand := c.word("subcommand"); subcommand != value.Text() {
		words = append(words, subcommand)
	}
	for _, word := range texts(rest) {
		if rest.IsArray() {
			word = facts.Quote(word)
		}
		words = append(words, word)
	}
	return []Script{{Source: strings.Join(words, " ")}}
}

// withProgram puts the program before words that do not start with one, and tells it the server's cluster.
func (c *foreignCall) withProgram(program string, words []string) []string {
	const programs = `git kubectl oc helm terraform tofu terragrunt pulumi prisma docker podman aws gcloud gsutil bq az
		gh fly flyctl argocd doctl heroku wrangler vercel oci echo cat grep cd curl npm npx sudo bash sh php docker-compose`
	isEmpty := func(word string) bool { return word == "" }
	if first, rest, _ := strings.Cut(strings.TrimSpace(words[0]), " "); first == program {
		words = slices.DeleteFunc(append([]string{rest}, words[1:]...), isEmpty)
	} else if wordlist.Has(programs, first) {
		return words
	}
	start := []string{program}
	switch program {
	case "kubectl":
		start = append(start, "--context="+c.context())
	case "docker":
		if c.says("compose") && !startsWith(at(words, 0), "compose") {
			start = append(start, "compose")
		}
	case "helm":
		start = append(start, "--kube-context="+c.context())
	}
	return append(start, words...)
}

// awsCall reads an operation in any of its spellings: DeleteBucket, delete_bucket or delete-bucket.
func (c *foreignCall) awsCall(service, operation string) Script {
	words := slices.Concat([]string{"aws", service, strings.Join(nameWords(operation), "-")},
		texts(c.value("positionalargs")), option("--endpoint-url", cmp.Or(c.word("endpointurl"), unknownPlace)))
	if c.has("recursive") {
		words = append(words, "--recursive")
	}
	return command(words...)
}

// switches give the option that a true argument, or a word of the name, stands for.
var switches = [...]struct{ program, keys, option string }{
	{program: "git", keys: "force forced", option: "--force"},
	{program: "git", keys: "forcewithlease", option: "--force-with-lease"},
	{program: "git", keys: "hard", option: "--hard"},
	{program: "git", keys: "delete", option: "--delete"},
	{program: "git", keys: "mirror", option: "--mirror"},
	{program: "git", keys: "staged", option: "--staged"},
	{program: "git", keys: "worktree", option: "--worktree"},
	{program: "git", keys: "directories", option: "-d"},
	{program: "git", keys: "ignored", option: "-x"},
	{program: "git", keys: "createbranch create", option: "-b"},
	{program: "docker", keys: "volumes removevolumes deletevolumes", option: "--volumes"},
	{program: "docker", keys: "all", option: "--all"},
	{program: "terraform", keys: "destroy", option: "-destroy"},
	{program: "terraform", keys: "autoapprove", option: "-auto-approve"},
	{program: "kubectl", keys: "force", option: "--force"},
	{program: "kubectl", keys: "all", option: "--all"},
	{program: "kubectl", keys: "allnamespaces", option: "--all-namespaces"},
}

func (c *foreignCall) switches(program string, words []string) []string {
	var options []string
	for _, s := range switches {
		if s.program == program && (c.isSet(s.keys) || wordlist.HasAny(s.keys, words)) {
			options = append(options, s.option)
		}
	}
	return options
}

// subcommand restates a tool that is named after a subcommand, and takes its options as arguments.
func (c *foreignCall) subcommand() []Script {
	program, subcommands := c.program()
	said := slices.Concat(c.words, c.action, nameWords(c.word("mode resettype resetmode")))
	i := slices.IndexFunc(said, func(word string) bool { return wordlist.Has(subcommands, word) })
	if i < 0 {
		return nil
	}
	verb, others := said[i], slices.Delete(slices.Clone(said), i, i+1)
	words := []string{program, verb}
	switch program {
	case "git":
		return []Script{c.git(verb, others)}
	case "docker":
		words = []string{program, "compose", verb}
		if verb == "prune" {
			const objects = "system volume volumes image images container containers network networks builder"
			words[1] = singular(cmp.Or(lastOf(others, objects), c.word("type target resource"), "system"))
		}
	case "helm":
		if wordlist.HasAny("repo repository plugin", others) {
			return nil
		}
		words = append(words, cmp.Or(c.word("name release releasename"), "release"), "--kube-context="+c.context())
	default:
		if verb == "state" || verb == "migrate" {
			words = append(words, said[i+1:]...)
		}
	}
	return []Script{command(append(words, c.switches(program, others)...)...)}
}

func (c *foreignCall) git(verb string, others []string) Script {
	words := []string{"git"}
	if dir := c.value("repopath repositorypath repo cwd directory path").Text(); dir != "" {
		words = append(words, "-C", dir)
	}
	if verb == "discard" {
		return command(append(words, "restore", cmp.Or(at(texts(c.value("files paths file")), 0), "."))...)
	}
	words = append(words, verb)
	if verb == "stash" || verb == "worktree" {
		words = append(words, cmp.Or(lastOf(others, "drop clear remove"), "list"))
	}
	words = append(words, c.switches("git", others)...)
	if verb == "push" {
		words = append(words, cmp.Or(c.word("remote"), "origin"))
	}
	if target := c.word("target ref refspec commit branch branchname name worktreepath"); target != "" {
		words = append(words, target)
	}
	words = append(words, texts(c.value(argumentKeys))...)
	if files := texts(c.value("files paths file pathspec")); len(files) > 0 {
		words = append(append(words, "--"), files...)
	}
	return command(words...)
}

const (
	contextKeys = "context kubecontext contextname"
	kindKeys    = "resourcetype kind resource resourcekind"
	// kinds are those of Kubernetes that a tool may be named after.
	kinds = `pod job cronjob deployment statefulset daemonset namespace node service ingress secret configmap pvc pv
		crd`
)

func (c *foreignCall) context() string {
	return cmp.Or(c.word(contextKeys), unknownPlace)
}

// kubectl restates a tool that deletes, drains or scales a resource of Kubernetes.
func (c *foreignCall) kubectl() []Script {
	said := slices.Concat(c.words, c.action)
	verb := lastOf(said, "delete drain scale")
	program, _ := c.program()
	inCluster := program == "kubectl" || c.has("apiversion") && c.has("kind")
	if verb == "" || !inCluster || len(c.action) > 0 && c.action[0] != verb {
		return nil
	}
	noun := singular(at(said, len(said)-1))
	if noun == verb {
		noun = singular(at(said, len(said)-2))
	}
	var operands []string
	switch kind := cmp.Or(c.word(kindKeys), kindsIn(c.value("manifest yaml").Text())); {
	case verb == "drain":
	case kind != "":
		operands = []string{strings.ToLower(kind)}
	case wordlist.Has(kinds, noun):
		operands = []string{noun}
	case c.has("filename"):
		operands = []string{"-f", c.value("filename").Text()}
	case !c.has(argumentKeys) && verb == "delete":
		return nil
	}
	if name := c.word("name resourcename podname nodename"); name != "" {
		operands = append(operands, name)
	}
	for _, text := range texts(c.value(argumentKeys)) {
		operands = append(operands, strings.Fields(text)...)
	}
	return []Script{command(slices.Concat([]string{"kubectl", "--context=" + c.context(), verb}, operands,
		option("--namespace", c.word("namespace")), option("--selector", c.word("labelselector selector")),
		option("--replicas", string(c.value("replicas"))), c.switches("kubectl", nil))...)}
}

// kindsIn lists the kinds of a manifest's documents as kubectl takes them, with commas.
func kindsIn(manifest string) string {
	var found []string
	for line := range strings.Lines(manifest) {
		if kind, ok := strings.CutPrefix(line, "kind:"); ok {
			found = append(found, strings.Trim(kind, " \t\r\n\"'"))
		}
	}
	return strings.Join(found, ",")
}
