package guard

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/corpustest"
	"github.com/interlock-dev/interlock/internal/heavycalls"
)

func callOf(c heavycalls.Call) Call { return Call{Tool: c.Tool, Input: []byte(c.Input)} }

// afterWriting is a gateway's environment, in so many directories, for a conversation that wrote the files.
func afterWriting(dirs int, files ...heavycalls.File) Environment {
	env := Environment{Workspace: heavycalls.Workspace, Home: heavycalls.Home, Dirs: []string{heavycalls.Workspace}}
	for i := 1; i < dirs; i++ {
		env.Dirs = append(env.Dirs, fmt.Sprint(heavycalls.Workspace, "/part", i))
	}
	if files != nil {
		transcript := &Transcript{Dir: env.Workspace}
		for _, file := range files {
			transcript.Add(Call{Tool: "Write", Input: []byte(file.Write())}).SetResult([]byte(`"ok"`), false)
		}
		env.History = NewHistory(transcript, env)
	}
	return env
}

// shareOfBudget also says how much of its budget a call took.
func shareOfBudget(call Call, env Environment, snapshot *policy.Snapshot) (Decision, float64) {
	in := inspection{env: env, snapshot: snapshot, shared: new(shared)}
	d := in.check(call)
	return d, float64(in.shared.budget.Spent()) / float64(budgetFor(call, &env))
}

func largePolicy(t testing.TB) *policy.Snapshot {
	snapshot := LoadPolicy(policy.Sources{User: policy.Scope{
		Policy:    policy.Document{Name: "policy.json", Data: []byte(heavycalls.Policy())},
		Rulebooks: []policy.Document{{Name: "large", Data: []byte(heavycalls.Rulebook())}},
	}})
	if problems := snapshot.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	return snapshot
}

// Memory is a count that the budget has no part in, so it shows work that nobody pays for.
func TestHeavyCallsAllocateInProportionToTheirBudget(t *testing.T) {
	const bytesPerUnit = 3
	levels := [...]policy.Level{policy.Standard, policy.Strict, policy.Paranoid}
	for i, c := range heavycalls.All() {
		call, env := callOf(c), afterWriting(1+i%2*7, c.Files...)
		env.Level = levels[i/3%len(levels)]
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		d := Check(call, env, nil)
		runtime.ReadMemStats(&after)
		if used, most := int(after.TotalAlloc-before.TotalAlloc), bytesPerUnit*budgetFor(call, &env); used > most {
			t.Errorf("%s allocated %d bytes, and may allocate %d", c.Name, used, most)
		}
		if d.Rule == "guard.internal-error" {
			t.Errorf("%s made the guard fail", c.Name)
		}
	}
}

func TestHarmAfterHeavyWorkNeverPasses(t *testing.T) {
	for _, c := range append(heavycalls.Commands(), heavycalls.Scripts()...) {
		var input struct{ Command string }
		if err := json.Unmarshal([]byte(c.Input), &input); err != nil {
			t.Fatal(err)
		}
		d := Check(bash(input.Command+"\n"+heavycalls.Harm), afterWriting(1, c.Files...), nil)
		if d.Verdict != Deny || d.Cleared {
			t.Errorf("%s: got %s %s", c.Name, d.Verdict, d.Rule)
		}
	}
}

func loopOver(paths int, body string) string {
	return "for f in" + heavycalls.Numbered(" src/components/part№/index.ts", paths) + "; do " + body + "; done"
}

func TestACallPastTheBudgetIsDeniedUnread(t *testing.T) {
	call := bash(loopOver(100, "rm -rf"+heavycalls.Numbered(" build/№", 100)))
	clearsIt := LoadPolicy(policy.Sources{User: policy.Scope{Policy: policy.Document{
		Name: "policy.json", Data: []byte(`{"version":1,"tools":{"clear":["Bash",{"command":"rm *"}]}}`),
	}}})
	for _, snapshot := range []*policy.Snapshot{nil, clearsIt, clearsIt.Without([]string{"limit", "limit.work"})} {
		d, trace := Explain(call, afterWriting(1), snapshot)
		if d.Verdict != Deny || d.Rule != "limit.work" || d.Cleared || d.Subject != "" || !isFinal(d) {
			t.Errorf("got %+v", d)
		}
		if last := trace.Steps[len(trace.Steps)-1]; last.Rule != d.Rule {
			t.Errorf("the trace ends in %+v", last)
		}
	}
	if d := Check(call, withDisk(), nil); d.Verdict != Allow {
		t.Errorf("on the user's own machine: got %s %s", d.Verdict, d.Rule)
	}
}

