package exchange

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func thinking(index, signature string) string {
	return event("content_block_start", `,"index":%s,"content_block":{"type":"thinking","thinking":""}`, index) +
		event(
			"content_block_delta",
			`,"index":%s,"delta":{"type":"thinking_delta","thinking":"%s"}`,
			index,
			signature,
		) +
		event("content_block_stop", `,"index":%s`, index)
}

func reasoning(index, signature string) string {
	return data(`{"contentBlockDelta":{"contentBlockIndex":`+index+`,"delta":{"reasoningContent":{"signature":"`+
		signature+`"}}}}`) + useStop(index)
}

func TestThinkingAfterAStoppedCallIsLeftOut(t *testing.T) {
	forms := func(command string) []sample {
		stream := thinking("0", "BEFORE") + block("1", command) + thinking("2", "AFTER") + block("3", routine) +
			thinking("4", "AFTER") + block("5", routine) + messageEnd
		return []sample{
			{"messages stream", messagesPath, stream},
			{"bedrock stream", invokeStreamPath, inChunks(stream)},
			{
				"converse stream",
				conversePath,
				named(reasoning("0", "BEFORE") + use("1", command) + reasoning("2", "AFTER") +
					use("3", routine) + reasoning("4", "AFTER") + use("5", routine) + converseEnd),
			},
			{"messages whole", messagesPath, `{"content":[{"type":"thinking","signature":"BEFORE"},` +
				`{"type":"tool_use","name":"Bash","input":` + bash(command) + `},{"type":"redacted_thinking","data":"AFTER"}]}`},
			{"converse whole", conversePath, `{"output":{"message":{"content":[{"reasoningContent":"BEFORE"},` +
				`{"toolUse":{"name":"Bash","input":` + bash(command) + `}},{"reasoningContent":"AFTER"}]}}}`},
		}
	}
	for _, s := range forms(routine) {
		if got := newGateway(t, enforce).relay(s.path, s.reply, 11); got != s.reply {
			t.Errorf("%s: a harmless reply became\n%s", s.name, unframed(got))
		}
	}
	for _, s := range forms(destructive) {
		got := unframed(newGateway(t, enforce).relay(s.path, s.reply, len(s.reply)))
		if !strings.Contains(got, "BEFORE") || strings.Contains(got, "AFTER") {
			t.Errorf("%s: got\n%s", s.name, got)
		}
		var indexes []byte
		for _, after := range strings.Split(got, `ndex":`)[1:] {
			indexes = append(indexes, after[0])
		}
		if order := string(slices.Compact(indexes)); strings.HasSuffix(s.name, "stream") && order != "0123" {
			t.Errorf("%s: the blocks are numbered %s in\n%s", s.name, order, got)
		}
	}
}

// shellCall is the events of a shell_call. Its first copy has the members in opening, and the others those in closing.
func shellCall(streamed, final, opening, closing string) string {
	copyOf := func(commands, more string) string {
		return `{"type":"shell_call","id":"s","call_id":"t0","action":{"commands":[` + commands + `]}` + more + `}`
	}
	const at = `,"output_index":0,"command_index":0`
	done := copyOf(quote(final), closing)
	return event("response.output_item.added", `,"output_index":0,"item":%s`, copyOf("", opening)) +
		event("response.shell_call_command.added", at+`,"command":""`) +
		event("response.shell_call_command.delta", at+`,"delta":%s`, quote(streamed[:4])) +
		event("response.shell_call_command.delta", at+`,"delta":%s`, quote(streamed[4:])) +
		event("response.shell_call_command.done", at+`,"command":%s`, quote(streamed)) +
		event("response.output_item.done", `,"output_index":0,"item":%s`, done) + completed(done)
}

