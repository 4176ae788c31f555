package toolentry_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/policy"
)

// expectAll checks calls, one a line, under each result that is wanted.
func expectAll(t *testing.T, tools string, env guard.Environment, calls map[string]string) {
	t.Helper()
	snapshot := guardtest.Policy(t, `{"tools":{`+tools+`}}`)
	for want, lines := range calls {
		for line := range strings.Lines(lines) {
			guardtest.Expect(t, want, strings.TrimSpace(line), env, snapshot)
		}
	}
}

func commands(list string, patterns ...string) string {
	for i, pattern := range patterns {
		patterns[i] = `{"command":"` + pattern + `"}`
	}
	return `"` + list + `":[` + strings.Join(patterns, ",") + `]`
}

func inDirs(dirs ...string) guard.Environment {
	env := guardtest.Env()
	env.Dirs = dirs
	return env
}

func TestListedCommands(t *testing.T) {
	tools := commands("clear", "acme check *", "acme tag -d x", "acme seek '[*].go'", "uv run acme *", "pnpm gen",
		"~/bin/lint *", "tools/* -n", "docker compose exec web pytest *", "ssh box uptime", "git reset *",
		"acme say 'a b'")
	expectAll(t, tools, guardtest.Env(), map[string]string{
		"cleared": `acme check
			acme   check a "b c"
			cd web && acme check a 2>&1 | tail -5
			CI=1 timeout 60 acme check > out.txt
			for f in a b; do acme check $f; done
			acme check src/*.go
			acme tag -d x
			acme seek "*.go"
			acme say "a b"
			uv run acme sync
			pnpm gen
			~/bin/lint .
			tools/fmt -n
			docker compose exec web pytest -q | tail
			ssh box uptime
			exec_command {"cmd":"acme check a","workdir":"web"}
			run_shell_command {"command":"acme check"}
			shell {"command":["bash","-lc","acme check a"]}
			exec {"input":"await tools.exec_command({cmd: 'acme check a'})"}`,
		"open": `acme checkout
			acme Check
			acme "check a"
			./acme check
			acme tag -D x
			acme tag -d x y
			acme seek a.go
			acme say a b
			acme check; acme deploy
			acme check | acme deploy
			acme check $(acme deploy)
			acme check "$TARGET"
			acme check /etc/*
			acme check > /srv/out
			acme check > package.json
			acme check &
			PATH=. acme check
			export LD_PRELOAD=x.so; acme check
			sudo acme check
			ssh box acme check
			ls | xargs acme check
			cd /srv && acme check
			uv run other
			tools/../../other/fmt -n
			docker compose exec web sh
			ssh box 'uptime; acme deploy'
			ssh box 'uptime > notes'
			mcp__box__run {"command":"acme check"}
			Bash {"command":"acme check","dangerouslyDisableSandbox":true}`,
		"git.reset-hard": "git reset --hard",
		"secret.":        "acme check < .env",
	})
	expectAll(t, tools, inDirs(".", "web"), map[string]string{"cleared": "acme check"})
	expectAll(t, tools, inDirs("/srv", "web"), map[string]string{"open": "acme check"})
}

func TestAListedScriptNeedNotBeFollowedToItsEnd(t *testing.T) {
	env := guardtest.Files{
		"check.rb":     "#!/usr/bin/env ruby\nputs 1\n",
		"wipe.sh":      "git clean -fdx\n",
		"Makefile":     "preview:\n\tvercel\ntest:\n\t./check.rb\n",
		"package.json": `{"scripts":{"lint":"eslint ."}}`,
	}.Env()
	expectAll(t, commands("clear", "./check.rb *", "sh wipe.sh", "make preview"), env, map[string]string{
		"cleared": `./check.rb a | tail -3
			make preview && npm run lint`,
		"open": `make test
			./check.rb && make test
			make preview && ./missing.sh`,
		"git.clean-force": "sh wipe.sh",
	})
}

func TestEntriesYieldOnlyToRulesThatMayNameTheCall(t *testing.T) {
	const tools = `"clear":[{"command":"acme check *"},{"name":"Write","arguments":{"file_path":"/srv/docs/*"}},
		{"name":"Bash","arguments":{"command":"other *"}}], "allow":[{"command":"git reset --hard"}]`
	const write = `Write {"file_path":"/srv/docs/a.md"}`
	all := []string{"acme check notes/a", "other x", "git reset --hard", write}
	for _, c := range []struct {
		limits guard.Clearing
		open   []string
	}{
		{guard.Clearing{Reserved: []string{"Bash(git push:*)", "Read(./vault/**)", "WebFetch", "mcp__db"}}, nil},
		{guard.Clearing{ReadOnly: true}, all},
		{guard.Clearing{NoShell: true}, all[:3]},
		{guard.Clearing{Reserved: []string{"Bash"}}, all[:3]},
		{guard.Clearing{Reserved: []string{"Bash(acme:*)", "Bash(git reset *)"}}, []string{all[0], all[2]}},
		{guard.Clearing{Reserved: []string{"Bash(other x)"}}, all[1:2]},
		{guard.Clearing{Reserved: []string{"Read(notes/**)"}}, all[:1]},
		{guard.Clearing{Reserved: []string{"Edit(//srv/**)"}}, all[3:]},
	} {
		env := guardtest.Env()
		env.Clearing = c.limits
		for _, call := range all {
			want := "cleared"
			if slices.Contains(c.open, call) {
				want = "open"
			}
			expectAll(t, tools, env, map[string]string{want: call})
		}
	}
}

