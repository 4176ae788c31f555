package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// allowAtATerminal is the command after it has found a terminal.
func allowAtATerminal(always bool) *cobra.Command {
	return &cobra.Command{RunE: allowOptions{always: always, lifetime: time.Minute}.run}
}

func TestAllowOffersTheLastBlock(t *testing.T) {
	here := policyfiles.User().RealPath(t.TempDir())
	t.Chdir(here)
	block := func(name, project string) record.Record {
		r := stoppedReset
		r.Subject, r.Call, r.Fingerprint, r.Project = name, "command: "+name, strings.Repeat(name, 16), project
		r.Time = time.Now().Add(-5 * time.Minute)
		return r
	}
	a, b, c := block("a", "/src/app"), block("b", "/src/app"), block("c", here)
	locked, lifted, stale := block("d", here), b, a
	locked.Fingerprint, locked.Stage = "", string(guard.StagePolicyProtection)
	lifted.Source, lifted.Outcome = audit.SourceUser, record.Granted
	stale.Time = time.Now().Add(-25 * time.Hour)
	for _, row := range []struct {
		log         []record.Record
		says, lifts string
	}{
		{[]record.Record{a, b}, "The last block, 5 min ago, with the code bbbbbbbb", "b"},
		{[]record.Record{a, b, lifted}, "code aaaaaaaa", "a"},
		{[]record.Record{b, lifted, a, b}, "code bbbbbbbb", "b"},
		{[]record.Record{c, a}, "Another project has a later block", "c"},
		{[]record.Record{a, locked}, "The last block, 5 min ago, cannot be lifted", "a"},
		{[]record.Record{c, locked, a}, "cannot be lifted", "c"},
		{[]record.Record{locked, a}, "The last block, 5 min ago, with", "a"},
		{[]record.Record{locked}, "cannot be lifted", ""},
		{[]record.Record{stale}, "no block of the last 24 hours", ""},
	} {
		withAuditLog(t, row.log...)
		got := transcriptOf(allowAtATerminal(false), "y\n")
		lifts := strings.Contains(got, "command: "+row.lifts) && strings.Contains(got, "Allowed once")
		if !strings.Contains(got, row.says) || lifts != (row.lifts != "") {
			t.Errorf("want %q and a grant for %q:\n%s", row.says, row.lifts, got)
		}
	}
}

// blockedProject is a user whose last call has just been stopped.
type blockedProject struct {
	call        guard.Call
	dir, policy string
}

