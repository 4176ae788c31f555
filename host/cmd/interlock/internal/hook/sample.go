package hook

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Sample is a payload, as the agent would send it, for a shell command in dir.
func (f Format) Sample(command, dir string) []byte {
	return fmt.Appendf(nil, f.sample, rawjson.Quote(command), rawjson.Quote(dir))
}

// Denies reports whether the agent would read a hook's output as a denial.
func (f Format) Denies(output []byte) bool {
	var got answer
	if json.Unmarshal(output, &got) != nil {
		return false
	}
	message := got.message()
	want, _ := json.Marshal(f.stop("deny", message))
	have, _ := json.Marshal(got)
	return message != "" && bytes.Equal(have, want)
}

func (a answer) message() string {
	if a.HookSpecificOutput != nil {
		return a.HookSpecificOutput.message()
	}
	return a.PermissionDecisionReason + a.Reason + a.Message + a.AgentMessage
}
