//go:build !linux

package keeping

// isKernelDir knows only the file systems of Linux.
func isKernelDir(string) bool { return false }
