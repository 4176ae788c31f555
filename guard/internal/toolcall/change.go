package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	changingVerbs = `delete del remove rm drop destroy terminate purge wipe nuke erase teardown deprovision decommission
		truncate flush empty clear prune reset rebuild reinstall reimage recreate flushall flushdb dropdb`
	// disarmingVerbs, just before such a verb, make it a topic: get_delete_preview, cancel_destroy.
	disarmingVerbs = `get list describe explain validate preview simulate estimate suggest generate cancel undo can
		enable disable`
	prepositions = "from by in for of with on to at and or if"
	// fillers say nothing of what is changed.
	fillers = `a an the tool api mcp v1 v2 v3 batch bulk force hard permanently permanent async manage management
		manager admin write operation operations action actions is safely completely recursively now`
	// vagueNouns leave it to an argument to say what is changed.
	vagueNouns = "object resource entity item"
)

// change reads a name such as delete_project_item or r2_bucket_delete, with the action after it.
func (c *foreignCall) change() (Change, bool) {
	said := slices.Concat(c.words, c.action)
	if c.isSet("destroy isdestroy") && c.says("run apply") {
		said = append(said, "destroy")
	}
	i := lastIndex(said, changingVerbs)
	if i < 0 {
		i = lastIndex(said, "update")
	}
	if i < 0 || wordlist.Has(disarmingVerbs, at(said, i-1)) {
		return Change{}, false
	}
	a := facts.Action{Verb: said[i], Words: said}
	phrase, preposition := said[i+1:], ""
	if end := slices.IndexFunc(phrase, func(word string) bool { return wordlist.Has(prepositions, word) }); end >= 0 {
		phrase, preposition = phrase[:end], phrase[end]
	}
	phrase = withoutFillers(phrase)
	if len(phrase) > 1 && wordlist.HasAny(disarmingVerbs+" create", phrase[:len(phrase)-1]) {
		// The verb was part of the server's name.
		return Change{}, false
	}
	if a.Verb == "remove" && preposition == "from" {
		// It parts two things, and both go on.
		return Change{}, false
	}
	nounFirst := len(phrase) == 0 && (preposition == "" || wordlist.Has("id name", at(said, len(said)-1)))
	if before := withoutFillers(said[:i]); nounFirst && len(before) > 0 && !endsInServersName(said[:i]) {
		phrase = before[len(before)-1:]
	}
	kindKeys := "resourcetype objecttype entitytype"
	if wordlist.Has(vagueNouns, singular(at(phrase, len(phrase)-1))) {
		kindKeys, nounFirst = kindKeys+" kind type resource typename", true
	}
	if kind := nameWords(c.word(kindKeys)); nounFirst && len(kind) > 0 {
		phrase = kind
	} else if nounFirst && c.namesAPart(at(phrase, 0)) {
		// What came before the verb was the server's name, as in db_delete.
		phrase = nil
	}
	if last := len(phrase) - 1; last >= 0 {
		a.Noun, a.Qualifiers = singular(phrase[last]), phrase[:last]
	}
	for _, m := range c.arguments {
		a.Keys = append(a.Keys, m.key)
	}
	a.Object = c.word(a.Noun + " " + a.Noun + "name name")
	a.Unfiltered = c.isSet("deleteall") || c.isUnfiltered(a)
	return Change{Action: a, Like: c.sameTarget(a)}, true
}

// namesAPart reports whether the arguments pick something that lies within the noun.
func (c *foreignCall) namesAPart(noun string) bool {
	const parts = "where filter conditions objectkey eventid fileid messageid documentid recordid rowid itemid taskid"
	return c.has(parts) || c.has("key keys "+tableKeys) && !wordlist.Has("table collection", singular(noun))
}

func endsInServersName(words []string) bool {
	return at(words, len(words)-1) == "server" && len(words) > 2 && words[len(words)-2] == "mcp"
}

func withoutFillers(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return wordlist.Has(fillers, word) })
}

func singular(noun string) string {
	switch {
	case noun == "indices" || noun == "indexes":
		return "index"
	case strings.HasSuffix(noun, "ies"):
		return strings.TrimSuffix(noun, "ies") + "y"
	case strings.HasSuffix(noun, "ches"):
		if noun != "caches" {
			return strings.TrimSuffix(noun, "es")
		}
	case wordlist.Has("postgres redis", noun), strings.HasSuffix(noun, "ss"):
		return noun
	}
	return strings.TrimSuffix(noun, "s")
}

// sameTarget gives a statement for the database that the call would change, if it names one.
func (c *foreignCall) sameTarget(a facts.Action) Script {
	if a.Noun == "database" && a.Object != "" && !c.has(databaseKeys) {
		c.byKey["database"] = rawjson.Quote(a.Object)
	}
	changesData := a.Unfiltered || wordlist.Has("database db table collection", a.Noun)
	if !changesData || !c.has(databaseKeys) && c.connection() == "" {
		return Script{}
	}
	if strings.HasPrefix(c.connection(), "mongodb") {
		return c.mongosh("db.dropDatabase()")
	}
	return c.client("DROP TABLE t")
}

const (
	// placeKeyStarts begin the keys that say where rows are, and not which.
	placeKeyStarts = `database db collection table index bucket namespace schema project connection cluster host url uri
		server region tenant scope keyspace application refresh conflicts timeout body update`
	filterKeysOfRows = conditionKeys + " filters query queries selector match pattern prefix keypattern"
)

// isUnfiltered reports whether the call names a table or the like, and gives nothing that picks some of its rows.
func (c *foreignCall) isUnfiltered(a facts.Action) bool {
	takesAll := false
	for _, m := range c.arguments {
		switch {
		case wordlist.Has(filterKeysOfRows, m.key):
			if !matchesAll(m.value, 0) {
				return false
			}
			takesAll = true
		case a.Verb == "update" && wordlist.Has("data set values", m.key) && m.value.IsObject():
		case !wordlist.Has(`true false ""`, string(m.value)) && !wordlist.Has(actionKeys+" "+wrapperKeys, m.key) &&
			!startsWithAny(m.key, placeKeyStarts):
			return false
		}
	}
	namesTable := c.has(tableKeys + " index indexname indexuid bucket bucketname")
	if a.Verb == "update" {
		// With no filter at all, most such tools change the table's own settings.
		return namesTable && (takesAll || a.Noun == "many")
	}
	return namesTable || c.word("pattern keypattern") == "*"
}

func startsWithAny(text, list string) bool {
	for start := range strings.FieldsSeq(list) {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

// matchesAll knows the filters that people write to select everything.
func matchesAll(filter rawjson.Value, depth int) bool {
	if filter = unquoteJSON(filter); !filter.IsObject() {
		return wordlist.Has(`"" "*" "*:*" "/" []`, string(filter))
	}
	all := depth <= maxWrappers
	filter.Members(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "match_all":
		case "query", "filter", "bool", "must":
			all = all && matchesAll(value, depth+1)
		default:
			all = all && string(key) == "_id" && value.Get("$exists").IsTrue()
		}
	})
	return all
}
