package exchange

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/room"
)

const teams = `{"guard":{"mode":"monitor","monitor_rules":["git"],"profile_header":"X-Team",
	"policy":{"version":1,"tools":{"deny":[{"command":"make release"}]}},
	"profiles":{
		"Pilot":{"mode":"enforce"},
		"payments":{"mode":"enforce","level":"paranoid","monitor_rules":[]},
		"data":{"mode":"enforce","policy":{"version":1,"tools":{"deny":[{"command":"dbt run"}]}}}}}}`

func TestEachRequestIsJudgedUnderItsProfile(t *testing.T) {
	// A local gateway hands over the config's own policy, which must not take the place of a profile's.
	var own *policy.Snapshot
	local := gate.Machine{Locate: func(c gate.Conversation) (guard.Environment, *policy.Snapshot) { return c.Stated, own }}
	for _, machine := range []gate.Machine{{}, local} {
		g := newGateway(t, teams)
		own = g.settings.Policy()
		filter, err := NewFilter([]byte(teams), g.host, machine, room.New(room.Size))
		if err != nil {
			t.Fatal(err)
		}
		g.Filter = filter.(*Filter)
		for _, c := range []struct {
			header, command, profile string
			want                     record.Outcome
		}{
			{"", "make release", "", record.Monitored},
			{"nobody", "make release", "", record.Monitored},
			{" pilot ", "make release", "Pilot", record.Stopped},
			{"own, pilot", "make release", "Pilot", record.Stopped},
			{"pilot", destructive, "Pilot", record.Monitored},
			{"payments", destructive, "payments", record.Stopped},
			{"payments", "rm -rf build", "payments", record.Stopped},
			{"pilot", "rm -rf build", "", ""},
			{"data", "dbt run", "data", record.Stopped},
			{"data", "make release", "data", record.Stopped},
			{"payments", "dbt run", "", ""},
		} {
			g.host.logs = nil
			got := g.turn(fakeHeaders{"x-team": c.header}, "", wholeCall(c.command))
			r := append(g.records(), record.Record{})[0]
			if r.Outcome != c.want || r.Profile != c.profile || strings.Contains(got, blocked) != (c.want == record.Stopped) {
				t.Errorf("%+v: recorded %+v, and sent %s", c, r, got)
			}
		}
		for name, want := range map[string]int{
			"interlock_requests_total.api=messages.mode=monitor":                          2,
			"interlock_requests_total.api=messages.mode=enforce.profile=Pilot":            4,
			"interlock_calls_total.api=messages.verdict=monitored.family=tools":           2,
			"interlock_calls_total.api=messages.verdict=deny.family=git.profile=payments": 1,
		} {
			if g.host.counts[name] != want {
				t.Errorf("want %d of %s in %v", want, name, g.host.counts)
			}
		}
	}
}

func TestOnlyAProfileThatEnforcesRefusesUnreadableTraffic(t *testing.T) {
	g := newGateway(t, teams)
	for team, want := range map[string]bool{"pilot": true, "": false} {
		_, refusal := g.send(fakeHeaders{":method": "GET", ":path": responsesPath, "upgrade": "websocket", "x-team": team}, "")
		if (refusal != nil) != want {
			t.Errorf("%q: got %+v", team, refusal)
		}
	}
}

func TestAnUnknownProfileIsLogged(t *testing.T) {
	g := newGateway(t, teams)
	for team, want := range map[string]string{
		"": "", "PILOT": "", "pi\x1blot": `no profile is named "pi\x1blot", so the guard's own settings apply`,
		strings.Repeat("a", 9000): `no profile is named "` + strings.Repeat("a", 63) +
			`…", so the guard's own settings apply`,
	} {
		g.host.logs = nil
		g.send(fakeHeaders{":path": messagesPath, "x-team": team}, "{}")
		if got := strings.Join(g.host.logs, "\n"); got != want {
			t.Errorf("%.20q: logged %q", team, got)
		}
	}
}

