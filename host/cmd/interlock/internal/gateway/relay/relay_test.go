package relay_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
)

func parse(t *testing.T, text string) *url.URL {
	t.Helper()
	upstream, err := relay.ParseUpstream(text)
	if err != nil {
		t.Fatal(err)
	}
	return upstream
}

func TestRelaysUnderTheBasePathOverTLS(t *testing.T) {
	upstream := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Proto, " ", r.Host, r.RequestURI, " ", r.Header)
	}))
	upstream.EnableHTTP2 = true
	upstream.StartTLS()
	defer upstream.Close()
	transport := relay.NewTransport()
	transport.TLSClientConfig = upstream.Client().Transport.(*http.Transport).TLSClientConfig
	for base, want := range map[string]string{
		"": "/v1/x?b;c", "/": "/v1/x?b;c", "/team/": "/team/v1/x?b;c", "/team?a=1": "/team/v1/x?a=1&b;c",
	} {
		reply := httptest.NewRecorder()
		relay.New(parse(t, upstream.URL+base), transport, func(message string) { t.Error(message) }).
			ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/v1/x?b;c", nil))
		if want = "HTTP/2.0 " + upstream.Listener.Addr().String() + want + " map[]"; reply.Body.String() != want {
			t.Errorf("got %q, want %q", reply.Body, want)
		}
	}
}

func TestAnUnreachableUpstreamAnswersInTheAPIsShape(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	told := make(chan string, 2)
	handler := relay.New(parse(t, gone.URL+"?key=hunter2"), relay.NewTransport(), func(message string) {
		told <- message
	})

	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v1/chat/completions", nil))
	body := reply.Body.String()
	if reply.Code != 502 || !strings.HasPrefix(body, `{"error":{"message":"Interlock `+
		`got no answer from `+gone.URL) || strings.Contains(body+<-told, "hunter2") {
		t.Errorf("got %d %s", reply.Code, body)
	}

	gateway := httptest.NewServer(handler)
	defer gateway.Close()
	client := anthropic.NewClient(anthropicoption.WithBaseURL(gateway.URL), anthropicoption.WithAPIKey("k"),
		anthropicoption.WithMaxRetries(0))
	_, err := client.Messages.New(t.Context(), anthropic.MessageNewParams{Model: "m", MaxTokens: 1})
	apiErr, ok := errors.AsType[*anthropic.Error](err)
	if !ok || apiErr.StatusCode != 502 || apiErr.Type() != "api_error" {
		t.Errorf("the SDK got %v", err)
	}
}

func TestRefusesBadUpstreamsWithoutRepeatingThem(t *testing.T) {
	for _, text := range []string{
		"", "localhost:4000", "hunter2.test", "ftp://hunter2.test", "http://", "https://me:hunter2@models.test",
	} {
		if _, err := relay.ParseUpstream(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestRecognisesUpstreams(t *testing.T) {
	for text, want := range map[string]bool{
		"https://API.anthropic.com:443/v1": true, "https://api.anthropic.com.test": false,
	} {
		if relay.IsAnthropic(parse(t, text)) != want {
			t.Errorf("IsAnthropic(%s) is not %t", text, want)
		}
	}
	for _, c := range []struct {
		upstream, listening string
		loops               bool
	}{
		{"http://localhost:8787", "127.0.0.1:8787", true},
		{"http://127.0.0.1:8787/v1", "[::]:8787", true},
		{"http://127.0.0.1:4000", "127.0.0.1:8787", false},
		{"http://models.test:8787", "[::]:8787", false},
	} {
		if relay.LoopsBack(parse(t, c.upstream),
			net.TCPAddrFromAddrPort(netip.MustParseAddrPort(c.listening))) != c.loops {
			t.Errorf("%+v", c)
		}
	}
}
