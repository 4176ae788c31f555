package dashboard

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// open serves the log and the policy under a new Interlock directory.
func open(tb testing.TB, policy string, files ...string) (*Dashboard, audit.Log) {
	dir := tb.TempDir()
	tb.Setenv("INTERLOCK_HOME", dir)
	if err := os.WriteFile(filepath.Join(dir, "policy.json"), []byte(policy), 0o600); err != nil {
		tb.Fatal(err)
	}
	place := policyfiles.User().In(tb.TempDir())
	d := must(Listen("127.0.0.1:0", Sources{Place: place, Dir: place.Project, Files: files}))
	go func() { _ = d.Serve() }()
	tb.Cleanup(func() { d.Close() })
	return d, audit.In(dir)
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

// get asks the page's API.
func get[T any](tb testing.TB, d *Dashboard, path string) (answer T) {
	tb.Helper()
	status, body := request("GET", d.URL()+"api/"+path, "", "")
	if err := json.Unmarshal([]byte(body), &answer); err != nil {
		tb.Fatalf("%s: %d %s", path, status, body)
	}
	return answer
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
		{"GET", page + "api/decisions?limit=1001", "", "", 400},
		{"POST", page + "api/check?level=lax", "", "ls", 400},
		{"POST", page + "api/check", "", strings.Repeat("x", maxBodyBytes+1), 400},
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

// A program may read these two routes as the first release had them.
func TestReleasedRoutes(t *testing.T) {
	d, log := open(t, `{"version":1}`)
	at := time.Now().Add(-time.Minute)
	add(t, log, record.Record{Time: at, Outcome: record.Stopped, Rule: "a.b", Verdict: "deny", Fingerprint: "0123456789"})
	add(t, log, record.Record{Time: at.Add(time.Second), Source: audit.SourceUser, Outcome: record.Granted, Rule: "a.b"})
	query := "?limit=5&outcome=granted&outcome=stopped&since=" + url.QueryEscape(at.Add(-time.Hour).Format(time.RFC3339))
	for route, want := range map[string]string{
		"summary":   fmt.Sprintf(`"rules":{"a.b":{"stopped":1}},"hours":{"%d":{"stopped":1}}`, at.Truncate(time.Hour).Unix()),
		"decisions": `"code":"01234567"}]`,
	} {
		if _, body := request("GET", d.URL()+"api/"+route+query, "", ""); !strings.Contains(body, want) {
			t.Errorf("no %s in %s", want, body)
		}
	}
}

func TestWhyACallHasNoCode(t *testing.T) {
	denial := record.Record{Outcome: record.Stopped, Verdict: "deny", Fingerprint: "0123456789"}
	old, locked, bare := denial, denial, denial
	old.Time, locked.Stage, bare.Fingerprint = time.Now().Add(-25*time.Hour), string(guard.StagePolicyProtection), ""
	for want, r := range map[string]record.Record{"24 hours": old, "locked": locked, "given no code": bare} {
		d, log := open(t, `{"version":1}`)
		add(t, log, r)
		if got := get[[]listed](t, d, "decisions?limit=1")[0]; got.Code != "" || !strings.Contains(got.NoCode, want) {
			t.Errorf("no %q in %+v", want, got)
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

// BenchmarkSummary answers the page's first request, for which the log is read, and a later one.
func BenchmarkSummary(b *testing.B) {
	const size = 100_000
	d, log := open(b, `{"version":1}`)
	for i := range size {
		add(b, log, record.Record{
			Time: time.Now().Add(time.Duration(i-size) * 2 * time.Second), Source: "hook", Agent: "claude-code",
			Project: "/home/dev/shop", Dir: "/home/dev/shop", Tool: "Bash", Subject: fmt.Sprint("git reset --hard HEAD~", i),
			Verdict: "deny", Outcome: record.Stopped, Rule: fmt.Sprint("family.rule-", i%100), Stage: "command-analysis",
			Reason: "It discards every uncommitted change.", SaferWay: "Stash the changes first.",
		})
	}
	for _, name := range []string{"first", "refresh", "search"} {
		b.Run(name, func(b *testing.B) {
			query := map[string]string{"search": "?search=absent"}[name]
			for b.Loop() {
				if name == "first" {
					d.log.startOver()
				}
				if got := get[summary](b, d, "summary"+query); got.Log.Records != size {
					b.Fatalf("counted %d", got.Log.Records)
				}
			}
		})
	}
}
