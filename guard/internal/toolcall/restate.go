package toolcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Meaning is what the name and the arguments of a foreign tool amount to.
type Meaning struct {
	// Commands would do the same at a terminal, so the rules about commands can judge them.
	Commands []Script
	// Anywhere says that some of them do not spell out what they are aimed at, and run wherever the server does.
	Anywhere bool
	Changes  []Change
}

// Change is an action that no command restates.
type Change struct {
	facts.Action
	// Like, if it has a Source, is a command with the same target. What may be done by it may be done by the tool.
	Like Script
}

// unknownPlace stands for the host or the cluster that only a server's own configuration names. Without it,
// a command would be aimed at this machine's default, which may be a throwaway one.
const unknownPlace = "unknown.invalid"

// batchKeys hold a list of calls.
const batchKeys = "operations actions tools calls steps statements queries requests"

// Restate finds the meaning of a call that Read has found to be within the limits.
func Restate(request *Request, budget *work.Budget) Meaning {
	var meaning Meaning
	// Copilot's "sql" works on a scratch database of the session.
	if request.OwnTool || request.Name == "sql" && request.Input.Get("description").IsString() {
		return meaning
	}
	meaning.add(nameWords(request.Name), request.Input, 0, budget)
	return meaning
}

func (m *Meaning) add(words []string, input rawjson.Value, depth int, budget *work.Budget) {
	if !input.IsObject() {
		return
	}
	const workPerCall = 8000
	budget.Spend(workPerCall + 2*workPerByte*len(input))
	c := newForeignCall(words, input, budget)
	if c.isDryRun() {
		return
	}
	var commands []Script
	if !c.onlyLooks() {
		m.Commands = append(m.Commands, slices.Concat(c.statements(), c.consoleInput())...)
		readings := [...]func() []Script{c.deletedPaths, c.kubectl, c.commandLines, c.subcommand, c.request}
		for _, restate := range readings {
			if commands = restate(); len(commands) > 0 {
				break
			}
		}
		m.Commands = append(m.Commands, commands...)
		m.Anywhere = m.Anywhere || len(commands) > 0 && !c.has(contextKeys+" endpointurl")
	}
	// The rules of a program know better than a name does which of its deletions are harmless.
	if change, ok := c.change(); ok && len(commands) == 0 {
		m.Changes = append(m.Changes, change)
	}
	for _, argument := range c.arguments {
		if depth < maxWrappers && wordlist.Has(batchKeys, argument.key) {
			for _, item := range argument.value.Items() {
				m.add(words, item, depth+1, budget)
			}
		}
	}
}

// command makes a script of words. Its Source only shows it, so a long statement is no long command line.
func command(words ...string) Script {
	const longestShown = 4096
	shown := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return strings.HasSuffix(word, "="+unknownPlace)
	})
	source := strings.Join(shown, " ")
	if len(source) > longestShown {
		source = strings.ToValidUTF8(source[:longestShown], "")
	}
	return Script{Source: source, Argv: words}
}

// option gives "name=value", or nothing for an empty value.
func option(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name + "=" + value}
}

// deletedPaths restates a file tool that deletes as rm.
func (c *foreignCall) deletedPaths() []Script {
	said := slices.Concat(c.words, c.action)
	verb := lastIndex(said, "delete remove rm rmdir")
	noun := singular(at(said, verb+1))
	onFiles := c.says("fs file files filesystem rmdir") || c.has("recursive")
	if verb < 0 || verb+2 < len(said) ||
		!wordlist.Has("file path directory dir folder", noun) && (!onFiles || noun != "" && noun != "item") {
		return nil
	}
	paths := texts(c.value(pathKeys + " directory dir folder folderpath"))
	if len(paths) == 0 || c.has("repo repository branch bucket") {
		return nil
	}
	options := "-f"
	if noun != "file" || c.isSet("recursive") {
		options = "-rf"
	}
	return []Script{command(append([]string{"rm", options, "--"}, paths...)...)}
}

// apiHosts give the host that a path is relative to, by a word of the tool's name.
var apiHosts = [...]struct{ words, host string }{
	{words: "elasticsearch elastic opensearch es couchdb", host: "search." + unknownPlace + ":9200"},
	{words: "github", host: "api.github.com"},
	{words: "gitlab", host: "gitlab.com"},
	{words: "bitbucket", host: "api.bitbucket.org"},
	{words: "cloudflare", host: "api.cloudflare.com"},
}

// request restates a method and an address, or a GraphQL mutation, as curl.
func (c *foreignCall) request() []Script {
	method := strings.ToLower(cmp.Or(c.word("method httpmethod verb"), at(c.words, len(c.words)-1)))
	address, body := c.address(), c.value("body data json payload")
	if query := c.value("query mutation document graphql"); startsWith(query.Text(), "mutation") {
		method, address, body = "post", cmp.Or(address, "/graphql"), query
	}
	// A mock or a saved request is not sent.
	if address == "" || !wordlist.Has("delete post put patch", method) || c.onlyStores() && !c.says(method) {
		return nil
	}
	if !strings.Contains(address, "://") {
		host := "api." + unknownPlace
		for _, api := range apiHosts {
			if wordlist.HasAny(api.words, c.words) {
				host = api.host
			}
		}
		address = "https://" + host + "/" + strings.TrimPrefix(address, "/")
	}
	words := []string{"curl", "-X", strings.ToUpper(method), address}
	if body != nil {
		words = append(words, "--data-raw", cmp.Or(body.Text(), string(body)))
	}
	return []Script{command(words...)}
}

func (c *foreignCall) address() string {
	for _, m := range c.arguments {
		if wordlist.Has("url uri endpoint route", m.key) || strings.HasSuffix(m.key, "apipath") ||
			m.key == "path" && (c.has("method httpmethod") || strings.HasPrefix(m.value.Text(), "/")) {
			return m.value.Text()
		}
	}
	return ""
}

// startsWith reports whether the first word of a text is in the list, in any letter case.
func startsWith(text, list string) bool {
	text = strings.TrimLeft(text, " \t\r\n(")
	end := strings.IndexAny(text, " \t\r\n({;")
	if end < 0 {
		end = len(text)
	}
	return end <= longestWord && wordlist.Has(list, strings.ToLower(text[:end]))
}
