// Package paths gives every path one spelling, and says where it lies.
//
// That spelling is absolute and clean, with forward slashes: "/srv/app" or
// "C:/Users/dev". Only Abs takes a path as it was typed.
package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/work"
)

// Stand-ins, so that paths can be joined and compared where these are unknown.
const (
	unknownWorkspace = "/<unknown>/<parent>/<workspace>"
	unknownHome      = "/home/<user>"
	// UnknownDir is the directory after a cd that cannot be followed.
	UnknownDir = "/" + Variable
)

// Config is what is known of the machine, as the client spelled it.
type Config struct {
	Workspace, Home string
	// TempDir is $TMPDIR, beside the usual places.
	TempDir         string
	Trusted         []string
	CaseInsensitive bool
}

// Resolver reads paths for one machine.
type Resolver struct {
	// Workspace and Home are never empty: they hold stand-ins when unknown.
	Workspace, Home           string
	WorkspaceKnown, HomeKnown bool
	// TempDir is the value of $TMPDIR.
	TempDir string
	// Windows says that backslashes separate, and that /c/x is C:/x.
	Windows bool
	// Work pays for each path that is resolved, and for whatever else is done by those who hold the resolver.
	// It may be nil.
	Work *work.Budget
	// foldCase says that letter case does not tell paths apart.
	foldCase bool
	trusted  []string
	isBroad  bool
}

// New ignores a workspace or home that is not absolute.
func New(c Config) Resolver {
	r := Resolver{Workspace: unknownWorkspace, Home: unknownHome, TempDir: "/tmp"}
	r.Windows = isWindows(c.Workspace) || isWindows(c.Home)
	r.foldCase = c.CaseInsensitive || r.Windows
	if IsAbs(c.Home) {
		r.Home, r.HomeKnown = r.Abs("/", c.Home), true
	}
	if IsAbs(c.Workspace) {
		r.Workspace, r.WorkspaceKnown = r.Abs("/", c.Workspace), true
	}
	if IsAbs(c.TempDir) {
		if dir := r.Abs("/", c.TempDir); !r.Within(dir, r.Home) && !r.Within(dir, r.Workspace) {
			r.TempDir = dir
		}
	}
	for _, dir := range c.Trusted {
		if dir != "" {
			r.trusted = append(r.trusted, r.Abs(r.Workspace, dir))
		}
	}
	class := r.Class(r.Workspace)
	r.isBroad = class == Root || class == Home || r.Within(r.Workspace, r.Home)
	return r
}

// IsAbs reports whether p, as typed, starts at a root, a drive or a share.
func IsAbs(p string) bool { return strings.HasPrefix(p, "/") || isWindows(p) }

func isWindows(p string) bool { return hasDrive(p) || strings.HasPrefix(p, `\\`) }

func hasDrive(p string) bool {
	return len(p) >= 2 && isLetter(p[0]) && p[1] == ':' && (len(p) == 2 || isSeparator(p[2]))
}