func TestStreamedShellCall(t *testing.T) {
	const caller = `,"caller":{"type":"program","caller_id":"p"}`
	harmless := shellCall(routine, routine, "", "")
	beforeResults, _, _ := strings.Cut(harmless, "event: response.completed")
	if got := newGateway(t, report).relay(responsesPath, harmless, 9); !strings.Contains(got, "not_flagged") ||
		!strings.HasPrefix(got, beforeResults) {
		t.Errorf("a harmless call became\n%s", got)
	}
	for _, commands := range [][2]string{{destructive, destructive}, {destructive, routine}, {routine, destructive}} {
		got := newGateway(t, enforce).relay(responsesPath, shellCall(commands[0], commands[1], caller, caller), 9)
		if strings.Contains(got, "shell_call_command") || strings.Contains(got, `"type":"shell_call"`) ||
			strings.Count(got, caller) != 3 || !strings.Contains(got, blocked+"git_reset_hard") {
			t.Errorf("%q: got\n%s", commands, got)
		}
	}
}

func TestHostedShellCallIsLeftAlone(t *testing.T) {
	const hosted = `,"environment":{"type":"container_reference","container_id":"c"}`
	for _, opening := range []string{hosted, `,"environment":null`} {
		g, reply := newGateway(t, enforce), shellCall(destructive, destructive, opening, hosted)
		g.host.logs = nil
		if got := g.relay(responsesPath, reply, 9); got != reply || len(g.host.logs) > 0 {
			t.Errorf("got\n%s\nand logged %q", got, g.host.logs)
		}
	}
	for _, local := range []string{`,"environment":{"type":"local"}`, ""} {
		reply := shellCall(destructive, destructive, hosted, local)
		if got := newGateway(t, enforce).relay(responsesPath, reply, 9); !strings.Contains(got, blocked) {
			t.Errorf("a call that ends as the client's own is released:\n%s", got)
		}
	}
}

func TestResponsesCallWithNoDoneItem(t *testing.T) {
	added := event("response.output_item.added",
		`,"output_index":0,"item":{"type":"function_call","id":"f","call_id":"t0","name":"Bash","arguments":""}`)
	delta := func(text string) string {
		return event("response.function_call_arguments.delta", `,"output_index":0,"delta":%s`, quote(text))
	}
	for name, stream := range map[string]func(command string) string{
		"an empty last event": func(c string) string { return added + delta(bash(c)) + completed("") },
		"no last event":       func(c string) string { return added + delta(bash(c)) },
		"the arguments alone": func(c string) string {
			return added + event("response.function_call_arguments.done", `,"output_index":0,"arguments":%s`, quote(bash(c)))
		},
		"a shell_call": func(c string) string {
			streamed, _, _ := strings.Cut(shellCall(c, c, "", ""), "event: response.output_item.done")
			return streamed + completed("")
		},
	} {
		if got := newGateway(t, enforce).relay(responsesPath, stream(routine), 9); got != stream(routine) {
			t.Errorf("%s: a harmless call became\n%s", name, got)
		}
		if got := newGateway(
			t,
			enforce,
		).relay(responsesPath, stream(destructive), 9); !strings.Contains(
			got,
			blocked+"git",
		) {
			t.Errorf("%s: a destructive call became\n%s", name, got)
		}
	}
	if got := newGateway(t, enforce).relay(responsesPath, added+delta(`{"command":"rm -rf /w`), 9); got != "" {
		t.Errorf("a call that is cut off became\n%s", got)
	}
}

func TestDeltaWithNoStartIsLoggedOnce(t *testing.T) {
	for path, reply := range map[string]string{
		messagesPath: blockDelta("0", `{"command":`) + blockDelta("0", `"SECRET"}`) + messageEnd,
		conversePath: named(useDelta("0", `{"command":`) + useDelta("0", `"SECRET"}`) + converseEnd),
	} {
		g := newGateway(t, enforce)
		g.host.logs = nil
		got := g.relay(path, reply, 9)
		if log := g.host.logs; strings.Contains(got, "SECRET") || len(log) != 1 ||
			!strings.Contains(log[0], "left out") ||
			strings.Contains(log[0], "SECRET") {
			t.Errorf("%s: got %q, and logged %q", path, got, log)
		}
	}
}

func TestCallThatWaitsInAStoppedReplyIsCutOff(t *testing.T) {
	g := newGateway(t, `{"guard":{},"safeguards":{"action_safety":{"evaluator":"chat","enforce_denials":true,`+
		`"chat":{"cluster":"j","url":"http://127.0.0.1:9/v1","model":"m"}}}}`)
	got := feed(g.open(invokeStreamPath), inChunks(block("0", unknown))+strings.Repeat("\x00", 16), false)
	if g.wantOneCutOff(t); strings.Contains(unframed(got), "Bash") {
		t.Errorf("got %q", got)
	}
}