type repeatedHeader struct{ fakeHeaders }

func (repeatedHeader) Values(string) []string { return []string{"the-clients-own", "pilot"} }

func TestTheLastValueOfAHeaderCounts(t *testing.T) {
	if got := newGateway(t, teams).profileIn(repeatedHeader{}); got != "pilot" {
		t.Errorf("got %q", got)
	}
}

func TestTheGaugesTellConfigsApart(t *testing.T) {
	gauges := func(config string) []string { return slices.Sorted(slices.Values(newGateway(t, config).Gauges())) }
	hash := newGateway(t, teams).hash
	if got := gauges(teams); len(got) != 4 ||
		got[0] != "interlock_info.mode=enforce.config="+hash+".profile=Pilot.version=dev" ||
		got[3] != "interlock_info.mode=monitor.config="+hash+".version=dev" {
		t.Errorf("got %q", got)
	}
	for _, config := range []string{"", `{"guard":{"policy":{"destructive_command_protection":{"enabled":false}}}}`} {
		if got := gauges(config); len(got) != 1 || !strings.Contains(got[0], ".mode=off.") {
			t.Errorf("got %q", got)
		}
	}
	const withGrant = `{ "$schema":"s", "guard": {"allow_once":{"grants":[{"id":"g","fingerprint":"f",` +
		`"expires":"2030-01-01T00:00:00Z"}]}}}`
	if !slices.Equal(gauges(enforce), gauges(withGrant)) || slices.Equal(gauges(enforce), gauges(report)) {
		t.Errorf("got %q, %q and %q", gauges(enforce), gauges(withGrant), gauges(report))
	}
}

func TestARequestIsCountedUnderAnEmptyConfig(t *testing.T) {
	g := newGateway(t, "")
	for _, path := range []string{messagesPath, "/v1/embeddings"} {
		g.send(fakeHeaders{":path": path}, "{}")
	}
	if len(g.host.counts) != 1 || g.host.counts["interlock_requests_total.api=messages.mode=off"] != 1 {
		t.Errorf("counted %v", g.host.counts)
	}
}

func TestARuleOfANewerReleaseIsOnlyAWarningUnderAllowDegraded(t *testing.T) {
	g := newGateway(t, `{"guard":{"allow_degraded":true,"monitor_rules":["git.not-yet","sql"],"profile_header":"x",
		"policy":{"version":1,"destructive_command_protection":{"overrides":{"later.rule":"off"}}},
		"profiles":{"a":{"monitor_rules":["future"],"policy":{"version":1,"newer":1}}}}}`)
	log := strings.Join(g.host.logs, "\n")
	for _, want := range []string{
		"monitor_rules names git.not-yet", "in the profile a, monitor_rules names future", "guard.profiles.a.policy",
	} {
		if !strings.Contains(log, want) || strings.Count(log, `"later.rule"`) != 1 {
			t.Errorf("want %q in\n%s", want, log)
		}
	}
	if got := g.turn(nil, "", wholeCall(destructive)); !strings.Contains(got, blocked) {
		t.Errorf("got %s", got)
	}
}

func TestAStartNamesWhatAProfileRelaxes(t *testing.T) {
	g := newGateway(t, `{"guard":{"profile_header":"x","policy":{"safety":{"level":"strict"}},
		"profiles":{"a":{"monitor_rules":["sql"],"policy":{"safety":{"level":"standard"}}},"b":{"mode":"monitor"}}}}`)
	for _, want := range []string{
		"profiles enforced: a (only logged: sql); profiles only monitored: b",
		`in the profile a, guard.profiles.a.policy:1: it changes "safety.level" from strict to standard`,
	} {
		if log := strings.Join(g.host.logs, "\n"); !strings.Contains(log, want) {
			t.Errorf("want %q in\n%s", want, log)
		}
	}
}