func isLetter(c byte) bool    { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isSeparator(c byte) bool { return c == '/' || c == '\\' }

var homePrefixes = [...]string{
	"~", "$HOME", "${HOME}", "$env:USERPROFILE", "${env:USERPROFILE}", "$env:HOME", "%USERPROFILE%",
}

func cutHome(p string) (rest string, ok bool) {
	if p == "" || p[0] != '~' && p[0] != '$' && p[0] != '%' {
		return "", false
	}
	for _, prefix := range homePrefixes {
		if n := len(prefix); len(p) >= n && strings.EqualFold(p[:n], prefix) && (len(p) == n || isSeparator(p[n])) {
			return p[n:], true
		}
	}
	return "", false
}

// The price of a path covers the few comparisons that follow its resolving.
const workPerPath, workPerPathByte = 80, 1

// Abs resolves p, as typed, against the resolved directory dir. It expands
// home prefixes and keeps glob characters and marks. A path that starts with a
// mark may lie anywhere, so it is not joined to dir.
func (r *Resolver) Abs(dir, p string) string {
	r.Work.Spend(workPerPath + workPerPathByte*(len(dir)+len(p)))
	if rest, ok := cutHome(p); ok {
		p = r.Home + strings.ReplaceAll(rest, `\`, "/")
	}
	if r.Windows || isWindows(p) || hasDrive(dir) {
		p = strings.TrimPrefix(strings.ReplaceAll(p, `\`, "/"), "//?/")
	}
	if r.Windows {
		p = fromGitBash(p)
	}
	switch {
	case p == "":
		return dir
	case IndexMark(p[:1]) == 0:
		p = "/" + p
	case p[0] != '/' && !hasDrive(p):
		p = dir + "/" + p
	}
	return clean(p)
}

func clean(p string) string {
	if hasDrive(p) {
		return strings.ToUpper(p[:2]) + path.Clean("/"+p[2:])
	}
	if isClean(p) {
		return p
	}
	cleaned := path.Clean(p)
	if HasMark(p) && !HasMark(cleaned) {
		// ".." cancelled a part of unknown depth.
		return path.Join(UnknownDir, path.Base(cleaned))
	}
	return cleaned
}

// isClean is true for most paths that need no cleaning, and is much quicker than that.
func isClean(p string) bool {
	last := len(p) - 1
	if p[0] != '/' || p[last] == '/' || p[last] == '.' {
		return false
	}
	for i := 1; i < last; i++ {
		if p[i] == '/' && (p[i-1] == '/' || p[i-1] == '.') {
			return false
		}
	}
	return true
}

// fromGitBash turns /c/x, and its Cygwin and WSL forms, into C:/x.
func fromGitBash(p string) string {
	q := strings.TrimPrefix(strings.TrimPrefix(p, "/cygdrive"), "/mnt")
	if len(q) >= 2 && q[0] == '/' && isLetter(q[1]) && (len(q) == 2 || q[2] == '/') {
		return q[1:2] + ":" + q[2:]
	}
	return p
}

// Equal compares two resolved paths, or two parts of them.
func (r *Resolver) Equal(a, b string) bool {
	return a == b || (r.foldCase || hasDrive(a)) && strings.EqualFold(a, b)
}

// Rel returns p relative to parent, and "" for parent itself.
func (r *Resolver) Rel(parent, p string) (rel string, ok bool) {
	parent = strings.TrimSuffix(parent, "/")
	n := len(parent)
	if len(p) < n || !r.Equal(parent, p[:n]) || len(p) > n && p[n] != '/' {
		return "", false
	}
	return strings.TrimPrefix(p[n:], "/"), true
}

// Within reports whether p is parent or lies below it.
func (r *Resolver) Within(parent, p string) bool {
	_, ok := r.Rel(parent, p)
	return ok
}

// Under is Within for any two paths that are spelled alike, relative ones too. Letter case always counts.
func Under(dir, p string) bool {
	return strings.HasPrefix(p, dir) && (len(p) == len(dir) || p[len(dir)] == '/')
}

// AddDir adds a directory to a set of them. Once the set has most, any further one counts as UnknownDir.
//
//go:noinline
func AddDir(dirs []string, dir string, most int) []string {
	if len(dirs) >= most && !slices.Contains(dirs, dir) {
		dir = UnknownDir
	}
	if slices.Contains(dirs, dir) {
		return dirs
	}
	return append(slices.Clip(dirs), dir)
}

// Base is the last element of a path that uses either separator. It has too many callers to be inlined.
//
//go:noinline
func Base(p string) string {
	end := len(p)
	for end > 0 && isSeparator(p[end-1]) {
		end--
	}
	start := end
	for start > 0 && !isSeparator(p[start-1]) {
		start--
	}
	return p[start:end]
}

// IsRemote reports whether a path as typed lies on another machine, as "web:/srv" and "s3://bucket" do.
func IsRemote(p string) bool {
	host, _, found := strings.Cut(p, ":")
	return found && !strings.Contains(host, "/") && !IsAbs(p)
}
