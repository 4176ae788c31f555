package e2e

import (
	"net/http"
	"path"
	"regexp"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

var offeredPhrase = regexp.MustCompile("`(allow [0-9a-f]{8})`")

func TestATypedPhraseLiftsABlockOnce(t *testing.T) {
	t.Parallel()
	s := setup{config: `{"guard":{"allow_in_chat":true},` + logAll + `}`}
	onHosts(t, s, func(c client) {
		c.eachOf(append(wire.APIs[:len(wire.APIs):len(wire.APIs)], wire.Transports...), func(c client) {
			user := "user-of-" + path.Base(c.Name())
			c.header = http.Header{http.CanonicalHeaderKey(gateway.IdentityHeader): {user}}
			stopped := c.wantCalls(c.propose(destructive), replaced("a")).Calls[0]
			offer := offeredPhrase.FindStringSubmatch(stopped.Input)
			if offer == nil {
				c.Fatalf("the denial has no phrase: %s", stopped.Input)
			}
			call := c.shell(destructive)[0]
			lifted := wire.Answered{Call: stopped, Result: "No such tool.", ThenTyped: offer[1]}
			looked := wire.Answered{Call: c.shell(routine)[0], Result: "modified: notes.txt"}

			c.prompt.Earlier = []wire.Answered{lifted, looked}
			twice := c.propose(destructive+" HEAD~1", destructive, destructive)
			c.wantCalls(twice, replaced("a"), c.api.Shell("b", destructive), replaced("c"))
			twice.Identity = user
			lines := c.wantOutcomes(twice, record.Stopped, record.Stopped, record.Granted, record.Stopped)
			c.wantText("the grant used", lines[2].Grant, "chat")

			c.prompt.Earlier = []wire.Answered{lifted, {Call: call, Result: "HEAD is now at 1a2b3c4"}}
			c.wantCalls(c.propose(destructive), replaced("a"))

			c.prompt.Earlier = []wire.Answered{{Call: stopped, Result: offer[1]}}
			c.wantCalls(c.propose(destructive), replaced("a"))
		})
	})
}

func TestSDKsReadAReplyWithANotice(t *testing.T) {
	t.Parallel()
	agents := map[wire.API]string{
		messages: "claude-cli/2.1.358", wire.Invoke{API: messages}: "claude-cli/2.1.358",
		responses: "codex-tui/0.177.3", wire.Gemini{Form: wire.GeminiAPI}: "GeminiCLI/0.72.0",
	}
	onHosts(t, enforcing, func(c client) {
		for api, agent := range agents {
			c.api, c.header = api, http.Header{"User-Agent": {agent}}
			c.run(api.Name(), func(c client) {
				calls := c.shell(routine, destructive, routine, destructive)
				result := c.send(c.reply(calls...))
				turn := c.wantCalls(result, calls[0], replaced("b"), calls[2], replaced("d"))
				shown := turn.Text
				if api == responses { // Codex shows an item that has no deltas.
					shown = result.Body
				}
				c.wantIn("the text", shown, "Interlock blocked this call", destructive, "throws away")
				c.wantUntouched(c.reply(calls[0]))
			})
		}
	})
}
