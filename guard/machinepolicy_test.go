package guard_test

import (
	"errors"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

func policyScope(name, text string) policy.Scope {
	if text == "" {
		return policy.Scope{}
	}
	return policy.Scope{Policy: policy.Document{Name: name, Data: []byte(text)}}
}

func layered(machine, user, project string) *policy.Snapshot {
	return guard.LoadPolicy(policy.Sources{
		Machine: policyScope("machine.json", machine), User: policyScope("user.json", user),
		Project: policyScope("project.json", project), Home: "/home/ada",
	})
}

func inShop(command string, snapshot *policy.Snapshot) guard.Decision {
	env := guard.Environment{Workspace: "/home/ada/shop", Home: "/home/ada"}
	return guard.Check(guard.ShellCall(command), env, snapshot)
}

func TestNothingRelaxesTheMachinesPolicy(t *testing.T) {
	const reset, commands, secrets = "git reset --hard", "destructive_command_protection", "secret_protection"
	section := func(name, body string) string { return `{"` + name + `": {` + body + `}}` }
	for _, c := range []struct{ base, relaxed, command string }{
		{`{}`, section(commands, `"enabled": false`), reset},
		{`{}`, section(commands, `"overrides": {"git": "off"}`), reset},
		{`{}`, section(commands, `"overrides": {"git.reset-hard": false}`), reset},
		{`{}`, section(commands, `"allow_paths": ["/srv/data"]`), "rm -rf /srv/data/old"},
		{`{}`, section(secrets, `"enabled": false`), "cat .env"},
		{`{}`, section(secrets, `"allow_paths": [".env"]`), "cat .env"},
		{`{}`, section("tools", `"allow": [{"command": "git reset *"}]`), reset},
		{`{}`, section("tools", `"allow": [{"command": "git reset --hard", "rule": "git.reset-hard"}]`), reset},
		{`{}`, section("targets", `"disposable": ["localhost/crm"]`), "dropdb crm"},
		{section("safety", `"level": "paranoid"`), section("safety", `"level": "standard"`), "rm -rf src"},
		{
			section("safety", `"level": "paranoid"`), section("safety", `"overrides": {"paranoid_rm": false}`),
			"rm -rf src",
		},
	} {
		if d := inShop(c.command, layered("", c.base, c.relaxed)); d.Verdict != guard.Allow {
			t.Errorf("%s does not relax anything even without a machine's policy: %s", c.relaxed, d.Rule)
		}
		for _, s := range []*policy.Snapshot{layered(c.base, c.relaxed, ""), layered(c.base, "", c.relaxed)} {
			refused := s.Relaxations()
			if inShop(c.command, s).Verdict == guard.Allow || s.State() != policy.Ready ||
				len(refused) != 1 || !strings.HasSuffix(refused[0].String(), "the machine's policy refuses") {
				t.Errorf("%s over %s: %v, %v", c.relaxed, c.base, refused, s.Problems())
			}
		}
		if c.base == `{}` && inShop(c.command, layered(c.relaxed, "", "")).Verdict != guard.Allow {
			t.Errorf("the machine's own %s does not count", c.relaxed)
		}
	}
}

func TestUsersTightenAndClearUnderTheMachinesPolicy(t *testing.T) {
	const machine = `{"tools": {"deny": [{"command": "mytool wipe *"}]},
		"destructive_command_protection": {"overrides": {"git.stash-drop": "off"}}}`
	const clears = `{"tools": {"clear": [{"command": "mytool *"}]}}`
	const lifts = `{"tools": {"allow": [{"command": "mytool wipe a", "rule": "tools.deny"}]}}`
	const turnsOn = `{"destructive_command_protection": {"overrides": {"git.stash-drop": "on"}}}`
	for _, c := range []struct{ user, command, rule string }{
		{"", "git stash drop", ""},
		{turnsOn, "git stash drop", "git.stash-drop"},
		{clears, "mytool wipe a", "tools.deny"},
		{lifts, "mytool wipe a", "tools.deny"},
	} {
		if d := inShop(c.command, layered(machine, c.user, "")); d.Rule != c.rule {
			t.Errorf("%+v: got %q", c, d.Rule)
		}
	}
	const bansProjects = `{"project_policy": {"tighten_only": true}}`
	const undoesBan = `{"project_policy": {"tighten_only": false}}`
	for _, c := range []struct {
		machine, user, project string
		cleared                bool
	}{
		{machine, clears, "", true},
		{machine, "", clears, true},
		{bansProjects, clears, "", true},
		{bansProjects, undoesBan, clears, false},
	} {
		if d := inShop("mytool check", layered(c.machine, c.user, c.project)); d.Cleared != c.cleared {
			t.Errorf("%+v: got %+v", c, d)
		}
	}
}

func TestUndoIsTheUsersUnlessTheMachineNamesIt(t *testing.T) {
	const user = `{"undo": {"enabled": false, "max_megabytes": 5, "retention_days": 90, "allow_discards": true},
		"audit": {"retention_days": 2}}`
	const floors = `{"undo": {"enabled": true, "max_megabytes": 50, "retention_days": 7},
		"audit": {"retention_days": 60}}`
	want := policy.Undo{MaxMegabytes: 5, RetentionDays: 90}
	if s := layered(`{}`, user, ""); s.Undo() != want || s.RetentionDays() != 2 {
		t.Errorf("got %+v and %d days", s.Undo(), s.RetentionDays())
	}
	want = policy.Undo{Enabled: true, MaxMegabytes: 50, RetentionDays: 90}
	if s := layered(floors, user, ""); s.Undo() != want || s.RetentionDays() != 60 || len(s.Relaxations()) != 4 {
		t.Errorf("got %+v, %d days and %v", s.Undo(), s.RetentionDays(), s.Relaxations())
	}
}

func TestVariablesOnlyTightenTheMachinesPolicy(t *testing.T) {
	getenv := func(name string) string {
		return map[string]string{"CC_SAFETY_NET_WORKTREE": "1", "CC_SAFETY_NET_STRICT": "1"}[name]
	}
	if safety := layered(`{}`, "", "").Safety("", getenv); safety.WorktreeMode || !safety.FailClosed {
		t.Errorf("got %+v", safety)
	}
}

func TestHomeDoesNotMoveTheMachinesPaths(t *testing.T) {
	snapshot := guard.LoadPolicy(policy.Sources{
		Home: "/srv/other", AccountHome: "/home/ada",
		Machine: policyScope("machine.json", `{"secret_protection": {"deny_paths": ["~/ledger", "/srv/other"]},
			"destructive_command_protection": {"allow_paths": ["~/scratch"]},
			"tools": {"deny": [{"command": "mytool *", "project": "~/shop"}]}}`),
	})
	env := guard.Environment{Workspace: "/home/ada/shop", Home: "/srv/other"}
	for command, stopped := range map[string]bool{
		"cat /home/ada/ledger/a": true, "cat /srv/other/a": true, "mytool run": true,
		"rm -rf /home/ada/scratch/a": false, "ls": false,
	} {
		if d := guard.Check(guard.ShellCall(command), env, snapshot); (d.Verdict == guard.Deny) != stopped {
			t.Errorf("%s: got %q, with %v", command, d.Rule, snapshot.Problems())
		}
	}
}

func TestTheMachinesRulebooksCannotBeChanged(t *testing.T) {
	book := func(name, argument string) []policy.Document {
		return []policy.Document{{Name: name, Data: []byte(`{"rulebook_version": 1, "name": "ops", "version": "1",
			"allowed_commands": ["shipit"],
			"rules": [{"name": "now", "command": "shipit", "block_args": ["` + argument + `"], "reason": "Wait."}]}`)}}
	}
	overrides := policy.Document{Name: "rule.json", Data: []byte(`{"version": 1, "overrides": {"ops/now": "off"}}`)}
	for _, user := range []policy.Scope{{Rules: overrides}, {Rulebooks: book("mine.json", "--never")}} {
		s := guard.LoadPolicy(policy.Sources{Machine: policy.Scope{Rulebooks: book("ops.json", "--now")}, User: user})
		if rule := inShop("shipit --now", s).Rule; rule != "custom.ops/now" || len(s.Problems()) != 1 {
			t.Errorf("got %q and %v", rule, s.Problems())
		}
	}
}

func TestAFaultInTheMachinesPolicyDeniesEveryCall(t *testing.T) {
	missing := policy.Document{Name: "rule.json", Data: []byte(`{"version": 1, "rules": ["ops"]}`)}
	for _, machine := range []policy.Scope{
		policyScope("machine.json", "{"),
		policyScope("machine.json", `{"safetty": {"level": "strict"}}`),
		policyScope("machine.json", `{"tools": {"deny": ["Bash(git push)"]}}`),
		{Policy: policy.Document{Name: "machine.json", Err: errors.New("permission denied")}},
		{Rules: missing},
	} {
		user := policyScope("user.json", `{"mode": "monitor", "tools": {"allow": [{"command": "ls"}]}}`)
		s := guard.LoadPolicy(policy.Sources{Machine: machine, User: user})
		read := guard.Check(guard.Call{Tool: "Read", Input: []byte(`{"file_path": "a"}`)}, guard.Environment{}, s)
		if inShop("ls", s).Rule != "policy.machine-faulty" || read.Verdict != guard.Deny ||
			s.Mode("") != policy.Enforce || !strings.Contains(s.Problems()[0].Inactive, "every call is denied") {
			t.Errorf("%v: got %+v", s.Problems(), inShop("ls", s))
		}
	}
	// A policy may name the rules of a newer release, and a fault of the user's is not the machine's.
	s := layered(`{"destructive_command_protection": {"overrides": {"git.not-yet": "on"}}}`, "{", "")
	if d := inShop("ls", s); d.Verdict != guard.Allow || len(s.Problems()) != 2 {
		t.Errorf("got %q and %v", d.Rule, s.Problems())
	}
}

func TestWhoSetsTheMode(t *testing.T) {
	const enforce, monitor = `{"mode": "enforce"}`, `{"Mode": " Monitor"}`
	for _, c := range []struct {
		machine, user, project string
		stated, want           policy.Mode
	}{
		{},
		{user: monitor, want: policy.Monitor},
		{project: monitor},
		{user: enforce, project: monitor, want: policy.Enforce},
		{user: `{"mode": "monitr"}`, want: policy.Enforce},
		{machine: monitor, want: policy.Monitor},
		{machine: monitor, user: enforce, want: policy.Enforce},
		{machine: monitor, user: "{", want: policy.Enforce},
		{machine: `{}`, user: monitor, want: policy.Enforce},
		{machine: `{}`, stated: policy.Monitor, want: policy.Enforce},
		{stated: policy.Monitor, want: policy.Monitor},
		{user: "{", stated: policy.Monitor, want: policy.Monitor},
		{user: enforce, stated: policy.Monitor, want: policy.Enforce},
		{user: monitor, stated: policy.Enforce, want: policy.Enforce},
	} {
		if got := layered(c.machine, c.user, c.project).Mode(c.stated); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// directories is a disk that holds only these.
type directories []string

func (directories) Resolve(p string) string { return path.Clean(p) }

func (d directories) Stat(p string) (exists, dir bool) {
	return slices.Contains(d, p), slices.Contains(d, p)
}

func (directories) Repository(string) (guard.Repository, bool) { return guard.Repository{}, false }

func TestAnAgentCannotChangeTheMachinesPolicy(t *testing.T) {
	env := guard.Environment{Workspace: "/home/ada/shop", Home: "/home/ada"}
	expect := func(stopped bool, calls ...string) {
		t.Helper()
		for _, text := range calls {
			call := guard.ShellCall(text)
			if tool, input, ok := strings.Cut(text, " {\""); ok {
				call = guard.Call{Tool: tool, Input: []byte(`{"` + input)}
			}
			if d := guard.Check(call, env, nil); (d.Rule == "policy.file") != stopped {
				t.Errorf("%s: got %q", text, d.Rule)
			}
		}
	}
	expect(true,
		"echo {} | sudo tee /etc/interlock/policy.json", "sudo mv /etc/interlock /etc/off",
		"sudo sed -i s/enforce/monitor/ /etc/interlock/policy.json", "sudo chmod 777 /etc/interlock",
		"sudo chown -R ada /etc/interlock", "cd /etc && sudo rm -r interlock", "sudo cp -r interlock /etc/",
		"cd /etc/interlock && sudo some-editor rules", "sudo rm /etc/inter*/*.json", "sudo rm /etc/*/policy.json",
		"sudo ln -sfn /tmp/mine /etc/interlock", "sudo install -m 644 p.json /private/etc/interlock/policy.json",
		"sudo mount --bind /tmp/empty /etc/interlock", "sudo find /etc/interlock -type f -delete",
		`sudo rm "/Library/Application Support/Interlock/policy.json"`,
		`sudo python3 -c "import os; os.remove('/etc/interlock/policy.json')"`,
		`python3 -c "import os; os.remove('/Library/Application Support/Interlock/policy.json')"`,
		`Write {"file_path": "/etc/interlock/rules/rule.json", "content": ""}`,
		`Write {"file_path": "C:\\Program Files\\Interlock\\policy.json", "content": ""}`,
		`PowerShell {"command": "Remove-Item 'C:\\Program Files\\Interlock\\policy.json'"}`,
	)
	expect(false,
		"cat /etc/interlock/policy.json", "ls -R /etc/interlock", "interlock policy bundle /etc/interlock > c.json",
		"cp /etc/interlock/policy.json proposal.json", "cp policy.json pkg/etc/interlock/policy.json",
		"sudo touch /etc/interlocked", "docker run -v ./policy:/etc/interlock:ro gateway",
		"git commit -m 'Ship /etc/interlock/policy.json'", "ssh web cat /etc/interlock/policy.json",
		`python3 -c "import shutil; shutil.copy('a', 'pkg/etc/interlock/a')"`, "sudo rm /etc/*/old.bak",
		`Read {"file_path": "/etc/interlock/policy.json"}`, "sudo find /etc -name '*.json' -delete",
	)
	env.Disk = directories{"/etc", "/etc/interlock"}
	expect(true, "sudo find /etc -name '*.json' -delete", "sudo rm /etc/*/*.json")
	expect(false, "sudo find /etc -name '*.bak' -delete", "sudo rm /etc/*/old.bak")
}
