package exchange

import (
	"strings"
	"testing"
)

func FuzzMessages(f *testing.F)  { fuzzAPI(f, messagesPath) }
func FuzzChat(f *testing.F)      { fuzzAPI(f, chatPath) }
func FuzzResponses(f *testing.F) { fuzzAPI(f, responsesPath) }

// fuzzAPI checks that no reply causes a panic, that the output does not depend
// on the chunks, and that a second gateway finds nothing more to stop in it.
func fuzzAPI(f *testing.F, path string) {
	for _, command := range []string{destructive, routine} {
		for _, s := range samples(command) {
			if s.path == path {
				f.Add(s.reply, uint8(7))
			}
		}
	}
	f.Add(event("response.output_item.added",
		`,"output_index":0,"item":{"type":"function_call","id":"f","name":"Bash"}`)+
		event("response.function_call_arguments.delta", `,"output_index":0,"delta":"{}"`)+itemDone(routine), uint8(1))
	f.Fuzz(func(t *testing.T, reply string, size uint8) {
		g := newGateway(t, report)
		out := g.relay(path, reply, len(reply)+1)
		if cut := g.relay(path, reply, int(size)+1); cut != out {
			t.Fatalf("whole:\n%q\ncut:\n%q", out, cut)
		}
		second := newGateway(t, enforce)
		second.relay(path, out, len(out)+1)
		for _, line := range append(g.host.logs, second.host.logs...) {
			if strings.Contains(line, "could not be processed") {
				t.Fatalf("a panic on %q", reply)
			}
		}
		for _, line := range second.host.logs {
			if strings.Contains(line, `"outcome":"stopped"`) && !strings.Contains(line, `"rule":"call.`) &&
				!strings.Contains(line, `"tool":"`+blocked) {
				t.Fatalf("a denied call was released:\n%q\n%s", out, line)
			}
		}
	})
}
