package consent

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/internal/phrase"
	"github.com/interlock-dev/interlock/plugin/internal/reminder"
)

const (
	// typedMeanwhile opens a message that the user sent while Claude Code worked. It stands inside a tool's
	// result, where anything could have put it, so it can end a consent and never give one.
	typedMeanwhile = "The user sent a new message while you were working"
)

// contextTags are the elements in which clients add a text of their own to the user's.
var contextTags = []string{"ide_opened_file", "ide_selection", "environment_context", "hook_context"}

// endings are how Claude Code starts its note of an interruption or of a local command's output. It joins
// the next typed message to such a note.
var endings = []string{"[Request interrupted by user", "<local-command-stdout>", "<bash-stdout>"}

// typed reads a message that has the user's role. isNew says that it may hold something new from the user,
// and code is set only if all of that is the phrase. onlyDenied says that none of the model's last calls ran.
func typed(parts []part, onlyDenied bool) (code string, isNew bool) {
	// Beside a tool's result, clients put what the tool loaded, such as the text of a skill.
	isAlone := onlyDenied || !slices.ContainsFunc(parts, func(p part) bool { return p.kind == toolResult })
	for _, p := range parts {
		if p.kind == toolResult {
			continue
		}
		words := strings.TrimSpace(p.text.Text())
		switch {
		case p.kind == text && isAddedByClient(words):
		case slices.ContainsFunc(endings, func(start string) bool { return strings.HasPrefix(words, start) }):
			code, isNew, isAlone = "", true, true
		case isAlone:
			code, isNew, isAlone = phrase.Code(reminder.Trim(words)), true, false
		case phrase.Code(words) != code: // After a request that failed, the phrase may stand there twice.
			code, isNew = "", true
		default:
			isNew = true
		}
	}
	return code, isNew
}

func isAddedByClient(words string) bool {
	isElement := func(tag string) bool {
		return strings.HasPrefix(words, "<"+tag+">") && strings.HasSuffix(words, "</"+tag+">")
	}
	return reminder.Trim(words) == "" || slices.ContainsFunc(contextTags, isElement)
}