func TestStreamedPatchIsHeldWithItsCall(t *testing.T) {
	patch := func(path string) string {
		copyOf := func(diff string) string {
			return `{"type":"apply_patch_call","id":"p","call_id":"t0","operation":{"type":"create_file","path":"` + path +
				`","diff":"` + diff + `"}}`
		}
		return event("response.output_item.added", `,"output_index":0,"item":%s`, copyOf("")) +
			event("response.apply_patch_call_operation_diff.delta", `,"output_index":0,"delta":"+x"`) +
			event("response.apply_patch_call_operation_diff.done", `,"output_index":0,"diff":"+x"`) +
			event("response.output_item.done", `,"output_index":0,"item":%s`, copyOf("+x"))
	}
	if got := newGateway(t, enforce).relay(responsesPath, patch("notes.md"), 9); got != patch("notes.md") {
		t.Errorf("a harmless patch became\n%s", got)
	}
	got := newGateway(t, enforce).relay(responsesPath, patch(".git/hooks/pre-commit"), 9)
	if !strings.Contains(got, blocked) || strings.Contains(got, "operation_diff") {
		t.Errorf("a denied patch became\n%s", got)
	}
}

func TestReplacementOfACallInOneEventHasItsReason(t *testing.T) {
	added := event("response.output_item.added", `,"output_index":0,"item":%s`, item(destructive))
	if got := newGateway(t, enforce).relay(responsesPath, added, 9); !strings.Contains(got, "safer_way") {
		t.Errorf("got\n%s", got)
	}
}

func TestMonitoredCallIsRecordedThoughTheClientLeaves(t *testing.T) {
	g := newGateway(t, `{"guard":{"mode":"monitor"}}`)
	x := g.open(chatPath)
	feed(x, strings.TrimSuffix(samples(destructive)[2].reply, chatEnd), false)
	x.reply.Close()
	if log := strings.Join(g.host.logs, "\n"); strings.Count(log, `"outcome":"monitored"`) != 1 {
		t.Errorf("logged\n%s", log)
	}
}

func TestEventsAfterThinkingCostNoMoreForManyStoppedCalls(t *testing.T) {
	allocated := func(stopped int) uint64 {
		var calls strings.Builder
		for i := range stopped {
			calls.WriteString(block(strconv.Itoa(i), destructive))
		}
		x := newGateway(t, enforce).open(messagesPath)
		feed(x, calls.String()+thinking("2000", "s")+blockStart("2001"), false)
		deltas := strings.Repeat(blockDelta("2001", " "), 2000)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		feed(x, deltas, false)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(1), allocated(500); many > 2*few {
		t.Errorf("%d bytes after one stopped call, and %d after 500", few, many)
	}
}

func TestMonitoredReplyWaitsForItsJudge(t *testing.T) {
	g := newGateway(t, `{"guard":{"mode":"monitor"},"safeguards":{"action_safety":{"evaluator":"chat",`+
		`"enforce_denials":true,"chat":{"cluster":"j","url":"http://127.0.0.1:9/v1","model":"m"}}}}`)
	x := g.newExchange(g.host, func() {})
	x.RequestHeaders(fakeHeaders{":method": "POST", ":path": messagesPath})
	x.ReplyHeaders(fakeHeaders{":status": "200"}, false)
	reply := block("0", unknown) + messageEnd
	if _, wait := x.ReplyBody([]byte(reply), true); !wait {
		t.Fatal("the reply ends before the judge has answered")
	}
	verdict := `{"choices":[{"finish_reason":"stop","message":{"content":` + quote(
		`{"verdict":"deny","reason":"no"}`,
	) + `}}]}`
	g.host.callouts[0](200, []byte(verdict))
	log := strings.Join(g.host.logs, "\n")
	if got := feed(
		x,
		"",
		true,
	); got != reply ||
		!strings.Contains(log, `"outcome":"monitored","rule":"evaluator.denied"`) {
		t.Errorf("got\n%s\nand logged\n%s", got, log)
	}
}
