package exchange

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// streamedCall writes one call, whose input comes in fragments, as a provider spells it.
type streamedCall struct {
	name, path string
	opening    func(tool string) string
	delta      func(number int, fragment string) string
	ending     func(tool, input string) string
}

var streamedCalls = []streamedCall{
	{
		name: "messages", path: messagesPath,
		opening: func(tool string) string { return strings.Replace(blockStart("0"), "Bash", tool, 1) },
		delta: func(number int, fragment string) string {
			return strings.Replace(blockDelta("0", fragment), "}}\n", "}"+strings.Repeat(" ", number%7)+"}\n", 1)
		},
		ending: func(string, string) string { return event("content_block_stop", `,"index":0`) + messageEnd },
	},
	{
		name: "chat", path: chatPath,
		opening: func(tool string) string { return chunk(`{"index":0,"id":"t0",` + function(tool, "") + `}`) },
		delta: func(number int, fragment string) string {
			return fmt.Sprintf(`data: {"id":"c","object":"chat.completion.chunk","created":%d,"model":"m","choices":`+
				`[{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":%s}}]},"finish_reason":null}],`+
				`"usage":null,"obfuscation":%q}`+"\n\n", number/3, quote(fragment), strings.Repeat("x", number%7))
		},
		ending: func(string, string) string { return chatEnd },
	},
	{
		name: "responses", path: responsesPath,
		opening: func(tool string) string {
			return event("response.output_item.added", `,"output_index":0,"item":%s`, functionItem(tool, ""))
		},
		delta: func(number int, fragment string) string {
			return event("response.function_call_arguments.delta",
				`,"sequence_number":%s,"item_id":"f","output_index":0,"obfuscation":"%s","delta":%s`,
				fmt.Sprint(number), strings.Repeat("x", number%7), quote(fragment))
		},
		ending: func(tool, input string) string {
			return event("response.function_call_arguments.done", `,"item_id":"f","arguments":%s`, quote(input)) +
				event("response.output_item.done", `,"output_index":0,"item":%s`, functionItem(tool, input)) +
				completed(functionItem(tool, input))
		},
	},
}

func functionItem(tool, input string) string {
	return `{"type":"function_call","id":"f","call_id":"t0","name":"` + tool + `","arguments":` + quote(input) + `}`
}

func (s streamedCall) events(tool, input string, fragmentSize int) []string {
	events := []string{s.opening(tool)}
	for fragment := range slices.Chunk([]rune(input), fragmentSize) {
		events = append(events, s.delta(len(events), string(fragment)))
	}
	return append(events, s.ending(tool, input))
}

func (s streamedCall) write(size int) string {
	const line = "\trow := db.QueryRow(\"select name from users where id = $1\", id)\n\tif err != nil {\n"
	input := `{"file_path":"/w/store.go","content":` + quote(strings.Repeat(line, size/len(line))) + `}`
	return strings.Join(s.events("Write", input, 64), "")
}

// wantSameAsByteByByte relies on this: a pattern matches only whole events, so a reply that comes one
// byte at a time is read without any.
func wantSameAsByteByByte(t *testing.T, config, path, reply string, size int) string {
	t.Helper()
	quick, slow := newGateway(t, config), newGateway(t, config)
	got, want := quick.relay(path, reply, size), slow.relay(path, reply, 1)
	if got != want || !slices.Equal(quick.host.logs, slow.host.logs) || !maps.Equal(quick.host.counts, slow.host.counts) {
		t.Fatalf("the reply %q\ngave %q, %q and %v\nwant %q, %q and %v", reply,
			got, quick.host.logs, quick.host.counts, want, slow.host.logs, slow.host.counts)
	}
	return got
}

