package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// A task is routine by its name, and its body need not be. But a body that sends the project
// somewhere is not what that name promises.

const (
	// sendingVerbs mean the same in a subcommand, a task's name or a script's.
	sendingVerbs = "deploy redeploy publish upload push"
	// senders do nothing else.
	senders = "gh-pages ghp-import semantic-release release-it np lftp sftp surge ansible-playbook cap kamal"
	// localTools take words that are text or files, whatever they say.
	localTools = `echo printf cd pushd mkdir rm rimraf cp mv ln ls cat touch chmod test [ find grep sed awk tar zip set
		export local read which command type`
)

// sendingSubcommands lists for each program the words with which it changes something outside this machine.
var sendingSubcommands = [...]struct{ programs, words string }{
	{
		programs: "kubectl oc helm helmfile skaffold",
		words:    "apply create replace patch rollout install upgrade sync run",
	},
	{programs: "kubectl oc", words: "set scale autoscale label annotate edit expose exec cp"},
	{programs: "ko flux argocd nomad kapp tanka tk", words: "apply reconcile sync run set"},
	{programs: "heroku", words: "container:release config:set run"},
	{programs: "lerna", words: "version"},
	{programs: "mvn mvnw gradle gradlew", words: "jib jib:build"},
	{programs: "terraform tofu terragrunt pulumi", words: "apply up"},
	{
		programs: "aws gsutil gcloud az rclone s3cmd mc",
		words:    "sync cp copy put rsync update-function-code update-service",
	},
	{programs: "aws gsutil gcloud az rclone s3cmd mc", words: "mv move up update submit put-object create-deployment"},
	{programs: "gh glab", words: "create merge edit run"},
	{programs: "goreleaser cargo rake gradle gradlew mvn mvnw fastlane jreleaser", words: "release release:perform"},
	{programs: "railway now", words: "up"},
	{programs: "eas", words: "submit update"},
}

// sendsProject reports whether a command of a followed file deploys or publishes.
func sendsProject(c *facts.Command) bool {
	switch {
	case c.Routine || c.ShowsHelp || c.DryRun || wordlist.Has(localTools, c.Program):
		return false
	case wordlist.Has(senders, c.Program), c.Has("--push --publish --deploy --upload-file"):
		return true
	case wordlist.Has("vercel goreleaser", c.Program) && len(c.Operands) == 0:
		return true
	case c.Program == "vercel" && c.Has("--prod") && c.Operand(0) != "build", exportsToRegistry(c):
		return true
	case wordlist.Has("scp rsync", c.Program):
		return paths.IsRemote(c.Operand(len(c.Operands) - 1))
	case c.Program == "curl":
		return c.Has("-T") || postsElsewhere(c)
	case c.Program == "ssh":
		return true
	case c.Program == "git":
		return c.Subcommand == "push" || c.StartsWith("subtree", "push")
	}
	words := ""
	for _, row := range sendingSubcommands {
		if wordlist.Has(row.programs, c.Program) && !c.Has("--snapshot") {
			words += " " + row.words
		}
	}
	const deepestSubcommand = 4
	return saysSend(c.Called) ||
		slices.ContainsFunc(c.Operands[:min(len(c.Operands), deepestSubcommand)], func(o facts.Operand) bool {
			isScript := len(c.Runs) > 0 && c.Runs[0].Kind == facts.RunFile && o.Word == c.Runs[0].Words[0]
			return wordlist.Has(words, o.Text) ||
				(isScript || !strings.Contains(o.Text, "/")) && saysSend(paths.Base(o.Text))
		})
}

func exportsToRegistry(c *facts.Command) bool {
	return wordlist.Has("docker podman buildctl", c.Program) && slices.ContainsFunc(c.Args, func(w facts.Word) bool {
		return !strings.Contains(w.Text, "cache") && strings.Contains(w.Text, "push=true") ||
			strings.HasSuffix(w.Text, "type=registry")
	})
}

// postsElsewhere reports whether curl sends something, as to a deploy hook, and names no server on this machine.
func postsElsewhere(c *facts.Command) bool {
	method, _ := c.Value("-X --request")
	sends := c.Has("-d --data --data-binary --data-raw --data-urlencode --json -F --form") ||
		wordlist.Has("POST PUT PATCH DELETE", strings.ToUpper(method.Text))
	return sends && !slices.ContainsFunc(c.Operands, func(o facts.Operand) bool {
		return wordlist.AnyWithin("localhost 127.0.0.1 [::1]", o.Text)
	})
}

// swapsFiles reports whether a routine command puts other versions of the project's files in place.
func swapsFiles(c *facts.Command) bool {
	// After "switch -c NAME", a further word is the commit to start from.
	const wordsOfNewBranch = 3
	if c.Program != "git" {
		return false
	}
	return c.StartsWith("stash") && !c.StartsWith("stash", "list") && !c.StartsWith("stash", "show") ||
		wordlist.Has("switch checkout", c.Subcommand) &&
			(!c.Has("-c --create -b") || len(c.Args) > wordsOfNewBranch)
}

// saysSend reads names such as "deploy:prod", "docker-push", "publish.sh" and "publishToSonatype".
func saysSend(name string) bool {
	if strings.HasPrefix(name, "publishTo") {
		return !strings.HasSuffix(name, "Local")
	}
	for word := range strings.FieldsFuncSeq(name, func(c rune) bool { return strings.ContainsRune(":-_.", c) }) {
		if wordlist.Has(sendingVerbs, word) {
			return true
		}
	}
	return false
}
