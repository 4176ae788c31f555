package toolentry_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/internal/toolentry"
	"github.com/interlock-dev/interlock/guard/policy"
)

func TestOneEntryNamesAToolUnderEverySpelling(t *testing.T) {
	spellings := strings.Fields(`mcp__My-db__list-things My-db_list-things mcp__My_db__list_things
		mcp__My_db____list_things mcp_My-db_list-things mcp__myDb__listThings`)
	wildcards := strings.Fields("mcp__my-db__* mcp__*__list-* My-db_* *_list_things mcp__*")
	for _, name := range append(wildcards, spellings[:3]...) {
		for _, tool := range spellings {
			if !(&toolentry.Entry{Name: name}).Names(tool, false) {
				t.Errorf("%s does not name %s", name, tool)
			}
		}
	}
	for _, c := range []struct {
		name, tool string
		want       bool
	}{
		{"mcp__db__*", "mcp__db-prod__query", false},
		{"mcp__db__*", "mcp__db_prod__query", false},
		{"mcp__db__*", "db-prod_query", false},
		{"mcp__db__*", "dbadmin_query", false},
		{"mcp__db__query", "mcp__db__query_all", false},
		{"mcp__db__query", "db-query", true},
		{"mcp__mongodb__*", "MongoDB_find", true},
		{"mcp__MCP_DOCKER__*", "MCP_DOCKER_search", true},
		{"WebFetch", "webfetch", true},
		{"mcp__*", "WebFetch", false},
	} {
		if got := (&toolentry.Entry{Name: c.name}).Names(c.tool, false); got != c.want {
			t.Errorf("%s names %s: got %t", c.name, c.tool, got)
		}
	}
}

func TestEntries(t *testing.T) {
	const drop = `"sql":"DROP TABLE leads"`
	for tools, calls := range map[string]map[string]string{
		`"deny":["mcp__mail__send*"],"ask":["mcp__mail__*"],"allow":["mcp__mail__*"],"clear":["mcp__mail__*"]`: {
			`mail_send_draft {"id":1}`:                       "tools.deny",
			`mcp__mail__list {"box":"in"}`:                   "tools.ask",
			`exec {"input":"tools.mcp__mail__send({id:1})"}`: "tools.deny",
			`mcp__chat__send {"id":1}`:                       "open",

			`use_mcp_tool {"server_name":"mail","tool_name":"send","arguments":{}}`: "tools.deny",
		},
		`"deny":[{"name":"*","arguments":{"options.project_id":["prod*",7],"force":true}}]`: {
			`a_b {"options":{"projectId":"Production"},"force":true}`: "tools.deny",
			`a_b {"options":{"project_id":["dev",7]},"force":true}`:   "tools.deny",
			`a_b {"options":{"project_id":"dev"},"force":true}`:       "open",
			`a_b {"options":{"project_id":"prod"}}`:                   "open",
		},
		`"allow":[{"name":"mcp__db__*","arguments":{"database":"scratch*"}}]`: {
			`db_execute_sql {"database":"scratch_1",` + drop + `}`:                "open",
			`db_drop_database {"database":"scratch_1"}`:                           "open",
			`db_drop_database {"database":["scratch_1","crm"]}`:                   "tool.delete-by-name",
			`db_execute_sql {"database":"crm",` + drop + `}`:                      "sql.drop",
			`db_execute_sql {"Database":"scratch","database":"crm",` + drop + `}`: "sql.drop",
			`db_execute_sql {` + drop + `}`:                                       "sql.drop",
		},
		`"allow":["*"],"clear":["*"]`: {
			`mcp__db__execute_sql {` + drop + `}`:                     "cleared",
			`mcp__fs__read_file {"path":".env"}`:                      "secret.",
			`mcp__fs__write_file {"path":".git/HEAD"}`:                "git",
			`mcp__fs__write_file {"path":"~/.interlock/policy.json"}`: "p",
			`git reset --hard`:                                        "git.reset-hard",
			`mcp__box__run {"command":"git reset --hard"}`:            "git.reset-hard",
			`acme deploy`: "open",
		},
		`"clear":["mcp__db__*","mcp__*__get_*",{"name":"Write","arguments":{"file_path":"/srv/docs/*"}}]`: {
			`db_execute_sql {"sql":"SELECT 1"}`:         "cleared",
			`db_execute_sql {` + drop + `}`:             "sql.drop",
			`forge_get_issue {"id":1}`:                  "cleared",
			`Write {"file_path":"/srv/docs/a.md"}`:      "cleared",
			`Write {"file_path":"/srv/docs/../app.js"}`: "open",
		},
		`"deny":["mcp__*"]`: {`exec_command {"cmd":"ls"}`: "cleared", `db_query {"a":1}`: "tools.deny"},
		`"allow":[{"name":"Bash","arguments":{"command":"git reset *"}},{"name":"box_run","arguments":{"command":"*"}}],
		 "clear":[{"name":"Bash","arguments":{"command":"acme *"}}]`: {
			`git reset --hard`:                   "open",
			`git reset --hard && git clean -fdx`: "git.",
			`acme lint`:                          "cleared",
			`acme lint; acme deploy`:             "open",
			`box_run {"command":"git reset --hard; dropdb crm"}`: "open",
			`box_run {"command":"cat .env"}`:                     "secret.",
			`box_run {"command":"rm -rf ~"}`:                     "rm.",
		},
		`"shell":{"mcp__box__do":"line","Bash":"description"},"allow":["mcp__box__do"]`: {
			`box_do {"line":"git reset --hard"}`:                     "git.reset-hard",
			`mcp__box__do {"line":"ls"}`:                             "open",
			`Bash {"command":"git reset --hard","description":"ls"}`: "git.reset-hard",
		},
	} {
		snapshot := guardtest.Policy(t, `{"version":1,"tools":{`+tools+`}}`)
		for call, want := range calls {
			guardtest.Expect(t, want, call, guardtest.Env(), snapshot)
		}
	}
}