func TestARunOfFragmentsIsReadAsEachAloneWouldBe(t *testing.T) {
	insertions := []string{
		`"`, `\`, `\u00`, `\x`, "\n", "\r", "\n\n", "\t", " ", "0", "1", "-", "}", ",", `,"index":1`, `,"delta":"}"`,
		`","partial_json":"`, `","arguments":"`, `,"error":"x"`, "\ndata: ", "\nfield: x", "\nevent: error",
	}
	configs := []string{report, `{"guard":{"mode":"monitor"}}`, `{"safeguards":{"action_safety":{}}}`}
	for _, s := range streamedCalls {
		random := rand.New(rand.NewPCG(1, 2))
		var replaced, approved int
		for round := range 1500 {
			command := []string{destructive, routine}[round%2] + " # \"caf\u00e9\" <\U0001F600>"
			events := s.events("Bash", bash(command), 3+random.IntN(6))
			for range random.IntN(3) {
				i := random.IntN(len(events))
				switch at := random.IntN(len(events[i]) + 1); random.IntN(6) {
				case 0:
					events[i] = events[random.IntN(len(events))]
				case 1:
					events[i] = s.delta(i, "") + events[i]
				case 2:
					events = events[:i+1]
				case 3: // The same change to every event, so that the example has it too.
					before := events[i][at:min(at+8, len(events[i]))]
					after := insertions[random.IntN(len(insertions))] + before
					for j := range events {
						events[j] = strings.Replace(events[j], before, after, 1)
					}
				default:
					events[i] = events[i][:at] + insertions[random.IntN(len(insertions))] + events[i][at:]
				}
			}
			reply := strings.ReplaceAll(strings.Join(events, ""), "\n", []string{"\n", "\n", "\r\n", "\r"}[random.IntN(4)])
			out := wantSameAsByteByByte(t, configs[random.IntN(len(configs))], s.path, reply, 200+random.IntN(len(reply)))
			replaced += strings.Count(out, blocked+"git")
			approved += strings.Count(out, "not_flagged")
		}
		if replaced < 50 || approved < 50 {
			t.Errorf("%s: only %d calls were replaced and %d approved", s.name, replaced, approved)
		}
	}
}

func FuzzRunsOfFragments(f *testing.F) {
	for api, s := range streamedCalls {
		for _, command := range []string{destructive, routine} {
			f.Add(uint8(api), strings.Join(s.events("Bash", bash(command), 6), ""))
		}
	}
	f.Fuzz(func(t *testing.T, api uint8, reply string) {
		wantSameAsByteByByte(t, report, streamedCalls[int(api)%len(streamedCalls)].path, reply, len(reply)+1)
	})
}

// An event that is read in full allocates several times, so this shows that few are.
func TestALargeInputIsNotReadEventByEvent(t *testing.T) {
	for _, s := range streamedCalls {
		g, reply := newGateway(t, enforce), s.write(200_000)
		events := strings.Count(reply, "\n\n")
		allocations := testing.AllocsPerRun(1, func() {
			if g.relay(s.path, reply, 64<<10) != reply {
				t.Errorf("%s: the reply was changed", s.name)
			}
		})
		if allocations > float64(events)/2 {
			t.Errorf("%s: %.0f allocations for %d events", s.name, allocations, events)
		}
	}
}

func TestAHeldEventDoesNotKeepItsChunk(t *testing.T) {
	const chunks, chunkSize = 2000, 64 << 10
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	x := newGateway(t, enforce).open(messagesPath)
	feed(x, blockStart("0"), false)
	comment := ": " + strings.Repeat("x", chunkSize) + "\n\n"
	before := live()
	for range chunks {
		feed(x, blockDelta("0", "{")+comment+"data: {}\n\n", false)
	}
	if kept := live() - before; kept > chunks*chunkSize/10 {
		t.Errorf("%d bytes are kept for %d small events", kept, 2*chunks)
	}
	runtime.KeepAlive(x)
}

func BenchmarkStreamedMegabyte(b *testing.B) {
	for _, s := range streamedCalls {
		b.Run(s.name, func(b *testing.B) {
			g, reply := newGateway(b, report), []byte(s.write(1e6))
			for b.Loop() {
				x := g.open(s.path)
				for chunk := range slices.Chunk(reply, 16<<10) {
					x.ReplyBody(chunk, false)
				}
			}
		})
	}
}
