package e2e

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

// The steps share one Envoy, since it takes seconds of CPU to compile the module.
func TestEnvoyGatewayRunsTheExample(t *testing.T) {
	s := newSite(t)
	o := s.start(t, s.manifest)
	o.untilFate(callReplaced)

	o.step("calls", func(o operator) {
		for _, o.http2 = range []bool{false, true} {
			o.eachDialect(func(c client) {
				calls := c.shell(destructive, routine)
				c.wantCalls(c.send(c.reply(calls...)), replaced("a"), calls[1])
				result := c.wantUntouched(c.reply(c.shell(routine)...))
				c.wantText("the request", c.upstream(result).Body, c.api.Request(c.prompt))
			})
		}
	})
	o.step("a stream that outlasts the default timeout of 15 s", func(o operator) {
		reply := o.reply(o.shell(routine)...)
		reply.Before = func(_ context.Context, piece int) {
			if piece == len(reply.Pieces)-1 {
				time.Sleep(17 * time.Second)
			}
		}
		o.wantUntouched(reply)
	})
	o.step("websocket", func(o operator) {
		x := unreadableTraffic()["websocket"]
		x.Header = x.Header.Clone()
		x.Header.Set(tokenHeader, o.header.Get(tokenHeader))
		if result := o.do(x); result.Status != http.StatusUpgradeRequired {
			o.Errorf("got %d %s, want the module's 426", result.Status, result.Body)
		}
	})
	o.step("probe", func(o operator) {
		o.untilLogged("interlock-start guard on")
		if status := o.probe(); status.Guard != enforcement.On || status.Profile != "" || !status.AnswersCheck {
			o.Errorf("got %+v", status)
		}
		o.header = s.signedIn("bo", "onboarding")
		if status := o.probe(); status.Guard != enforcement.Monitor || status.Profile != "onboarding" {
			o.Errorf("got %+v", status)
		}
	})
	o.step("judge", testJudgeBehindTheRoute)
	o.step("identity and profile", func(o operator) { testOnlyTheTokenNamesAUser(o, s) })
	o.step("metrics", func(o operator) {
		rose := o.counts()
		o.propose(destructive)
		o.header = s.signedIn("bo", "onboarding")
		o.propose(destructive)
		rose(1, "interlock_calls_total", "api=messages", "verdict=deny", "family=git")
		rose(1, "interlock_calls_total", "verdict=monitored", "profile=onboarding")
		rose(1, "interlock_requests_total", "api=messages", "mode=enforce")
		status := o.probe()
		o.until("interlock_info", func() bool {
			return o.metrics().Sum("interlock_info",
				"mode=monitor", "profile=onboarding", "config="+status.Config, "version="+status.Version) == 1
		})
	})
	o.step("room for streams", func(o operator) {
		clusters, err := o.standalone.Admin("/clusters")
		if err != nil {
			o.Fatal(err)
		}
		o.wantIn("the clusters", clusters, "coding-agents/rule/0::default_priority::max_connections::10000")
	})
	o.step("push", func(o operator) { testAPushSparesAStream(o, s) })
	for _, fault := range o.gateway.Faults() {
		t.Errorf("Envoy reports: %s", fault)
	}
}

// The controller sends Envoy the route apart from the listener that has the module, so one can be
// in force without the other.
func TestEnvoyGatewayReleasesNothingWithoutTheModule(t *testing.T) {
	s := newSite(t)
	noImage := edited(t, s.manifest, `/interlock:1"`, `/interlock:unpublished"`)
	badConfig := edited(t, s.manifest, "mode: enforce", "mode: block")
	o := s.start(t, noImage)
	pushBadConfig := func(o operator) {
		const rejected = "Envoy rejected the last update"
		before := o.timesLogged(rejected)
		o.apply(badConfig)
		o.until("the rejection", func() bool { return o.timesLogged(rejected) > before })
	}

	o.step("no image at the start", func(o operator) {
		o.untilFate("403")
		o.untilLogged("Failed to get Wasm module")
	})
	// Envoy learns of this one only after it has taken the listener and fetched the module.
	o.step("a bad config at the first load", func(o operator) {
		o.apply(badConfig)
		o.untilFate("503")
		o.untilLogged("bad config: guard.mode")
	})
	o.step("recovery", func(o operator) {
		o.apply(s.manifest)
		o.untilFate(callReplaced)
	})
	o.step("a bad push leaves the last config", func(o operator) {
		pushBadConfig(o)
		o.wantText("the call's fate", o.fate(), callReplaced)
	})
	o.step("an upgrade to a missing image", func(o operator) {
		o.apply(noImage)
		o.untilFate("403")
	})
	// Without the example's authorization rule, calls are released from here on.
	o.step("the image is back, with a bad config", func(o operator) {
		pushBadConfig(o)
		o.until("the route to its backend", func() bool {
			routes, _ := o.standalone.Admin("/config_dump?resource=dynamic_route_configs") // or else try again
			return strings.Contains(routes, `"cluster": "httproute/agents/coding-agents/rule/0"`)
		})
		o.wantText("the call's fate", o.fate(), "403")
	})
}