func TestClearYieldsToTheUsersLimits(t *testing.T) {
	snapshot := guardtest.Policy(t, `{"tools":{"clear":["mcp__db__*"]}}`)
	for _, c := range []struct {
		limits guard.Clearing
		want   string
	}{
		{guard.Clearing{ReadOnly: true}, "open"},
		{guard.Clearing{Reserved: []string{"mcp__db"}}, "open"},
		{guard.Clearing{Reserved: []string{"mcp__db__query"}}, "open"},
		{guard.Clearing{Reserved: []string{"mcp__mail", "Bash(git push:*)"}, NoShell: true}, "cleared"},
	} {
		env := guardtest.Env()
		env.Clearing = c.limits
		guardtest.Expect(t, c.want, `mcp__db__query {"sql":"SELECT 1"}`, env, snapshot)
	}
}

func TestExplainNamesTheEntry(t *testing.T) {
	snapshot := guardtest.Policy(t, `{"tools":{
		"deny":[{"name":"mcp__db__drop_table","reason":"Ask in #data."}],
		"allow":["mcp__db__*"]}}`)
	call := guardtest.Call(`db_drop_table {"table":"leads"}`)
	d, trace := guard.Explain(call, guardtest.Env(), snapshot)
	if d.Rule != "tools.deny" || d.Reason != "Ask in #data." ||
		trace.Source != "policy.json:2" || trace.Override != "" {
		t.Errorf("got %+v from %q", d, trace.Source)
	}
	d, trace = guard.Explain(call, guardtest.Env(), snapshot.Without([]string{"tools.deny"}))
	if d.Verdict != guard.Allow || trace.Source != "policy.json:3" {
		t.Errorf("without the denial: got %+v from %q", d, trace.Source)
	}
}

func TestAProjectCannotUndoTheUsersEntries(t *testing.T) {
	const project = `{"tools":{"allow":["*"],"clear":["*"],"ask":["a_ask"]},
		"destructive_command_protection":{"enabled":false}}`
	for tightenOnly, want := range map[string]string{"false": "cleared", "true": "tool.delete-by-name"} {
		user := `{"tools":{"deny":["a_deny"]},"project_policy":{"tighten_only":` + tightenOnly + `}}`
		snapshot := guard.LoadPolicy(policy.Sources{
			User:    policy.Scope{Policy: policy.Document{Name: "user", Data: []byte(user)}},
			Project: policy.Scope{Policy: policy.Document{Name: "project", Data: []byte(project)}},
		})
		guardtest.Expect(t, "tools.deny", `a_deny {"id":1}`, guardtest.Env(), snapshot)
		guardtest.Expect(t, "tools.ask", `a_ask {"id":1}`, guardtest.Env(), snapshot)
		guardtest.Expect(t, want, `a_delete_cluster {"id":1}`, guardtest.Env(), snapshot)
		if got := snapshot.Relaxations(); len(got) != 3 || got[1].Field != "tools.allow" || got[2].To != "*" {
			t.Errorf("got the relaxations %v", got)
		}
	}
}
