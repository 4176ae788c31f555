package exchange

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/secrets"
)

const (
	onlyMasking = `{"secrets":{"mask":true}}`
	githubKey   = "ghp_" + "Xk29fjQ0zLmB71paRt83nvW5yHcD04qe9TuZ"
	leaking     = `{"messages":[{"role":"assistant","tool_calls":[{"id":"t","function":{"name":"bash"}}]},` +
		`{"role":"tool","tool_call_id":"t","content":"` + githubKey + `"}]}`
)

var maskingConfigs = []string{
	onlyMasking,
	`{"secrets":{"mask":"V1"},"guard":{}}`,
	`{"secrets":{"mask":true},"guard":{"mode":"monitor","unreadable":"pass"}}`,
	`{"secrets":{"mask":true},"guard":{"monitor_rules":["git"],"allow_once":{}}}`,
}

func (g gateway) send(h fakeHeaders, body string) (forwarded string, refusal *Refusal) {
	x := g.newExchange(g.host, func() {})
	if h[":method"] == "" {
		h[":method"] = "POST"
	}
	if refusal = x.RequestHeaders(h); refusal != nil {
		return "", refusal
	}
	if !x.ReadsRequest() {
		return body, nil
	}
	out, refusal := x.RequestBody([]byte(body), true)
	return string(out), refusal
}

func (g gateway) records() (records []record.Record) {
	for _, line := range g.host.logs {
		if r, ok := record.FromLogLine([]byte(line)); ok {
			records = append(records, r)
		}
	}
	return records
}

func TestWhichRequestsAreMasked(t *testing.T) {
	for path, isMasked := range map[string]bool{
		chatPath: true, "/v1/messages/count_tokens?beta=true": true, "/v1/responses/input_tokens": true,
		"/v1/responses/compact": true, "/v1beta/models/m:countTokens": true, "/model/m/count-tokens": true,
		"/v1/publishers/anthropic/models/count-tokens:rawPredict": true, "/v1/messages/batches": true,
		"/v1beta/models/m:generateContent?alt=proto": true, "/v1/conversations": true,
		"/v1beta/models/m:batchGenerateContent": true,
		"/v1/embeddings":                        false, "/api/v1/conversations": false,
	} {
		h := fakeHeaders{":path": path, "content-length": "1"}
		got, refusal := newGateway(t, maskingConfigs[2]).send(h, leaking)
		if refusal != nil || strings.Contains(got, githubKey) == isMasked || (h["content-length"] == "") != isMasked {
			t.Errorf("%s: got %s and %v", path, got, refusal)
		}
	}
	for _, config := range []string{enforce, `{"secrets":{}}`, `{"secrets":{"mask":false},"guard":{}}`} {
		if got, _ := newGateway(t, config).send(fakeHeaders{":path": chatPath}, leaking); got != leaking {
			t.Errorf("%s: got %s", config, got)
		}
	}
}

func TestWhatCannotBeMaskedIsRefusedInEveryMode(t *testing.T) {
	for _, config := range maskingConfigs {
		for _, c := range []struct {
			headers    fakeHeaders
			body, want string
		}{
			{fakeHeaders{":path": responsesPath, "content-encoding": "zstd"}, leaking, "compression off"},
			{fakeHeaders{":path": "/v1/messages/count_tokens", "content-encoding": "gzip"}, leaking, "compressed"},
			{fakeHeaders{":path": responsesPath, ":method": "GET", "upgrade": "websocket"}, "", "WebSocket"},
			{fakeHeaders{":path": "/v2/chat"}, leaking, "Cohere"},
			{fakeHeaders{":path": "/v1/sessions/s/events"}, leaking, "hosted agent"},
			{fakeHeaders{":path": chatPath}, "\ufeff" + leaking, "byte order mark"},
		} {
			got, refusal := newGateway(t, config).send(c.headers, c.body)
			if got != "" || refusal == nil || !strings.Contains(string(refusal.Body), c.want) {
				t.Errorf("%s, %v: got %q and %v", config, c.headers, got, refusal)
			}
		}
		x := newGateway(t, config).newExchange(newGateway(t, config).host, nil)
		x.RequestHeaders(fakeHeaders{":method": "POST", ":path": "/v1/messages/count_tokens", ":authority": "here"})
		if x.ReplyHeaders(fakeHeaders{":status": "307", "location": "https://there/"}, true) == nil {
			t.Errorf("%s: a client is led to send its request past the gateway", config)
		}
	}
}

func TestAMaskedSecretIsLoggedOnce(t *testing.T) {
	g := newGateway(t, onlyMasking)
	later := strings.TrimSuffix(leaking, "]}") + `,{"role":"assistant","content":"Done."},{"role":"user"}]}`
	g.send(fakeHeaders{":path": "/v1/messages/count_tokens"}, leaking)
	for _, body := range []string{leaking, leaking, later} {
		g.send(fakeHeaders{":path": chatPath, "user-agent": "opencode/1"}, body)
	}
	records := g.records()
	if len(records) != 1 || g.host.counts["interlock_secrets_masked_total.kind=github-token"] != 1 {
		t.Fatalf("got %+v and %v", records, g.host.counts)
	}
	r := records[0]
	if r.Outcome != record.Masked || r.Tool != "bash" || r.Kind != "github-token" || r.Secrets != 1 ||
		r.Agent != "opencode" || strings.Contains(strings.Join(g.host.logs, ""), githubKey[4:12]) {
		t.Errorf("got %+v", r)
	}
}

func TestACallThatHoldsAMaskIsStoppedInEveryMode(t *testing.T) {
	write := "echo KEY=" + secrets.Mask("key") + " > config"
	for _, config := range maskingConfigs {
		for _, s := range samples(write) {
			g := newGateway(t, config)
			got := g.relay(s.path, s.reply, 9)
			records := g.records()
			if !strings.Contains(got, blocked+"call_holds_mask") || !strings.Contains(got, "Edit around that line") ||
				strings.Contains(got, "interlock allow") || len(records) != 1 || records[0].Outcome != record.Stopped {
				t.Errorf("%s, %s: got %s and %+v", config, s.name, got, records)
			}
		}
	}
	escaped := blockStart("0") + blockDelta("0", `{"command":"echo \u0069nterlock-masked\u003akey"}`) +
		event("content_block_stop", `,"index":0`) + messageEnd
	if got := newGateway(t, onlyMasking).relay(messagesPath, escaped, 9); !strings.Contains(got, blocked) {
		t.Errorf("an escaped mask gave %s", got)
	}
	for _, s := range samples(write) {
		if got := newGateway(t, enforce).relay(s.path, s.reply, 9); got != s.reply {
			t.Errorf("with no masking, %s gave %s", s.name, got)
		}
	}
}

func TestMaskingAloneJudgesNoCall(t *testing.T) {
	for config, want := range map[string]int{onlyMasking: 0, maskingConfigs[2]: 1} {
		for _, s := range samples(destructive) {
			g := newGateway(t, config)
			got := g.relay(s.path, s.reply, 9)
			if records := g.records(); got != s.reply || len(records) != want ||
				want == 1 && records[0].Outcome != record.Monitored {
				t.Errorf("%s, %s: got %s and %+v", config, s.name, got, records)
			}
		}
	}
}