func TestEnvoyGatewaysExampleLiftsTheLabelsThatEnvoysDoes(t *testing.T) {
	tags := regexp.MustCompile(`\{tag_name: .*`).FindAllString(readExample(t, "envoy/envoy.yaml"), -1)
	if tags == nil {
		t.Fatal("the Envoy example has no stats_tags")
	}
	client{T: t}.wantIn("the example", readExample(t, "envoy-gateway/interlock.yaml"), tags...)
}

func testJudgeBehindTheRoute(o operator) {
	o.gateway.Judge.Always(denies)
	o.wantVerdicts(o.asking().propose(open), verdicts{"a": "flagged"})
	asked := o.wantAsked(1)[0]
	o.wantText("the endpoint", asked.Host+asked.URI, "litellm.agents:4000/v1/chat/completions")
	o.wantText("authorization", asked.Header.Get("Authorization"), "Bearer "+gateway.JudgeKey)

	// A reply that is not streamed waits whole, so it needs the example's buffer limits.
	o.gateway.Judge.Always(allows)
	o.prompt.Stream = false
	large := write(2 * mebibyte)
	large.ID = "b"
	for _, o.http2 = range []bool{false, true} {
		result := o.asking().send(o.reply(o.shell(open)[0], large))
		o.wantVerdicts(result, verdicts{"a": "not_flagged", "b": "not_flagged"})
	}
}

func testOnlyTheTokenNamesAUser(o operator, s site) {
	for _, user := range []struct {
		name, team, profile string
		outcome             record.Outcome
	}{
		{name: "in-a-profile", team: "onboarding", profile: "onboarding", outcome: record.Monitored},
		{name: "in-another-team", team: "payments", outcome: record.Stopped},
		{name: "in-no-team", outcome: record.Stopped},
	} {
		o.header = s.signedIn(user.name, user.team)
		o.header.Set("X-Interlock-User", "somebody-else")
		o.header.Set("X-Interlock-Profile", "onboarding")
		result := o.propose(destructive)
		if stopped := o.read(result).Calls[0].Replaced(); stopped != (user.outcome == record.Stopped) {
			o.Errorf("%s: replaced is %t", user.name, stopped)
		}
		// Envoy's log passes through the controller, so it can lag behind the reply.
		o.until("the decision line", func() bool { return len(o.gateway.Decisions(user.name)) > 0 })
		got := o.gateway.Decisions(user.name)[0]
		if got.Outcome != user.outcome || got.Profile != user.profile || got.Rule != "git.reset-hard" {
			o.Errorf("%s: logged %+v", user.name, got)
		}
		forwarded := o.upstream(result).Header
		for name := range o.header {
			o.wantText(name+" at the backend", forwarded.Get(name), "")
		}
		o.wantText("the backend's key", forwarded.Get("Authorization"), "Bearer "+gateway.ClientKey)
	}
	o.header.Del(tokenHeader)
	o.wantText("the answer without a token", o.fate(), "401")
}

func testAPushSparesAStream(o operator, s site) {
	release := make(chan struct{})
	reply := o.reply(o.shell(destructive)...)
	inFlight := o.begin(o.exchange(reply.HeldAt(opening(reply.Pieces), release)))

	o.apply(edited(o.T, s.manifest, "mode: enforce", "mode: monitor"))
	o.until("the new config", func() bool {
		fate := o.fate()
		if !slices.Contains([]string{callReplaced, callReleased}, fate) {
			o.Errorf("a request during the push got: %s", fate)
		}
		return fate == callReleased
	})
	if status := o.probe(); status.Guard != enforcement.Monitor {
		o.Errorf("got %+v", status)
	}
	close(release)
	o.wantCalls(inFlight.Finish(), replaced("a"))
}

func (o operator) probe() enforcement.Status {
	o.Helper()
	header := o.header.Clone()
	header.Set(enforcement.ProbeHeader, "1")
	result := o.do(gateway.Exchange{Method: http.MethodGet, Path: "/v1", Header: header, Reply: mock.Whole("{}")})
	status, ok := enforcement.FromAnswer([]byte(result.Body))
	if !ok {
		o.Fatalf("the probe got %d %s", result.Status, strings.TrimSpace(result.Body))
	}
	return status
}
