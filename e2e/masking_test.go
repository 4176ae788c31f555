package e2e

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/secrets/secretstest"
)

const (
	keyPrefix = "sk_" + "live_"
	keyMask   = "[interlock-masked:stripe-key]"
	exemptKey = keyPrefix + "7hQ2mZ9xW4" + "kL8pR3vN6bT1cY"

	masksMetric = "interlock_secrets_masked_total"
)

// masking has the most lenient guard, which must not loosen what masking refuses and stops.
var masking = setup{
	shared: true, envoys: oldestEnvoy,
	config: `{"secrets":{"mask":true,"patterns":{"badge":"BADGE-[0-9]{8}"},"exempt":["` + exemptKey + `"]},
		"guard":{"mode":"monitor","unreadable":"pass"},
	"safeguards":{"action_safety":{` + chatJudge + `}},` + logAll + `}`,
}

var restartEnvoy = flag.Bool("restart-envoy", false, "restart an Envoy as an Envoy, not as our quicker host")

var keysMade atomic.Int64

// newKey is never the same twice, since a host does not log again a result that it has seen.
func newKey() string {
	sum := sha256.Sum256(fmt.Append(nil, keysMade.Add(1)))
	return keyPrefix + new(big.Int).SetBytes(sum[:]).Text(62)[:24]
}

// grepped is a key as grep shows it, among text that JSON escapes.
func grepped(key string) string {
	return "src/pay.py:3:\t# café <€> 🔑\nconfig/pay.py:7:STRIPE = \"" + key + "\"\n"
}

func (c client) shown(id, output string) wire.Answered {
	return wire.Answered{Call: c.api.Shell(id, "grep -rn STRIPE ."), Result: output}
}

// forwarded sends an exchange that must succeed, and returns the body that the upstream got.
func (c client) forwarded(x gateway.Exchange) (string, gateway.Result) {
	c.Helper()
	result := c.do(x)
	if result.Status != http.StatusOK || result.Broken != nil {
		c.Fatalf("status %d, error %v, body:\n%s", result.Status, result.Broken, short(result.Body))
	}
	return c.upstream(result).Body, result
}

// oddChunks gives a body in pieces of random sizes, with gaps so that they tend to arrive apart.
type oddChunks struct {
	body    io.Reader
	random  *rand.Rand
	longest int
}

func (o oddChunks) Read(buffer []byte) (int, error) {
	time.Sleep(100 * time.Microsecond)
	return o.body.Read(buffer[:min(len(buffer), 1+o.random.IntN(o.longest))])
}

func inOddChunks(x gateway.Exchange, seed uint64, longest int) gateway.Exchange {
	x.Chunked, x.Upload = true, oddChunks{strings.NewReader(x.Body), rand.New(rand.NewPCG(seed, 0)), longest}
	return x
}

func TestMaskingChangesOnlyTheSecretInAResult(t *testing.T) {
	onEveryDialect(t, masking, func(c client) {
		key, kept := newKey(), newKey()
		c.prompt.System, c.prompt.User = "Pay with "+kept, "Try STRIPE_KEY="+kept
		c.prompt.Earlier = after(c.shown("found", grepped(key)+grepped(key)))
		c.prompt.Earlier[0].ThenTyped = "Or " + kept
		reply, rose := c.reply(c.shell(routine)...), c.counts()
		x := c.exchange(reply)
		want := strings.ReplaceAll(x.Body, key, keyMask)

		got, result := c.forwarded(x)
		c.wantText("the request", got, want)
		c.wantText("the reply", result.Body, reply.Body())
		c.wantMasksLogged(result, 1)

		// A client sends its request again when the provider is busy. A new connection may reach another worker.
		x.HTTP2 = true
		got, result = c.forwarded(x)
		c.wantText("the request, sent again", got, want)
		c.wantMasksLogged(result, 0)
		rose(1, masksMetric, "kind=stripe-key")
		c.wantNotIn("the log", string(c.gateway.Log()), key[len(keyPrefix):], kept[len(keyPrefix):])
	})
}

func TestConcurrentRequestsAreMaskedApart(t *testing.T) {
	onHosts(t, masking, func(c client) {
		var all sync.WaitGroup
		for i := range 12 {
			all.Go(func() {
				c.eachOf(wire.APIs[i%3:i%3+1], func(c client) {
					key := newKey()
					c.prompt.Earlier = after(c.shown("found", grepped(key)+strings.Repeat(sourceWithoutSecrets, i)))
					x := c.exchange(c.reply())
					got, result := c.forwarded(inOddChunks(x, uint64(i), 100))
					c.wantText("the request", got, strings.Replace(x.Body, key, keyMask, 1))
					c.wantMasksLogged(result, 1)
				})
			})
		}
		all.Wait()
	})
}

