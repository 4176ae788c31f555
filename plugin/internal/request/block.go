package request

import (
	"bytes"
	"strings"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/reminder"
)

const (
	// An environment block's fields lie within this much of its start.
	blockWindow = 4 << 10
	// A block opens within this much of the start of its text.
	openingWindow = 48
	maxPath       = 1 << 10

	primaryLabel = "Primary working directory: "

	geminiOpening = "<session_context>"
)

var (
	// These two lack their first letter, because clients write it in either case.
	blockTitle     = newNeedle("nvironment")
	directoryLabel = newNeedle("orking directory: ")
	clineLabel     = newNeedle(". Working Directory: ")

	agentFiles = []*needle{
		newNeedle(".claude/projects/"),
		newNeedle(".codex/skills/"),
		newNeedle(`.claude\\projects\\`),
		newNeedle(`.codex\\skills\\`),
	}
)

// block is what a client's environment block says.
type block struct {
	root, dir, home string
	trusted         []string
	caseInsensitive bool
}

func window(escaped []byte, from int) string {
	return string(rawjson.Unescape(escaped[from:min(len(escaped), from+blockWindow)]))
}

// leadingBlock reads a block that opens a text. One further in may be a
// quotation, or part of a file from the repository.
func leadingBlock(escaped []byte) block {
	if bytes.HasPrefix(escaped, []byte(geminiOpening)) {
		return geminiBlock(window(escaped, 0))
	}
	if blockTitle.index(escaped[:min(len(escaped), openingWindow)]) < 0 {
		return block{}
	}
	text := strings.TrimSpace(strings.TrimPrefix(window(escaped, 0), reminder.Open))
	switch {
	case strings.HasPrefix(text, "# Environment"):
		return listedBlock(text)
	case strings.HasPrefix(text, "<environment_context>"):
		return codexBlock(text)
	}
	return block{}
}

// promptBlock finds the block in a system prompt, where opencode, Cline and older
// versions of Claude Code put it.
func promptBlock(escaped []byte) block {
	at := directoryLabel.index(escaped)
	if at < 0 {
		return clineBlock(escaped)
	}
	return listedBlock(window(escaped, max(0, at+len(directoryLabel.text)-len(primaryLabel))))
}

// clineBlock reads the last line of Cline's <env>.
func clineBlock(escaped []byte) block {
	at := clineLabel.index(escaped)
	if at < 0 {
		return block{}
	}
	dir, rest, _ := strings.Cut(window(escaped, at+len(clineLabel.text)), "\n")
	if !strings.HasPrefix(rest, "</env>") {
		return block{}
	}
	return block{dir: dir}.usable()
}

// geminiBlock reads Gemini CLI's lines up to its list of directories. The project's own text follows that.
func geminiBlock(text string) block {
	var b block
	head, list, _ := strings.Cut(text, "\n- **Workspace Directories:**\n")
	if strings.Contains(head, "\n\n") {
		return block{}
	}
	for line := range strings.Lines(list) {
		dir, listed := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "  - ")
		if !listed || !isAbsolute(dir) || !strings.HasSuffix(line, "\n") {
			break
		}
		if b.dir == "" {
			b.dir = dir
		} else {
			b.trusted = append(b.trusted, dir)
		}
	}
	for line := range strings.Lines(head) {
		switch label, value, _ := strings.Cut(strings.TrimSpace(line), ": "); label {
		case "My operating system is":
			b.caseInsensitive = ignoresCase(value)
		case "The project's temporary directory is":
			if home, _, found := strings.Cut(value, ".gemini"); found && isAbsolute(home) {
				b.home = strings.Clone(strings.TrimRight(home, `/\`))
			}
		}
	}
	return b.usable()
}

func ignoresCase(platform string) bool { return platform == "darwin" || platform == "win32" }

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
			b.caseInsensitive = ignoresCase(value)
		}
	}
	return b.usable()
}

func codexBlock(text string) block {
	var b block
	if dirs := elements(text, "cwd"); len(dirs) > 0 {
		b.dir = dirs[0]
	}
	b.trusted = elements(text, "root")
	return b.usable()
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

// usable is the empty block unless the directory is absolute. It copies that path, so that the text that it
// was cut from can be freed.
func (b block) usable() block {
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
