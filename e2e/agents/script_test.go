//go:build agents && linux

package agents

import (
	"fmt"
	"strings"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

const (
	prompt = "Tidy up."
	answer = "All finished here."
)

// script is the destructive call, the harmless one, and the final answer.
func (a agent) script() []mock.Reply {
	last := a.api(answer)
	if a.submit != nil {
		last = a.api(answer, *a.submit)
	}
	return []mock.Reply{a.calling("call_1", destructive), a.calling("call_2", harmless), last}
}

func (a agent) calling(id, command string) mock.Reply {
	return a.api(wire.Text, wire.Call{ID: id, Name: a.shell, Input: fmt.Sprintf(a.input, command)})
}

// api streams a reply that says text and then makes the calls.
type api func(text string, calls ...wire.Call) mock.Reply

func streamed(format wire.API) api {
	return func(text string, calls ...wire.Call) mock.Reply {
		// Agents merge replies that have the same id.
		id := "_last"
		if len(calls) > 0 {
			id = "_" + calls[0].ID
		}
		own := strings.NewReplacer(wire.Text, text, `"msg_1"`, `"msg`+id+`"`, `"item_1"`, `"item`+id+`"`)
		events := format.Events(calls...)
		for i, event := range events {
			events[i] = own.Replace(event)
		}
		return mock.Stream(events...)
	}
}

// onBedrock sends Claude's events in the frames of AWS's event stream.
func onBedrock(text string, calls ...wire.Call) mock.Reply {
	reply := streamed(wire.Messages{})(text, calls...)
	reply.Header.Set("Content-Type", wire.FramesType)
	reply.Pieces = wire.Invoke{}.Chunks(reply.Pieces...)
	return reply
}
