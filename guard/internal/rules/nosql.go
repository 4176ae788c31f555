package rules

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/policy"
)

var nosqlRules = []Rule{{
	ID:       "nosql.redis-flush",
	Intent:   policy.ScopeDown,
	Reason:   "This discards every key of a Redis database or cache, or a whole range of them, or stops its server.",
	SaferWay: "Delete the keys that you mean by name.",
	Forms: `
		redis-cli flushall|flushdb|swapdb
		redis-cli --cluster=call ... flushall|flushdb
		redis-cli cluster reset|flushslots
		redis-cli function flush
		redis-cli config set dir|dbfilename
		redis-cli shutdown nosave
		redis-cli debug segfault|reload
		redis-cli replicaof|slaveof * *
		redis-cli ft.dropindex * dd
		memcflush|memflush`,
	Except: "redis-cli replicaof|slaveof no one",
	Checks: []Check{
		{
			Forms: "redis-cli del|unlink",
			When: func(m *match) bool {
				return inBulk(m) && slices.ContainsFunc(m.neighbours(), func(c *facts.Command) bool {
					return anyOf("keys|scan|--scan", c.Args)
				})
			},
		},
		{
			Forms: "redis-cli shutdown",
			When: func(m *match) bool {
				return m.has("-h|-u") && !m.mentions("*localhost*|*127.0.0.1*")
			},
		},
		{
			Forms: "redis-cli eval",
			When: func(m *match) bool {
				return m.mentions("*flushall*|*flushdb*") ||
					m.mentions("*'keys'*|*\"keys\"*") && m.mentions("*'del'*|*\"del\"*|*unlink*")
			},
		},
		{
			Forms: `
				redis-cli|nc|telnet|socat
				heroku redis:cli`,
			When: func(m *match) bool {
				return slices.ContainsFunc(strings.Split(m.Stdin.Text, `
					`), func(line string) bool {
					first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
					return oneOf("flushall|flushdb|flush_all", first)
				})
			},
		},
	},
	ExceptWhen: runsOnThrowaway,
	Deny: []string{
		"redis-cli -u redis://cache:6379 flushdb",
		"echo FLUSHALL | redis-cli",
		"redis-cli del $(redis-cli keys '*')",
	},
	Allow: []string{"redis-cli set flushdb 1", "redis-cli unlink job:7"},
}, {
	ID:       "nosql.mongo-wipe",
	Intent:   policy.ScopeDown,
	Reason:   "This drops a MongoDB database or collection, or changes every document in one.",
	SaferWay: "Give a filter, and count what it matches first; restore into a new database.",
	Forms:    "mongorestore|mongoimport --drop",
	Checks: []Check{{
		Forms: "mongosh|arangosh",
		When: func(m *match) bool {
			return slices.ContainsFunc(m.inputs(), func(code string) bool {
				bare, _ := splitCode(m.x, code)
				return wipesCollection(bare)
			})
		},
	}},
	ExceptWhen: runsOnThrowaway,
	Deny:       []string{`mongosh crm --eval 'db.leads.deleteMany( { } )'`, "mongosh crm <<< 'db.dropDatabase()'"},
	Allow: []string{
		`mongosh crm --eval 'db.leads.deleteMany({spam: true})'`,
		`mongosh crm --eval 'db.notes.find({text: "db.leads.drop()"})'`,
	},
}, {
	ID:       "nosql.store-wipe",
	Reason:   "This removes a bucket, a range of keys or a node from a data store.",
	SaferWay: "List what would go, and let the user remove it.",
	Forms: `
		etcdctl del --prefix|--from-key
		etcdctl rm -r|--recursive
		etcdctl member remove
		consul kv delete -recurse|--recurse
		consul snapshot restore
		zkcli.sh|zkcli|zookeeper-shell|zookeeper-shell.sh ... deleteall|rmr
		influx bucket|org delete
		influx delete
		influx3 delete database|table
		nodetool decommission|removenode|assassinate|clearsnapshot|truncatehints
		couchbase-cli bucket-delete|bucket-flush
		neo4j-admin database load|restore --overwrite-destination
		fauna delete-database`,
	Deny:  []string{"etcdctl del --prefix /registry", "consul kv delete -recurse app/"},
	Allow: []string{"etcdctl del /locks/job", "consul kv get -recurse app/"},
}}
