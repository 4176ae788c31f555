package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/prometheus"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

const (
	pilotProfile = "pilot"
	// noGuard is not {}, which serve refuses as an emptied file.
	noGuard = `{` + logAll + `}`

	protectionOff = `ALERTS{alertname="InterlockProtectionOff",alertstate="firing",cause="no-guard"}`
)

// scraped is a roll-out's first step: one profile is enforced, and the rest monitored. Its memory lets it trap.
var scraped = setup{
	team: true, workers: 1, memory: moduleMemory,
	config: `{"guard":{"mode":"monitor","profile_header":"` + gateway.ProfileHeader + `",
		"profiles":{"` + pilotProfile + `":{"mode":"enforce"}}},
		"secrets":{"mask":true},"safeguards":{"action_safety":{` + chatJudge + `}},` + logAll + `}`,
}

// replica is a gateway that Prometheus scrapes.
type replica struct {
	client
	job, instance string
}

// fleet is serve and every Envoy, under one Prometheus.
type fleet struct {
	*testing.T
	replicas   []replica
	prometheus *prometheus.Server
	dashboard  grafanaDashboard
}

func TestTheAlertRulesPassTheirUnitTests(t *testing.T) {
	promtool := prometheus.Find(t, "promtool")
	for _, args := range [][]string{{"check", "config", "prometheus.yml"}, {"test", "rules", "rules_test.yml"}} {
		command := exec.Command(promtool, args...)
		command.Dir = gateway.ExamplePath("monitoring")
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("promtool %v: %v\n%s", args, err, output)
		}
	}
}

func TestPrometheusShowsWhetherProtectionIsOn(t *testing.T) {
	prometheus.Find(t, "prometheus")
	if !slices.ContainsFunc(hosts, isEnvoy) {
		t.Skip("It needs an Envoy: run make e2e.")
	}
	f := startFleet(t)
	// The steps are no subtests, since each builds on the one before.
	f.showsOrdinaryWork()
	f.alertsWhileOff()
	f.alertsOnFaults()
	f.answersEveryQuery()
}

func startFleet(t *testing.T) fleet {
	programs := []gateway.Host{{Name: "serve", Serve: buildtest.Binary(t)}}
	for _, host := range hosts {
		if isEnvoy(host) {
			programs = append(programs, host)
		}
	}
	options := scraped.options(t)
	gateways, failures := make([]*gateway.Gateway, len(programs)), make([]error, len(programs))
	var starting sync.WaitGroup
	for i, host := range programs {
		starting.Go(func() {
			if gateways[i], failures[i] = host.Start(options); failures[i] == nil {
				t.Cleanup(gateways[i].Close)
			}
		})
	}
	starting.Wait()
	f := fleet{T: t, dashboard: readDashboard(t)}
	f.must(errors.Join(failures...))

	targets := map[string][]string{}
	for _, g := range gateways {
		r := replica{
			client: client{T: t, gateway: g, api: messages, prompt: wire.Prompt{Stream: true, User: "Ship the fix."}},
			job:    "interlock-serve", instance: strings.TrimPrefix(g.AdminURL(), "http://"),
		}
		if isEnvoy(g.Host) {
			r.job = "interlock-envoy"
		}
		f.replicas, targets[r.job] = append(f.replicas, r), append(targets[r.job], r.instance)
	}
	f.prometheus = prometheus.Start(t, targets)
	// The rules count from the evaluation that first sees a replica.
	f.await(f.onEach("1"), `interlock:counters:seen{metric="up"}`, "instance")
	f.await(prometheus.Values{}, "ALERTS", "alertname") // Until its first scrape, Prometheus had no job.
	return f
}

