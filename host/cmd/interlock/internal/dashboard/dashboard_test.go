package dashboard

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open serves the log and the policy under a new Interlock directory.
func open(tb testing.TB, policy string) (*Dashboard, audit.Log) {
	dir := tb.TempDir()
	tb.Setenv("INTERLOCK_HOME", dir)
	if err := os.WriteFile(filepath.Join(dir, "policy.json"), []byte(policy), 0o600); err != nil {
		tb.Fatal(err)
	}
	log := audit.In(dir)
	d := must(Listen("127.0.0.1:0", Sources{Decisions: log.Read, CanAllow: true, Checker: func() workspace.Checker {
		return workspace.Open(policyfiles.Place{Home: "/home/dev", Project: "/home/dev/shop"}, "/home/dev/shop")
	}}))
	go func() { _ = d.Serve() }()
	tb.Cleanup(func() { d.Close() })
	return d, log
}

func add(tb testing.TB, log audit.Log, records ...record.Record) {
	for _, r := range records {
		if err := log.Append(r, func() int { return 30 }); err != nil {
			tb.Fatal(err)
		}
	}
}

func request(method, address, host, body string) (int, string) {
	r := must(http.NewRequest(method, address, strings.NewReader(body)))
	r.Host = host
	reply := must(http.DefaultClient.Do(r))
	defer reply.Body.Close()
	return reply.StatusCode, string(must(io.ReadAll(reply.Body)))
}

func sinceQuery(age time.Duration) string {
	return "?since=" + url.QueryEscape(time.Now().Add(-age).Format(time.RFC3339))
}

