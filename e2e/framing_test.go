package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

// cutAt sends a reply in pieces that end at the given offsets.
func cutAt(reply mock.Reply, offsets []int) mock.Reply {
	body, start := reply.Body(), 0
	reply.Pieces = nil
	for _, offset := range append(offsets, len(body)) {
		reply.Pieces, start = append(reply.Pieces, body[start:offset]), offset
	}
	return reply.Spaced()
}

// cutAfter cuts a reply behind each byte that ends a piece.
func cutAfter(reply mock.Reply, ends func(byte) bool) mock.Reply {
	var offsets []int
	for i, b := range []byte(reply.Body()) {
		if ends(b) {
			offsets = append(offsets, i+1)
		}
	}
	return cutAt(reply, offsets)
}

func randomCuts(random *rand.Rand, reply mock.Reply) mock.Reply {
	offsets := make([]int, random.IntN(8))
	for i := range offsets {
		offsets[i] = random.IntN(len(reply.Body()))
	}
	slices.Sort(offsets)
	return cutAt(reply, offsets)
}

func TestRandomCutsNeverChangeTheOutput(t *testing.T) {
	onDialects(t, enforcing, func(c client) {
		c = c.asking()
		reply := c.reply(c.shell("echo 日本語", destructive+" # é", open)...)
		want := c.send(cutAt(reply, nil))
		c.wantVerdicts(want, verdicts{"a": "not_flagged", "b": "flagged"})
		for seed := range uint64(25) {
			got := c.send(randomCuts(rand.New(rand.NewPCG(seed, 0)), reply))
			c.wantText(fmt.Sprint("the reply for seed ", seed), got.Body, want.Body)
		}
	})
}

func TestEverySplitPoint(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		c = c.asking()
		reply := c.reply(c.shell(destructive)...)
		got := c.send(cutAfter(reply, func(byte) bool { return true }))
		c.wantCalls(got, replaced("a"))
		c.wantText("the reply", got.Body, c.send(reply).Body)
	})
}

func TestLastCallbackCarriesEvents(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		// With a stated length, the end of the stream comes with the last bytes.
		reply := mock.Whole(strings.Join(c.api.Events(c.shell(destructive)...), ""))
		reply.Header.Set("Content-Type", wire.StreamType)
		result := c.asking().send(reply)
		c.wantCalls(result, replaced("a"))
		c.wantVerdicts(result, verdicts{"a": "flagged"})
	})
}

func TestFramingThatTheStandardAllows(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		for name, reframe := range map[string]*strings.Replacer{
			"CRLF":                     strings.NewReplacer("\n", "\r\n"),
			"lone CR":                  strings.NewReplacer("\n", "\r"),
			"no space after the colon": strings.NewReplacer("data: ", "data:", "event: ", "event:"),
			"data over several lines": strings.NewReplacer("data: {", "data: {\ndata: ",
				`index":`, "index\":\ndata: "),
		} {
			reply := func(command string) mock.Reply {
				body := reframe.Replace(strings.Join(c.api.Events(c.shell(command)...), ""))
				return cutAfter(mock.Stream(body), func(b byte) bool { return b == '\r' })
			}
			c.run(name, func(c client) {
				c.wantOutcomes(c.wantUntouched(reply(routine)), record.Cleared)
				result := c.asking().send(reply(destructive))
				c.wantCalls(gateway.Result{Body: wire.Plain(result.Body)}, replaced("a"))
				c.wantVerdicts(result, verdicts{"a": "flagged"})
			})
		}
	})
}

func TestByteOrderMarkDoesNotHideTheFirstEvent(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		reply := func(command string) mock.Reply {
			events := c.api.Events(c.shell(command)...)
			return cutAt(mock.Stream("\uFEFF"+strings.Join(events[opening(events):], "")), []int{1, 2})
		}
		c.wantOutcomes(c.wantUntouched(reply(routine)), record.Cleared)
		c.wantStopped(c.send(reply(destructive)))
	})
}

