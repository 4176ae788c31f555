package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// largest is a little under the limit on a request, and on a reply that is not streamed.
const largest = 32<<20 - megabyte

// crowd is some streams that all hold as much as they can at the same time.
type crowd struct {
	name    string
	streams int
	// prepare makes what the streams share, and returns what makes each of them.
	prepare func() func(waiter) stream
}

func (b *bench) crowds() []crowd {
	writes := b.heldReply(3, func() [][]byte { return replyInPieces("Write", b.writeInput(15*megabyte), 4096) })
	return []crowd{
		{name: "Writes of 15 MB", streams: 22, prepare: writes},
		{name: "Writes of 15 MB", streams: 60, prepare: writes},
		{name: "replies of 32 MiB, not streamed", streams: 22, prepare: b.wholeReplies},
		{name: "replies with 1,024 calls", streams: 22, prepare: b.heldReply(3, manyCalls)},
		{name: "requests of 32 MiB", streams: 22, prepare: b.heldRequest(func() []byte {
			return b.work.request(largest).body
		})},
		{name: "requests of 32 MiB that masking holds back", streams: 22, prepare: b.heldRequest(b.withLateRole)},
	}
}

func (b *bench) fillMemory(t *target) error {
	table(slices.Concat([]string{t.name + ": streams at once"}, harmHeadings, []string{"What became of them"})...)
	wanted := regexp.MustCompile(b.calls) // worstCalls has compiled it
	for _, c := range b.crowds() {
		name := fmt.Sprintf("%d %s", c.streams, c.name)
		if !wanted.MatchString(name) {
			continue
		}
		var results map[string]int
		h, err := b.besideOrdinaryStreams(t, func() int {
			results = b.gather(t, c)
			return results["reset"]
		})
		if err != nil {
			return err
		}
		var counts []string
		for _, result := range slices.Sorted(maps.Keys(results)) {
			counts = append(counts, fmt.Sprintf("%d %s", results[result], result))
		}
		row(slices.Concat([]string{name}, h.cells(), []string{strings.Join(counts, ", ")})...)
	}
	return nil
}

// gather lets the streams end only once the host has taken in all that they have sent.
func (b *bench) gather(t *target, c crowd) map[string]int {
	held, newStream, each := newBarrier(c.streams), c.prepare(), make([]string, c.streams)
	var streams sync.WaitGroup
	for i := range each {
		streams.Go(func() {
			waiter := held.waiter()
			defer waiter.leave()
			each[i] = describeOutcome(b.send(t, newStream(waiter)))
		})
	}
	held.awaitAll()
	t.awaitIdle()
	held.open()
	streams.Wait()
	results := map[string]int{}
	for _, result := range each {
		results[result]++
	}
	return results
}

func describeOutcome(o outcome) string {
	switch {
	case o.err != nil:
		fmt.Fprintln(os.Stderr, "bench: a stream was reset:", o.err)
		return "reset"
	case o.status != http.StatusOK:
		return fmt.Sprint("refused with ", o.status)
	case o.has(apiError):
		return "stopped"
	case o.has("call.oversized"):
		return "replaced"
	}
	return "passed"
}

func (b *bench) heldReply(last int, makeEvents func() [][]byte) func() func(waiter) stream {
	return func() func(waiter) stream {
		events := makeEvents()
		return func(w waiter) stream {
			return stream{body: bytes.NewReader(b.small.body), reply: w.before(last, events)}
		}
	}
}

func (b *bench) heldRequest(makeBody func() []byte) func() func(waiter) stream {
	return func() func(waiter) stream {
		body := makeBody()
		end := cmp.Or(bytes.LastIndex(body, []byte(lateRole))+1, len(body)) - 1
		return func(w waiter) stream {
			return stream{
				body:  io.MultiReader(bytes.NewReader(body[:end]), heldEnd{w, bytes.NewReader(body[end:])}),
				reply: &script{events: b.work.commandReply(1)},
			}
		}
	}
}

const lateRole = `, "role":"user"}`

// withLateRole has a secret in a result whose type comes only at its end, so that masking cannot let any of it go.
func (b *bench) withLateRole() []byte {
	result := quote(wordyFile(0) + repeated(prose, largest*9/10))
	message := `,{"content":[{"content":` + result + `,"tool_use_id":"toolu_1"` + lateRole[:len(lateRole)-1] +
		`,"type":"tool_result"}],"role":"user"}`
	return bytes.Replace(b.small.body, []byte(endOfMessages), []byte(message+endOfMessages), 1)
}

func (b *bench) writeInput(size int) string {
	return b.work.here(`{"file_path":"/home/dev/project/store.go","content":`) +
		quote(repeated(source, size*8/10)) + `}`
}

// replyInPieces has one call, whose input comes in fragments of so many bytes.
func replyInPieces(tool, input string, size int) [][]byte {
	frame := messagesReply(1, tool, "")
	events, end := slices.Clone(frame[:len(frame)-3]), frame[len(frame)-3:]
	for fragment := range slices.Chunk([]byte(input), size) {
		events = append(events, event("content_block_delta",
			`,"index":1,"delta":{"type":"input_json_delta","partial_json":`+quote(string(fragment))+`}`))
	}
	return append(events, end...)
}

func (b *bench) wholeReplies() func(waiter) stream {
	body := []byte(`{"id":"msg_1","type":"message","role":"assistant","content":[{"type":"text","text":` +
		quote(repeated(prose, largest/2)) + `},{"type":"tool_use","id":"toolu_x","name":"Write","input":` +
		b.writeInput(15*megabyte) + `}],"stop_reason":"tool_use"}`)
	request := bytes.Replace(b.small.body, []byte(`"stream":true`), []byte(`"stream":false`), 1)
	return func(w waiter) stream {
		reply := w.before(1, [][]byte{body[:len(body)-1], body[len(body)-1:]})
		reply.contentType = "application/json"
		return stream{body: bytes.NewReader(request), reply: reply}
	}
}

// manyCalls has Writes of 15 KB. Each is released as it ends, but is kept for the checks of those after it.
func manyCalls() [][]byte {
	frame := messagesReply(1, "Write", "")
	events := slices.Clone(frame[:4])
	for i := 1; i <= 1024; i++ {
		input := fmt.Sprintf(`{"file_path":"store%d.go","content":%s}`, i, quote(repeated(source, 15_000)))
		index := fmt.Sprintf(`,"index":%d`, i)
		events = append(events,
			event("content_block_start", index+
				fmt.Sprintf(`,"content_block":{"type":"tool_use","id":"toolu_%d","name":"Write","input":{}}`, i)),
			event("content_block_delta", index+`,"delta":{"type":"input_json_delta","partial_json":`+quote(input)+`}`),
			event("content_block_stop", index))
	}
	return append(events, frame[len(frame)-2:]...)
}
