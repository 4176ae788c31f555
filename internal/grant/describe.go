package grant

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

const maxDescriptionRunes = 4096

// A stopped write is often to a file of secrets, which redaction may not recognise.
var fileContent = []string{
	"content", "contents", "file_text", "old_string", "new_string", "oldString", "newString", "old_str",
	"new_str", "new_source", "edits",
}

// Describe is the redacted call, for the user to read before allowing it. A
// decision's subject will not do: it is only the part that a rule matched, and
// a grant lets all the rest run too. It ends in an ellipsis if it was cut.
func Describe(call guard.Call) string {
	var arguments map[string]json.RawMessage
	if json.Unmarshal(call.Input, &arguments) != nil {
		return redact.Call(decoded(call.Input), maxDescriptionRunes)
	}
	names := slices.Sorted(maps.Keys(arguments))
	// Short arguments first, so that a long one cannot push the others past the cut.
	slices.SortStableFunc(names, func(a, b string) int { return len(arguments[a]) - len(arguments[b]) })
	lines := make([]string, len(names))
	for i, name := range names {
		if value := decoded(arguments[name]); slices.Contains(fileContent, name) {
			lines[i] = name + ": (" + strconv.Itoa(len(value)) + " bytes, not logged)"
		} else {
			lines[i] = name + ": " + redact.Call(value, maxDescriptionRunes)
		}
	}
	return redact.Call(strings.Join(lines, "\n"), maxDescriptionRunes)
}

// Command is the redacted command of a call that has nothing else of consequence. For any other call it is empty.
func Command(call guard.Call) string {
	command, isAll := "", true
	rawjson.Value(call.Input).Members(func(name []byte, value rawjson.Value) {
		if (string(name) == "command" || string(name) == "cmd") && value.IsString() && command == "" {
			command = value.Text()
		} else if !slices.Contains(incidental, string(name)) {
			isAll = false
		}
	})
	if !isAll {
		return ""
	}
	return redact.Call(command, maxDescriptionRunes)
}

// decoded is a string's text, or any other value's JSON.
func decoded(value []byte) string {
	text := string(value)
	_ = json.Unmarshal(value, &text) // leaves text alone unless value is a string
	return text
}