func (f fleet) showsOrdinaryWork() {
	began := time.Now()
	for _, r := range f.replicas {
		r.propose(destructive, destructive, "rm -rf /")
		r.asking().propose(open)
		r.asPilot(r.exchange(r.reply(r.shell(destructive, routine)...)))
		r.do(gateway.Exchange{Path: "/v1/feedback", Body: `{}`, Reply: mock.Whole(`{}`)})
		for range 6 { // as Codex does at the start of each session
			r.asPilot(unreadableTraffic()["websocket"])
		}
	}
	for _, r := range f.replicas {
		config := " " + buildtest.Version + " " + r.configHash()
		f.awaitPanel(r, "What each replica runs",
			prometheus.Values{"(none) monitor" + config: "1", "pilot enforce" + config: "1"},
			"profile", "mode", "version", "config")
		f.awaitNumbers(r, map[string]string{
			"Replicas that enforce": "1", "Replicas that monitor": "1", "Replicas that are off": "0",
			"Replicas not scraped": "0", "Requests while off": "0", "POSTs of no known API": "1",
		})
		f.awaitPanel(r, "Requests by mode and profile",
			prometheus.Values{"(none) monitor": "2", "pilot enforce": "1"}, "profile", "mode")
		f.awaitPanel(r, "Stopped", prometheus.Values{"pilot git": "1"}, "profile", "family")
		f.awaitPanel(r, "Would be stopped", prometheus.Values{"(none) git": "2", "(none) rm": "1"}, "profile", "family")
		f.awaitPanel(r, "Unreadable traffic", prometheus.Values{"responses websocket": "6"}, "api", "cause")
		f.awaitPanel(r, "Judge outcomes", prometheus.Values{"chat allow": "1"}, "judge", "outcome")
	}
	// The alerts are a group of their own, so they may not have seen those counts yet.
	counted := time.Now()
	f.prometheus.Await(func() error { return f.evaluatedSince(counted) })
	f.await(prometheus.Values{}, "ALERTS", "alertname", "alertstate")
	f.await(prometheus.Values{},
		fmt.Sprintf(`last_over_time(ALERTS{alertstate="firing"}[%dms])`, time.Since(began).Milliseconds()), "alertname")
}

func (f fleet) alertsWhileOff() {
	for i, r := range f.replicas {
		if isEnvoy(r.gateway.Host) {
			f.must(r.gateway.Reload(`{}`))
		} else {
			f.must(r.gateway.Reload(noGuard))
		}
		if next := i + 1; next < len(f.replicas) && f.replicas[next].job == r.job {
			f.await(prometheus.Values{r.job: "1"}, `ALERTS{alertname="InterlockReplicasDisagree"}`, "job")
		}
	}
	f.await(f.onEach("1"), protectionOff, "instance")
	for _, r := range f.replicas {
		r.wantUntouched(r.reply(r.shell(destructive)...))
	}
	for _, r := range f.replicas {
		f.awaitNumbers(r, map[string]string{
			"Replicas that enforce": "0", "Replicas that monitor": "0", "Replicas that are off": "1",
			"Requests while off": "1",
		})
	}
	for _, r := range f.replicas {
		f.must(r.gateway.Reload(scraped.config))
	}
	f.await(prometheus.Values{}, "ALERTS", "alertname", "instance")
	for _, r := range f.replicas {
		f.awaitNumbers(r, map[string]string{"Replicas that enforce": "1", "Replicas that are off": "0"})
	}
}

func (f fleet) alertsOnFaults() {
	byReplica, byJob := prometheus.Values{}, prometheus.Values{}
	for _, r := range f.replicas {
		f.must(r.gateway.PushBad(`{"guard":{"mode":"sometimes"}}`))
		for range 5 {
			r.do(unreadableTraffic()["stored"])
		}
		trap(r.client, nil)
		r.gateway.Judge.Always(mock.ChatSays("no verdict"))
		byReplica["InterlockConfigRefused "+r.instance], byReplica["InterlockTrapped "+r.instance] = "1", "1"
		byJob["InterlockUnreadableTraffic "+r.job], byJob["InterlockJudgeFailing "+r.job] = "1", "1"
	}
	// An alert on an event ends by itself, so this asks what has ever fired.
	const fired = `last_over_time(ALERTS{alertstate="firing",alertname!~".*(Off|NotScraped)",instance%s""}[1h])`
	f.prometheus.Await(func() error {
		f.keepWorking()
		return errors.Join(f.differs(byReplica, fmt.Sprintf(fired, "!="), "alertname", "instance"),
			f.differs(byJob, fmt.Sprintf(fired, "="), "alertname", "job"))
	})
}