func TestStoppedCommands(t *testing.T) {
	tools := commands("ask", "acme *", "git push *") + "," + commands("deny", "acme deploy *", "sudo ls *", "nc:*") +
		`,"shell":{"box_do":"line"},` + commands("clear", "acme deploy *")
	expectAll(t, tools, guardtest.Files{"go.sh": "acme deploy\n"}.Env(), map[string]string{
		"tools.deny": `acme deploy
			acme status && 'acme' deploy prod | tail
			echo $(sudo /opt/bin/acme deploy "$X")
			bash -c 'acme deploy'
			sh go.sh
			sudo ls /
			nc -l 80
			PS> acme.exe deploy
			mcp__box__run {"command":"acme deploy"}
			box_do {"line":"acme deploy"}
			exec {"input":"await tools.exec_command({cmd: 'acme deploy'})"}`,
		"tools.ask": `acme Deploy
			git -C web push origin`,
		"allow": `echo acme deploy
			git commit -m 'git push'
			ls /
			Write {"file_path":"a.md","content":"acme deploy"}`,
	})
}

func TestAnExceptionLiftsOneRuleForOneLine(t *testing.T) {
	const tools = `"deny":[{"command":"acme *"}],"allow":[
		{"command":"git reset --hard","rule":"git.reset-hard"},
		{"command":"git stash clear; git clean -fd","rule":"git.stash-clear"},
		{"command":"git stash drop; git clean -fd","rule":"git.stash-drop"},
		{"command":"git stash drop; git clean -fd","rule":"Git.Clean-Force"},
		{"command":"git branch -D tmp/*","rule":"git.branch-force-delete"},
		{"command":"git checkout -- [*].lock"},
		{"command":"cat .env"}, {"command":"head .env","rule":"secret.basename.env"},
		{"command":"acme status","rule":"tools.deny"},
		{"command":"rm -rf ~"}, {"command":"rm -rf .git"},
		{"name":"mcp__db__query","arguments":{"database":"x"},"rule":"sql.drop"}]`
	expectAll(t, tools, guardtest.Env(), map[string]string{
		"cleared": `git reset --hard
			exec_command {"cmd":"git reset --hard"}
			shell {"command":["bash","-lc","git reset --hard"]}
			exec {"input":"await tools.exec_command({cmd: 'git reset --hard'})"}
			git stash drop; git clean -fd
			git checkout -- *.lock
			head .env
			acme status`,
		"open": `git branch -D tmp/a
			exec_command {"cmd":"git reset --hard","sandbox_permissions":"require_escalated"}
			mcp__db__query {"database":"x","sql":"DROP TABLE a"}`,
		"git.": `git reset --hard HEAD~3
			git reset --hard && ls
			git stash clear; git clean -fd
			git branch -D tmp/a; git branch -D main
			git branch -D TMP/a
			git checkout -- a.lock
			mcp__box__run {"command":"git reset --hard"}
			write_stdin {"chars":"git reset --hard\n"}`,
		"secret.":    "cat .env",
		"tools.deny": "acme status -v",
		"rm.":        "rm -rf ~\nrm -rf .git",
	})
}

func TestAProjectLimitsAnEntry(t *testing.T) {
	const tools = `"clear":[{"command":"acme check","project":"~/project/"},{"name":"db_get","project":"~/project"}],
		"deny":[{"command":"acme ship","project":"/home/dev/project"}],
		"allow":[{"command":"git clean -fd","project":"~/project"},{"command":"git stash clear","project":"~/project/web"}]`
	const cleared = "acme check\n" + `db_get {"id":1}`
	noHome, linked := guardtest.Env(), guardtest.Env()
	noHome.Home = ""
	linked.Workspace, linked.Disk = "/data/project", guardtest.Links{"/home/dev/project": "/data/project"}
	for _, env := range []guard.Environment{guardtest.Env(), noHome, linked} {
		expectAll(t, tools, env, map[string]string{
			"cleared": cleared + "\ngit clean -fd\n" + `exec_command {"cmd":"git stash clear","workdir":"web"}`,
			"git.": `git stash clear
				exec_command {"cmd":"git clean -fd","workdir":"web"}
				Bash {"command":"git stash clear","workdir":"web"}`,
			"tools.deny": "acme ship",
		})
	}
	expectAll(t, tools, inDirs("web"), map[string]string{
		"cleared": cleared + "\ngit stash clear", "git.": "git clean -fd", "tools.deny": "acme ship",
	})
	expectAll(t, tools, inDirs(".", "web"), map[string]string{"git.": "git clean -fd\ngit stash clear"})
	expectAll(t, tools, guard.Environment{Workspace: "/home/dev/project2", Home: "/home/dev"}, map[string]string{
		"open":       cleared + "\nacme ship",
		"git.":       "git clean -fd\n" + `exec_command {"cmd":"git clean -fd","workdir":"../project"}`,
		"tools.deny": `exec_command {"cmd":"acme ship","workdir":"../project"}`,
	})
	expectAll(t, tools, guard.Environment{}, map[string]string{
		"open": cleared, "git.": "git clean -fd", "tools.deny": "acme ship",
	})
}

