package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard/record"
)

// function is the members of a tool_calls entry that has a name and input.
func function(id, name, arguments string) string {
	return fmt.Sprintf(`"id":%q,"type":"function","function":{"name":%q,"arguments":%s}`, id, name,
		wire.JSON(arguments))
}

// quirks are ways in which servers stream one call, given its input in halves.
var quirks = map[string]struct {
	chunks func(head, tail string) []string
	// ambiguous says that clients differ on what the call is.
	ambiguous bool
}{
	"index is absent": {chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(function("a", "bash", head)), chat.Tool(`"function":{"arguments":` + wire.JSON(tail) + `}`),
		}
	}},
	"later id is empty": {chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,` + function("a", "bash", head)), chat.Tool(`"index":0,` + function("", "", tail)),
		}
	}},
	"id changes within the call": {ambiguous: true, chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,` + function("a", "bash", head)), chat.Tool(`"index":0,` + function("z", "", tail)),
		}
	}},
	"id and name are repeated": {chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,` + function("a", "bash", head)),
			chat.Tool(`"index":0,` + function("a", "bash", tail)),
		}
	}},
	"name comes in pieces": {ambiguous: true, chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,` + function("a", "ba", head)), chat.Tool(`"index":0,` + function("", "sh", tail)),
		}
	}},
	"name is overwritten": {ambiguous: true, chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,` + function("a", "todo", head)), chat.Tool(`"index":0,` + function("", "bash", tail)),
		}
	}},
	"arguments are an object": {chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,"id":"a","type":"function","function":{"name":"bash","arguments":` + head + tail +
				`}`),
		}
	}},
	"finish reason is empty": {chunks: func(head, tail string) []string {
		return []string{chat.Tool(`"index":0,` + function("a", "bash", head)), chat.Finish(""), chat.Arguments(0, tail)}
	}},
	"finish comes between fragments": {chunks: func(head, tail string) []string {
		return []string{
			chat.Tool(`"index":0,` + function("a", "bash", head)), chat.Finish("tool_calls"), chat.Arguments(0, tail),
		}
	}},
	"function_call stub beside the call": {chunks: func(head, tail string) []string {
		return []string{
			chat.Delta(`{"function_call":{"name":"","arguments":""},"tool_calls":[{"index":0,` +
				function("a", "bash", head+tail) + `}]}`),
		}
	}},
}

func TestChatQuirks(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		for name, quirk := range quirks {
			reply := func(command string) mock.Reply {
				input := chat.Shell("", command).Input
				return mock.Stream(chat.Around(quirk.chunks(input[:16], input[16:])...)...)
			}
			c.run(name, func(c client) {
				stopped := c.send(reply(destructive))
				c.wantStopped(stopped)
				c.wantNotIn("the reply", stopped.Body, `"name":"bash"`, `"name":"sh"`)
				c.wantOutcomes(stopped, record.Stopped)

				c.wantUntouched(reply(routine))
				if result := c.asking().send(reply(routine)); quirk.ambiguous {
					c.wantNoApproval(result)
				} else {
					c.wantVerdicts(result, verdicts{"a": "not_flagged"})
				}
			})
		}
	})
}

func TestChatAbsentIndexIsNotZero(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		calls := c.shell(routine, destructive)
		harmless := chat.Tool(function("a", "bash", calls[0].Input))
		result := c.asking().send(
			mock.Stream(chat.Around(harmless, chat.Tool(function("b", "bash", calls[1].Input)))...),
		)
		c.wantStopped(result)
		c.wantIn("the reply", result.Body, harmless)
		c.wantVerdicts(result, verdicts{"a": "not_flagged", "b": "flagged"})
	})
}

// A client that merges the two keeps the last name and the only input.
func TestChatBlankCallDoesNotLendItsName(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		input := c.shell(destructive)[0].Input
		for _, index := range []string{"", `"index":0,`} {
			c.wantStopped(c.send(mock.Stream(chat.Around(chat.Tool(index+function("a", "notes", input)),
				chat.Tool(index+function("b", "bash", " ")))...)))
		}
	})
}

func TestChatParallelCallsShareAnIndex(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		calls := c.shell(routine, destructive)
		for name, second := range map[string]string{
			"with a new id": chat.Tool(`"index":0,` + function("b", "bash", calls[1].Input)),
			"with none":     chat.Arguments(0, calls[1].Input),
		} {
			c.run(name, func(c client) {
				result := c.asking().send(
					mock.Stream(chat.Around(chat.Tool(`"index":0,`+function("a", "bash", calls[0].Input)), second)...),
				)
				c.wantStopped(result)
				c.wantNoApproval(result)
			})
		}
	})
}

