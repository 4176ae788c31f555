package exchange

import (
	"testing"

	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/internal/platform"
)

// smallProxy ends the stream as Envoy does when more is written to a paused reply than its buffer takes.
type smallProxy struct {
	*fakeHost
	fakeHeaders
	callbacks       platform.Callbacks
	body            string
	isFull, resumed bool
}

func (p *smallProxy) Request() platform.Flow  { return p }
func (p *smallProxy) Response() platform.Flow { return p }
func (p *smallProxy) Body(int) []byte         { return []byte(p.body) }
func (p *smallProxy) Resume() error           { p.resumed = true; return nil }

func (p *smallProxy) Respond(_ int, _ [][2]string, body []byte) { p.body = string(body) }

func (p *smallProxy) ReplaceBody([]byte) error {
	if p.isFull {
		p.callbacks.OnDone()
	}
	return nil
}

func TestAStreamThatEndsInsideOurOwnWriteIsNotResumed(t *testing.T) {
	for _, isFull := range []bool{false, true} {
		g := newGateway(t, withJudge("", enforced))
		p := &smallProxy{fakeHost: g.host, fakeHeaders: fakeHeaders{":method": "POST", ":path": messagesPath, ":status": "200"}}
		p.callbacks, p.body = g.NewStream(p), openCalls(1)+messageEnd
		p.callbacks.OnRequestHeaders(true)
		p.callbacks.OnResponseHeaders(false)
		p.callbacks.OnResponseBody(len(p.body), true)
		p.isFull = isFull
		if asked := g.answerAll(200, judgeSays("allow")); asked != 1 || p.resumed == isFull {
			t.Errorf("with a full buffer %v: the judge was asked %d times, and resumed is %v", isFull, asked, p.resumed)
		}
	}
}

func TestAProbeIsAnsweredForItsProfile(t *testing.T) {
	g := newGateway(t, teams)
	for team, want := range map[string]string{
		"payments": `{"interlock":{"guard":"on","level":"paranoid","profile":"payments","version":"dev","config":"`,
		"":         `{"interlock":{"guard":"monitor","level":"standard","mode_varies":true,"version":"dev","config":"`,
	} {
		p := &smallProxy{fakeHeaders: fakeHeaders{":method": "GET", enforcement.ProbeHeader: "1", "x-team": team}}
		if g.NewStream(p).OnRequestHeaders(true); p.body != want+g.hash+"\"}}\n" {
			t.Errorf("%q: got %s", team, p.body)
		}
	}
}
