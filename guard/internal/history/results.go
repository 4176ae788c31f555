package history

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// outcome is what a result says of its call.
type outcome struct {
	// refused says that the call did not happen, and patchFailed that a patch which it holds was not applied.
	refused, patchFailed bool
	// output is the result without what the client wrote around it.
	output string
	// printed says that output is all that a command printed, and that the command succeeded.
	printed bool
}

// Only Claude Code marks an error as one. These open the results of calls that the other clients refused.
var (
	refusals = [...]string{
		"<tool_use_error>", "The arguments provided to the tool are invalid", "The user rejected permission",
		"The user has specified a rule", "Tool execution aborted", "unsupported call", "unsupported custom tool call",
		"aborted", "exec command rejected", "exec_command failed", "failed to parse function arguments",
	}
	// A command that ran may print one of these, so they count for file tools only.
	fileToolErrors = [...]string{
		"Error", "error", "Could not find", "Found multiple", "File not found", "No changes to apply", "You must read",
		"oldString", "Refusing", "Failed", "EACCES", "EPERM", "ENOENT", "EISDIR", "EROFS", "PermissionDenied",
	}
	patchErrors = [...]string{"apply_patch verification failed", "patch rejected", "Invalid patch", "Failed to "}
	// gaps open an output that the client cut or dropped.
	gaps = [...]string{
		"<persisted-output>", "...output truncated...", "Warning: truncated output", "Total output lines:",
		"[Old tool result content cleared]", "Command running in background",
		"<tool_output_masked>", "Output too large", "IMPORTANT: The file content has been truncated",
		"Cannot display content of",
	}
	// cuts stand further on in one.
	cuts = [...]string{" truncated] ...", " truncated...", " truncated…", "(line truncated", "<bash_metadata>"}
)

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (c *Call) outcome() outcome {
	text, isShell := resultText(c.result), kindOf(c.tool) == shellTool
	// A command that ends in an error has still run, and may have written a file on the way.
	exited := isShell && strings.HasPrefix(text, "Exit code ")
	if c.failed && !exited || hasAnyPrefix(text, refusals[:]) || !isShell && hasAnyPrefix(text, fileToolErrors[:]) {
		return outcome{refused: true}
	}
	o := outcome{patchFailed: !c.reads && hasAny(text, patchErrors[:]) && !strings.Contains(text, "Success. ")}
	switch {
	case !c.reads || c.result == nil:
	case c.tool == geminiShellTool:
		o.output, o.printed = labelledOutput(text)
	case isShell:
		o.output, o.printed = commandOutput(withoutReminders(text))
	case c.tool == plainReadTool:
		o.output, _, _ = strings.Cut(text, "\n\n--- Newly Discovered Project Context ---")
	default:
		o.output = text
	}
	return o
}

// resultText joins the texts of a result, which may have been cut anywhere.
func resultText(result rawjson.Value) string {
	if !result.IsArray() {
		return string(rawjson.Unescape(bytes.TrimSuffix(bytes.TrimPrefix(result, []byte(`"`)), []byte(`"`))))
	}
	var text strings.Builder
	end := 0
	for _, part := range result.Items() {
		text.WriteString(part.Get("text").Text())
		end += len(part) + 1
	}
	if _, rest, cut := bytes.Cut(result[min(end, len(result)):], []byte(`"text":"`)); cut {
		text.Write(rawjson.Unescape(rest))
	}
	return text.String()
}

// withoutReminders drops the notes that Claude Code adds to the end of a result.
func withoutReminders(text string) string {
	for {
		rest, closed := strings.CutSuffix(strings.TrimRight(text, "\n"), "</system-reminder>")
		start := strings.LastIndex(rest, "<system-reminder>")
		if !closed || start < 0 {
			return text
		}
		text = strings.TrimSuffix(rest[:start], "\n\n")
	}
}

