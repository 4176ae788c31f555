package guard

import "encoding/json"

// ShellCall returns the call that runs command in a POSIX shell.
func ShellCall(command string) Call {
	input, _ := json.Marshal(map[string]string{"command": command}) // Strings always encode.
	return Call{Tool: "Bash", Input: input}
}
