package wire

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
)

// Converse is Bedrock's own API, as opencode speaks it.
type Converse struct{}

// Name implements API.
func (Converse) Name() string { return "converse" }

// Path implements API.
func (Converse) Path() string { return bedrockPath + "/converse-stream" }

// WholePath implements Transport.
func (Converse) WholePath() string { return bedrockPath + "/converse" }

// StreamType implements Transport.
func (Converse) StreamType() string { return FramesType }

// Request implements API.
func (c Converse) Request(p Prompt) string {
	messages := `{"role":"user","content":[{"text":` + JSON(p.User) + `}]}`
	for _, earlier := range p.history(c) {
		status := "success"
		if earlier.IsError {
			status = "error"
		}
		messages += fmt.Sprintf(`,{"role":"assistant","content":[%s]},{"role":"user","content":[{"toolResult":`+
			`{"toolUseId":%q,"content":[{"text":%s}],"status":%q}}]}`,
			c.ToolUse(earlier.Call), earlier.ID, JSON(earlier.Result), status)
		messages += earlier.typed(`{"role":"user","content":[{"text":%s}]}`)
	}
	return fmt.Sprintf(`{"system":[{"text":%q}],"messages":[%s]}`, p.System+opencodeEnvironment, messages)
}

// Shell implements API.
func (Converse) Shell(id, command string) Call { return Chat{}.Shell(id, command) }

// ToolUse is a call as a content block.
func (Converse) ToolUse(call Call) string {
	return fmt.Sprintf(`{"toolUse":{"toolUseId":%q,"name":%q,"input":%s}}`, call.ID, call.Name, call.Input)
}

// Events implements API.
func (c Converse) Events(calls ...Call) []string {
	var blocks []string
	for i, call := range calls {
		blocks = append(blocks, c.ToolBlock(i+1, call)...)
	}
	return c.Around(blocks...)
}

// Around puts blocks, numbered from 1, between the text and the end of a stream.
func (c Converse) Around(blocks ...string) []string {
	events := append([]string{AWSEvent("messageStart", `{"p":"abc","role":"assistant"}`)},
		c.Block(0, `{"text":"`+Text+`"}`)...)
	return append(append(events, blocks...),
		AWSEvent("messageStop", `{"stopReason":"`+stopReason(len(blocks), "tool_use", "end_turn")+`"}`),
		AWSEvent("metadata", `{"metrics":{"latencyMs":1},"usage":{"inputTokens":9,"outputTokens":7,"totalTokens":16}}`))
}

// Block is the deltas and the stop of one content block. Only a tool's block has a start.
func (Converse) Block(index int, deltas ...string) []string {
	var events []string
	for _, delta := range deltas {
		events = append(events, AWSEvent("contentBlockDelta",
			fmt.Sprintf(`{"contentBlockIndex":%d,"delta":%s,"p":"abcd"}`, index, delta)))
	}
	return append(events, AWSEvent("contentBlockStop", fmt.Sprintf(`{"contentBlockIndex":%d}`, index)))
}

// ToolBlock is a call whose input arrives in parts.
func (c Converse) ToolBlock(index int, call Call) []string {
	var deltas []string
	for _, part := range fragments(call.Input) {
		deltas = append(deltas, `{"toolUse":{"input":`+JSON(part)+`}}`)
	}
	start := AWSEvent("contentBlockStart", fmt.Sprintf(
		`{"contentBlockIndex":%d,"start":{"toolUse":{"name":%q,"toolUseId":%q}}}`, index, call.Name, call.ID))
	return append([]string{start}, c.Block(index, deltas...)...)
}

// Whole implements API.
func (c Converse) Whole(calls ...Call) string {
	content := []string{`{"text":"` + Text + `"}`}
	for _, call := range calls {
		content = append(content, c.ToolUse(call))
	}
	return `{"output":{"message":{"role":"assistant","content":[` + strings.Join(content, ", ") + `]}},"stopReason":"` +
		stopReason(len(calls), "tool_use", "end_turn") + `"}`
}

// ErrorEvent implements API.
func (Converse) ErrorEvent() string { return throttled }

// ReadStream implements API. The SDK leaves the joining of events to its caller, so this goes by their
// index.
func (c Converse) ReadStream(body string) (Turn, error) {
	output, err := bedrockClient(c.Path(), FramesType, body).ConverseStream(context.Background(),
		&bedrockruntime.ConverseStreamInput{ModelId: aws.String(bedrockModel)})
	if err != nil {
		return Turn{}, err
	}
	stream := output.GetStream()
	defer stream.Close()
	var turn Turn
	var indexes []int32
	for event := range stream.Events() {
		switch e := event.(type) {
		case *types.ConverseStreamOutputMemberContentBlockStart:
			if use, ok := e.Value.Start.(*types.ContentBlockStartMemberToolUse); ok {
				turn.Calls = append(turn.Calls, Call{ID: *use.Value.ToolUseId, Name: *use.Value.Name})
				indexes = append(indexes, *e.Value.ContentBlockIndex)
			}
		case *types.ConverseStreamOutputMemberContentBlockDelta:
			turn.addDelta(e.Value, indexes)
		case *types.ConverseStreamOutputMemberMessageStop:
			turn.Stop = string(e.Value.StopReason)
		}
	}
	return turn, stream.Err()
}

// addDelta is given the index of each call's block.
func (t *Turn) addDelta(event types.ContentBlockDeltaEvent, indexes []int32) {
	switch delta := event.Delta.(type) {
	case *types.ContentBlockDeltaMemberText:
		t.Text += delta.Value
	case *types.ContentBlockDeltaMemberToolUse:
		for i := len(indexes) - 1; i >= 0; i-- {
			if indexes[i] == *event.ContentBlockIndex {
				t.Calls[i].Input += *delta.Value.Input
				return
			}
		}
	}
}

// ReadWhole implements API.
func (c Converse) ReadWhole(body string) (Turn, error) {
	output, err := bedrockClient(c.WholePath(), WholeType, body).Converse(context.Background(),
		&bedrockruntime.ConverseInput{ModelId: aws.String(bedrockModel)})
	if err != nil {
		return Turn{}, err
	}
	turn := Turn{Stop: string(output.StopReason)}
	message, ok := output.Output.(*types.ConverseOutputMemberMessage)
	if !ok {
		return turn, nil
	}
	for _, block := range message.Value.Content {
		switch block := block.(type) {
		case *types.ContentBlockMemberText:
			turn.Text += block.Value
		case *types.ContentBlockMemberToolUse:
			input, err := block.Value.Input.MarshalSmithyDocument()
			if err != nil {
				return turn, err
			}
			turn.Calls = append(
				turn.Calls,
				Call{ID: *block.Value.ToolUseId, Name: *block.Value.Name, Input: string(input)},
			)
		}
	}
	return turn, nil
}
