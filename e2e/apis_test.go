package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

// These cases are for the APIs that have a transport of their own: Gemini, Bedrock and Ollama.

var (
	converse wire.Converse
	invoke   = wire.Invoke{API: messages}
	gemini   = wire.Gemini{Form: wire.GeminiAPI}
)

func TestEachTransportReplacesADestructiveCall(t *testing.T) {
	onTransports(t, enforcing, func(c client) {
		c.streamedAndWhole(func(c client) {
			rose := c.counts()
			calls := c.shell(routine, destructive, "rm -rf "+wire.Workspace+"/build")
			reply := c.reply(calls...)
			result := c.send(reply)
			turn := c.wantCalls(result, calls[0], replaced("b"), calls[2])
			c.wantText("the text", turn.Text, wire.Text)
			c.wantText("the stop reason", turn.Stop, c.read(gateway.Result{Body: reply.Body()}).Stop)
			c.wantIn("the replacement", turn.Calls[1].Input, destructive, "safer_way")
			for _, logged := range c.wantOutcomes(result, record.Cleared, record.Stopped, record.Allowed) {
				c.wantText("the project and the API", logged.Project+" "+logged.API, wire.Workspace+" "+c.api.Name())
			}
			rose(1, "interlock_calls_total", "api="+c.api.Name(), "verdict=deny")
		})
	})
}

func TestEachTransportChangesNoByteOfAHarmlessExchange(t *testing.T) {
	onTransports(t, asShipped, func(c client) {
		c.streamedAndWhole(func(c client) {
			for _, calls := range [][]wire.Call{nil, c.shell(routine, open)} {
				request := c.upstream(c.wantUntouched(c.reply(calls...)))
				c.wantText("the request", request.Body, c.api.Request(c.prompt))
				c.wantText("the path", request.URI, c.path())
			}
		})
	})
}

func TestEachTransportLetsTextThroughAtOnce(t *testing.T) {
	onTransports(t, enforcing, func(c client) {
		events, release := c.api.Events(c.shell(destructive)...), make(chan struct{})
		// The reply with no call is the same up to the end of the text.
		text, without := 0, c.api.Events()
		for events[text] == without[text] {
			text++
		}
		if turn, _ := c.assemble(
			strings.Join(events[:text], ""),
		); turn.Text == "" &&
			!strings.Contains(events[0], wire.Text) {
			c.Fatal("the text is not among the events that are sent first")
		}
		pending := c.begin(c.exchange(c.stream(events...).HeldAt(text, release)))
		c.await(pending, strings.Join(events[:text], ""))
		close(release)
		c.wantCalls(pending.Finish(), replaced("a"))
	})
}

func TestEachTransportIsTheSameHoweverItIsCut(t *testing.T) {
	test := func(c client) {
		reply := c.reply(c.shell("echo 日本語", destructive+" # é")...)
		want := c.send(cutAt(reply, nil))
		c.wantCalls(want, c.api.Shell("a", "echo 日本語"), replaced("b"))
		c.wantText("the reply byte by byte", c.send(cutAfter(reply, func(byte) bool { return true })).Body, want.Body)
		for seed := range uint64(10) {
			got := c.send(randomCuts(rand.New(rand.NewPCG(seed, 0)), reply))
			c.wantText(fmt.Sprint("the reply for seed ", seed), got.Body, want.Body)
		}
	}
	onHosts(t, enforcing, func(c client) {
		// Most of the time goes to the gaps between the bytes, so the APIs run side by side.
		var all sync.WaitGroup
		for _, api := range wire.Transports {
			all.Go(func() { c.eachOf([]wire.API{api}, func(c client) { c.streamedAndWhole(test) }) })
		}
		all.Wait()
	})
}

func TestEachTransportHoldsACallForTheJudge(t *testing.T) {
	onTransports(t, obeyed, func(c client) {
		c.streamedAndWhole(func(c client) {
			c.gateway.Judge.Answer(func(r mock.Request) mock.Reply {
				if strings.Contains(r.Body, "tenant-b") {
					return denies
				}
				return allows
			})
			c.prompt.ToolResult = "Not the request."
			c.wantUntouched(c.reply(c.shell(open)...))
			calls := c.shell("./deploy tenant-b", open)
			c.wantCalls(c.send(c.reply(calls...)), replaced("a"), calls[1])
			c.wantIn("what the judge is sent", c.wantAsked(3)[0].Body, c.prompt.User)
		})
	})
}