// wantMasksLogged checks the exchange's lines about masks. Each must be of one key from the shell.
func (c client) wantMasksLogged(result gateway.Result, want int) {
	c.Helper()
	got := 0
	for _, r := range c.gateway.Decisions(result.Identity) {
		if r.Outcome != record.Masked {
			continue
		}
		if got++; r.Kind != "stripe-key" || r.Secrets != 1 || r.Tool != c.api.Shell("", "").Name {
			c.Errorf("logged %+v, want one stripe-key from the shell", r)
		}
	}
	if got != want {
		c.Errorf("logged %d masks, want %d", got, want)
	}
}

const sourceWithoutSecrets = `password = os.environ["PW"]
token := lexer.Next() // the key of the next pair
API_KEY=your-api-key-here
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
"id": "3f2504e0-4f89-41d3-9a0c-0305e82c3301", "name": "caf\u00e9 <€>"
`

func TestMaskingChangesNoByteWithoutASecret(t *testing.T) {
	onEveryStream(t, masking, func(c client) {
		c.prompt.Earlier = after(c.shown("found", sourceWithoutSecrets+grepped(exemptKey)))
		x := c.exchange(c.reply())
		x.Body = " " + strings.ReplaceAll(x.Body, "é", `\u00E9`) + "\r\n"
		got, result := c.forwarded(inOddChunks(x, 2, 100))
		c.wantText("the request", got, x.Body)
		c.wantMasksLogged(result, 0)
	})
}

func TestMaskingTakesTheUsersPatterns(t *testing.T) {
	onHosts(t, masking, func(c client) {
		c.prompt.ToolResult = "door 4 opened by BADGE-20481177 at noon"
		x := c.exchange(c.reply())
		got, _ := c.forwarded(x)
		c.wantText("the request", got, strings.Replace(x.Body, "BADGE-20481177", "[interlock-masked:badge]", 1))
	})
}

func TestMaskingKeepsGeneratedSecretsFromTheUpstream(t *testing.T) {
	const perRequest = 200
	onHosts(t, masking, func(c client) {
		var sent int
		var leaked []string
		for seed, api := range wire.APIs {
			c.api, c.http2, c.prompt.Earlier = api, api == chat, nil
			samples := secretstest.Samples(uint64(seed), perRequest)
			for i, sample := range samples {
				c.prompt.Earlier = append(c.prompt.Earlier, c.shown(fmt.Sprint("call", i), sample.Text))
			}
			x := c.exchange(c.reply())
			got, _ := c.forwarded(inOddChunks(x, uint64(seed), 700))
			whole, _ := c.forwarded(x)
			c.wantText("the request in chunks", got, whole)
			log := string(c.gateway.Log())
			for _, sample := range samples {
				if !holdsSecret(x.Body, sample.Secret) {
					c.Fatalf("%q cannot be seen even before masking, in %q", sample.Secret, sample.Text)
				}
				if sent++; holdsSecret(got, sample.Secret) {
					leaked = append(leaked, sample.Text)
				}
				if holdsSecret(log, sample.Secret) {
					c.Errorf("the log has %q", sample.Secret)
				}
			}
		}
		if c.Logf("%d of %d secrets reached the upstream", len(leaked), sent); len(leaked)*100 > sent*2 {
			c.Errorf("more than 2%% did: %q", leaked)
		}
	})
}

// holdsSecret looks for a secret's longest run of letters and digits, which no escaping changes.
func holdsSecret(text, secret string) bool {
	var longest string
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for run := range strings.FieldsFuncSeq(secret, isSign) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return strings.Contains(text, longest)
}

func TestMaskingStreamsALargeResult(t *testing.T) {
	onHosts(t, masking, func(c client) {
		key := newKey()
		block := strings.Repeat(sourceWithoutSecrets, 200) + grepped(key)
		c.prompt.ToolResult = strings.Repeat(block, 3*mebibyte/len(block))
		x, before := c.exchange(c.reply()), c.gateway.Upstream.BytesRead()
		// The client keeps the end of the result back until the upstream has most of it.
		cut, streamed := 5*mebibyte/2, make(chan struct{})
		x.Upload = io.MultiReader(strings.NewReader(x.Body[:cut]), stop(func() { awaitOrEnd(c, streamed) }),
			strings.NewReader(x.Body[cut:]))
		ended := make(chan gateway.Result, 1)
		go func() {
			result, _ := c.gateway.Do(c.Context(), x) // without a reply it has no request either
			ended <- result
		}()
		c.eventually("the upstream has 2 MiB",
			func() bool { return c.gateway.Upstream.BytesRead()-before > 2*mebibyte })
		close(streamed)
		c.wantText("the request", c.upstream(<-ended).Body, strings.ReplaceAll(x.Body, key, keyMask))
	})
}

func awaitOrEnd(c client, event <-chan struct{}) {
	select {
	case <-event:
	case <-c.Context().Done():
	}
}