func TestWhoseExceptionsHold(t *testing.T) {
	book := policy.Document{Name: "book", Data: []byte(`{"rulebook_version":2,"name":"ops","version":"1",
		"allowed_commands":["acme"],
		"rules":[{"name":"No-Ship","command":"acme","reason":"No.","match":{"command_path":["ship"]}}]}`)}
	const entries = `{"tools":{"clear":[{"command":"acme check"}],"allow":[
		{"command":"git stash clear","rule":"git.stash-clear"},{"command":"acme ship","rule":"custom.ops/no-ship"},
		{"command":"ls","rule":"tools.deny"}]}}`
	for _, c := range []struct {
		user, project, want   string
		relaxations, problems int
	}{
		{entries, `{}`, "cleared cleared cleared", 0, 0},
		{`{}`, entries, "cleared cleared custom.ops/No-Ship", 3, 2},
		{`{"project_policy":{"tighten_only":true}}`, entries, "open git.stash-clear custom.", 3, 1},
	} {
		snapshot := guard.LoadPolicy(policy.Sources{
			User:    policy.Scope{Policy: policy.Document{Data: []byte(c.user)}, Rulebooks: []policy.Document{book}},
			Project: policy.Scope{Policy: policy.Document{Data: []byte(c.project)}},
		})
		for i, call := range []string{"acme check", "git stash clear", "acme ship"} {
			guardtest.Expect(t, strings.Fields(c.want)[i], call, guardtest.Env(), snapshot)
		}
		if len(snapshot.Relaxations()) != c.relaxations || len(snapshot.Problems()) != c.problems {
			t.Errorf("under %s: got %v and %v", c.user, snapshot.Relaxations(), snapshot.Problems())
		}
	}
}

func TestFaultyCommandEntries(t *testing.T) {
	for entry, want := range map[string]string{
		`"clear":[{"command":"a","name":"Bash"}]`:                 "in the place of",
		`"clear":[{"command":" "}]`:                               "not empty",
		`"clear":[{"command":["a"]}]`:                             "needs a string",
		`"clear":[{"command":"*"}]`:                               "names no program",
		`"clear":[{"command":"a && b"}]`:                          "not one simple command",
		`"deny":[{"command":"a 'b"}]`:                             "not one simple command",
		`"deny":[{"command":"Bash(a:*)"}]`:                        "not one simple command",
		`"deny":[{"command":"A=1 a"}]`:                            "starts with a variable",
		`"deny":[{"command":"a\u00a0b"}]`:                         "no-break space",
		`"deny":["git push *"]`:                                   `{"command"`,
		`"allow":[{"command":"a *; b"}]`:                          "[*]",
		`"allow":[{"command":"a","project":"shop"}]`:              "is relative",
		`"allow":[{"command":"a","project":"~/src/*"}]`:           "is a pattern",
		`"allow":[{"command":"a","project":null}]`:                "is null",
		`"allow":[{"command":"a","rule":null}]`:                   "is null",
		`"ask":[{"command":"a","rule":"git.reset-hard"}]`:         "only in",
		`"allow":[{"command":"a","rule":"git"}]`:                  "one rule",
		`"allow":[{"command":"a","rule":"git.reset-hart"}]`:       "no rule has the id",
		`"allow":[{"command":"a","rule":"policy.file"}]`:          "no exception",
		`"allow":[{"rule":"git.reset-hard"}]`:                     "lacks the key",
		`"ask":[{"command":"` + strings.Repeat("a", 1025) + `"}]`: "longer than",
	} {
		document := policy.Document{Name: "policy.json", Data: []byte(`{"tools":{` + entry + `}}`)}
		report := guard.LoadPolicy(policy.Sources{User: policy.Scope{Policy: document}}).Report()
		isEntry := func(f policy.Field) bool { return strings.HasPrefix(f.Name, "tools.") }
		if len(report.Problems) != 1 || !strings.Contains(report.Problems[0].String(), want) ||
			slices.ContainsFunc(report.Fields, isEntry) {
			t.Errorf("%.80s: got %v", entry, report.Problems)
		}
	}
}