func TestCommentsAndPingsPassDuringAHold(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		passing := []string{": PROCESSING {\n\n", "event: dataless\n\n", wire.Event("ping", "")}
		if c.api == chat {
			passing = passing[:2] // Chat has no ping event
		}
		events := c.api.Events(c.shell(destructive)...)
		at, release := opening(events)+2, make(chan struct{})
		pending := c.begin(
			c.exchange(mock.Stream(slices.Insert(events, at, passing...)...).HeldAt(at+len(passing), release)),
		)
		c.wantNoCall(gateway.Result{Body: c.await(pending, strings.Join(passing, ""))})
		close(release)
		c.wantStopped(pending.Finish())
	})
}

func TestLongHoldIsKeptAlive(t *testing.T) {
	// Codex ignores comments, and Chat Completions has no ping event.
	keepAlive := map[wire.API]string{messages: "event: ping\n", chat: "\n:", responses: "event: ping\n"}
	onHosts(t, enforcing, func(c client) {
		var all sync.WaitGroup
		for _, api := range wire.APIs {
			c := c
			c.api = api
			all.Go(func() {
				c.run(api.Name(), func(c client) {
					reply, release := c.reply(c.shell(routine)...), make(chan struct{})
					at := opening(reply.Pieces) + 1
					held := reply.HeldAt(at+1, release)
					reply.Before = func(ctx context.Context, piece int) {
						if piece == at {
							time.Sleep(6 * time.Second)
						}
						held.Before(ctx, piece)
					}
					pending := c.begin(c.exchange(reply))
					c.wantNoCall(gateway.Result{Body: c.await(pending, keepAlive[api])})
					close(release)
					c.wantCalls(pending.Finish(), c.shell(routine)...)
				})
			})
		}
		all.Wait()
	})
}

// split streams a call whose input arrives as two JSON string bodies, as they are.
func (c client) split(first, second string) mock.Reply {
	call := c.api.Shell("a", "")
	body := strings.Join(messages.Around(messages.ToolBlock(1, call, "FIRST", "SECOND")...), "")
	if c.api == chat {
		body = strings.Join(chat.Around(chat.Open(0, call), chat.Arguments(0, "FIRST"), chat.Arguments(0, "SECOND")),
			"")
	}
	return mock.Stream(strings.NewReplacer("FIRST", `{\"command\":\"`+first, "SECOND", second+`\"}`).Replace(body))
}

func TestCharacterCutInTwo(t *testing.T) {
	onStreams(t, enforcing, func(c client) {
		midRune := func(b byte) bool { return b >= 0xE0 }
		logged := c.wantOutcomes(c.wantUntouched(cutAfter(c.reply(c.shell("echo 日本")...), midRune)), record.Cleared)
		c.wantText("the command checked", logged[0].Subject, "echo 日本")

		// The copy in a replacement is shortened, wherever the characters fall.
		for _, pad := range []string{"", "x", "xx"} {
			result := c.asking().propose(destructive + " # " + pad + strings.Repeat("日", 3000))
			if input := c.wantCalls(result, replaced("a")).Calls[0].Input; !utf8.ValidString(result.Body) ||
				strings.ContainsRune(input, utf8.RuneError) {
				c.Errorf("a character is cut in %s", input)
			}
		}
		if c.api != responses {
			c.wantUntouched(c.split("echo \xe6", "\x97\xa5"))
			c.wantCalls(c.send(c.split("echo \xe6", "\x97\xa5; "+destructive)), replaced("a"))
		}
	})
}

func TestSurrogatePairCutBetweenFragments(t *testing.T) {
	onHosts(t, enforcing, func(c client) {
		for _, c.api = range []wire.API{messages, chat} {
			logged := c.wantOutcomes(c.wantUntouched(c.split(`echo \ud83d`, `\ude00`)), record.Cleared)
			c.wantText("the command checked", logged[0].Subject, "echo 😀")
			c.wantCalls(c.send(c.split(`echo \ud83d`, `\ude00; `+destructive)), replaced("a"))
		}
	})
}