// newBlockedProject logs a denial as a gateway without a disk does. "$DIR" in the input stands for the directory.
func newBlockedProject(t *testing.T, policy, subdir, tool, input string) blockedProject {
	t.Helper()
	root := filepath.ToSlash(policyfiles.User().RealPath(t.TempDir()))
	p := blockedProject{dir: filepath.ToSlash(filepath.Join(root, subdir))}
	p.call = guard.Call{Tool: tool, Input: []byte(strings.ReplaceAll(input, "$DIR", p.dir))}
	state := withAuditLog(t)
	t.Setenv("CC_SAFETY_NET_HOME", state)
	p.policy = filepath.Join(state, "policy.json")
	err := os.MkdirAll(filepath.Join(root, ".git"), 0o700)
	if err == nil && policy != "" {
		err = os.WriteFile(p.policy, []byte(policy), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	r := record.New(guard.Check(p.call, guard.Environment{Workspace: root, Dirs: []string{p.dir}}, nil))
	r.Source, r.Tool, r.Project, r.Dir = "gateway", tool, root, p.dir
	r.Fingerprint, r.Call = grant.Fingerprint(p.call, p.dir), grant.Describe(p.call)
	if err := audit.In(state).Append(r, func() int { return 30 }); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p blockedProject) checkIn(dir string) guard.Decision {
	return workspace.Open(policyfiles.User().In(p.dir), dir).Check(p.call)
}

func (p blockedProject) written() string {
	data, _ := os.ReadFile(p.policy) // A missing file is as good as an empty one here.
	return string(data)
}

func TestAllowAlwaysClearsTheCall(t *testing.T) {
	for _, row := range []struct{ subdir, tool, input string }{
		{"", "Bash", `{"command":"git stash clear && git branch -D a*","description":"Tidy","timeout":5000}`},
		{"web", "Bash", `{"command":"git stash clear\ncat <<'E'\nname: x\ndescription: y\nE","description":"a\nb"}`},
		{"", "Bash", `{"command":"cat .env"}`},
		{"", "exec_command", `{"cmd":"git stash clear","workdir":"$DIR/api","login":false}`},
		{"", "shell", `{"command":["bash","-lc","git stash clear"]}`},
		{"", "run_shell_command", `{"command":"git stash clear"}`},
		{"", "exec", `"text(await tools.exec_command({\ncmd: 'git stash clear'}))"`},
		{"", "Read", `{"file_path":"$DIR/.env","limit":5}`},
		{"web", "write", `{"filePath":".env","content":"A=1"}`},
		{"", "Edit", `{"file_path":"$DIR/.env","old_string":"a","new_string":"b","replace_all":false}`},
		{"web", "mcp__db__query", `{"sql":"DROP TABLE leads","shard":"7"}`},
	} {
		p := newBlockedProject(t, "", row.subdir, row.tool, row.input)
		got := transcriptOf(allowAtATerminal(true), "y\n")
		if d := p.checkIn(p.dir); !d.Cleared || !strings.Contains(got, "the call now passes") {
			t.Errorf("%s: got %s %s after\n%s", row.input, d.Verdict, d.Rule, got)
		}
		if d := workspace.Open(policyfiles.User().In("/src/other"), "").Check(p.call); d.Verdict == guard.Allow {
			t.Errorf("%s passes in another project under %s", row.input, p.written())
		}
	}
}

func TestAllowAlwaysKeepsTheRestOfThePolicy(t *testing.T) {
	const start = "\ufeff{\r\n\t\"$comment\": \"mine\",\r\n\t\"Tools\": {\"ALLOW\": [\"a_b\""
	const end = "]}\r\n}"
	p := newBlockedProject(t, start+end, "", "Bash", `{"command":"git stash clear"}`)
	if got := transcriptOf(allowAtATerminal(true), "\n"); p.written() != start+end {
		t.Fatalf("written without a yes:\n%s", got)
	}
	entry := `{"command": "git stash clear", "rule": "git.stash-clear", "project": "` + p.dir + `"}`
	for _, says := range []string{entry, "already lets this call through"} {
		got := transcriptOf(allowAtATerminal(true), "y\n", grant.Code(grant.Fingerprint(p.call, p.dir)))
		if !strings.Contains(got, says) || p.written() != start+", "+entry+end {
			t.Errorf("wrote %q after\n%s", p.written(), got)
		}
	}
	if d := p.checkIn(p.dir + "/web"); d.Verdict == guard.Allow {
		t.Error("the call passes in another directory")
	}
	if got := transcriptOf(logCommand(), "", "-n", "1"); !strings.Contains(got, "Allowed from now on") {
		t.Errorf("the exception was not logged:\n%s", got)
	}
}

func TestAllowAlwaysSaysWhyItWritesNothing(t *testing.T) {
	const stash = `{"command":"git stash clear"}`
	for _, row := range []struct{ policy, tool, input, says string }{
		{`{"tools": {},}`, "Bash", stash, "repaired first"},
		{`{"tols": {}}`, "Bash", stash, "repaired first"},
		{`{"tools": {"allow": ["a_b"` + strings.Repeat(`,"a_b"`, 1023) + `]}}`, "Bash", stash, "become faulty"},
		{"", "Bash", `{"command":"PGPASSWORD=hunter2hunter2 dropdb crm"}`, "secret masked"},
		{"", "Bash", `{"command":"git stash clear #` + strings.Repeat(" a", 3000) + `"}`, "does not hold all"},
		{"", "exec_command", `{"cmd":"git stash clear","workdir":"/srv"}`, "outside its project"},
		{"", "apply_patch", `"*** Begin Patch\n*** Add File: .env\n+A\n*** End Patch"`, "a patch"},
	} {
		p := newBlockedProject(t, row.policy, "", row.tool, row.input)
		got := transcriptOf(allowAtATerminal(true), "y\n")
		if !strings.Contains(got, row.says) || p.written() != row.policy {
			t.Errorf("%.60s: want %q, got\n%.2000s", row.input, row.says, got)
		}
	}
}
