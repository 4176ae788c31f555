package clearing

import (
	"path"
	"runtime"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// pathInWorkspace returns the workspace's own path for one in another work tree of its repository, or "".
func (p *proof) pathInWorkspace(abs string) string {
	disk, r := p.x.Disk, p.x.Paths
	if strings.HasPrefix(abs, "/tmp/") && r.Within(r.Workspace, "/private"+abs) && !r.WorkspaceIsBroad() {
		// On macOS this is the workspace itself, by way of a link.
		return "/private" + abs
	}
	// The module never has a disk, and saying so here leaves the rest out of it.
	if runtime.GOARCH == "wasm" || disk == nil || paths.HasMark(abs) {
		return ""
	}
	other, found := disk.Repository(abs)
	rel, below := r.Rel(other.Root, abs)
	if !found || !below || r.Equal(other.Root, r.Workspace) || r.Within(other.Root, r.Home) {
		return ""
	}
	same := func(a, b string) bool { return r.Equal(disk.Resolve(a), disk.Resolve(b)) }
	own, found := disk.Repository(r.Workspace)
	if !found || !same(own.Root, r.Workspace) || !same(own.CommonDir, other.CommonDir) {
		return ""
	}
	if dotGit := other.Root + "/.git"; !same(dotGit, own.CommonDir) {
		// Any directory can claim to be a work tree. The repository has to name it in return.
		record := p.x.Files.Read(other.GitDir + "/gitdir")
		if record.Knowledge != facts.OnDisk || !same(path.Dir(other.GitDir), own.CommonDir+"/worktrees") ||
			!same(r.Abs(other.GitDir, strings.TrimSpace(record.Text)), dotGit) {
			return ""
		}
	}
	return path.Join(r.Workspace, rel)
}
