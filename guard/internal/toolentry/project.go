package toolentry

import (
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
)

// Where is the place of a call, for the entries that name a project.
type Where struct {
	Paths *paths.Resolver
	// Dirs are those in which the call may run.
	Dirs []string
	// Disk follows links. It may be nil.
	Disk interface{ Resolve(path string) string }
}

// holds applies an entry's project. Where that is in doubt, only an entry that stops the call holds.
func (w *Where) holds(e *Entry, dependsOnDir bool) bool {
	r := w.Paths
	if e.Project == "" || !r.WorkspaceKnown {
		return e.Project == "" || e.Effect.Stops()
	}
	project, workspace := e.Project, w.RealPath(r.Workspace)
	if rel, inHome := r.HomeRel(r.Workspace); inHome && project[0] == '~' {
		// A gateway may know the user's home only from the workspace's path.
		project = r.Workspace[:len(r.Workspace)-len(rel)] + project[1:]
	}
	project = w.RealPath(r.Abs("/", project))
	mayRunInside, runsThere := false, true
	for _, dir := range w.Dirs {
		rel, inside := r.Rel(project, w.RealPath(dir))
		mayRunInside, runsThere = mayRunInside || inside, runsThere && inside && rel == ""
	}
	switch {
	case e.Effect.Stops():
		return mayRunInside || r.Within(project, workspace)
	case e.Effect == Allow && dependsOnDir:
		// "rm -rf data" is another command in each directory, so the exception names the one that it is for.
		return runsThere && r.Within(workspace, project)
	}
	return r.Equal(project, workspace)
}

// RealPath follows the links in a resolved path, if there is a disk.
func (w *Where) RealPath(abs string) string {
	if w.Disk == nil || paths.HasMark(abs) {
		return abs
	}
	return w.Paths.Abs("/", w.Disk.Resolve(abs))
}

// DependsOnDir reports whether the same call would do something else in another directory.
func DependsOnDir(r *toolcall.Request, isShell bool) bool {
	for i := range r.Paths {
		if IsFileTool(r) && !paths.IsAbs(r.Paths[i].Text) {
			return true
		}
	}
	return isShell
}
