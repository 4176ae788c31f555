package history

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/patch"
)

// verb is what a call does with a file, or shows of it.
type verb uint8

const (
	// setsText says that the file now has text.
	setsText verb = iota
	// copies says that it now has what from had.
	copies
	// changesUnseen says that it changed in a way that is not known.
	changesUnseen
	// removes takes away a file, or a directory with all that it holds.
	removes
	// The verbs from here on build on what the file held.
	appends
	edits
	patches
	// mayTouch hands the file to a program that is not known. Most only read it.
	mayTouch
)

// change is one thing that a call does with one path.
type change struct {
	verb verb
	// path and from are resolved. With glob, path is a pattern.
	path, from string
	glob       bool
	// text is the whole text, the appended text, or what an edit puts in the place of old.
	text, old string
	// every says that an edit replaces each occurrence.
	every bool
	hunks []patch.Hunk
	// partly says that text has parts that are not known.
	partly bool
	// byCommand says that a shell command makes it, and no file tool.
	byCommand bool
}

// version is what is known of a file at one point of the conversation.
type version struct {
	text string
	// whole says that text is all of the file. Otherwise it is some of its lines, or none.
	whole bool
}

// maxText stops edits from growing a text without end. The guard reads less than this of any file.
const maxText = 2 * MaxValue

// applyTo returns the version after a change that builds on the one before.
func (c *change) applyTo(v version) (after version, applied bool) {
	switch c.verb {
	case appends:
		v.text, v.whole, applied = v.text+c.text, v.whole && !c.partly, true
	case edits:
		v.text, applied = c.edit(v.text)
	default:
		v.text, applied = patch.Apply(v.text, c.hunks)
	}
	if applied && len(v.text) <= maxText {
		return v, true
	}
	// The old text may be what the change has just put right, so only the new lines are left.
	return version{text: c.newLines()}, false
}

func (c *change) edit(text string) (string, bool) {
	count := strings.Count(text, c.old)
	switch {
	case count == 0:
		// opencode forgives the white space around lines.
		return patch.Apply(text, []patch.Hunk{{Old: splitLines(c.old), New: splitLines(c.text)}})
	case count > 1 && !c.every, count > maxText/max(1, len(c.text)):
		return "", false
	}
	return strings.ReplaceAll(text, c.old, c.text), true
}

func splitLines(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// newLines is what a change adds at the top level of a file. An indented line belongs to a function or a
// branch that is out of sight, and may never run.
func (c *change) newLines() string {
	pieces := []string{c.text}
	for _, hunk := range c.hunks {
		pieces = append(pieces, patch.Text(hunk.Added))
	}
	var text strings.Builder
	for _, piece := range pieces {
		if piece = strings.Trim(piece, "\n"); piece != "" && piece[0] != ' ' && piece[0] != '\t' {
			text.WriteString(piece + "\n")
		}
	}
	return text.String()
}

// normalizeText gives a text the line ends that edits are matched on.
func normalizeText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}