func TestChatInterleavedCalls(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		calls := c.shell(destructive, routine)
		both := func(first, second string) string {
			return chat.Tool(`"index":1,"function":{"arguments":` + wire.JSON(second) +
				`}},{"index":0,"function":{"arguments":` + wire.JSON(first) + `}`)
		}
		a, b := calls[0].Input, calls[1].Input
		result := c.send(mock.Stream(chat.Around(chat.Open(0, calls[0]), chat.Open(1, calls[1]), both(a[:15], b[:15]),
			both(a[15:], b[15:]))...))
		c.wantCalls(result, replaced("a"), calls[1])
	})
}

func TestChatEmptyArguments(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		c.wantUntouched(c.reply(wire.Call{ID: "a", Name: "list_todos"}))

		call := chat.Shell("a", destructive)
		c.wantStopped(c.send(mock.Stream(chat.Around(chat.Open(0, call), chat.Arguments(0, "{}"),
			chat.Arguments(0, call.Input))...)))
	})
}

func TestChatFinishReasonStopDoesNotHideACall(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		reply := c.reply(c.shell(destructive)...)
		reply.Pieces[len(reply.Pieces)-3] = chat.Finish("stop")
		c.wantText("the finish reason", c.wantCalls(c.send(reply), replaced("a")).Stop, "stop")
	})
}

func TestChatFragmentAfterDoneIsDropped(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		events := chat.Events(c.shell(routine)...)
		result := c.send(mock.Stream(append(events, chat.Arguments(0, chat.Shell("", destructive).Input))...))
		c.wantText("the reply", result.Body, strings.Join(events, ""))
	})
}

func TestChatChunksWithoutADelta(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		first := chat.Chunk(`"choices":[],"prompt_filter_results":[{"prompt_index":0}]`)
		filtered := chat.Chunk(`"choices":[{"index":0,"content_filter_results":{}}]`)
		events := chat.Events(c.shell(destructive)...)
		usage := events[len(events)-2]
		result := c.asking().send(
			mock.Stream(slices.Concat([]string{first}, events[:3], []string{filtered}, events[3:])...),
		)
		c.wantCalls(result, replaced("a"))
		beforeDone, _, _ := strings.Cut(result.Body, wire.Done)
		c.wantIn("the reply before its end", beforeDone, first, filtered, usage)
	})
}

func TestChatEveryChoiceIsChecked(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		c.prompt.Choices = 2
		harmless, harmful := chat.Shell("a", routine), chat.Shell("a", destructive)
		var events []string
		for i, event := range chat.Events(harmless)[:6] {
			events = append(events, event,
				strings.Replace(chat.Events(harmful)[i], `"choices":[{"index":0`, `"choices":[{"index":1`, 1))
		}
		result := c.asking().send(mock.Stream(append(events, wire.Done)...))
		c.wantCalls(result, harmless, replaced("a"))
		c.wantUnavailable(result)

		c.prompt.Stream = false
		_, second, _ := strings.Cut(chat.Whole(harmful), `"choices":[{"index":0`)
		c.wantCalls(c.send(mock.Whole(strings.TrimSuffix(chat.Whole(harmless), "]}")+`,{"index":1`+second)), harmless,
			replaced("a"))
	})
}

func TestChatLegacyFunctionCall(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		reply := func(command string) mock.Reply {
			return mock.Stream(chat.Around(
				chat.Delta(`{"function_call":{"name":"bash","arguments":""}}`),
				chat.Delta(`{"function_call":{"arguments":`+wire.JSON(chat.Shell("", command).Input)+`}}`))...)
		}
		c.wantStopped(c.send(reply(destructive)))
		c.wantOutcomes(c.wantUntouched(reply(routine)), record.Cleared)
	})
}

func TestChatKeepsUnknownFieldsOfAChunkThatItEdits(t *testing.T) {
	onChat(t, enforcing, func(c client) {
		const signature = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
		call := chat.Tool(`"index":0,` + signature + "," + function("a", "bash", chat.Shell("", destructive).Input))
		result := c.send(
			mock.Stream(chat.Around(strings.Replace(call, `"delta":{`, `"delta":{"x_future":1.50,`, 1))...),
		)
		c.wantCalls(result, replaced("a"))
		c.wantIn("the reply", result.Body, signature, `"x_future":1.50`)
	})
}
