package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/internal/work"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// foreignCall is a call of a tool whose arguments we do not know, such as one of an MCP server.
type foreignCall struct {
	// words are those of the whole name. Not every agent shows where the server's name ends, so nothing
	// may depend on that.
	words []string
	// action holds the words of an argument that picks what the tool does.
	action []string
	// arguments have squeezed keys, and include those of an envelope such as "params".
	arguments []member
	// byKey holds the first of the arguments that have one key.
	byKey  map[string]rawjson.Value
	budget *work.Budget
}

const (
	wrapperKeys = "params parameters arguments args input request body options"
	// innerToolKeys name the tool to which a gateway passes the call on.
	innerToolKeys = "tool toolname toolslug"
	actionKeys    = `action operation op method verb command subcommand operationname operationid operationtype
		actiontype actionname runtype apioperation apiaction subtool`
	// maxWrappers bounds how deep envelopes and batches are opened.
	maxWrappers = 3
	// longestWord bounds a value that is read as a name or a verb.
	longestWord = 256
	// maxWords bounds the words that are read of a name, from its end.
	maxWords = 64
)

func newForeignCall(words []string, input rawjson.Value, budget *work.Budget) foreignCall {
	c := foreignCall{words: words[max(len(words)-maxWords, 0):], byKey: map[string]rawjson.Value{}, budget: budget}
	c.addArguments(input, 0)
	inner := c.word(innerToolKeys)
	if inner == "" && input.Get("arguments").IsObject() && c.says(doingVerbs) {
		inner = c.word("name")
	}
	if inner != "" && !c.onlyLooks() {
		c.words = slices.Concat(c.words, nameWords(inner))
	}
	// A tool that looks things up or stores them takes an action as a filter or as data.
	if c.onlyLooks() || c.onlyStores() {
		return c
	}
	for key := range strings.FieldsSeq(actionKeys) {
		c.action = append(c.action, nameWords(c.word(key))...)
	}
	return c
}

func (c *foreignCall) addArguments(object rawjson.Value, depth int) {
	members := (&decoder{budget: c.budget}).members(object)
	for _, m := range members {
		if key := squeeze(m.key); m.value.Present() {
			c.budget.Spend(workPerKey)
			c.arguments = append(c.arguments, member{key, m.value})
			if c.byKey[key] == nil {
				c.byKey[key] = m.value
			}
		}
	}
	// Beside a statement, "params" are the values that it binds.
	if depth == maxWrappers || c.value("sql query statement").IsString() {
		return
	}
	for _, m := range members {
		if m.value.IsObject() && (wordlist.Has(wrapperKeys, squeeze(m.key)) || depth == 0 && len(members) == 1) {
			c.addArguments(m.value, depth+1)
		}
	}
}

func (c *foreignCall) value(keys string) rawjson.Value {
	for key := range strings.FieldsSeq(keys) {
		if v := c.byKey[key]; v != nil {
			return v
		}
	}
	return nil
}

func (c *foreignCall) has(keys string) bool { return c.value(keys) != nil }

// word gives the first of these arguments that is a name, and no sentence or document.
func (c *foreignCall) word(keys string) string {
	for key := range strings.FieldsSeq(keys) {
		if word := wordIn(c.byKey[key]); word != "" {
			return word
		}
	}
	return ""
}

func wordIn(v rawjson.Value) string {
	if len(v) > longestWord || strings.ContainsAny(v.Text(), " \t\n") {
		return ""
	}
	return v.Text()
}

func (c *foreignCall) isSet(keys string) bool {
	for key := range strings.FieldsSeq(keys) {
		if v := c.byKey[key]; v.IsTrue() || string(v) == `"true"` {
			return true
		}
	}
	return false
}

// texts gives a string, or the strings of a list.
func texts(v rawjson.Value) []string {
	if v.IsString() {
		return []string{v.Text()}
	}
	return v.Texts()
}

// says reports whether the name or the action holds one of the words.
func (c *foreignCall) says(list string) bool {
	return wordlist.HasAny(list, c.words) || wordlist.HasAny(list, c.action)
}

const (
	doingVerbs = `run exec execute call invoke use apply write send start manage mutate mutation migrate
		delete remove drop destroy update uninstall reset clean prune push`
	lookingVerbs = `get list search find describe explain validate lint format analyze parse suggest lookup generate
		translate preview estimate recommend simulate optimize count ask help dryrun read save bookmark check can`
	storingVerbs = "create add set put insert save update edit log track record report mock stub"
)

// onlyLooks goes by the last verb of the name, since the server's name comes first and may be any word.
func (c *foreignCall) onlyLooks() bool {
	verb := lastOf(c.words, doingVerbs+" "+lookingVerbs)
	if verb == "explain" && c.isSet("analyze") {
		// EXPLAIN ANALYZE runs its statement.
		return false
	}
	dry := slices.Index(c.words, "dry")
	return wordlist.Has(lookingVerbs, verb) || dry >= 0 && at(c.words, dry+1) == "run"
}

func (c *foreignCall) onlyStores() bool {
	return wordlist.Has(storingVerbs, lastOf(c.words, storingVerbs+" "+doingVerbs))
}

// isDryRun reports whether an argument asks for a dry run.
func (c *foreignCall) isDryRun() bool {
	const keys = "dryrun validateonly checkonly planonly whatif"
	return c.isSet(keys) || wordlist.Has("client server all", strings.ToLower(c.word("dryrun")))
}

func lastOf(words []string, list string) string { return at(words, lastIndex(words, list)) }

func lastIndex(words []string, list string) int {
	for i, word := range slices.Backward(words) {
		if wordlist.Has(list, word) {
			return i
		}
	}
	return -1
}

// at gives an empty word beyond either end.
func at(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}