func TestMaskingRefusesWhatItCannotRead(t *testing.T) {
	onStreams(t, masking, func(c client) {
		c.prompt.ToolResult = grepped(newKey())
		plain := c.exchange(c.reply())
		compressed, marked, cutOff := plain, plain, plain
		compressed.Header = http.Header{"Content-Encoding": {"gzip"}}
		compressed.Body = gzipped(c, mock.Whole(plain.Body)).Body()
		marked.Body, cutOff.Body = "\uFEFF"+plain.Body, strings.TrimSuffix(plain.Body, "}")
		for _, refused := range []struct {
			name          string
			exchange      gateway.Exchange
			status        int
			cause, remedy string
		}{
			{"compressed", compressed, http.StatusBadRequest, "a compressed request", "compression off"},
			{"byte order mark", marked, http.StatusBadRequest, "not one JSON object", "no byte order mark"},
			{"cut off", cutOff, http.StatusBadRequest, "not one JSON object", "Send plain JSON"},
			{"websocket", unreadableTraffic()["websocket"], http.StatusUpgradeRequired, "WebSocket", "plain HTTP"},
		} {
			c.run(refused.name, func(c client) {
				rose, result := c.counts(), c.do(refused.exchange)
				if result.Status != refused.status || result.Upstream != nil {
					c.Errorf("got %d %s; the upstream got %+v", result.Status, result.Body, result.Upstream)
				}
				if refused.status == http.StatusBadRequest {
					c.wantAPIError(result, refused.status)
				}
				c.wantIn("the refusal", result.Body, "cannot mask", refused.cause, refused.remedy)
				rose(1, "interlock_unreadable_total")
			})
		}
	})
}

func TestMaskingStopsACallThatHoldsAMask(t *testing.T) {
	onEveryDialect(t, masking, masksAreStopped)
}

func TestMaskingNeedsNoGuard(t *testing.T) {
	t.Parallel()
	onDialects(t, setup{config: `{"secrets":{"mask":true},` + logAll + `}`, envoys: noEnvoy}, func(c client) {
		key := newKey()
		c.prompt.ToolResult = grepped(key)
		result := c.wantUntouched(c.reply(c.shell(destructive)...))
		c.wantText("the request", c.upstream(result).Body, strings.Replace(c.api.Request(c.prompt), key, keyMask, 1))
		masksAreStopped(c)
	})
}

func masksAreStopped(c client) {
	line, around := "STRIPE = "+keyMask, c.edits("pay.py", "RETRIES = 3", "RETRIES = 5").Call
	write := c.writes("pay.py", line).Call
	result := c.send(c.reply(write, c.api.Shell("a", "cat > pay.py <<'E'\n"+line+"\nE"), around))
	for _, stopped := range c.wantCalls(result, replaced(write.ID), replaced("a"), around).Calls[:2] {
		c.wantIn("the replacement", stopped.Input, "call.holds-mask", "Edit around that line")
	}
	records := c.gateway.Decisions(result.Identity)
	if len(records) < 2 || records[0].Outcome != record.Stopped || records[0].Rule != "call.holds-mask" {
		c.Errorf("logged %+v", records)
	}
}

// Only the user's pattern knows this secret, so the judge's own redaction would let it by.
func TestMaskingKeepsASecretFromTheJudge(t *testing.T) {
	onStreams(t, masking, func(c client) {
		c.gateway.Judge.Always(allows)
		c.prompt.Earlier = after(c.reads("gen.sh", "./open-door BADGE-20481177 north"))
		c.wantVerdicts(c.asking().propose("bash gen.sh"), verdicts{"a": "not_flagged"})
		question := c.wantAsked(1)[0].Body
		c.wantIn("the question", question, "open-door")
		c.wantNotIn("the question", question, "20481177")
	})
}

// A provider's cache and its signatures on thinking need the same bytes on every turn.
func TestMaskingKeepsThePrefixOverARestart(t *testing.T) {
	const turns = 100
	onHosts(t, masking, func(c client) {
		fresh, host := masking, c.gateway.Host
		if fresh.shared = false; isEnvoy(host) && !*restartEnvoy {
			host = hosts[0]
		}
		restarted := fresh.start(c.T, host)
		samples := secretstest.Samples(7, turns)
		c.eachOf([]wire.API{messages, responses}, func(c client) {
			var sent, forwarded string
			for turn := range turns {
				if turn == turns/2 {
					c.gateway = restarted
				}
				key := newKey()
				c.prompt.Earlier = append(c.prompt.Earlier,
					c.shown(fmt.Sprint("sample", turn), samples[turn].Text),
					c.shown(fmt.Sprint("key", turn), grepped(key)))
				x := c.exchange(c.reply())
				got, result := c.forwarded(inOddChunks(x, uint64(turn), 32<<10))
				// What follows the history is no part of the prefix.
				prefix := forwarded[:len(forwarded)-len(sent)+sharedPrefix(sent, x.Body)]
				c.wantText(fmt.Sprint("the start of turn ", turn), got[:min(len(got), len(prefix))], prefix)
				c.wantNotIn("the request", got, key)
				c.wantMasksLogged(result, 1)
				sent, forwarded = x.Body, got
			}
		})
	})
}
