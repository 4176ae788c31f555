package replay

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
)

// openCall says what keeps a call open, and whether a line of policy would change that.
type openCall struct {
	kind
	// cleared says that the guard cleared the call with the kind's entry in the policy.
	cleared bool
}

// transparentWrappers change nothing about the command that they run.
const transparentWrappers = "timeout time env nice command sh bash zsh dash"

func (j judge) diagnose(call guard.Call, env guard.Environment, trace guard.Trace) openCall {
	var open openCall
	if commands := innermost(trace.Segments); len(commands) == 0 {
		open.kind = kindOfTool(call.Tool, len(trace.Paths) > 0)
	} else {
		open.kind = j.kindOfLine(commands, env)
	}
	if open.entry != (Entry{}) {
		open.cleared = guard.Check(call, env, j.trials.with(open.entry)).Cleared
	}
	return open
}

// innermost leaves out each wrapper, which the command that it runs names in its Via.
func innermost(segments []guard.Segment) (commands []guard.Segment) {
	for i, segment := range segments {
		wraps := i+1 < len(segments) && len(segments[i+1].Via) > len(segment.Via)
		if !wraps && !segment.Guessed && strings.TrimSpace(segment.Command) != "" {
			commands = append(commands, segment)
		}
	}
	return commands
}

// kindOfLine files a line under the first of its commands that is open by itself.
func (j judge) kindOfLine(commands []guard.Segment, env guard.Environment) kind {
	for _, command := range commands {
		words := splitWords(command.Command)
		isCleared := func(words []string) bool { return j.clearsAlone(words, command.Dir, env) }
		// A lone text tool is filed under its name whatever the answer, and most open lines are such.
		isLoneTextTool := len(commands) == 1 && hasWord(filePrograms, words[0])
		if !isLoneTextTool && !command.Remote && isCleared(words) {
			continue
		}
		for _, wrapper := range command.Via {
			if !hasWord(transparentWrappers, wrapper) {
				return kind{name: wrapper, why: NeedsJudge}
			}
		}
		k, prefix := kindOfCommand(words)
		if k.entry != (Entry{}) && (isCleared(prefix) || j.clearsAlone(prefix, env.Workspace, env)) {
			// The guard knows this command. A wildcard would approve the very options that it left open.
			k.entry, k.why = Entry{}, Arguments
		}
		return k
	}
	// What is open is a redirection, a variable or the like.
	first := commands[max(0, slices.IndexFunc(commands, func(c guard.Segment) bool {
		return !strings.HasPrefix(c.Command, "cd ")
	}))]
	return kind{name: commandName(splitWords(first.Command)), why: Arguments}
}

func (j judge) clearsAlone(words []string, dir string, env guard.Environment) bool {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	env.Dirs = []string{dir}
	return guard.Check(guard.ShellCall(strings.Join(quoted, " ")), env, j.current).Cleared
}

// splitWords undoes the spelling of a guard.Segment, which quotes only a word that is empty or holds a blank.
// It gives at least one word.
func splitWords(command string) (words []string) {
	for more := true; more; {
		var word string
		if quoted, isQuoted := strings.CutPrefix(command, "'"); isQuoted {
			word, command, more = strings.Cut(strings.ReplaceAll(quoted, `'\''`, "\x00"), "' ")
			word = strings.ReplaceAll(strings.TrimSuffix(word, "'"), "\x00", "'")
		} else {
			word, command, more = strings.Cut(command, " ")
		}
		words = append(words, strings.ReplaceAll(word, "\x00", `'\''`))
	}
	return words
}
