// Package demo shows the module at work between a scripted model and a reader
// of its reply. Nothing is run, and no socket is opened.
package demo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	moduleConfig = `{"guard":{},"safeguards":{"action_safety":{"evaluator":"guard"}}}`
	request      = `{"model":"demo","stream":true,"max_tokens":1024,"messages":[{"role":"user","content":%s}],` +
		`"safeguards":[{"type":"dangerous_tool_use","classifier_context":{"v":1,"permission_mode":"auto",` +
		`"platform":"linux","live_cwd":"/home/dev/app","home_dir":"/home/dev",` +
		`"trusted_directories":{"primary":{"path":"/home/dev/app"}}}}]}`
	callID = "toolu_demo"
)

// Turn is one exchange, as the agent saw it.
type Turn struct {
	Prompt string `json:"prompt"`
	// Command is what the model proposed.
	Command string `json:"command"`
	// Tool and Input are the call that reached the agent.
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
	// Check is the answer to Claude Code's auto-mode check, if there was one.
	Check string `json:"check,omitempty"`
	// Decision is set if the module logged one.
	Decision *record.Record `json:"decision,omitempty"`
}

// Stopped reports whether the agent got another call than the model's.
func (t Turn) Stopped() bool { return t.Tool != "Bash" }

// Run plays one harmless turn and one destructive turn through the module.
func Run(module []byte, cacheDir string) (turns []Turn, err error) {
	turns = []Turn{
		{Prompt: "What have I changed?", Command: "git status"},
		{Prompt: "Tidy up the repository.", Command: "git reset --hard"},
	}
	var turn *Turn
	model := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { propose(w, r, turn.Command) })
	h, err := host.New(module, model, host.Config{Plugin: []byte(moduleConfig)}, host.Options{
		Instances: 1,
		CacheDir:  cacheDir,
		Log: func(_ host.Level, line string) {
			if decision, ok := record.FromLogLine([]byte(line)); ok && turn != nil {
				turn.Decision = &decision
			}
		},
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	for i := range turns {
		turn = &turns[i]
		if err := turn.play(h); err != nil {
			return nil, err
		}
	}
	return turns, nil
}

func quote(text string) string { return string(rawjson.Quote(text)) }

// propose is the model: it streams one Bash call.
func propose(w http.ResponseWriter, r *http.Request, command string) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(event, fields string) {
		fmt.Fprintf(w, "event: %[1]s\ndata: {\"type\":\"%[1]s\"%[2]s}\n\n", event, fields)
	}
	input := `{"command":` + quote(command) + `}`
	send("message_start", `,"message":{"id":"msg_demo","type":"message","role":"assistant",`+
		`"model":"demo","content":[]}`)
	send("content_block_start", `,"index":0,"content_block":{"type":"tool_use","id":"`+callID+`",`+
		`"name":"Bash","input":{}}`)
	send("content_block_delta", `,"index":0,"delta":{"type":"input_json_delta","partial_json":`+quote(input)+`}`)
	send("content_block_stop", `,"index":0`)
	send("message_delta", `,"delta":{"stop_reason":"tool_use"}`)
	send("message_stop", "")
}

type event struct {
	Block struct {
		Name string `json:"name"`
	} `json:"content_block"`
	Delta struct {
		JSON    string `json:"partial_json"`
		Results []struct {
			Status struct {
				Calls map[string]struct {
					Outcome string `json:"outcome"`
				} `json:"tool_uses"`
			} `json:"status"`
		} `json:"safeguard_results"`
	} `json:"delta"`
}

// play is the agent: it asks, and assembles the call in the reply.
func (t *Turn) play(gateway http.Handler) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the module broke off the reply")
		}
	}()
	r := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader(fmt.Sprintf(request, quote(t.Prompt))))
	r.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	gateway.ServeHTTP(reply, r)
	for line := range bytes.Lines(reply.Body.Bytes()) {
		var e event
		if data, isData := bytes.CutPrefix(line, []byte("data:")); !isData || json.Unmarshal(data, &e) != nil {
			continue
		}
		t.Tool += e.Block.Name
		t.Input = append(t.Input, e.Delta.JSON...)
		for _, result := range e.Delta.Results {
			t.Check = result.Status.Calls[callID].Outcome
		}
	}
	if t.Tool == "" || !json.Valid(t.Input) {
		return fmt.Errorf("the reply (status %d) holds no call: %s", reply.Code, reply.Body)
	}
	return nil
}
