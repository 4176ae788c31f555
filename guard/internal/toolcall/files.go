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

// Squeezed keys. Of those for paths, only pathKeys leave a call clearable.
const (
	pathKeys = `filepath file path paths filepaths notebookpath absolutepath targetfile directorypath dirpath
		searchdirectory searchpath`
	// sourceKeys and destinationKeys may also hold content, or something that is no file.
	sourceKeys = `files filename filenames source sources src sourcepath sourcefile srcpath oldpath frompath
		relativepath pathinproject relativeworkspacepath targetdirectory targetdirectories targetnotebook
		localpath localfile localfilepath inputpath inputfile attachment attachments attachmentpath attachmentpaths`
	destinationKeys = `destination dest dst destinationpath destpath dstpath destinationfile newpath topath
		targetpath outputpath outputfile savepath`
	remoteKeys = "remotepath remotepaths remotefile remotefilepath remotedir remotedirectory"
	// fileToolKeys hold a path only in a tool that is known to work on files.
	fileToolKeys = "dir dirs directory directories folder root rootdir rootpath basedir basepath uri"
	// filterKeys choose the files whose content a search reads.
	filterKeys = `includes includepattern includepatterns includeglob includeglobs includefiles globs globpattern
		fileglob filepattern filepatterns filefilter filemask pathsincludeglob`
	patchKeys = "patchtext patch input command diff"
)

// readString takes the paths from one string of the input. key is the nearest key above it.
func (r *reader) readString(key string, v rawjson.Value) {
	if slices.Contains(r.plainKeys, key) {
		return
	}
	r.budget.Spend(workPerKey + 10*len(key))
	kind, access, written := r.tool.kind, r.tool.access, key
	switch key = squeeze(key); {
	case wordlist.Has(pathKeys, key):
		r.addPath(facts.Path{Text: r.path(v), Access: access})
	case key == "include", kind == facts.SearchTool && access == facts.Read && key == "glob",
		access == facts.List && r.tool.clearable && (key == "glob" || key == "pattern"):
		r.addFilter(r.path(v))
	case kind == facts.PatchTool && key == "type":
		r.deletes = v.Text() == "delete_file"
	case key == "workdir" || key == "cwd":
		r.Workdirs = append(r.Workdirs, r.path(v))
	case kind == facts.PatchTool && (key == "" || wordlist.Has(patchKeys, key)):
		r.addPatch(v.Text())
	case key == "command" && !r.tool.clearable:
		r.mentions = append(r.mentions, Script{Source: v.Text()})
	case isOneLine(v) && r.readUnusualKey(key, v), mayNameAPlace(key):
		r.Unsure = true
	case len(r.plainKeys) < maxPlainKeys && isOneLine(v):
		r.plainKeys = append(r.plainKeys, written)
	}
}

const maxPlainKeys = 32

// readUnusualKey reads the keys that hold a path in some tools only. It reports whether key is one.
func (r *reader) readUnusualKey(key string, v rawjson.Value) bool {
	kind, access := r.tool.kind, r.tool.access
	isFileTool := kind != facts.UnknownTool && kind != facts.ShellTool
	switch {
	case key == "source" && access == facts.Write:
		// An editor's source is content.
		return false
	case wordlist.Has(destinationKeys, key), r.tool.twoPaths && (key == "to" || key == "target"):
		r.addPath(facts.Path{Text: r.path(v), Access: r.destinationAccess(key)})
	case wordlist.Has(sourceKeys, key), r.tool.twoPaths && key == "from",
		isFileTool && wordlist.Has(fileToolKeys, key),
		key == "" && isFileTool && kind != facts.SearchTool:
		r.addPath(facts.Path{Text: r.path(v), Access: access})
	case kind == facts.SearchTool && access == facts.Read && wordlist.Has(filterKeys, key):
		r.addFilter(r.path(v))
	case wordlist.Has(workdirKeys, key):
		r.Workdirs = append(r.Workdirs, r.path(v))
	case r.tool.fetches && wordlist.Has(remoteKeys, key):
		r.addPath(facts.Path{Text: r.path(v), Access: facts.Read})
	case (key == "uri" || key == "url") && strings.HasPrefix(v.Text(), "file://"):
		r.addPath(facts.Path{Text: r.path(v), Access: facts.Read})
	default:
		return false
	}
	return true
}

func (r *reader) destinationAccess(key string) facts.Access {
	isTarget := key == "target" || key == "targetpath"
	switch {
	case r.tool.twoPaths:
		return facts.Write
	case isTarget || r.tool.access == facts.Write:
		// With no source, the target is simply the path that the tool works on.
		return r.tool.access
	}
	return facts.Unspecified
}

// addFilter adds a pattern of file names. A search of content also gets each choice in "a,b" or "*.{a,b}".
func (r *reader) addFilter(pattern string) {
	r.addPath(facts.Path{Text: pattern, Access: r.tool.access, Glob: true})
	before, choices, after := "", pattern, ""
	if head, rest, braced := strings.Cut(pattern, "{"); braced {
		before = head
		choices, after, _ = strings.Cut(rest, "}")
	}
	if r.tool.access == facts.List || !strings.Contains(choices, ",") {
		return
	}
	for choice := range strings.SplitSeq(choices, ",") {
		if r.exceeded != facts.WithinLimits {
			return
		}
		r.addDerived(facts.Path{Text: before + strings.TrimSpace(choice) + after, Access: r.tool.access, Glob: true})
	}
}

// mayNameAPlace reports whether a key that we do not read could send the tool somewhere else.
func mayNameAPlace(key string) bool {
	if strings.HasSuffix(key, "text") || strings.HasSuffix(key, "content") {
		return false
	}
	return wordlist.AnyWithin("path dir folder file root dest url uri glob include", key)
}

// isOneLine tells a path from content, under a key such as "source" that may hold either.
func isOneLine(v rawjson.Value) bool {
	const longestPath = 4096
	return len(v) <= longestPath && !strings.Contains(string(v), `\n`)
}

func (r *reader) path(v rawjson.Value) string {
	if r.pathBytes += len(v); r.pathBytes > facts.MaxPathBytes {
		r.fail(facts.PathBytes)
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
	r.budget.Spend(workPerValue + 4*workPerByte*len(p.Text))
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

const workPerPatchByte, workPerPatchLine = 1, 15

func (r *reader) addPatch(text string) {
	r.budget.Spend(workPerPatchByte*len(text) + workPerPatchLine*strings.Count(text, "\n"))
	for _, p := range patch.Files(text) {
		r.addDerived(p)
	}
}

// addDerived adds a path that was found inside a string, and counts it towards the input's bounds.
func (r *reader) addDerived(p facts.Path) {
	if r.pathBytes += len(p.Text); r.pathBytes > facts.MaxPathBytes {
		r.fail(facts.PathBytes)
	}
	if r.nodes++; r.nodes > facts.MaxInputNodes {
		r.fail(facts.InputNodes)
	}
	r.addPath(p)
}
