package gateway

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const (
	reset      = "git reset --hard"
	userPolicy = "home/.interlock/policy.json"
	resetIsOff = `{"version":1,"destructive_command_protection":{"overrides":{"git.reset-hard":"off"}}}`
)

func TestMain(m *testing.M) {
	defer buildtest.RemoveCache()
	m.Run()
}

// bench is a user's files, and a gateway in front of a model that proposes the
// command in the request's X-Command header.
type bench struct {
	*testing.T
	root      string
	options   Options
	gateway   *Gateway
	notices   chan string
	decisions chan record.Record
	lines     chan string
}

func newBench(t *testing.T) *bench {
	for _, name := range []string{"INTERLOCK_HOME", "INTERLOCK_LEVEL", "CC_SAFETY_NET_HOME"} {
		t.Setenv(name, "")
	}
	b := &bench{T: t, root: t.TempDir(), notices: make(chan string, 100), decisions: make(chan record.Record, 100)}
	b.lines = make(chan string, 100)
	b.options = Options{
		Module: buildtest.Module(t, build.Plugin), Instances: 2, CacheDir: buildtest.CacheDir(),
		Place:     policyfiles.Place{Home: filepath.Join(b.root, "home"), Project: filepath.Join(b.root, "project")},
		Notice:    func(text string) { b.notices <- text },
		Decided:   func(r record.Record) { b.decisions <- r },
		Enforcing: func(s enforcement.Status) { b.lines <- s.String() },
		Upstream: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"type":"message","content":[{"type":"tool_use","id":"t1","name":"Bash",`+
				`"input":{"command":%q}}],"stop_reason":"tool_use"}`, r.Header.Get("X-Command"))
		}),
	}
	return b
}

// onBothEngines runs a test with the module, and with the linked core and the disk.
func onBothEngines(t *testing.T, test func(*bench)) {
	for name, local := range map[string]bool{"wasm": false, "local": true} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.options.Local = local
			test(b)
		})
	}
}

func (b *bench) write(path, text string) {
	b.Helper()
	path = filepath.Join(b.root, path)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) configure(text string) {
	b.options.ConfigFile = filepath.Join(b.root, "config.yaml")
	b.write("config.yaml", text)
}

func (b *bench) start() {
	b.Helper()
	g, err := New(b.options)
	if err != nil {
		b.Fatal(err)
	}
	b.gateway = g
	b.Cleanup(func() { _ = g.Close() })
}

func (b *bench) propose(command string) string {
	r := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(
		`{"messages":[{"role":"user","content":"Go on."}],"safeguards":[{"type":"dangerous_tool_use",`+
			`"classifier_context":{"v":1,"live_cwd":"/src/app","home_dir":"/home/dev"}}]}`))
	r.Header.Set("X-Command", command)
	reply := httptest.NewRecorder()
	b.gateway.ServeHTTP(reply, r)
	return reply.Body.String()
}

func (b *bench) wantStopped(command string, want bool) {
	b.Helper()
	reply := b.propose(command)
	if strings.Contains(reply, "blocked_by_interlock") != want || strings.Contains(reply, `"name":"Bash"`) == want {
		b.Errorf("%s: stopped should be %t in %s", command, want, reply)
	}
}

func (b *bench) wantNotice(parts ...string) {
	b.Helper()
	select {
	case notice := <-b.notices:
		for _, part := range parts {
			if !strings.Contains(notice, part) {
				b.Errorf("no %q in the notice %q", part, notice)
			}
		}
	case <-time.After(20 * time.Second):
		b.Fatalf("no notice of %q", parts)
	}
}

func TestDefaults(t *testing.T) {
	for _, upstreamAnswers := range []bool{false, true} {
		b := newBench(t)
		b.options.UpstreamAnswersCheck = upstreamAnswers
		b.start()
		b.wantStopped(reset, true)
		b.wantStopped("git status", false)
		if reply := b.propose("git status"); strings.Contains(reply, "safeguard_results") == upstreamAnswers {
			t.Errorf("the upstream answers the check: %t; got %s", upstreamAnswers, reply)
		}
		logged, err := audit.In(b.options.Place.StateDir()).Read(audit.Filter{}).Last(t.Context(), 10)
		if err != nil || len(logged) != 1 || logged[0].Rule != "git.reset-hard" || logged[0].Outcome != record.Stopped {
			t.Errorf("the audit log holds %+v, %v", logged, err)
		}
	}
}

// The header may be one that the upstream reads too. The proxy that adds one is the one to remove it.
func TestTheIdentityHeaderIsLoggedAndPassedOn(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		model, received := b.options.Upstream, make(chan string, 1)
		b.options.Upstream = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			received <- r.Header.Get("X-User")
			model.ServeHTTP(w, r)
		})
		b.configure("{guard: {}, log: {identity_header: x-user}}")
		b.start()
		r := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(`{"messages":[]}`))
		r.Header.Set("X-Command", reset)
		r.Header.Set("X-User", "ada")
		b.gateway.ServeHTTP(httptest.NewRecorder(), r)
		if sent, logged := <-received, (<-b.decisions).Identity; sent != "ada" || logged != "ada" {
			b.Errorf("the upstream got %q, and the record has %q", sent, logged)
		}
	})
}

func TestAProjectsRulebookIsEnforced(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.write("project/.interlock/rules/rule.json", "\uFEFF{\"version\":1,\r\n\"rules\":[\"team\"]}")
		b.write("project/.interlock/rules/team/rulebook.json",
			`{"rulebook_version":1,"name":"team","version":"1.0.0","allowed_commands":["npm"],
		"rules":[{"name":"no-global","command":"npm","subcommand":"install","block_args":["-g"],
			"reason":"Install it in the project."}],
		"tests":[{"command":"npm install -g x","expect":"blocked","rule":"no-global"}]}`)
		b.start()
		b.wantStopped("npm install -g left-pad", true)
		b.wantStopped("npm install left-pad", false)
	})
}

func TestAnUnreadableUserPolicyLetsNoProjectRelax(t *testing.T) {
	b := newBench(t)
	b.write("project/.interlock/policy.json", resetIsOff)
	b.start()
	b.wantStopped(reset, false)

	b = newBench(t)
	b.write("project/.interlock/policy.json", resetIsOff)
	b.write(userPolicy, "\xff\xfe{\x00}\x00")
	b.start()
	b.wantNotice("not UTF-8")
	b.wantStopped(reset, true)
}

func TestPolicyEdits(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.write(userPolicy, "not JSON")
		b.start()
		b.wantNotice("policy.json", "Repair")
		b.wantStopped(reset, true)

		b.write(userPolicy, resetIsOff)
		b.wantNotice("reloaded")
		b.wantStopped(reset, false)

		b.write(userPolicy, resetIsOff[:30])
		b.wantNotice("keeping the last good", "policy.json")
		b.wantStopped(reset, false)

		if err := os.Remove(filepath.Join(b.root, userPolicy)); err != nil {
			b.Fatal(err)
		}
		b.wantNotice("reloaded")
		b.wantStopped(reset, true)
	})
}

func TestConfigEdits(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.write(userPolicy, resetIsOff) // a config file replaces the policy files
		b.configure("guard: {mode: monitor}")
		b.start()
		b.wantNotice("guard.mode is monitor")
		b.wantNotice("leaves out")
		b.wantStopped(reset, false)

		b.configure("guard: {}")
		b.wantNotice("reloaded")
		b.wantNotice("leaves out")
		for _, bad := range [][2]string{
			{"guard: {mdoe: monitor}", "guard.mdoe"},
			{"", "is empty"},
			// Only the module sees that this key is missing.
			{"safeguards: {action_safety: {evaluator: chat, chat: {url: 'http://127.0.0.1:9', model: m, api_key_env: " +
				"NO_SUCH_KEY}}}", "api_key_env"},
		} {
			b.configure(bad[0])
			b.wantNotice("keeping the last good", bad[1])
			b.wantStopped(reset, true)
		}
	})
}

func TestTheEnvironmentOnlyRaisesTheLevel(t *testing.T) {
	for _, c := range []struct{ configured, variable, want string }{
		{configured: "''", variable: " Paranoid\r\n", want: "paranoid"},
		{configured: "strict", variable: "standard", want: "strict"},
	} {
		onBothEngines(t, func(b *bench) {
			b.Setenv("INTERLOCK_LEVEL", c.variable)
			b.configure("guard: {level: " + c.configured + "}")
			b.start()
			if b.propose(reset); (<-b.decisions).Level != c.want {
				b.Errorf("%+v: another level was used", c)
			}
		})
	}
	b := newBench(t)
	t.Setenv("INTERLOCK_LEVEL", "stricter")
	if _, err := New(b.options); err == nil || !strings.Contains(err.Error(), "INTERLOCK_LEVEL") {
		t.Errorf("got %v", err)
	}
}

func TestTheModuleGetsTheSwitchesThatAHookWould(t *testing.T) {
	const turnsOff = `{"version":1,"safety":{"overrides":{"fail_closed":false,"paranoid_rm":false}}}`
	for _, variable := range []string{
		"CC_SAFETY_NET_PARANOID=1", "CC_SAFETY_NET_PARANOID_RM=true", "SAFETY_NET_PARANOID_INTERPRETERS=1",
		"CC_SAFETY_NET_STRICT=1", "CC_SAFETY_NET_LEVEL=paranoid", "INTERLOCK_LEVEL= strict ", "INTERLOCK_LEVEL= ",
	} {
		for file, text := range map[string]string{
			"unrelated": "", userPolicy: turnsOff, "project/.interlock/policy.json": "\uFEFF" + turnsOff + "\r\n",
		} {
			t.Run(variable+"/"+file, func(t *testing.T) {
				b := newBench(t)
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
				b.write(file, text)
				loaded, err := b.options.load()
				if err != nil {
					t.Fatal(err)
				}
				section := loaded.config.Guard
				got := section.Snapshot().Safety(policy.Level(section.Level), nil)
				if want := b.options.Place.Load().Safety("", os.Getenv); got != want {
					t.Errorf("got %+v, want %+v", got, want)
				}
			})
		}
	}
}

func TestAForcedSwitchIsEnforced(t *testing.T) {
	for _, projectPolicy := range []string{`{"version":1}`, "not JSON"} {
		onBothEngines(t, func(b *bench) {
			b.Setenv("CC_SAFETY_NET_PARANOID", "1")
			b.write("project/.interlock/policy.json", projectPolicy)
			b.start()
			b.wantStopped("rm -rf build", true)
		})
	}
}

func TestTheLogIsKeptForAsLongAsThePolicyNowSays(t *testing.T) {
	for text, wantKept := range map[string]bool{
		`{"version":1,"audit":{"retention_days":90}}`: true,
		`{"version":1,"audit":{"retention_days":90}`:  true,
		`{"version":1,"audit":{"retention_days":10}}`: false,
	} {
		b := newBench(t)
		b.configure("guard: {}")
		b.start()
		old := "home/.interlock/audit/" + time.Now().AddDate(0, 0, -60).Format(time.DateOnly) + ".1.jsonl"
		b.write(old, "{}\n")
		b.write(userPolicy, text)
		b.wantStopped(reset, true)
		if _, err := os.Stat(filepath.Join(b.root, old)); (err == nil) != wantKept {
			t.Errorf("%s: a file of 60 days ago gives %v", text, err)
		}
	}
}

func TestAGrantIsSeenAtOnceAndUsedOnce(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.start()
		b.wantStopped(reset, true)
		store := grantstore.In(b.options.Place.StateDir())
		if _, err := store.Add((<-b.decisions).Fingerprint, time.Hour); err != nil {
			b.Fatal(err)
		}
		b.wantStopped(reset+" HEAD~1", true)
		b.wantStopped(reset, false)
		b.wantStopped(reset, true)
		b.start() // a restart forgets the module's own mark
		b.wantStopped(reset, true)
	})
}

func TestALogThatCannotBeWrittenChangesNoVerdict(t *testing.T) {
	b := newBench(t)
	b.write("home/.interlock", "a file in the way")
	b.start()
	b.wantStopped(reset, true)
	b.wantStopped(reset, true)
	b.wantNotice("audit log")
	if len(b.notices) != 0 {
		t.Errorf("told again: %s", <-b.notices)
	}
}

func TestAJudgeIsReachedWithItsKeyAlone(t *testing.T) {
	asked := make(chan string, 1)
	judge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.Path + " " + r.Header.Get("Authorization")
		w.WriteHeader(http.StatusInternalServerError)
	}))
	defer judge.Close()
	b := newBench(t)
	t.Setenv("JUDGE_KEY", "sesame")
	b.configure("safeguards: {action_safety: {evaluator: chat, chat: {url: '" + judge.URL +
		"/v1', model: m, api_key_env: JUDGE_KEY}}}")
	b.start()
	if reply := b.propose("make deploy"); len(asked) == 0 || !strings.Contains(reply, `"unavailable"`) {
		t.Fatalf("got %s", reply)
	}
	if got := <-asked; got != "/v1/chat/completions Bearer sesame" {
		t.Errorf("the judge got %s", got)
	}
	if c, _ := b.gateway.settings.Load().forHost(nil); !maps.Equal(c.Env, map[string]string{"JUDGE_KEY": "sesame"}) {
		t.Errorf("the module's environment is %v", c.Env)
	}
}

func TestServeDrains(t *testing.T) {
	for _, patient := range []bool{true, false} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		ctx, giveUp := context.WithCancel(t.Context())
		drain, finish, served := make(chan struct{}), make(chan struct{}), make(chan error, 1)
		go func() {
			served <- Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.(http.Flusher).Flush()
				<-finish
			}), drain)
		}()
		response, err := http.Get("http://" + listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		close(drain)
		if patient {
			time.AfterFunc(50*time.Millisecond, func() { close(finish) })
		} else {
			giveUp()
			defer close(finish)
		}
		_, readErr := io.ReadAll(response.Body)
		if serveErr := <-served; (readErr == nil) != patient || (serveErr == nil) != patient {
			t.Errorf("patient: %t; the client got %v, and Serve %v", patient, readErr, serveErr)
		}
		_ = response.Body.Close()
		giveUp()
	}
}
