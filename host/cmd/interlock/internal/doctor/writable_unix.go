//go:build unix

package doctor

import (
	"os"
	"syscall"
)

// ordinaryUserMayWrite reports whether this user may write to a path, and is not root.
func ordinaryUserMayWrite(path string) bool {
	const mayWrite = 2 // W_OK
	return os.Getuid() != 0 && syscall.Access(path, mayWrite) == nil
}
