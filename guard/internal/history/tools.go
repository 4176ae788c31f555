package history

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/codemode"
	"github.com/interlock-dev/interlock/guard/internal/patch"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// reading is what one call does if it starts in one directory.
type reading struct {
	files *Files
	dir   string
	// outcome is the zero value for a call that has not run.
	outcome outcome
	// nested says that a program in code mode makes the call.
	nested bool

	changes  []change
	commands []*facts.Command
	// hasUnknownEffects says that the call may do more than these.
	hasUnknownEffects bool
}

func (r *reading) add(c change) {
	const workPerChange = 500
	r.files.Paths.Work.Spend(workPerChange)
	r.changes = append(r.changes, c)
}

func (r *reading) abs(path string) string { return r.files.Paths.Abs(r.dir, path) }

// unwrap returns the object that Chat Completions and Responses write into a string.
func unwrap(input rawjson.Value) rawjson.Value {
	if inner := rawjson.Trim(rawjson.Unescape(input.Escaped())); inner.IsObject() && rawjson.Valid(inner) {
		return inner
	}
	return input
}

func (r *reading) read(tool string, input rawjson.Value) {
	const workPerCall = 5000
	r.files.Paths.Work.Spend(workPerCall + workPerReadByte*(len(input)+len(r.outcome.output)))
	switch kind := kindOf(tool); {
	case kind.namesOneFile() && fileNameIn(input) != "":
		r.readFileTool(tool, input)
	case kind == patchTool:
		text := cmp.Or(input.Text(), input.Get("patchText").Text(), input.Get("input").Text())
		if !r.readPatch(r.dir, text) {
			r.readRequest(toolcall.Read(tool, input, nil, r.files.Paths.Work))
		}
	default:
		r.readRequest(toolcall.Read(tool, input, r.files.ShellTools, r.files.Paths.Work))
	}
}

// member returns an argument by the name that Claude Code gives it, or by opencode's.
func member(input rawjson.Value, claude, opencode string) rawjson.Value {
	if v := input.Get(claude); v.Present() {
		return v
	}
	return input.Get(opencode)
}

func fileNameIn(input rawjson.Value) string {
	return cmp.Or(member(input, "file_path", "filePath").Text(), input.Get("path").Text())
}

func (r *reading) readFileTool(tool string, input rawjson.Value) {
	path := r.abs(fileNameIn(input))
	switch kind := kindOf(tool); {
	case tool == plainReadTool:
		if isWholePlainRead(input, r.outcome.output) {
			r.add(change{verb: setsText, path: path, text: normalizeText(r.outcome.output)})
		}
	case kind == readTool:
		offset, _ := input.Get("offset").Index()
		if text, whole := numberedText(r.outcome.output, input.Get("limit")); whole && offset <= 1 {
			r.add(change{verb: setsText, path: path, text: text})
		}
	case kind == writeTool:
		if content := input.Get("content"); content.IsString() {
			r.add(change{verb: setsText, path: path, text: normalizeText(content.Text())})
		} else {
			r.add(change{verb: changesUnseen, path: path})
		}
	default:
		list := input.Get("edits")
		for _, edit := range list.Items() {
			r.readEdit(path, edit)
		}
		if !list.IsArray() {
			r.readEdit(path, input)
		}
	}
}

func (r *reading) readEdit(path string, edit rawjson.Value) {
	old := member(edit, "old_string", "oldString")
	c := change{
		verb: edits, path: path,
		old: normalizeText(old.Text()), text: normalizeText(member(edit, "new_string", "newString").Text()),
		every: member(edit, "replace_all", "replaceAll").IsTrue() || edit.Get("allow_multiple").IsTrue(),
	}
	switch {
	case !old.IsString():
		c.verb = changesUnseen
	case c.old == "":
		// This is how an edit creates a file.
		c.verb = setsText
	}
	r.add(c)
}

// readPatch reports whether text is an apply_patch document.
func (r *reading) readPatch(dir, text string) bool {
	const workPerLine = 100
	r.files.Paths.Work.Spend(workPerLine * strings.Count(text, "\n"))
	sections := patch.Sections(text)
	if r.outcome.patchFailed {
		return len(sections) > 0
	}
	partlyKnown := paths.HasMark(text)
	for _, s := range sections {
		path := r.files.Paths.Abs(dir, s.Path)
		switch {
		case s.Verb == patch.Delete:
			r.add(change{verb: removes, path: path})
		case partlyKnown:
			r.add(change{verb: changesUnseen, path: path})
		case s.Verb == patch.Update:
			r.add(change{verb: patches, path: path, hunks: s.Hunks})
		case len(s.Hunks) == 0:
			r.add(change{verb: setsText, path: path})
		default:
			r.add(change{verb: setsText, path: path, text: normalizeText(patch.Text(s.Hunks[0].New))})
		}
		if to := r.files.Paths.Abs(dir, s.MoveTo); s.MoveTo != "" && to != path {
			r.add(change{verb: copies, path: to, from: path})
			r.add(change{verb: removes, path: path})
		}
	}
	return len(sections) > 0
}

func (r *reading) readRequest(request toolcall.Request) {
	if len(request.Workdirs) > 0 {
		defer func(dir string) { r.dir = dir }(r.dir)
		r.dir = r.abs(request.Workdirs[0])
	}
	r.hasUnknownEffects = r.hasUnknownEffects || request.MayChangeAnyFile()
	for _, p := range request.Paths {
		switch {
		case p.Glob:
		case p.Access == facts.Unspecified:
			r.add(change{verb: mayTouch, path: r.abs(p.Text)})
		case p.Access.Removes():
			r.add(change{verb: removes, path: r.abs(p.Text)})
		case p.Access.Writes():
			r.add(change{verb: changesUnseen, path: r.abs(p.Text)})
		}
	}
	if request.JavaScript != "" && !r.nested {
		r.readCodeMode(request.JavaScript)
	}
	if request.Kind == facts.ShellTool && len(request.Scripts) > 0 {
		r.readShell(request.Scripts)
	}
}

func (r *reading) readCodeMode(source string) {
	program := codemode.Read(source, r.files.Paths.Work)
	if len(program.Calls) != 1 {
		// There is no telling which call printed what.
		r.outcome.printed = false
	}
	r.nested, r.hasUnknownEffects = true, r.hasUnknownEffects || !program.Understood
	for _, call := range program.Calls {
		r.read(call.Tool, call.Input)
	}
}