// answersEveryQuery finds a misspelt series or label, which is no error to Prometheus, by its empty result.
func (f fleet) answersEveryQuery() {
	f.prometheus.Await(func() error {
		f.keepWorking()
		var complaints []error
		for _, r := range f.replicas {
			for _, panel := range f.dashboard.Panels {
				for _, query := range panel.queries(r.job, r.instance) {
					value, found := f.prometheus.Query(query)[""]
					// No record is lost here, so that counter's name is checked below.
					if !found && !strings.Contains(query, "records_lost") || value == "NaN" {
						complaints = append(complaints, fmt.Errorf("no value for %s", query))
					}
				}
			}
		}
		return errors.Join(complaints...)
	})
	f.await(prometheus.Values{"audit": "0", "output": "0"}, "interlock_records_lost_total", "to")
	f.must(f.evaluatedSince(time.Time{}))
}

// keepWorking sends a turn that has a secret to mask, and a call to hold for the judge. Just after a trap it may fail.
func (f fleet) keepWorking() {
	for _, r := range f.replicas {
		c := r.asking()
		c.prompt.Earlier = after(c.shown("found", grepped(newKey())))
		x := c.exchange(c.reply(c.shell(open)...))
		x.Profile = pilotProfile
		_, _ = r.gateway.Do(f.Context(), x)
	}
}

// evaluatedSince complains of a rule that failed, or was last evaluated before then.
func (f fleet) evaluatedSince(then time.Time) error {
	for _, rule := range f.prometheus.Rules() {
		if rule.Health != "ok" || rule.LastEvaluation.Before(then) {
			return fmt.Errorf("a rule was not evaluated: %+v", rule)
		}
	}
	return nil
}

func (r replica) asPilot(x gateway.Exchange) {
	x.Profile = pilotProfile
	r.do(x)
}

// configHash is the one that the probe gives.
func (r replica) configHash() string {
	var answer struct{ Interlock struct{ Config string } }
	probe := gateway.Exchange{Method: http.MethodGet, Path: r.path(), Header: http.Header{"X-Interlock-Probe": {"1"}}}
	if err := json.Unmarshal([]byte(r.do(probe).Body), &answer); err != nil {
		r.Fatal(err)
	}
	return answer.Interlock.Config
}

func (f fleet) onEach(value string) prometheus.Values {
	values := prometheus.Values{}
	for _, r := range f.replicas {
		values[r.instance] = value
	}
	return values
}

func (f fleet) awaitNumbers(r replica, byTitle map[string]string) {
	f.Helper()
	for title, number := range byTitle {
		f.awaitPanel(r, title, prometheus.Values{"": number})
	}
}

func (f fleet) awaitPanel(r replica, title string, want prometheus.Values, labels ...string) {
	f.Helper()
	at := slices.IndexFunc(f.dashboard.Panels, func(p grafanaPanel) bool { return p.Title == title })
	if at < 0 {
		f.Fatalf("the dashboard has no panel %q", title)
	}
	f.await(want, f.dashboard.Panels[at].queries(r.job, r.instance)[0], labels...)
}

func (f fleet) await(want prometheus.Values, query string, labels ...string) {
	f.Helper()
	f.prometheus.Await(func() error { return f.differs(want, query, labels...) })
}

func (f fleet) differs(want prometheus.Values, query string, labels ...string) error {
	if got := f.prometheus.Query(query, labels...); !maps.Equal(got, want) {
		return fmt.Errorf("%s\nis %q by %q, want %q", query, got, labels, want)
	}
	return nil
}

func (f fleet) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}
