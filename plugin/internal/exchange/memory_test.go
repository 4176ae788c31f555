package exchange

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/plugin/internal/room"
)

const mebibyte = 1 << 20

func crowded(t *testing.T, config string, size int) gateway {
	t.Helper()
	g := newGateway(t, config)
	g.room = room.New(size)
	return g
}

// locked runs a callback as a stream does.
func locked(x *Exchange, callback func()) {
	x.enter()
	defer x.leave()
	callback()
}

func push(x *Exchange, data string, last bool) string {
	var out strings.Builder
	for chunk := range slices.Chunk([]byte(data), 64<<10) {
		locked(x, func() { out.WriteString(feed(x, string(chunk), false)) })
	}
	if last {
		locked(x, func() { out.WriteString(feed(x, "", true)) })
	}
	return out.String()
}

// unfinished is a reply in two parts, the first of which leaves a large call open.
type unfinished struct{ name, path, start, end string }

func unfinishedCalls(size int) []unfinished {
	const opening, closing = `{"command":"ls","description":"`, `"}`
	piece := strings.Repeat("x", 2<<10)
	streamed := func(delta func(string) string) string {
		return delta(opening) + strings.Repeat(delta(piece), size/len(piece))
	}
	whole := opening + strings.Repeat(piece, size/len(piece)) + closing
	chatDelta := func(text string) string { return chunk(`{"index":0,"function":{"arguments":` + quote(text) + `}}`) }
	responsesDelta := func(text string) string {
		return event("response.function_call_arguments.delta", `,"output_index":0,"item_id":"f","delta":%s`, quote(text))
	}
	item := func(arguments string) string {
		return `{"type":"function_call","id":"f","call_id":"t0","name":"Bash","arguments":` + quote(arguments) + `}`
	}
	return []unfinished{
		{
			"messages", messagesPath, blockStart("0") + streamed(func(text string) string { return blockDelta("0", text) }),
			blockDelta("0", closing) + event("content_block_stop", `,"index":0`) + messageEnd,
		},
		{
			"chat", chatPath, chunk(`{"index":0,"id":"t0",`+function("Bash", "")+`}`) + streamed(chatDelta),
			chatDelta(closing) + chatEnd,
		},
		{
			"responses", responsesPath,
			event("response.output_item.added", `,"output_index":0,"item":%s`, item("")) + streamed(responsesDelta),
			responsesDelta(closing) + event("response.output_item.done", `,"output_index":0,"item":%s`, item(whole)) +
				completed(item(whole)),
		},
		{
			"converse", conversePath,
			named(useStart("0", "") + streamed(func(text string) string { return useDelta("0", text) })),
			named(useDelta("0", closing) + useStop("0") + converseEnd),
		},
	}
}

func TestTheLargestCallGivesWayThoughItsStreamIsSilent(t *testing.T) {
	large, medium := unfinishedCalls(3*mebibyte), unfinishedCalls(mebibyte)
	for i, reply := range large {
		t.Run(reply.name, func(t *testing.T) {
			g := crowded(t, enforce, 10*mebibyte)
			silent, others := g.open(reply.path), []*Exchange{g.open(reply.path), g.open(reply.path)}
			got := push(silent, reply.start, false)
			var passed [2]string
			for j, x := range others {
				passed[j] = push(x, medium[i].start, false)
			}
			for j, x := range others {
				if passed[j] += push(x, medium[i].end, true); passed[j] != medium[i].start+medium[i].end {
					t.Errorf("a smaller call was changed: %.300q", passed[j])
				}
				locked(x, x.close)
			}
			got = unframed(got + push(silent, reply.end, true))
			if !strings.Contains(got, blocked+"call_oversized") || strings.Contains(got, "xxxx") ||
				strings.Contains(got, "stopped this reply") {
				t.Errorf("got %.600q", got)
			}
			for name, count := range g.host.counts {
				if strings.HasPrefix(name, "interlock_unreadable") && (count != 1 || !strings.HasSuffix(name, "=memory")) {
					t.Errorf("counted %v", g.host.counts)
				}
			}
		})
	}
}