func TestAGrantHoldsForOneIdentity(t *testing.T) {
	withGrant := func(fingerprint string) gateway {
		expires, _ := json.Marshal(time.Unix(2e9, 0))
		return newGateway(t, `{"log":{"identity_header":"x-user"},"guard":{"allow_once":{"grants":[`+
			`{"id":"g","fingerprint":"`+fingerprint+`","expires":`+string(expires)+`}]}}}`)
	}
	isStopped := func(g gateway, user string) bool {
		return strings.Contains(g.turn(fakeHeaders{"x-user": user}, "", wholeCall(destructive)), blocked)
	}
	for _, owner := range []string{"ann", ""} {
		first := withGrant("none")
		isStopped(first, owner)
		g := withGrant(first.records()[0].Fingerprint)
		if !isStopped(g, "bob") || isStopped(g, owner) || !isStopped(g, owner) {
			t.Errorf("the grant of %q: recorded %+v", owner, g.records())
		}
	}
	// Earlier releases made grants with no identity.
	stored := withGrant(grant.Fingerprint(guard.Call{Tool: "Bash", Input: []byte(bash(destructive))}, "/w"))
	if isStopped(stored, "ann") {
		t.Errorf("recorded %+v", stored.records())
	}
}

func TestADenialCarriesTheOperatorsHelp(t *testing.T) {
	const help = `Ask in #ai-tools: https://wiki.example.com/a_b`
	g := newGateway(t, `{"guard":{"allow_in_chat":true,"help":"Ask in #ai-tools:\n https://wiki.example.com/a_b\n"}}`)
	for agent, want := range map[string][]string{
		"claude-cli/2": {`"help":"` + help + ` (request [r](1))"`, `\n\n` + help + ` (request \\[r\\](1))\n`},
		"opencode/1":   {`\n` + help + ` (request [r](1))\nOnly the user`},
	} {
		got := g.turn(fakeHeaders{"user-agent": agent, "x-request-id": "[r](1)"}, "", wholeCall(destructive))
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: want %s in %s", agent, part, got)
			}
		}
	}
	if got := g.turn(nil, g.lifted(t, destructive), wholeCall(destructive)); strings.Contains(got, blocked) {
		t.Errorf("the block was not lifted: %s", got)
	}
}

func TestARecordNamesTheConversationAndTheModel(t *testing.T) {
	const id, opencodeID = "0199f3a2-7c4e-7b1d-9e55-3c8a61f0d2b4", "ses_5f2a91c03ffeQ7hTk2LmZ8xWvB"
	for _, c := range []struct{ path, header, id, model string }{
		{messagesPath, claudeSessionHeader, id, "claude-opus-4-5-20251101"},
		{responsesPath, "session-id", id, "claude-opus-4-5-20251101"},
		{chatPath, "x-session-id", opencodeID, "claude-opus-4-5-20251101"},
		{"/openai/deployments/team-gpt/chat/completions?api-key=k", "session_id", id, "team-gpt"},
		{"/v1beta/models/gemini-3-pro:streamGenerateContent?key=a:b", "none", "", "gemini-3-pro"},
		{"/model/us.anthropic.claude-v1%3A0/invoke", "none", "", "us.anthropic.claude-v1:0"},
	} {
		g := newGateway(t, onlyMasking)
		g.send(fakeHeaders{":path": c.path, c.header: c.id}, leaking[:len(leaking)-1]+`,"model":"claude-opus-4-5-20251101"}`)
		if r := g.records(); len(r) != 1 || r[0].Conversation != c.id || r[0].Model != c.model {
			t.Errorf("%s: got %+v", c.path, r)
		}
	}
	g := newGateway(t, enforce)
	g.turn(fakeHeaders{claudeSessionHeader: id}, `{"role":"user","model":"other"}],"model":"m","x":[`, wholeCall(destructive))
	if r := g.records()[0]; r.Conversation != id || r.Model != "m" {
		t.Errorf("got %+v", r)
	}
}
