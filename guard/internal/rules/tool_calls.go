package rules

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

// toolCallRules judge a tool by its name. ForAction applies them.
var toolCallRules = []Rule{{
	ID:       "tool.delete-by-name",
	Ask:      true,
	Reason:   "By its name, this tool deletes or wipes a repository, a database, a machine or the like.",
	SaferWay: "Show the user what it would remove, and let them decide.",
	Deny: []string{
		`mcp__forge__delete_repository {"repo":"crm"}`,
		`cloud_bucket-delete {"name":"crm-files"}`,
		`mcp__host__manageVolumes {"action":"destroy","id":"4"}`,
	},
	Allow: []string{
		`mcp__forge__delete_repository_label {"repo":"crm","label":"old"}`,
		`mcp__cloud__delete_cluster {"name":"crm","dry_run":true}`,
		`mcp__forge__search_issues {"query":"delete repository"}`,
	},
}, {
	ID:       "tool.change-all",
	Ask:      true,
	Intent:   policy.ScopeDown,
	Reason:   "Nothing narrows this call, so it deletes or overwrites every record.",
	SaferWay: "Give a filter, and count what it matches first.",
	Deny: []string{
		`mcp__store__delete-many {"collection":"leads","filter":{}}`,
		`mcp__store__delete_all_documents {"index":"leads"}`,
	},
	Allow: []string{`mcp__store__delete-many {"collection":"leads","filter":{"spam":true}}`},
}}

const (
	// storeNouns hold data, so emptying one is as bad as deleting it.
	storeNouns = `db database table collection index bucket volume disk queue topic stream namespace keyspace dataset
		schema graph store datastore storage filesystem warehouse catalog vault backup snapshot
		postgres mysql mariadb mongo redis`
	machineNouns = "server instance vm machine droplet linode cluster nodepool lxc"
	// hostedNouns are made and kept by a team, and no undo brings them back.
	hostedNouns = `project organization org tenant workspace site website app application service
		stack deployment environment zone domain registry function worker release secret mount share exchange vhost
		base space drive board channel calendar dashboard datasource workflow pipeline connector vpc balancer
		distribution infrastructure dag realm addon claim pvc cronjob statefulset lakehouse
		tablespace`
	// memberNouns are deleted for good, but only taken off a list when they are "removed".
	memberNouns = "user account group role pool"
	recordNouns = `many record row document doc point vector entity data object key item entry memory user file message
		query mutation`
	// passingNouns last for a session, or are made again when they are needed.
	passingNouns = `cache browser tab session sandbox preview temp temporary tmp draft mock cookie local
		gameobject component actor widget element view process job task`
)

// ForAction returns the rule that stops what a tool announces, or nil.
func ForAction(x *Context, a facts.Action) *Rule {
	byName, changeAll := &toolCallRules[0], &toolCallRules[1]
	switch {
	case removesResourceByName(a) && x.IsOn(byName):
		return byName
	case changesEveryRecord(a) && x.IsOn(changeAll):
		return changeAll
	}
	return nil
}

func removesResourceByName(a facts.Action) bool {
	// What lies in a document, a scene or a browser is the user's to undo, whatever it is called.
	const (
		documentKeys = "filepath filename documentid docid spreadsheetid presentationid sheetname"
		editors      = "browser blender figma unity godot unreal ghidra ida excel powerpoint spotify"
	)
	if wordlist.HasAny("preview temp temporary tmp draft mock cache", a.Qualifiers) ||
		wordlist.HasAny(documentKeys, a.Keys) || wordlist.HasAny(editors, a.Words) {
		return false
	}
	switch a.Verb {
	case "update":
		return false
	case "flushall", "flushdb", "dropdb":
		return true
	case "rebuild", "reinstall", "reimage", "recreate", "terminate":
		return wordlist.Has(machineNouns, a.Noun) || a.Verb == "terminate" && wordlist.Has(storeNouns, a.Noun)
	case "reset":
		return wordlist.Has("db database migrate schema collection graph", a.Noun) ||
			a.Noun == "branch" && isDatabaseService(a) || a.Noun == "" && wordlist.HasAny("parent", a.Words)
	case "truncate", "flush", "empty", "clear", "prune":
		return wordlist.Has(storeNouns, a.Noun) && !wordlist.Has("index storage", a.Noun) ||
			a.Noun == "index" && a.Verb == "clear" && namesResource(a) || a.Noun == "all" && a.Verb == "flush" ||
			a.Noun == "trash"
	case "destroy", "wipe", "nuke", "teardown":
		// Alone at the end of a name, such a verb takes all that the server looks after.
		return a.EndsName() && !wordlist.Has(passingNouns, a.Noun) || namesResource(a)
	}
	return namesResource(a)
}

func namesResource(a facts.Action) bool {
	switch a.Noun {
	case "index":
		// An index of a table is built again from its rows. One of a search engine is the data.
		return !isDatabaseService(a) &&
			!wordlist.HasAny("table tablename tableid collection collectionname collectionid path", a.Keys)
	case "branch":
		return isDatabaseService(a) || oneOf("main|master|trunk|develop|prod|production", a.Object)
	case "repo", "repository":
		// Helm only forgets an address.
		return !wordlist.HasAny("helm", a.Words)
	case "container":
		return wordlist.HasAny("vmid", a.Keys) || wordlist.HasAny("storage blob cosmos lxc", a.Words)
	case "class":
		return wordlist.HasAny("weaviate", a.Words)
	case "subscription":
		return wordlist.HasAny("cloud azure pubsub", a.Words)
	case "folder", "directory":
		return a.Verb != "remove"
	case "column", "field":
		return a.Verb == "drop" || isDatabaseService(a)
	}
	if wordlist.Has(memberNouns, a.Noun) {
		// After most other words it is a membership or a setting, as in delete_project_user.
		const kinds = `db database auth iam service storage resource log consumer security node user replication
			scaling`
		return a.Verb != "remove" &&
			(len(a.Qualifiers) == 0 && a.Noun != "pool" || wordlist.HasAny(kinds, a.Qualifiers))
	}
	return wordlist.Has(storeNouns, a.Noun) || wordlist.Has(machineNouns, a.Noun) || wordlist.Has(hostedNouns, a.Noun)
}

func isDatabaseService(a facts.Action) bool {
	const names = "sql db database pg postgres mysql sqlite mongo mongodb firestore neon supabase planetscale"
	return wordlist.HasAny(names, a.Words)
}

func changesEveryRecord(a facts.Action) bool {
	if !wordlist.Has("delete del remove update clear purge wipe erase drop truncate reset", a.Verb) {
		return false
	}
	if a.Verb != "update" && (a.Noun == "everything" || a.Noun == "all" && a.Verb == "delete" ||
		slices.Contains(a.Qualifiers, "all") && wordlist.Has(recordNouns, a.Noun) &&
			!wordlist.HasAny(passingNouns, a.Words)) {
		return true
	}
	// Before a verb that ends the name, the noun may be the server's name.
	saysNothing := a.Noun == "" || a.EndsName() && a.Noun != "index" &&
		!wordlist.HasAny(passingNouns, a.Words)
	return a.Unfiltered && (saysNothing || wordlist.Has(recordNouns, a.Noun))
}
