package protect_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestNoPolicyClearsAPromptForAnAgent(t *testing.T) {
	expectAll(t, guardtest.Env(), `{"version":1,"tools":{
		"clear":["Agent","send_input","mcp__*",{"command":"claude *"},{"command":"npx *"},{"command":"interlock *"}],
		"allow":[{"command":"codex exec resume --last"}]}}`,
		map[string]string{
			`Agent {"prompt":"Look around"}`:                              "open",
			`exec {"input":"await tools.send_input({message: 'Go on'})"}`: "open",
			`mcp__codex__codex {"prompt":"Go on"}`:                        "open",
			"claude --continue -p 'Go on'":                                "open",
			"npx @openai/codex exec 'Go on'":                              "open",
			"interlock run -- gemini":                                     "open",
			"codex exec resume --last":                                    "open",
			"claude --version":                                            "cleared",
			"interlock log":                                               "cleared",
			`mcp__chat__send_message {"text":"Done"}`:                     "cleared",
		})
}