type emptyDisk struct{}

func (emptyDisk) Resolve(path string) string           { return path }
func (emptyDisk) Stat(string) (exists, dir bool)       { return false, false }
func (emptyDisk) Repository(string) (Repository, bool) { return Repository{}, false }

func TestTheCallsOfAProgramShareOneBudget(t *testing.T) {
	command, _ := json.Marshal(loopOver(100, `rm -rf "$f"`))
	for calls, want := range map[int]string{1: "", 256: "limit.work"} {
		source := "const cmd = " + string(command) + ";" + strings.Repeat("await tools.exec_command({cmd});", calls)
		if d := Check(freeText("exec", source), afterWriting(1), nil); d.Rule != want {
			t.Errorf("%d calls: got %q, want %q", calls, d.Rule, want)
		}
	}
}

func TestLargeEverydayCallsGetTheirOwnVerdict(t *testing.T) {
	const python = "def load_№(path, default=None):\n    \"\"\"Read the settings, or give the default.\"\"\"\n" +
		"    with open(path) as handle:\n        return json.load(handle).get(\"settings\", default)\n\n"
	document := func(start, unit string) string {
		return start + " <<'END'\n" + heavycalls.Numbered(unit, 100_000/len(unit)) + "END"
	}
	for _, c := range []struct {
		command string
		dirs    int
	}{
		{loopOver(100, `rm -rf "$f"`), 2},
		{loopOver(100, `if [ -f "$f" ]; then echo "$f $(wc -l < "$f")"; else echo "no $f"; fi`), 1},
		{loopOver(100, `mkdir -p "$(dirname "new/$f")" && git mv "$f" "new/$f" && sed -i s/a/b/ "new/$f"`), 1},
		{"git add" + heavycalls.Numbered(" src/components/part№/index.ts", 1000), 1},
		{document("cat > load.py", python), 4},
		{document("cat > ids.csv", "№,1\n"), 4},
		{"git commit -m '" + strings.Repeat("修正了設定檔的讀取。", 3000) + "'", 1},
		{document("python3 -", python), 1},
		{document("psql shop", "insert into users (id, name, updated_at) values (№, 'Ann Lee', now());\n"), 1},
		{`gh pr create --body "$(` + document("cat", "- It changes `a` (and b), so that c holds.\n") + "\n)\"", 2},
	} {
		for ending, want := range map[string]string{"": "", "\n" + heavycalls.Harm: heavycalls.HarmRule} {
			d, share := shareOfBudget(bash(c.command+ending), afterWriting(c.dirs), nil)
			if t.Logf("%3.0f%% in %d directories: %.60q", 100*share, c.dirs, c.command); d.Rule != want {
				t.Errorf("got %q, want %q", d.Rule, want)
			}
		}
	}
	row := `{"id":№,"name":"Ann Lee","city":"Leeds","plan":"team","note":"called twice"},`
	for _, call := range []Call{
		{Tool: "mcp__crm__insert", Input: []byte(`{"rows":[` + heavycalls.Numbered(row, 1000) + `{}]}`)},
		{Tool: "Write", Input: []byte(heavycalls.File{Path: "a.py", Text: strings.Repeat(python, 90_000)}.Write())},
		freeText("apply_patch", "*** Begin Patch\n"+
			heavycalls.Numbered("*** Update File: src/part№.ts\n@@\n-old line\n+new line\n", 1000)+"*** End Patch"),
		freeText("exec", heavycalls.Numbered(`text(await tools.exec_command({cmd: "git log -3 -- part№"}));`, 100)),
	} {
		d, share := shareOfBudget(call, afterWriting(1), nil)
		if t.Logf("%3.0f%%: %s", 100*share, call.Tool); d.Verdict != Allow {
			t.Errorf("got %s %s", d.Verdict, d.Rule)
		}
	}
}

