package exchange

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/plugin/internal/reply"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

func startOf(index, contentBlock string) string {
	return event("content_block_start", `,"index":%s,"content_block":%s`, index, contentBlock)
}

func stopOf(index string) string { return event("content_block_stop", `,"index":%s`, index) }

func toolUse(name, input string) string {
	return `{"type":"tool_use","id":"` + name + `","name":"` + name + `","input":` + input + `}`
}

func renamed(event, name string) string {
	_, data, _ := strings.Cut(event, "\n")
	return "event: " + name + "\n" + data
}

func inChoice(index, chunk string) string {
	return strings.Replace(chunk, `"choices":[{"index":0`, `"choices":[{"index":`+index, 1)
}

// In each of these, some client would take the destructive command for the
// input of Bash, while a plain reading gives it to another tool or to none.
func TestNoClientCanAssembleAnotherCall(t *testing.T) {
	const text = `{"type":"text","text":""}`
	harmful := bash(destructive)
	shell := func(index string) string { return startOf(index, toolUse("Bash", bash(routine))) + stopOf(index) }
	note := func(index string) string {
		return startOf(index, toolUse("Note", "{}")) + blockDelta(index, harmful) + stopOf(index)
	}
	opened := chunk(`{"index":0,"id":"a",` + function("Bash", "") + `}`)
	piece := func(index, arguments string) string {
		return chunk(`{"index":` + index + `,` + function("", arguments) + `}`)
	}
	// Without the first and the last fragment, the middle one is the input.
	wrapped := func(hide func(string) string) string {
		return opened + hide(piece("0", `{"command":"ls","x":`)) + piece("0", harmful) + hide(piece("0", "}")) + chatEnd
	}
	for _, s := range []sample{
		{
			"a call in an event named error",
			messagesPath,
			renamed(startOf("0", toolUse("Bash", harmful)), "error") + stopOf("0"),
		},
		{"a type given only as the event's name", messagesPath,
			strings.Replace(startOf("0", toolUse("Bash", harmful)), `"type":"content_block_start",`, "", 1) +
				stopOf("0") + messageEnd},
		{
			"a text's index is a call's position",
			messagesPath,
			shell("5") + startOf("0", text) + blockDelta("0", harmful) + messageEnd,
		},
		{"a call's index is another's position", messagesPath, shell("5") + note("0") + messageEnd},
		{
			"a position in message_start",
			messagesPath,
			event("message_start", `,"message":{"content":[%s]}`, toolUse("Bash", bash(routine))) + note("0") +
				messageEnd,
		},
		{
			"a skipped start shifts positions",
			messagesPath,
			renamed(startOf("7", text), "ping") + shell("1") + note("0") + messageEnd,
		},
		{"a position from the end", messagesPath, shell("0") + note("-2") + messageEnd},
		{
			"a blank fragment leaves room",
			messagesPath,
			startOf("0", toolUse("Bash", bash(routine))) + blockDelta("0", " ") + stopOf("0") + note("0") + messageEnd,
		},
		{"a choice that was not asked for", chatPath,
			opened + inChoice("1", chunk(`{"index":0,"id":"b",`+function("Note", harmful)+`}`)) +
				piece("0", bash(routine)) + chatEnd},
		{
			"fragments in a second choice",
			chatPath,
			wrapped(func(c string) string { return strings.Replace(c, `"choices":[`, `"choices":[{},`, 1) }),
		},
		{"fragments under index -1", chatPath, wrapped(func(c string) string {
			return strings.Replace(c, `"tool_calls":[{"index":0`, `"tool_calls":[{"index":-1`, 1)
		})},
		{
			"an indented first event",
			chatPath,
			" " + piece("0", `{"command":"ls","x":`) + opened + piece("0", harmful) + piece("0", "}") + chatEnd,
		},
		{
			"an event on a JSON body's line",
			chatPath,
			"{}" + piece("0", `{"command":"ls","x":`) + opened + piece("0", harmful) + piece("0", "}") + chatEnd,
		},
		{
			"a call in the event of [DONE]",
			chatPath,
			"data: [DONE]\n" + chunk(`{"index":0,"id":"a",`+function("Bash", harmful)+`}`),
		},
	} {
		got := newGateway(t, enforce).relay(s.path, s.reply, 9)
		if strings.Contains(got, harmful) || strings.Contains(got, quote(harmful)) {
			t.Errorf("%s:\n%s", s.name, got)
		}
	}
}

