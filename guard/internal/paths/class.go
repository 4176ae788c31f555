package paths

import "strings"

// Class says where a path lies.
type Class uint8

// The classes. Globs count as ordinary names: "/etc/*" is Outside.
const (
	// Outside is everything that no other class names, the rest of home too.
	Outside Class = iota
	// Unresolved holds a mark.
	Unresolved
	// Root is "/" or the root of a drive.
	Root
	// Home is a home directory itself.
	Home
	// Workspace is the workspace or a trusted directory itself.
	Workspace
	// Inside is below the workspace or a trusted directory.
	Inside
	// TempRoot is a temporary directory itself, such as /tmp.
	TempRoot
	// Temp is below a temporary directory, and neither is nor holds the workspace or home.
	Temp
)

// Class classifies a resolved path.
func (r *Resolver) Class(p string) Class {
	if HasMark(p) {
		return Unresolved
	}
	if IsRoot(p) {
		return Root
	}
	homeRel, inHome := r.HomeRel(p)
	if inHome && homeRel == "" {
		return Home
	}
	if rel, ok := r.WorkspaceRel(p); ok {
		if rel == "" {
			return Workspace
		}
		return Inside
	}
	rel, ok := r.TempRel(p)
	switch {
	case !ok:
		return Outside
	case rel == "":
		return TempRoot
	case r.Within(p, r.Workspace), r.Within(p, r.Home),
		inHome && !r.Windows && !hasDrive(p) && !r.Within(r.Home, r.TempDir):
		return Outside
	}
	return Temp
}

// IsRoot reports whether a resolved path is "/" or the root of a drive.
func IsRoot(p string) bool { return p == "/" || len(p) == 3 && hasDrive(p) }

// WorkspaceRel returns p relative to the workspace or trusted directory that holds it.
func (r *Resolver) WorkspaceRel(p string) (rel string, ok bool) {
	if rel, ok = r.Rel(r.Workspace, p); ok {
		return rel, true
	}
	for _, dir := range r.trusted {
		if rel, ok = r.Rel(dir, p); ok {
			return rel, true
		}
	}
	return "", false
}

// HomeRel returns p relative to home. With no known home, the usual places count.
func (r *Resolver) HomeRel(p string) (rel string, ok bool) {
	if rel, ok = r.Rel(r.Home, p); ok || r.HomeKnown {
		return rel, ok
	}
	return r.UsualHomeRel(p)
}

// UsualHomeRel returns p relative to the home of any user.
func (r *Resolver) UsualHomeRel(p string) (rel string, ok bool) {
	if rel, ok = r.Rel("/root", p); ok {
		return rel, true
	}
	if p = fromGitBash(p); hasDrive(p) {
		p = p[2:]
	}
	top, rest, _ := strings.Cut(strings.TrimPrefix(p, "/"), "/")
	if rest == "" || !r.Equal(top, "home") && !strings.EqualFold(top, "Users") {
		return "", false
	}
	_, rel, _ = strings.Cut(rest, "/")
	return rel, true
}

var tempDirs = [...]string{
	"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders",
	"/dev/shm", "C:/Windows/Temp", "C:/Temp",
}

// TempRel returns p relative to the temporary directory that holds it.
func (r *Resolver) TempRel(p string) (rel string, ok bool) {
	if rel, ok = r.Rel(r.TempDir, p); ok {
		return rel, true
	}
	for _, dir := range tempDirs {
		if rel, ok = r.Rel(dir, p); ok {
			return rel, true
		}
	}
	if hasDrive(p) {
		if rel, ok = r.UsualHomeRel(p); ok {
			return r.Rel("C:/AppData/Local/Temp", "C:/"+rel)
		}
	}
	return "", false
}

// WorkspaceIsBroad reports whether the workspace is a root, home or above
// home, so that being inside it proves nothing.
func (r *Resolver) WorkspaceIsBroad() bool { return r.isBroad }
