package families

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	lastingThings = "db|database|cluster|bucket|volume|disk|instance|server|vm|droplet|namespace|tenant|org|organization|project|site|app|" +
		"stack|topic|queue|stream|table|collection|index|zone|backup|snapshot|vault|warehouse|dataset|deployment|node"
	// proseTakers have arguments that are text, patterns or file names.
	proseTakers = "echo printf grep egrep fgrep rg ag ack git man tldr info apropos which type command whatis ls cat head tail wc less mkdir touch rm rmdir cp mv " +
		"find fd sed awk jq tr test [ say logger cowsay figlet code vim vi nano pytest jest vitest go cargo brew apt apt-get apt-cache pip pip3 write-host write-output"
)

var unknownTools = family{
	rules: []entry{{
		id:       "tool.delete-resource",
		ask:      true,
		reason:   "By its name, this subcommand deletes a database, a machine or something else that holds data.",
		safer:    "Read the tool's help for what it removes, and tell the user before you run it.",
		anywhere: namesADeletion,
		deny:     []string{"make db-drop", "acmecloud clusters destroy crm", "dbctl drop database crm", "npm run db:drop"},
		allow:    []string{"make reset-db-test", "acmecloud clusters list", "acmecloud help clusters destroy", "echo drop database crm", "todo delete item 4"},
	}},
}

// namesADeletion reads the subcommand of a tool that no table lists, as in
// "NOUN delete", "delete NOUN" or "NOUN:delete". "delete-NOUN" is as likely a file.
func namesADeletion(x *rule.Context, c *facts.Command) bool {
	const depth = 4
	previous, separators := "", ":"
	if wordlist.Has("make just task", c.Program) {
		// Their operands are tasks, never files.
		separators = ":-_"
	}
	for i, w := range c.Args[:min(len(c.Args), depth)] {
		first, second := previous, w.Text
		if cut := strings.IndexAny(w.Text, separators); cut > 0 {
			first, second = w.Text[:cut], w.Text[cut+1:]
		}
		if removesThing(first, second) || removesThing(second, first) {
			return mayNameADeletion(x, c, c.Args[:i])
		}
		previous = w.Text
	}
	return false
}

func removesThing(verb, noun string) bool {
	switch verb {
	case "delete", "destroy", "drop", "purge", "wipe", "terminate", "nuke":
		return oneOf(lastingThings, strings.TrimSuffix(noun, "s"))
	case "reset":
		return noun == "db" || noun == "database"
	}
	return false
}

func mayNameADeletion(x *rule.Context, c *facts.Command, before []facts.Word) bool {
	for _, w := range before {
		if wordlist.Has(harmlessVerbs, w.Text) || wordlist.Has("test install search grep new generate g -k -t -g -m", w.Text) {
			return false
		}
	}
	// A tool that a table lists has been judged there, and its rule may be off.
	runsTasks := wordlist.Has("npm pnpm yarn bun", c.Program) && len(before) <= 1 && strings.Contains(c.Args[len(before)].Text, ":")
	if c.Guessed || c.Wraps || wordlist.Has(proseTakers, c.Program) || !runsTasks && isListed(c.Program) {
		return false
	}
	return !toolbox(nil).read(x, c).harmless()
}

func isListed(program string) bool {
	return listed()[program] || oneOf("python*|php*|remove-*", program)
}