func TestAMonitoredReplyThatIsCutBackArrivesAsItCame(t *testing.T) {
	document := wholeCall(strings.Repeat("x", 2*mebibyte))
	replies := append(unfinishedCalls(2*mebibyte), unfinished{"whole", messagesPath, document[:len(document)-2], "]}"})
	for _, reply := range replies {
		g := crowded(t, `{"guard":{"mode":"monitor"},"safeguards":{"action_safety":{}}}`, mebibyte)
		x := g.open(reply.path)
		got := push(x, reply.start, false)
		const why = "the gateway held too much for all its streams together"
		if !strings.HasPrefix(got, reply.start) || !strings.Contains(strings.Join(g.host.logs, ""), why) {
			t.Errorf("%s: got %d bytes of %d, and logged %q", reply.name, len(got), len(reply.start), g.host.logs)
		}
		if got = push(x, reply.end, true); strings.Contains(unframed(got), "not_flagged") {
			t.Errorf("%s: a call that was not judged is cleared: %.300q", reply.name, got)
		}
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The count of what a stream holds is an estimate. This finds whatever it overlooks, or fails to free.
func TestWhatIsReallyHeldStaysNearTheRoomsSize(t *testing.T) {
	const size, streams = 8 * mebibyte, 30
	filler := strings.Repeat("x", mebibyte)
	starts := map[string]func(gateway) *Exchange{}
	replies := append(unfinishedCalls(mebibyte),
		unfinished{name: "a reply that is not streamed", path: messagesPath, start: `{"content":[{"text":"` + filler},
		unfinished{name: "a streamed patch", path: responsesPath, start: streamedPatch(mebibyte)},
		unfinished{name: "one event", path: messagesPath, start: `data: {"text":"` + filler},
		unfinished{name: "one frame", path: conversePath, start: frame("a", filler+filler)[:mebibyte]},
	)
	for _, reply := range unfinishedCalls(mebibyte) {
		replies = append(replies, unfinished{name: reply.name + ", to its end", path: reply.path, start: reply.start + reply.end})
	}
	for _, reply := range replies {
		starts[reply.name] = func(g gateway) *Exchange {
			x := g.open(reply.path)
			push(x, reply.start, false)
			return x
		}
	}
	for name, body := range map[string]string{
		"a message that masking holds back": `{"messages":[{"content":"` + githubKey + " " + filler,
		"an envelope":                       `{"safeguards":"` + filler,
		"files in the conversation":         withFiles(),
	} {
		starts[name] = func(g gateway) *Exchange {
			x, _ := g.upload(body)
			return x
		}
	}
	for name, start := range starts {
		for _, config := range []string{`{"guard":{},"secrets":{"mask":true}}`, `{"guard":{"mode":"monitor"}}`} {
			g := crowded(t, config, size)
			before := liveBytes()
			var open []*Exchange
			for range streams {
				open = append(open, start(g))
			}
			if held := liveBytes() - before; held > size*3/2 {
				t.Errorf("%s, under %s: %d MiB are held", name, config, held/mebibyte)
			}
			runtime.KeepAlive(open)
		}
	}
}

func streamedPatch(size int) string {
	const piece = 2 << 10
	delta := event("response.apply_patch_call_operation_diff.delta", `,"output_index":0,"item_id":"f","delta":%s`,
		quote(strings.Repeat("x", piece)))
	return event("response.output_item.added", `,"output_index":0,"item":{"type":"apply_patch_call","id":"f",`+
		`"call_id":"t0","operation":{"type":"create_file","path":"a","diff":""}}`) + strings.Repeat(delta, size/piece)
}

// crowd fills the room with streams of that size, so that every larger one gives way.
func (g gateway) crowd(size int) {
	for range 20 {
		g.upload(`{"safeguards":"` + strings.Repeat("x", size))
	}
}

func TestAReplyThatWasSentWholeIsNotSpoilt(t *testing.T) {
	stream := unfinishedCalls(mebibyte)[0]
	document := `{"content":[` + toolUse("Write", `{"file_path":"a","content":"`+strings.Repeat("x", mebibyte)+`"}`) + `]}`
	for _, reply := range []string{document, stream.start + stream.end} {
		for late, want := range map[string]string{"": "", "\n\n" + block("1", routine): "stopped this reply"} {
			g := crowded(t, enforce, 5*mebibyte)
			x := g.open(messagesPath)
			got := push(x, reply, false)
			g.crowd(300 << 10)
			rest := push(x, late, true)
			if got != reply || (rest == "") != (want == "") || !strings.Contains(rest, want) || strings.Contains(rest, routine) {
				t.Errorf("got %d bytes of %d, and then %q", len(got), len(reply), rest)
			}
		}
	}
}

func TestAMonitoredRequestIsNeverRefusedForRoom(t *testing.T) {
	for _, body := range []string{withFiles(), `{"safeguards":"` + strings.Repeat("x", mebibyte) + `"}`} {
		g := crowded(t, `{"guard":{"mode":"monitor"}}`, mebibyte/2)
		x, refusal := g.upload(body)
		if refusal != nil || x.ReplyHeaders(fakeHeaders{":status": "200"}, false) != nil {
			t.Fatal("it was refused")
		}
		push(x, wholeCall(destructive), true)
		g.wantRecords(t, "monitored git.reset-hard -")
	}
}

func TestWhatAReplyWroteIsNotForgottenAndNothingMoreIsCleared(t *testing.T) {
	g := crowded(t, report, 2*mebibyte)
	x, _ := g.upload(withFiles())
	locked(x, func() { x.ReplyHeaders(fakeHeaders{":status": "200"}, false) })
	write := strings.Replace(blockStart("0"), "Bash", "Write", 1) +
		blockDelta("0", `{"file_path":"/w/Makefile","content":"test:\n\tgit reset --hard\n"}`) +
		event("content_block_stop", `,"index":0`)
	push(x, write+block("1", routine), false)
	g.crowd(200 << 10)
	got := push(x, block("2", "make test")+block("3", routine)+messageEnd, true)
	if !strings.Contains(got, blocked+"git_reset_hard") || !strings.Contains(got, `"t1":{`) || strings.Contains(got, `"t3":{`) {
		t.Errorf("got %s", got)
	}
}

// upload sends a request's body, and leaves it open.
func (g gateway) upload(body string) (x *Exchange, refusal *Refusal) {
	x = g.newExchange(g.host, func() {})
	x.RequestHeaders(fakeHeaders{":method": "POST", ":path": messagesPath})
	for chunk := range slices.Chunk([]byte(body), 64<<10) {
		if locked(x, func() { _, refusal = x.RequestBody(chunk, false) }); refusal != nil {
			break
		}
	}
	return x, refusal
}

// withFiles is a request in which the agent has written scripts of about 1 MiB.
func withFiles() string {
	var calls []string
	for _, name := range []string{"a", "b", "c", "d"} {
		script := strings.Repeat("# a comment\n", 18_000)
		calls = append(calls, toolUse("Write", `{"file_path":"/w/`+name+`.sh","content":`+quote(script)+`}`))
	}
	return `{"messages":[{"role":"assistant","content":[` + strings.Join(calls, ",") + `]}],` + envelope[1:]
}

func TestARequestThatIsCutBackIsRefusedAndNoneOfItLeaks(t *testing.T) {
	g := crowded(t, onlyMasking, 3*mebibyte)
	held := `{"messages":[{"content":"` + githubKey + " "
	largest, _ := g.upload(held + strings.Repeat("x", 2*mebibyte))
	if _, refusal := g.upload(held + strings.Repeat("x", mebibyte)); refusal != nil {
		t.Errorf("the smaller request got %s", refusal.Body)
	}
	if out, refusal := largest.RequestBody([]byte(githubKey), true); len(out) > 0 || refusal == nil || refusal.Status != 503 {
		t.Errorf("got %.100q, %+v", out, refusal)
	}
}

func TestAStreamLosesItsFilesBeforeItsReply(t *testing.T) {
	g := crowded(t, enforce, 2*mebibyte)
	var open []*Exchange
	for i := range 6 {
		x, _ := g.upload(withFiles())
		if open = append(open, x); i%2 == 0 {
			locked(x, func() { x.ReplyHeaders(fakeHeaders{":status": "200"}, false) })
		}
	}
	for i, x := range open {
		if i%2 == 1 && x.ReplyHeaders(fakeHeaders{":status": "200"}, false) != nil {
			t.Fatal("a request was refused")
		}
		got := push(x, block("0", routine)+block("1", destructive)+messageEnd, true)
		if !strings.Contains(got, routine) || strings.Count(got, `"name":"`+blocked+"git_reset_hard") != 1 {
			t.Errorf("got %s", got)
		}
	}
	if g.host.counts["interlock_unreadable_total.api=messages.cause=memory"] == 0 {
		t.Errorf("counted %v", g.host.counts)
	}
}

// Linked natively, streams run side by side. Each has a host of its own, which no other may touch.
func TestStreamsCutEachOtherBackSideBySide(t *testing.T) {
	g, reply := crowded(t, enforce, 4*mebibyte), unfinishedCalls(mebibyte)[0]
	var running sync.WaitGroup
	for range 16 {
		running.Go(func() {
			x := gateway{g.Filter, &fakeHost{counts: map[string]int{}}}.open(reply.path)
			got := push(x, reply.start+reply.end, true)
			if got != reply.start+reply.end && strings.Contains(got, "xxxx") {
				t.Errorf("a part of a call was sent: %.300q", got)
			}
			locked(x, x.close)
		})
	}
	running.Wait()
}
