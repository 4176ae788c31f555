package paths

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Volume names the external disk or network share that holds a resolved path, or is "" on the system's own disk.
// A drive has one name however it is spelled, so "D:/x" and WSL's "/mnt/d/x" both give "d:".
func Volume(p string) string {
	if strings.HasPrefix(p, "/mnt/") || strings.HasPrefix(p, "/cygdrive/") || len(p) > 2 && p[2] == '/' {
		p = fromGitBash(p)
	}
	if hasDrive(p) {
		if drive := strings.ToLower(p[:2]); drive != "c:" {
			return drive
		}
		return ""
	}
	for _, mounts := range [...]string{"/Volumes/", "/mnt/", "/media/", "/run/media/"} {
		rest, ok := strings.CutPrefix(p, mounts)
		name, below, _ := strings.Cut(rest, "/")
		if !ok || name == "Macintosh HD" || mounts == "/mnt/" && wordlist.Has("wsl wslg", name) {
			continue
		}
		// Desktops mount a disk below a directory that is named after the user.
		if label, _, nested := strings.Cut(below, "/"); nested && strings.HasSuffix(mounts, "media/") {
			name += "/" + label
		}
		return mounts + name
	}
	return ""
}
