package walk

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
)

// Interpreter returns a step with no source yet, for a command line such as "bash -euc" or a "#!" line.
func Interpreter(line string) plan.Step {
	const longestLine = 256
	line, _, _ = strings.Cut(line[:min(len(line), longestLine)], "\n")
	var step plan.Step
	for word := range strings.FieldsSeq(strings.TrimPrefix(line, "#!")) {
		letters := word[0] == '-' && !strings.HasPrefix(word, "--")
		switch {
		case step.Language == facts.ShellSource:
			step.ExitsOnError = step.ExitsOnError || word == "errexit" || letters && strings.Contains(word, "e")
			step.RejectsUnset = step.RejectsUnset || word == "nounset" || letters && strings.Contains(word, "u")
		case step.Language != "":
		case facts.ProgramName(word) == "uv":
			step.Language = program.Interprets("python")
		default:
			step.Language = program.Interprets(facts.ProgramName(word))
		}
	}
	if step.Language == "" {
		step.Language = facts.OtherSource
	}
	return step
}

// Quote gives shell source for these words, with quotes only where they are needed.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"\\$`;&|<>(){}[]*?#~!") {
			quoted[i] = facts.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// Name returns the letters, digits and further bytes with which a text starts.
func Name(text, further string) string {
	end := 0
	for end < len(text) && (facts.IsNameByte(text[end]) || strings.IndexByte(further, text[end]) >= 0) {
		end++
	}
	return text[:end]
}

// Apply works out a function of a text, by the name that any of the runners has for it.
// The result of any other function is unknown.
func (w *Walk) Apply(function, text string, args ...string) string {
	args = append(args[:len(args):len(args)], "", "")
	switch function {
	case "trim", "trim_end", "trim_start":
		return strings.TrimSpace(text)
	case "upper", "uppercase":
		return strings.ToUpper(text)
	case "lower", "lowercase":
		return strings.ToLower(text)
	case "trimPrefix", "trim_start_match", "trim_start_matches":
		return strings.TrimPrefix(text, args[0])
	case "trimSuffix", "trim_end_match", "trim_end_matches":
		return strings.TrimSuffix(text, args[0])
	case "toSlash", "fromSlash", "toString", "as_str", "safe":
		return text
	case "quote", "shellQuote", "squote", "q":
		return Quote(text)
	case "replace":
		if w.Spend(min(strings.Count(text, args[0]), maxWork/(len(args[1])+1)+1) * len(args[1])) {
			return strings.ReplaceAll(text, args[0], args[1])
		}
	}
	if paths.HasMark(text) {
		return paths.Output
	}
	switch function {
	case "base", "osBase", "basename", "file_name":
		return path.Base(text)
	case "dir", "osDir", "dirname", "parent_directory", "parent_dir":
		return path.Dir(text)
	case "clean", "osClean":
		return path.Clean(text)
	}
	return paths.Output
}