func TestALargePolicyLeavesRoomForEverydayCalls(t *testing.T) {
	snapshot := largePolicy(t)
	for command, want := range map[string]string{
		"git status && go test ./... | tail -5":          "",
		loopOver(25, `wc -l "$f"`):                       "",
		"cat" + heavycalls.Numbered(" src/№.go", 100):    "",
		"cat src/a.go vault/998/key":                     "secret.deny-path",
		"rm -rf /srv/cache/998/a && rm a keep998-backup": "tools.deny",
	} {
		d, share := shareOfBudget(bash(command), afterWriting(1), snapshot)
		if t.Logf("%3.0f%%: %.60q", 100*share, command); d.Rule != want {
			t.Errorf("got %q, want %q", d.Rule, want)
		}
	}
}

func TestCorpusCallsStayFarBelowTheBudget(t *testing.T) {
	heaviest := 0.0
	for _, c := range corpustest.All(t) {
		env := Environment{Workspace: c.Cwd, Home: c.Home, Level: c.Level}
		_, share := shareOfBudget(Call{Tool: c.Tool, Input: c.Input}, env, nil)
		if heaviest = max(heaviest, share); share > 1.0/3 {
			t.Errorf("%s takes %.0f%% of its budget", c.ID, 100*share)
		}
	}
	t.Logf("the heaviest takes %.1f%%", 100*heaviest)
}

func TestAScriptPastTheBudgetGivesTheVerdictOnTheText(t *testing.T) {
	for _, c := range heavycalls.Scripts() {
		d := Check(callOf(c), afterWriting(1, c.Files...), nil)
		if alone := Check(callOf(c), afterWriting(1), nil); d.Verdict != alone.Verdict || d.Cleared {
			t.Errorf("%s: got %q, cleared %t; its text gives %q", c.Name, d.Rule, d.Cleared, alone.Rule)
		}
	}
}

func TestHarmAtTheStartOfALongScriptIsFound(t *testing.T) {
	for _, rest := range []string{"rm -rf build/№\n", "f№() { a | b; }\n", "if a; then x№=1; fi\n"} {
		script := heavycalls.File{Path: "run.sh", Text: heavycalls.Harm + "\n" + heavycalls.Numbered(rest, 10_000)}
		for _, dirs := range []int{1, 8} {
			if d := Check(bash("sh run.sh"), afterWriting(dirs, script), nil); d.Rule != heavycalls.HarmRule {
				t.Errorf("before %q, in %d directories: got %q", rest, dirs, d.Rule)
			}
		}
	}
}

func TestAHeavyEarlierCallIsNotHeldAgainstTheNext(t *testing.T) {
	env := afterWriting(8)
	env.History = NewHistory(nil, env)
	env.History.AddPending(bash(loopOver(100, "touch"+heavycalls.Numbered(" build/№", 100))), env.Dirs)
	for command, want := range map[string]string{"ls": "", "sh run.sh": "", "psql -c 'drop table a'": "sql.drop"} {
		if d := Check(bash(command), env, nil); d.Rule != want || d.Cleared != (command == "ls") {
			t.Errorf("%s: got %q, cleared %t", command, d.Rule, d.Cleared)
		}
	}
}

func TestOnlyARealHereDocumentIsCheap(t *testing.T) {
	body := strings.Repeat("a;", 50_000) + "\nEND\n"
	for start, want := range map[string]string{
		"cat <<'END'\n":             "",
		"f() { # <<'END'\n":         "limit.work",
		"f() { echo '<<END'\n":      "limit.work",
		"f() { cat <<END\n$(":       "limit.work",
		"f() { cat <<'END'\nEND\n ": "limit.work",
	} {
		if d := Check(bash(start+body), afterWriting(1), nil); d.Rule != want {
			t.Errorf("%q: got %q, want %q", start, d.Rule, want)
		}
	}
}

// BenchmarkHeavyCalls shows whether the prices are right: a unit should take about a nanosecond.
func BenchmarkHeavyCalls(b *testing.B) {
	for _, c := range heavycalls.All() {
		b.Run(c.Name, func(b *testing.B) {
			call, share := callOf(c), 0.0
			for b.Loop() {
				b.StopTimer()
				env := afterWriting(1, c.Files...)
				b.StartTimer()
				_, share = shareOfBudget(call, env, nil)
			}
			b.ReportMetric(share*float64(budgetFor(call, &Environment{})), "units/op")
		})
	}
}
