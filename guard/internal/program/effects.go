package program

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// apply records what follows from one word having this role.
func (r *reading) apply(role Role, w placedWord) {
	switch role {
	case Text, Name, Number:
	case AnyPath, Unknown:
		r.Routine = false
		r.Unaccounted = r.Unaccounted || role == Unknown
		r.unknown = append(r.unknown, w)
	case Task, TaskOrCommand:
		r.applyTask(role, w)
	case Script:
		r.Wraps = true
		r.addRun(facts.Run{Kind: facts.RunSource, Language: facts.ShellSource, Words: []facts.Word{w.Word}})
	case Code:
		r.addRun(facts.Run{Kind: facts.RunSource, Language: r.Interprets, Words: []facts.Word{w.Word}})
	case CodeFile:
		r.apply(AnyPath, w)
		r.addRun(facts.Run{Kind: facts.RunFile, Language: r.Interprets, Words: []facts.Word{w.Word}})
	case Module:
		r.apply(AnyPath, w)
		r.addRun(facts.Run{Kind: facts.LoadModule, Language: r.Interprets, Words: []facts.Word{w.Word}})
	default:
		r.applyPath(role, w)
	}
}

func (r *reading) applyPath(role Role, w placedWord) {
	switch {
	case role == Directory:
		r.addEffect(facts.Effect{Access: facts.Enter, Path: w.Word})
		r.RunsIn = r.fromCommandDir(w.Word)
	case role == Select:
		w.Glob = true
		r.Effects = append(r.Effects, facts.Effect{Access: facts.Select, Path: w.Word})
	case role == Edit:
		r.applyPath(Read, w)
		r.applyPath(Write, w)
	case role == Pathspec:
		r.applyPathspec(facts.Read, w.Word)
	case role == PathspecName:
		r.applyPathspec(facts.Query, w.Word)
	case r.row.RemotePaths && paths.IsRemote(w.Text):
		r.apply(AnyPath, w)
	case w.Text == "-" && (role == Read || accessOf[role].Writes()):
		// To most programs this is a standard stream, but some would make a file of that name.
		r.routineIf(role == Read)
	default:
		r.addEffect(facts.Effect{Access: accessOf[role], Path: w.Word, Fills: role == WriteInto})
	}
}

func (r *reading) addEffect(effect facts.Effect) {
	if effect.Path.Text == "" {
		r.Routine = false
		return
	}
	if r.Cmdlet {
		// To PowerShell either slash separates, on every system.
		effect.Path.Text = strings.ReplaceAll(effect.Path.Text, `\`, "/")
	}
	effect.Path = r.fromCommandDir(effect.Path)
	r.Effects = append(r.Effects, effect)
}

func (r *reading) addImplied(access facts.Access) {
	r.addEffect(facts.Effect{Access: access, Path: facts.Lit("."), Implied: true, Fills: access == facts.WriteInto})
}

// maxJoinedBytes bounds the text that joining one path to many others may make. Past it, the first is unknown.
const maxJoinedBytes = 1 << 18

// fromCommandDir spells a path from the command's directory, where an option has moved the program to another.
func (r *reading) fromCommandDir(w facts.Word) facts.Word {
	dir := r.RunsIn.Text
	switch {
	case dir == "" || paths.IsAbs(w.Text) || strings.HasPrefix(w.Text, "~") || paths.IndexMark(w.Text) == 0:
		return w
	case w.Text == ".":
		return r.RunsIn
	case len(dir)*len(r.words) > maxJoinedBytes:
		dir, r.Routine = paths.Variable, false
	}
	if paths.HasMark(dir) {
		// The source text of the path's start says which variable it came from.
		w.Raw = r.RunsIn.Raw
	}
	w.Text, w.Glob = dir+"/"+w.Text, w.Glob || r.RunsIn.Glob
	return w
}

// arriveAt records a copy or a move of the operands. Whether the destination is a
// directory is not known, so both readings are recorded. sourcesFrom is the first of their effects.
func (r *reading) arriveAt(destination facts.Word, sourcesFrom int) {
	if r.row.RemotePaths && paths.IsRemote(destination.Text) {
		r.apply(AnyPath, placedWord{destination, len(r.words)})
		return
	}
	sources := r.sourcesOf(destination, sourcesFrom)
	effect := facts.Effect{Access: facts.WriteInto, Path: destination}
	effect.Fills = slices.ContainsFunc(sources, r.standsForContent) ||
		r.Has("--no-target-directory") || r.Program == "ln" && r.Has("-n -h")
	if len(path.Ext(destination.Text)) > 1 {
		effect.Access = facts.Write
	}
	if len(sources) == 1 {
		effect.From = sources[0]
	}
	r.routineIf(!destination.Glob && len(sources) > 0)
	r.addEffect(effect)
	if len(destination.Text)*len(sources) > maxJoinedBytes {
		r.Routine = false
		return
	}
	for _, source := range sources {
		name := paths.Base(source[strings.LastIndexByte(source, ':')+1:])
		arrival := facts.Word{Text: destination.Text + "/" + name, Raw: destination.Raw}
		r.addEffect(facts.Effect{Access: facts.Write, Path: arrival, From: source, Maybe: true, Fills: true})
	}
}

func (r *reading) sourcesOf(destination facts.Word, firstEffect int) []string {
	var sources []string
	for _, effect := range r.Effects[firstEffect:] {
		if access := effect.Access; access != facts.Read && access != facts.Move {
			continue
		}
		source := effect.Path.Text
		sources = append(sources, source)
		// A copy of /dev/null empties a file, and a name with no extension may be a directory with anything in it.
		r.routineIf(!effect.Path.Glob && source != "/dev/null" &&
			(effect.Access != facts.Move || len(path.Ext(source)) > 1))
	}
	for _, o := range r.operands {
		if r.row.RemotePaths && paths.IsRemote(o.Text) && o.Word != destination {
			sources = append(sources, o.Text)
		}
	}
	return sources
}

// standsForContent reports whether copying a source brings what it holds, and not the thing itself.
func (r *reading) standsForContent(source string) bool {
	return wordlist.Has(". *", path.Base(source)) || r.row.RemotePaths && strings.HasSuffix(source, "/")
}