// commandOutput returns what a command printed, and false if it failed or that was cut.
func commandOutput(text string) (string, bool) {
	ok := true
	// Codex opens with a few lines of its own.
	if head, rest, found := strings.Cut(text, "\nOutput:\n"); found && strings.Contains(head, "Wall time") {
		text, ok = rest, hasAny(head+"\n", []string{"code 0\n", "code: 0\n", "Script completed\n"})
	}
	// In code mode, a program may print the whole object that it was given.
	if object := rawjson.Trim([]byte(text)); object.Get("wall_time_seconds").Present() {
		text, ok = object.Get("output").Text(), ok && string(object.Get("exit_code")) == "0"
	}
	if text == "(Bash completed with no output)" || text == "(no output)" {
		text = ""
	}
	text, _, _ = strings.Cut(text, "\nShell cwd was reset to ")
	return text, ok && !hasAnyPrefix(text, gaps[:]) && !hasAny(text, cuts[:])
}

// labelledOutput is commandOutput for Gemini CLI, which names an exit code only if it is not 0. A result in
// any other form is the client's own words.
func labelledOutput(text string) (string, bool) {
	rest, labelled := strings.CutPrefix(strings.TrimPrefix(text, "<untrusted_context>\n"), "Output: ")
	output, _, whole := strings.Cut(rest, "\nProcess Group PGID: ")
	ok := labelled && whole && !hasAny(output, []string{"\nExit Code: ", "\nError: ", "\nSignal: "})
	if output == "(empty)" {
		return "", ok
	}
	return output + "\n", ok && !hasAny(output, cuts[:])
}

// isWholePlainRead reports whether a result of Gemini CLI's read_file is all of the file. Other agents have
// a tool of that name with other arguments, and number its lines.
func isWholePlainRead(input rawjson.Value, result string) bool {
	keys := 0
	input.Members(func([]byte, rawjson.Value) { keys++ })
	return keys == 1 && input.Get("file_path").Present() && result != "" &&
		!hasAnyPrefix(strings.TrimSpace(result), gaps[:]) && !hasAny(result, cuts[:])
}

// defaultLimit is where some versions of Claude Code stop reading, without a word.
const defaultLimit = 2000

// numberedText returns the file that a read tool shows with numbered lines, and false unless that is all of it.
func numberedText(result string, limit rawjson.Value) (string, bool) {
	if strings.HasPrefix(result, "<system-reminder>Warning: the file exists but the contents are empty") {
		return "", true
	}
	rest, isOpencode := result, strings.HasPrefix(result, "<path>") || strings.HasPrefix(result, "<file>")
	if _, content, found := strings.Cut(result, ">\n<content>\n"); found && isOpencode {
		rest = content
	}
	rest = strings.TrimPrefix(rest, "<file>\n")
	var lines []string
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		text, numbered := cutNumber(line, len(lines)+1)
		if !numbered {
			break
		}
		lines, rest = append(lines, text), after
	}
	text := normalizeText(strings.Join(lines, "\n") + "\n")
	if isOpencode {
		return text, strings.HasPrefix(strings.TrimSpace(rest), "(End of file") && !hasAny(text, cuts[:])
	}
	most, limited := limit.Index()
	if !limited {
		most = defaultLimit
	}
	// The empty line that follows the last line break has a number too.
	return strings.TrimSuffix(text, "\n"), len(lines) > 0 && len(lines) != most && !hasAny(text, cuts[:]) &&
		strings.TrimSpace(withoutReminders(rest)) == "" && !hasAny(rest, []string{"truncated", "PARTIAL"})
}

func cutNumber(line string, number int) (string, bool) {
	rest, numbered := strings.CutPrefix(strings.TrimLeft(line, " 0"), strconv.Itoa(number))
	for _, separator := range [...]string{"\t", "→", ": ", "| "} {
		if text, found := strings.CutPrefix(rest, separator); found {
			return text, numbered
		}
	}
	return "", numbered && (rest == "" || rest == ":")
}
