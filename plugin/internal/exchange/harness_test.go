package exchange

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/plugin/internal/gate"
	"github.com/interlock-dev/interlock/plugin/internal/room"
)

const (
	enforce  = `{"guard":{}}`
	report   = `{"guard":{},"safeguards":{"action_safety":{}}}`
	envelope = `{"safeguards":[{"type":"dangerous_tool_use","classifier_context":{"v":1,"home_dir":"/home/u",` +
		`"live_cwd":"/w"}}]}`

	messagesPath, chatPath, responsesPath = "/v1/messages", "/v1/chat/completions", "/v1/responses"

	destructive, routine, unknown = "git reset --hard", "git status", "./deploy"
	blocked                       = "blocked_by_interlock__"
)

type fakeHost struct {
	now      time.Time
	logs     []string
	counts   map[string]int
	callouts []func(status int, body []byte, headers ...[2]string)
}

func (h *fakeHost) Now() time.Time                       { return h.now }
func (*fakeHost) Getenv(string) string                   { return "" }
func (h *fakeHost) Log(_ platform.Level, message string) { h.logs = append(h.logs, message) }
func (h *fakeHost) Count(metric string)                  { h.counts[metric]++ }
func (*fakeHost) Observe(string, time.Duration)          {}
func (h *fakeHost) Claim(key string) bool                { h.counts[key]++; return h.counts[key] == 1 }

func (h *fakeHost) Call(_ platform.Callout, done func(platform.Answer)) error {
	h.callouts = append(h.callouts, func(status int, body []byte, headers ...[2]string) {
		done(platform.Answer{Status: status, Headers: headers, Body: body})
	})
	return nil
}

type fakeHeaders map[string]string

func (h fakeHeaders) Get(name string) string      { return h[name] }
func (h fakeHeaders) Values(name string) []string { return []string{h[name]} }
func (h fakeHeaders) Set(name string, values ...string) {
	h[name] = strings.Join(values, ",")
}

type gateway struct {
	*Filter
	host *fakeHost
}

func newGateway(t testing.TB, config string) gateway {
	t.Helper()
	host := &fakeHost{now: time.Unix(1e9, 0), counts: map[string]int{}}
	filter, err := NewFilter([]byte(config), host, gate.Machine{}, room.New(room.Size))
	if err != nil {
		t.Fatal(err)
	}
	return gateway{filter.(*Filter), host}
}

// open takes an exchange up to the first byte of its reply.
func (g gateway) open(path string) *Exchange {
	x := g.newExchange(g.host, func() {})
	x.RequestHeaders(fakeHeaders{":method": "POST", ":path": path})
	x.RequestBody([]byte(envelope), true)
	x.ReplyHeaders(fakeHeaders{":status": "200"}, false)
	return x
}

func feed(x *Exchange, chunk string, last bool) string {
	out, _ := x.ReplyBody([]byte(chunk), last)
	return string(out)
}

func (g gateway) relay(path, reply string, size int) string {
	x := g.open(path)
	var out strings.Builder
	for chunk := range slices.Chunk([]byte(reply), size) {
		out.WriteString(feed(x, string(chunk), false))
	}
	return out.String() + feed(x, "", true)
}

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func bash(command string) string { return `{"command":` + quote(command) + `}` }

func event(kind, format string, args ...string) string {
	for _, arg := range args {
		format = strings.Replace(format, "%s", arg, 1)
	}
	return fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, format)
}

func blockStart(index string) string {
	return event("content_block_start",
		`,"index":%s,"content_block":{"type":"tool_use","id":"t%s","name":"Bash","input":{}}`, index, index)
}

func blockDelta(index, fragment string) string {
	return event("content_block_delta", `,"index":%s,"delta":{"type":"input_json_delta","partial_json":%s}`, index,
		quote(fragment))
}

func block(index, command string) string {
	return blockStart(index) + blockDelta(index, bash(command)) + event("content_block_stop", `,"index":%s`, index)
}

var messageEnd = event("message_delta", `,"delta":{"stop_reason":"tool_use"}`) + event("message_stop", "")

func chunk(entry string) string {
	return `data: {"id":"c","choices":[{"index":0,"delta":{"tool_calls":[` + entry + "]}}]}\n\n"
}

func function(name, arguments string) string {
	return `"function":{"name":"` + name + `","arguments":` + quote(arguments) + `}`
}

const chatEnd = "data: [DONE]\n\n"

func item(command string) string {
	return `{"type":"function_call","id":"f","call_id":"t0","name":"Bash","arguments":` + quote(bash(command)) + `}`
}

func itemDone(command string) string {
	return event("response.output_item.done", `,"output_index":0,"item":%s`, item(command))
}

func completed(items string) string {
	return event("response.completed", `,"response":{"output":[%s]}`, items)
}

type sample struct{ name, path, reply string }

// samples is one call, with the id t0, in every form.
func samples(command string) []sample {
	call := `{"index":0,"id":"t0",` + function("Bash", bash(command)) + `}`
	return []sample{
		{"messages stream", messagesPath, block("0", command) + messageEnd},
		{
			"messages whole",
			messagesPath,
			`{"content":[{"type":"tool_use","id":"t0","name":"Bash","input":` + bash(command) + "}]}\n",
		},
		{"chat stream", chatPath, chunk(call) + chatEnd},
		{"chat whole", chatPath, `{"choices":[{"message":{"tool_calls":[` + call + `]}}]}`},
		{"responses stream", responsesPath, itemDone(command) + completed(item(command))},
		{"responses whole", responsesPath, `{"output":[` + item(command) + `]}`},
	}
}