func TestAccess(t *testing.T) {
	d, _ := open(t, `{"version":1}`)
	page := d.URL()
	root := strings.TrimSuffix(page, d.token+"/")
	for _, row := range []struct {
		method, address, host, body string
		want                        int
	}{
		{"GET", page, "", "", 200},
		{"GET", strings.TrimSuffix(page, "/"), "", "", 200},
		{"GET", page, "localhost:9999", "", 200}, // through a forwarded port
		{"GET", page, "example.com", "", 403},
		{"GET", page + "api/policy", "127.0.0.1.example.com:80", "", 403},
		{"GET", root, "", "", 403},
		{"GET", root + "api/policy", "", "", 403},
		{"GET", root + d.token[1:] + "/api/policy", "", "", 403},
		{"POST", root + "api/check", "", "ls", 403},
		{"PUT", page + "api/policy", "", "{}", 405},
		{"GET", page + "api/summary?since=yesterday", "", "", 400},
		{"GET", page + "api/decisions" + sinceQuery(0) + "&limit=1001", "", "", 400},
		{"POST", page + "api/check?level=lax", "", "ls", 400},
		{"POST", page + "api/check", "", strings.Repeat("x", maxCommandBytes+1), 400},
	} {
		if got, body := request(row.method, row.address, row.host, row.body); got != row.want {
			t.Errorf("%s %s as %q: %d %.80s, want %d", row.method, row.address, row.host, got, body, row.want)
		}
	}
}

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "127.0.0.1"} {
		_, err := Listen(address, Sources{})
		if err == nil || !strings.Contains(err.Error(), "loopback") || !strings.Contains(err.Error(), "127.0.0.1:8788") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestSummaryCountsEachCallOnce(t *testing.T) {
	d, log := open(t, `{"version":1}`)
	stopped := record.Record{Outcome: record.Stopped, Rule: "a.b"}
	old := stopped
	old.Time = time.Now().Add(-48 * time.Hour)
	add(t, log, old, record.Record{Source: audit.SourceUser, Outcome: record.Granted, Rule: "a.b"})
	for n := 1; n <= 2; n++ {
		add(t, log, stopped)
		want := fmt.Sprintf(`"rules":{"a.b":{"stopped":%d}}`, n)
		_, body := request("GET", d.URL()+"api/summary"+sinceQuery(24*time.Hour), "",
			"")
		if !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}

func TestCatalogueFollowsTheVariables(t *testing.T) {
	d, _ := open(t, `{"version":1}`)
	for value, on := range map[string]bool{"": false, "1": true} {
		t.Setenv("CC_SAFETY_NET_PARANOID_RM", value)
		_, body := request("GET", d.URL()+"api/policy", "", "")
		for _, want := range []string{fmt.Sprintf(`"id":"rm.recursive-force-paranoid","verdict":"deny","on":%t`,
			on), `"problems":[]`} {
			if !strings.Contains(body, want) {
				t.Errorf("with the variable at %q, the policy has no %s", value, want)
			}
		}
	}
}

var withBrowser = flag.Bool("browser", false, "drive the page in a headless Chromium")

func TestPageInChromium(t *testing.T) {
	if !*withBrowser {
		t.Skip("run make browser")
	}
	const markup = `<script>window.ran=1</script><img src=x onerror="window.ran=1">`
	quoted := string(must(json.Marshal(markup)))
	d, log := open(t, "{\"version\": 1,\n\"safety\": {\"level\": \"strict\"}}")
	add(t, log,
		record.Record{
			Tool: "Bash", Subject: "terraform destroy", Outcome: record.Monitored, Rule: "infra.destroy",
			Reason: "It removes everything.",
		},
		record.Record{Tool: "Bash", Subject: "go test", Outcome: record.Cleared},
		record.Record{Tool: "Bash", Verdict: "mask", Outcome: record.Masked, Kind: "token", Secrets: 2},
		record.Record{
			Tool: markup, Agent: markup, Dir: markup, Subject: markup + "\u202e", Call: markup,
			Reason: markup, Rule: markup,
			Verdict: "deny", Outcome: record.Stopped, Fingerprint: "0123456789abcdef",
		})
	b := openBrowser(t, d.URL())

	b.until(`$$("#list .subject").length == 3`)
	b.until(`$$("#list .subject")[1].textContent == "2 secrets (token) in the tool's output"`)
	b.until(`$("#list .subject").textContent == ` + quoted + ` + "\\u{202e}"`)
	b.until(`$("#list details code").textContent == ` + quoted)
	b.until(`$("#list .allow").textContent == "interlock allow 01234567"`)
	b.until(`$$(".tile strong").map(n => n.textContent).join() == "1,1,0,0,1"`)
	b.until(`$$("#chart i").length == 2 && $$("#chart i").every(bar => bar.offsetHeight > 10) && $$("#noisiest ` +
		`button").length == 2`)

	b.until(`$("#monitor").innerText.includes("would have stopped 1 call")`)
	b.eval(`$("#monitor button").click()`)
	b.until(`$$("#list .subject").map(n => n.textContent).join() == "terraform destroy"`)
	b.eval(`$(".tile.monitored").click()`)
	b.typeInto("#search", "GO TEST")
	b.until(`$$("#list .subject").map(n => n.textContent).join() == "go test"`)

	b.typeInto("#command", "git reset --hard")
	b.eval(`$("#try button").click()`)
	b.until(`$("#verdict").innerText.startsWith("deny git.reset-hard")`)

	b.eval(`$("nav a[href='#policy']").click()`)
	b.until(`$$("#view-policy tr").some(row => row.offsetHeight > 0 && /safety.level\s+strict\s+user ` +
		`.*policy.json:2/.test(row.innerText))`)
	b.eval(`$("nav a[href='#rules']").click()`)
	b.until(`$("#catalogue").offsetHeight > 0 && $$("#catalogue tbody tr").length > 20`)
	b.typeInto("#rule-search", "git.reset-hard")
	b.until(`$$("#catalogue tbody tr").length < 4 && $("#catalogue tbody").innerText.includes("git.reset-hard")`)

	b.until(`window.ran === undefined && $$("main script, main img").length == 0 && $("#error").hidden`)
	b.until(`performance.getEntriesByType("resource").every(r => r.name.startsWith(location.origin))`)
}

// BenchmarkOpen reads a log from nothing, as the page's first request does.
func BenchmarkOpen(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			_, log := open(b, `{"version":1}`)
			for i := range size {
				add(b, log, record.Record{
					Time: time.Now().Add(time.Duration(i-size) * 2 * time.Second), Source: "hook", Agent: "claude-code",
					Project: "/home/dev/shop", Dir: "/home/dev/shop", Tool: "Bash",
					Subject: fmt.Sprint("git reset --hard HEAD~", i),
					Verdict: "deny", Outcome: record.Stopped, Rule: fmt.Sprint("family.rule-", i%100),
					Stage:  "command-analysis",
					Reason: "It discards every uncommitted change.", SaferWay: "Stash the changes first.",
				})
			}
			var counted *tally
			for b.Loop() {
				counted = newTally(log.Read(audit.Filter{}))
				got := must(counted.summarise(b.Context(),
					time.Time{})).Rules["family.rule-0"][record.Stopped]
				if got != size/100 {
					b.Fatalf("counted %d", got)
				}
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			runtime.KeepAlive(counted)
			b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "live-MiB")
		})
	}
}

func TestMasksAreListedAndNotCounted(t *testing.T) {
	d, log := open(t, `{"version":1}`)
	add(t, log, record.Record{Tool: "Bash", Verdict: "mask", Outcome: record.Masked, Kind: "token", Secrets: 2})
	query := sinceQuery(time.Hour) + "&limit=5&outcome=masked"
	if _, got := request("GET", d.URL()+"api/summary"+query, "", ""); !strings.Contains(got, `"hours":{}`) {
		t.Error(got)
	}
	if _, got := request("GET", d.URL()+"api/decisions"+query, "", ""); !strings.Contains(got, `"secrets":2`) {
		t.Error(got)
	}
}
