package request

import (
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

const (
	// An environment block's fields lie within this much of its start.
	blockWindow = 4 << 10
	// A block opens within this much of the start of its text.
	openingWindow = 48
	maxPath       = 1 << 10

	reminderOpen, reminderClose = "<system-reminder>", "</system-reminder>"

	primaryLabel = "Primary working directory: "
)

var (
	// These two lack their first letter, because clients write it in either case.
	blockTitle     = newNeedle("nvironment")
	directoryLabel = newNeedle("orking directory: ")

	agentFiles = []*needle{
		newNeedle(".claude/projects/"),
		newNeedle(".codex/skills/"),
		newNeedle(`.claude\\projects\\`),
		newNeedle(`.codex\\skills\\`),
	}
)

// block is what a client's environment block says.
type block struct {
	root, dir       string
	trusted         []string
	caseInsensitive bool
}

func window(escaped []byte, from int) string {
	return string(rawjson.Unescape(escaped[from:min(len(escaped), from+blockWindow)]))
}

// leadingBlock reads a block that opens a text. One further in may be a
// quotation, or part of a file from the repository.
func leadingBlock(escaped []byte) block {
	if blockTitle.index(escaped[:min(len(escaped), openingWindow)]) < 0 {
		return block{}
	}
	text := strings.TrimSpace(strings.TrimPrefix(window(escaped, 0), reminderOpen))
	switch {
	case strings.HasPrefix(text, "# Environment"):
		return listedBlock(text)
	case strings.HasPrefix(text, "<environment_context>"):
		return codexBlock(text)
	}
	return block{}
}

// promptBlock finds the block in a system prompt, where opencode and older
// versions of Claude Code put it.
func promptBlock(escaped []byte) block {
	at := directoryLabel.index(escaped)
	if at < 0 {
		return block{}
	}
	return listedBlock(window(escaped, max(0, at+len(directoryLabel.text)-len(primaryLabel))))
}

// listedBlock reads lines of "Label: value".
func listedBlock(text string) block {
	var b block
	listing := false
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "- ")
		if listing = listing && isAbsolute(line); listing {
			b.trusted = append(b.trusted, line)
			continue
		}
		if b.dir != "" && (line == "" || line[0] == '<' || line[0] == '#') {
			break
		}
		// A notice is cut from the raw body, so the quote that ends its JSON string may follow the
		// path.
		line, _, _ = strings.Cut(line, `"`)
		switch label, value, _ := strings.Cut(line, ": "); label {
		case "Primary working directory", "Working directory":
			b.dir, _, _ = strings.Cut(value, " (was ")
		case "Workspace root folder":
			b.root = value
		case "Additional working directories:":
			listing = true
		case "Platform":
			b.caseInsensitive = value == "darwin" || value == "win32"
		}
	}
	return b.checked()
}

func codexBlock(text string) block {
	var b block
	if dirs := elements(text, "cwd"); len(dirs) > 0 {
		b.dir = dirs[0]
	}
	b.trusted = elements(text, "root")
	return b.checked()
}

func elements(text, tag string) []string {
	var contents []string
	for _, part := range strings.Split(text, "<"+tag+">")[1:] {
		if content, _, closed := strings.Cut(part, "</"+tag+">"); closed {
			contents = append(contents, xmlEntities.Replace(content))
		}
	}
	return contents
}

var xmlEntities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'")

// checked keeps only the usable paths. It copies them, so that the text that they were cut from can be
// freed.
func (b block) checked() block {
	if !isAbsolute(b.dir) {
		return block{}
	}
	b.dir = strings.Clone(b.dir)
	// Outside a repository, opencode gives "/" as the root.
	if !holds(b.root, b.dir) {
		b.root = b.dir
	}
	return b
}

func isAbsolute(path string) bool {
	return len(path) <= maxPath &&
		(strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`) || len(path) > 2 && path[1] == ':')
}

// holds reports whether dir is root or lies below it. "/" holds nothing.
func holds(root, dir string) bool {
	rest, below := strings.CutPrefix(dir, root)
	return below && len(root) > 1 && (rest == "" || rest[0] == '/' || rest[0] == '\\')
}

// impliedHome finds the home in the path of an agent's own files.
func impliedHome(escaped []byte) string {
	for _, marker := range agentFiles {
		if at := marker.index(escaped); at > 0 {
			before := string(rawjson.Unescape(escaped[max(0, at-maxPath):at]))
			home := strings.TrimRight(before[strings.LastIndexAny(before, "`\n")+1:], `/\`)
			if isAbsolute(home) {
				return strings.Clone(home)
			}
		}
	}
	return ""
}
