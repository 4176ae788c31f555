package grant

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
)

const (
	maxDescriptionRunes = 4096
	// mostRead is more of a text than redaction looks at for so many runes.
	mostRead = 32 << 10
)

// A stopped write is often to a file of secrets, which redaction may not recognise.
var fileContent = []string{
	"content", "contents", "file_text", "old_string", "new_string", "oldString", "newString", "old_str",
	"new_str", "new_source", "edits",
}

// Describe is the redacted call, for the user to read before allowing it. A
// decision's subject will not do: it is only the part that a rule matched, and
// a grant lets all the rest run too. It ends in an ellipsis if it was cut.
func Describe(call guard.Call) string {
	arguments := map[string]rawjson.Value{}
	add := func(name []byte, value rawjson.Value) { arguments[string(name)] = value }
	if input := rawjson.Trim(call.Input); !input.Members(add) {
		return redact.Call(startOf(input), maxDescriptionRunes)
	}
	names := slices.Sorted(maps.Keys(arguments))
	// Short arguments first, so that a long one cannot push the others past the cut.
	slices.SortStableFunc(names, func(a, b string) int { return len(arguments[a]) - len(arguments[b]) })
	var lines []string
	shown, read := 0, 0
	for _, name := range names {
		var line string
		switch value := arguments[name]; {
		case shown > maxDescriptionRunes || read > mostRead:
			return redact.Call(strings.Join(append(lines, "…"), "\n"), maxDescriptionRunes)
		case slices.Contains(fileContent, name):
			line = name + ": (" + strconv.Itoa(lengthOf(value)) + " bytes, not logged)"
		default:
			text := startOf(value)
			line, read = name+": "+redact.Call(text, maxDescriptionRunes), read+len(text)
		}
		lines, shown = append(lines, line), shown+utf8.RuneCountInString(line)
	}
	return redact.Call(strings.Join(lines, "\n"), maxDescriptionRunes)
}

// DescribeCommand is Describe for a shell command alone, and empty for a call that has none. It is for a call
// that nobody can allow, whose other arguments need not be logged.
func DescribeCommand(call guard.Call) (described string) {
	rawjson.Trim(call.Input).Members(func(name []byte, value rawjson.Value) {
		if (string(name) == "command" || string(name) == "cmd") && value.IsString() {
			described = redact.Call(string(name)+": "+startOf(value), maxDescriptionRunes)
		}
	})
	return described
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

// startOf is the start of a string's text, or of any other value's JSON.
func startOf(value rawjson.Value) string {
	if !value.IsString() {
		return string(value[:min(len(value), mostRead)])
	}
	written, _ := rawjson.Measure(value.Escaped(), len(value), mostRead)
	return strings.ToValidUTF8(string(rawjson.Unescape(value.Escaped()[:written])), "\ufffd")
}

func lengthOf(value rawjson.Value) int {
	if !value.IsString() {
		return len(value)
	}
	_, length := rawjson.Measure(value.Escaped(), len(value), len(value))
	return length
}
