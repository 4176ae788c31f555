package toolcall

import (
	"net/url"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/patch"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Names of tools and keys, squeezed.
const (
	readTools   = "read readfile readmanyfiles view viewfile viewimage notebookread"
	writeTools  = "write writefile writetofile create createfile edit editfile multiedit notebookedit replace strreplace searchreplace replacefilecontent multireplacefilecontent"
	deleteTools = "delete deletefile"
	grepTools   = "grep grepsearch rg searchfilecontent"
	globTools   = "glob find findbyname"
	listTools   = "ls list listdir listdirectory"
	patchTools  = "applypatch applypatchcall patch"

	pathKeys = "filepath file path paths filepaths notebookpath absolutepath targetfile directorypath dirpath searchdirectory searchpath"
	// Tools that we do not know also move and copy.
	otherPathKeys = "files filename source destination src dest sourcepath destinationpath oldpath newpath targetpath outputpath"
	patchKeys     = "patchtext patch input command diff"
)

func fileToolNamed(name string) (facts.Kind, facts.Access) {
	switch {
	case wordlist.Has(readTools, name):
		return facts.ReadTool, facts.Read
	case wordlist.Has(writeTools, name):
		return facts.WriteTool, facts.Write
	case wordlist.Has(deleteTools, name):
		return facts.WriteTool, facts.Delete
	case wordlist.Has(grepTools, name):
		return facts.SearchTool, facts.Read
	case wordlist.Has(globTools, name), wordlist.Has(listTools, name):
		return facts.SearchTool, facts.List
	case wordlist.Has(patchTools, name):
		return facts.PatchTool, facts.Write
	}
	return facts.UnknownTool, facts.Unspecified
}

func (r *reader) readFileTool(name string, input rawjson.Value) {
	kind, access := fileToolNamed(name)
	r.Kind, r.Unsure = kind, kind == facts.UnknownTool
	deletes := false
	r.walk("", input, 0, func(key string, v rawjson.Value) {
		switch key = squeeze(key); {
		case wordlist.Has(pathKeys, key), kind == facts.UnknownTool && wordlist.Has(otherPathKeys, key) && isOneLine(v):
			r.addPath(facts.Path{Text: r.path(v), Access: access})
		case key == "include", kind == facts.SearchTool && (key == "glob" || key == "pattern" && access == facts.List):
			r.addPath(facts.Path{Text: r.path(v), Access: access, Glob: true})
		case kind == facts.PatchTool && key == "type":
			deletes = v.Text() == "delete_file"
		case key == "workdir" || key == "cwd":
			r.Workdir = r.path(v)
		case kind == facts.PatchTool && (key == "" || wordlist.Has(patchKeys, key)):
			r.addPatch(v.Text())
		case kind == facts.UnknownTool && key == "command":
			r.Scripts = append(r.Scripts, Script{Source: v.Text()})
		case mayNameAPlace(key):
			r.Unsure = true
		}
	})
	for i := 0; deletes && i < len(r.Paths); i++ {
		r.Paths[i].Access = facts.Delete
	}
	if kind == facts.SearchTool && r.SearchRoot == "" {
		r.addPath(facts.Path{Text: ".", Access: access})
	}
	r.Unsure = r.Unsure || len(r.Paths) == 0
}

// mayNameAPlace reports whether a key that we do not read could send the tool somewhere else.
func mayNameAPlace(key string) bool {
	if strings.HasSuffix(key, "text") || strings.HasSuffix(key, "content") {
		return false
	}
	return slices.ContainsFunc([]string{"path", "dir", "folder", "file", "root", "dest", "url", "uri", "glob", "include"},
		func(part string) bool { return strings.Contains(key, part) })
}

// isOneLine tells a path from content, under a key such as "source" that may hold either.
func isOneLine(v rawjson.Value) bool {
	const longestPath = 4096
	return len(v) <= longestPath && !strings.Contains(string(v), `\n`)
}

func (r *reader) path(v rawjson.Value) string {
	if r.pathBytes += len(v); r.pathBytes > facts.MaxPathBytes {
		r.fail(facts.InputString)
		return ""
	}
	return v.Text()
}

func (r *reader) addPath(p facts.Path) {
	if address, ok := strings.CutPrefix(p.Text, "file://"); ok {
		// A client may take it for a URL, or for a directory named "file:".
		p.Text, r.Unsure = pathOfFileURL(address), true
	}
	if p.Text == "" {
		return
	}
	if r.Kind == facts.SearchTool && !p.Glob {
		r.SearchRoot = p.Text
	}
	r.Paths = append(r.Paths, p)
	// Some clients trim a path, and some do not.
	if trimmed := strings.TrimSpace(p.Text); trimmed != p.Text && trimmed != "" {
		p.Text = trimmed
		r.Paths = append(r.Paths, p)
	}
}

// pathOfFileURL drops the host from what follows "file://", and undoes the escapes.
func pathOfFileURL(address string) string {
	if i := strings.IndexByte(address, '/'); i > 0 && !strings.ContainsAny(address[:i], "~:$") {
		address = address[i:]
	}
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}

func (r *reader) addPatch(text string) {
	for _, p := range patch.Files(text) {
		if r.pathBytes += len(p.Text); r.pathBytes > facts.MaxPathBytes {
			r.fail(facts.InputString)
		}
		if r.nodes++; r.nodes > facts.MaxInputNodes {
			r.fail(facts.InputNodes)
		}
		r.addPath(p)
	}
}