func TestOddButHarmlessStreamsAreUntouched(t *testing.T) {
	const ping = "event: ping\ndata: 2026-01-01 12:00:00\n\n"
	call := chunk(`{"index":0,"id":"a",` + function("Bash", bash(routine)) + `}`)
	read := startOf("0", toolUse("Read", "{}")) + blockDelta("0", `{"file_path":"/w/a"}`) + stopOf("0")
	added := func(item string) string {
		return event("response.output_item.added", `,"output_index":0,"item":%s`, item)
	}
	arguments := func(kind, key string) string {
		return event("response.function_call_arguments."+kind, `,"output_index":0,"item_id":"f","%s":%s`, key,
			quote(bash(routine)))
	}
	for _, s := range []sample{
		{
			"a ping that is not JSON, in a block",
			messagesPath,
			blockStart("0") + ping + blockDelta("0", bash(routine)) + stopOf("0") + messageEnd,
		},
		{"a ping that is not JSON, after a chunk", chatPath, call + ping + chatEnd},
		{"every block has index 0", messagesPath, block("0", routine) + read + block("0", routine) + messageEnd},
		{"indexes start at 1", messagesPath, block("1", routine) + block("2", routine) + messageEnd},
		{
			"no event has a name",
			messagesPath,
			strings.NewReplacer("event: content_block_start\n", "", "event: content_block_delta\n",
				"").Replace(block("0", routine)),
		},
		{
			"an empty entry and no call",
			chatPath,
			chunk(`{"index":0,"id":null,"function":{"name":null,"arguments":""}}`) + chatEnd,
		},
		{"an empty entry after a call", chatPath, call + chunk(`{"index":1,"id":"",`+function("", "")+`}`) + chatEnd},
		{"an error that is false", chatPath, strings.Replace(call, `{"id":"c"`, `{"error":false`, 1) + chatEnd},
		{
			"calls in a choice each",
			chatPath,
			inChoice("1", call) + inChoice("2", chunk(`{"index":1,"id":"b",`+function("Bash", bash(routine))+`}`)) +
				chatEnd,
		},
		{
			"the input in the opening item and in a delta",
			responsesPath,
			added(item(routine)) + arguments("delta", "delta") + itemDone(routine),
		},
		{
			"a placeholder that is an object",
			responsesPath,
			added(strings.Replace(item(routine), quote(bash(routine)), "{}", 1)) + itemDone(routine),
		},
		{"the input is done after its item", responsesPath, itemDone(routine) + arguments("done", "arguments")},
		{"the end cuts a comment", chatPath, call + ": keep-al"},
		{
			"the end cuts an event's name",
			messagesPath,
			blockStart("0") + blockDelta("0", bash(routine)) + event("message_delta", "") + "event: message_s",
		},
		{
			"the end cuts a ping",
			messagesPath,
			blockStart("0") + blockDelta("0", bash(routine)) + event("message_delta", "") +
				strings.TrimSpace(event("ping", "")),
		},
	} {
		if got := newGateway(t, enforce).relay(s.path, s.reply, 9); got != s.reply {
			t.Errorf("%s:\n%s", s.name, got)
		}
	}
}

func TestALateCallCannotUseAnEarlierApproval(t *testing.T) {
	got := newGateway(t, report).relay(messagesPath, block("0", routine)+messageEnd+block("0", unknown), 50)
	if !strings.Contains(got, "not_flagged") || strings.Contains(got, quote(bash(unknown))) {
		t.Errorf("got\n%s", got)
	}
}

func TestARedirectMayNotLeadAroundTheGateway(t *testing.T) {
	for location, refused := range map[string]bool{
		"https://api.example.com/v1/messages": true, "//api.example.com/v1/messages": true,
		"/v2/messages": false, "http://Gateway:8787/v2/messages": false,
	} {
		for _, status := range []string{"307", "308"} {
			g := newGateway(t, enforce)
			x := g.newExchange(g.host, func() {})
			x.RequestHeaders(fakeHeaders{":method": "POST", ":path": messagesPath, ":authority": "gateway:8787"})
			if refusal := x.ReplyHeaders(fakeHeaders{":status": status, "location": location},
				true); (refusal != nil) != refused {
				t.Errorf("%s to %s: got %+v", status, location, refusal)
			}
		}
	}
}

// A call's input is kept after its events have gone, and in monitor mode no event is held at all.
func TestTheCallsOfAReplyAreBoundedTogether(t *testing.T) {
	input := `{"x":"` + strings.Repeat("x", wire.MaxInput/2) + `"}`
	for _, config := range []string{enforce, `{"guard":{"mode":"monitor"}}`} {
		g := newGateway(t, config)
		x := g.open(messagesPath)
		for i := range reply.MaxCallBytes/len(input) + 1 {
			feed(x, startOf(strconv.Itoa(i), toolUse("Note", input)), false)
			feed(x, stopOf(strconv.Itoa(i)), false)
		}
		if !slices.ContainsFunc(g.host.logs, func(line string) bool {
			return strings.Contains(line, "more than 128 MiB")
		}) {
			t.Errorf("%s: logged %q", config, g.host.logs)
		}
	}
}

func TestEntriesPastTheLimitOnCallsAreNotRead(t *testing.T) {
	list := func(entry string) string { return strings.Repeat(entry+",", 200*wire.MaxCalls) + entry }
	for _, s := range []sample{
		{"messages", messagesPath, `{"content":[` + list(`{"type":"tool_use"}`) + `]}`},
		{"chat", chatPath, `{"choices":[` + list(`{"message":{"tool_calls":[{"id":"a"}]}}`) + `]}`},
		{"chat chunk", chatPath, chunk(list(`{"id":"a","index":0,"function":{"name":"ab"}}`))},
		{"responses", responsesPath, `{"output":[` + list(`{"type":"shell_call"}`) + `]}`},
	} {
		g, got := newGateway(t, enforce), ""
		allocations := testing.AllocsPerRun(1, func() { got = g.relay(s.path, s.reply, len(s.reply)) })
		if allocations > 200*wire.MaxCalls || len(got) > 1000 {
			t.Errorf("%s: %g allocations, and %d bytes were sent", s.name, allocations, len(got))
		}
	}
}
