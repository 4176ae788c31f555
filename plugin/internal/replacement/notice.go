package replacement

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/inert"
	"github.com/interlock-dev/interlock/internal/phrase"
)

// More lines than this could scroll the start of the call out of sight.
const maxShownLines = 30

// Notice is the Markdown that the user reads in the place of the call.
func (b Block) Notice() string {
	d := b.Decision
	shown, isCut := b.shownCall()
	parts := []string{"**Interlock blocked this call** (" + escapeMarkdown(d.Rule) + ")"}
	if shown != "" {
		parts = append(parts, fenced(shown))
	}
	if isCut {
		parts = append(parts, "That is only the start of the call.")
	}
	if isCut && d.Subject != "" {
		parts = append(parts, "It was stopped for this part:", fenced(inert.Lines(d.Subject)))
	}
	parts = append(parts, escapeMarkdown(d.Reason), b.nextStep())
	if help := b.help(escapeMarkdown); help != "" {
		parts = append(parts, help)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// shownCall is all of the call, and not only the part that a rule matched, since all of it may be let through.
func (b Block) shownCall() (text string, isCut bool) {
	if b.Call.Input == nil {
		return "", false
	}
	text = grant.Command(b.Call)
	if text == "" {
		text = inert.Line(b.Call.Tool[:min(len(b.Call.Tool), maxTool)]) + "\n" + grant.Describe(b.Call)
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	isCut = len(lines) > maxShownLines || strings.HasSuffix(text, "…")
	return inert.Lines(strings.Join(lines[:min(len(lines), maxShownLines)], "\n")), isCut
}

func (b Block) nextStep() string {
	code := grant.Code(b.Fingerprint)
	atTerminal := "run `interlock allow " + code + "` in a terminal"
	switch {
	case b.InChat && b.AtTerminal:
		return "To let it run once, type `" + phrase.For(code) + "` here and nothing else, or " + atTerminal + "."
	case b.InChat:
		return "To let it run once, type `" + phrase.For(code) + "` here and nothing else."
	case b.AtTerminal:
		return "To let it run once, " + atTerminal + ", and tell the agent to try again."
	case !grant.Covers(b.Decision):
		return "This block cannot be lifted. If you want it done, do it yourself."
	}
	return "If you want it done, do it yourself, or have the gateway's policy changed."
}

// fenced makes a code block with a fence that nothing in the text can close.
func fenced(text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + text + "\n" + fence
}

// escapeMarkdown escapes all markup but code spans, because a reason may quote the names of files.
func escapeMarkdown(text string) string {
	var out strings.Builder
	hasSpans, inSpan := strings.Count(text, "`")%2 == 0 && !strings.Contains(text, "``"), false
	for _, r := range inert.Line(text) {
		if r == '`' && hasSpans {
			inSpan = !inSpan
		} else if !inSpan && strings.ContainsRune("\\`*_[]<>~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