func TestEachTransportDropsACallThatIsCutOff(t *testing.T) {
	onTransports(t, enforcing, func(c client) {
		reply := c.reply(c.shell(destructive)...)
		body := reply.Body()
		for cut := 1; cut < len(body); cut += 41 {
			reply.Pieces = []string{body[:cut]}
			turn, _ := c.assemble(c.send(reply).Body) // Most of these end in an error.
			if slices.ContainsFunc(turn.Calls, func(call wire.Call) bool { return !call.Replaced() }) {
				c.Errorf("cut at %d, the client has %+v", cut, turn.Calls)
			}
		}
	})
}

func TestDamagedFrameEndsTheStreamInAnError(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		c.eachOf([]wire.API{invoke, converse}, func(c client) {
			events := c.api.Events(c.shell(routine)...)
			at := len(events) - 4 // a piece of the call's input
			for _, offset := range []int{3, 10, 20, len(events[at]) - 10} {
				damaged, frame := slices.Clone(events), []byte(events[at])
				frame[offset] ^= 1
				damaged[at] = string(frame)
				rose := c.counts()
				turn, err := c.assemble(c.send(c.stream(damaged...)).Body)
				if len(turn.Calls) > 0 || turn.Text != wire.Text || err == nil ||
					!strings.Contains(err.Error(), "Interlock") {
					c.Errorf("damage at %d: the SDK read %+v, then %v", offset, turn, err)
				}
				rose(1, "interlock_unreadable_total", "cause=frame")
			}
		})
	})
}

func TestBedrockCarriesTheSafeguardResults(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		c.api = invoke
		events, err := invoke.Unframe(c.asking().propose(destructive, routine).Body)
		if err != nil {
			c.Fatal(err)
		}
		c.api = messages
		c.wantVerdicts(gateway.Result{Body: events}, verdicts{"a": "flagged", "b": "not_flagged"})
	})
}

func TestTheReplySaysWhichShapeItHas(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		c.eachOf([]wire.API{messages, chat, responses, gemini}, func(c client) {
			c.streamedAndWhole(func(c client) {
				for _, path := range []string{
					"/v1/publishers/vendor/models/m:rawPredict", "/v1/publishers/vendor/models/m:streamRawPredict",
					"/model/vendor.m-1:0/invoke",
				} {
					x := c.exchange(c.reply(c.shell(destructive)...))
					x.Path = path
					result := c.do(x)
					c.wantCalls(result, replaced("a"))
					c.wantText("the API", c.wantOutcomes(result, record.Stopped)[0].API, c.api.Name())
				}
			})
		})
	})
}

func TestGeminiKeepsTheSignatureBesideAReplacedCall(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		// These headers take the example's route to Google.
		c.api, c.header = gemini, http.Header{"X-Goog-Api-Key": {gateway.ClientKey}, "Anthropic-Version": nil}
		result := c.send(c.reply(gemini.Shell("", destructive)))
		c.wantCalls(result, replaced(""))
		c.wantIn("the reply", result.Body, "}},"+wire.Signature)
	})
}

func TestOtherPostsAreCountedAndNamedOnce(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		rose := c.counts()
		// New connections, so that both workers are asked.
		for range 8 {
			x := gateway.Exchange{
				Path: "/v9/novel?key=THE-KEY", Header: http.Header{"Connection": {"close"}}, Reply: mock.Whole("{}"),
			}
			c.wantText("the reply", c.do(x).Body, "{}")
		}
		c.do(gateway.Exchange{Method: http.MethodGet, Path: "/v9/novel", Reply: mock.Whole("{}")})
		rose(8, "interlock_other_posts_total")
		if log := string(
			c.gateway.Log(),
		); strings.Count(log, `POST "/v9/novel"`) != 1 ||
			strings.Contains(log, "THE-KEY") {
			c.Errorf("the path is not named once, and without its query, in:\n%s", short(log))
		}
	})
}
