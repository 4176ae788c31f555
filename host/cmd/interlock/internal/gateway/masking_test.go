package gateway

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/internal/secrets"
	"github.com/interlock-dev/interlock/plugin/config"
)

const (
	madeUpToken = "gh" + "p_" + "k3Jd9Xq2Lm8Zp4Wn7R" + "t1Vb6Yc0Hs5Ge2Fa9Q"
	cacheIsLost = "lose their prompt cache"
)

// newMaskingBench has an upstream that answers with the request that it got.
func newMaskingBench(t *testing.T, flag bool) *bench {
	b := newBench(t)
	b.options.Local, b.options.MaskSecrets = true, &flag
	b.options.Upstream = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body)
	})
	return b
}

func (b *bench) wantSent(result, want string) {
	b.Helper()
	reply := httptest.NewRecorder()
	b.gateway.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(
		`{"messages":[{"role":"assistant","content":[{"type":"tool_use","id":"1","name":"Bash","input":{}}]},`+
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":"`+result+`"}]}]}`)))
	if !strings.Contains(reply.Body.String(), `"content":"`+want+`"`) {
		b.Errorf("the upstream should get %s: %s", want, reply.Body)
	}
}

func TestTheFlagMasksWithoutAConfig(t *testing.T) {
	b := newMaskingBench(t, true)
	b.start()
	b.wantSent(madeUpToken, secrets.Mask("github-token"))
	logged, err := audit.In(b.options.Place.StateDir()).Read(audit.Filter{}).Last(t.Context(), 10)
	if err != nil || len(logged) != 1 || logged[0].Outcome != record.Masked || logged[0].Kind != "github-token" {
		t.Errorf("the audit log holds %+v, %v", logged, err)
	}
}

func TestTheFlagKeepsTheConfigsOwnAndOutlastsAReload(t *testing.T) {
	b := newMaskingBench(t, true)
	b.configure("secrets: {mask: false, patterns: {ticket: 'T-[0-9]+'}, exempt: [T-1]}")
	b.start()
	b.wantNotice("no guard section")
	b.wantSent("T-1 T-2 "+madeUpToken, "T-1 "+secrets.Mask("ticket")+" "+secrets.Mask("github-token"))

	b.configure("guard: {}")
	b.wantNotice(reloaded)
	b.wantNotice("have changed", cacheIsLost)
	b.wantSent("T-2 "+madeUpToken, "T-2 "+secrets.Mask("github-token"))

	// What the flag adds must not make an emptied file look like a config.
	b.configure("")
	b.wantNotice("is empty")
}

func TestTheFlagAtFalseOverridesAConfigThatMasks(t *testing.T) {
	b := newMaskingBench(t, false)
	b.configure("{guard: {}, secrets: {mask: true}}")
	b.start()
	b.wantSent(madeUpToken, madeUpToken)
}

func TestMaskingWarning(t *testing.T) {
	on := func(patterns map[string]string, exempt ...string) *config.Secrets {
		return &config.Secrets{Mask: config.MaskV1, Patterns: patterns, Exempt: exempt}
	}
	for i, row := range []struct {
		before, after *config.Secrets
		want          string
	}{
		{nil, nil, ""},
		{nil, &config.Secrets{Exempt: []string{"a"}}, ""},
		{on(nil, "a", "b"), on(map[string]string{}, "b", "a", "a"), ""},
		{nil, on(nil), "are now masked"},
		{on(nil), nil, "no longer masked"},
		{on(nil), &config.Secrets{}, "no longer masked"},
		{on(nil), on(nil, "a"), "have changed"},
		{on(map[string]string{"k": "a"}), on(map[string]string{"k": "b"}), "have changed"},
	} {
		got := maskingWarning(row.before, row.after)
		if !strings.Contains(got, row.want) || strings.Contains(got, cacheIsLost) != (row.want != "") {
			t.Errorf("row %d: got %q, want %q", i, got, row.want)
		}
	}
}
