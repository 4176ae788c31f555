package policyfiles

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// runningBinary is the absolute path by which this program was started, or empty if that is not known.
var runningBinary = sync.OnceValue(func() string {
	file, _ := os.Executable()
	if len(os.Args) == 0 {
		return file
	}
	return startedAs(os.Args[0], file)
})

// startedAs prefers the name that the caller used to the file's own, since a hook that is
// registered by way of a link needs that link too.
func startedAs(name, file string) string {
	found, err := exec.LookPath(name)
	if err == nil {
		found, err = filepath.Abs(found)
	}
	foundInfo, _ := os.Stat(found)
	fileInfo, _ := os.Stat(file)
	if err != nil || !os.SameFile(foundInfo, fileInfo) {
		return file
	}
	return found
}
