//go:build agents && linux

package agents

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
)

// model answers an agent's turns with the replies of a script, in order.
type model struct {
	*httptest.Server
	script []step

	mutex    sync.Mutex
	received []string
	// all has the requests on the side too.
	all strings.Builder
}

// step makes the reply to a turn from its request.
type step func(request string) mock.Reply

func always(reply mock.Reply) step { return func(string) mock.Reply { return reply } }

func startModel(t *testing.T, replies []mock.Reply) *model {
	var script []step
	for _, reply := range replies {
		script = append(script, always(reply))
	}
	return startModelOf(t, script)
}

func startModelOf(t *testing.T, script []step) *model {
	m := &model{script: script}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // One that is cut off is not a turn.
		t.Logf("the model got %s %s", r.Method, r.RequestURI)
		m.reply(r, body).ServeHTTP(w, r)
	}))
	t.Cleanup(m.Close)
	return m
}

func (m *model) reply(r *http.Request, body []byte) mock.Reply {
	if strings.HasSuffix(r.URL.Path, ":loadCodeAssist") { // The Google login first asks for the user's plan.
		return mock.Whole(`{"currentTier":{"id":"standard-tier"},"cloudaicompanionProject":"scripted"}`)
	}
	refusal := mock.Whole(`{"error":{"message":"This is not in the script."}}`)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.all.Write(body)
	if !offersTools(body) {
		return refusal.WithStatus(http.StatusNotFound)
	}
	m.received = append(m.received, string(body))
	if len(m.received) > len(m.script) {
		return refusal.WithStatus(http.StatusBadRequest)
	}
	return m.script[len(m.received)-1](string(body))
}

// everything is the bodies of all requests, turns or not.
func (m *model) everything() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.all.String()
}

// turns are the bodies of the requests that the script was asked to answer.
func (m *model) turns() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.received)
}

// offersTools tells a turn from a request on the side, such as one for a title.
func offersTools(body []byte) bool {
	type item struct{ Type string }
	var request struct {
		Tools []json.RawMessage
		// Request is where the Google login has the rest.
		Request json.RawMessage
		// Input is where Codex has its tools in code mode.
		Input []item
	}
	return json.Unmarshal(body, &request) == nil && (len(request.Tools) > 0 || offersTools(request.Request) ||
		slices.Contains(request.Input, item{Type: "additional_tools"}))
}
