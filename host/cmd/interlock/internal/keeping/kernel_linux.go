package keeping

import "golang.org/x/sys/unix"

// isKernelDir reports whether a directory is on a file system such as /proc or /sys, wherever that is mounted.
// Its files show the kernel's state. Nothing there can be lost or restored, and a read may block.
func isKernelDir(dir string) bool {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil {
		return false
	}
	switch uint32(stat.Type) { // Its type differs between architectures.
	case unix.PROC_SUPER_MAGIC, unix.SYSFS_MAGIC, unix.CGROUP_SUPER_MAGIC, unix.CGROUP2_SUPER_MAGIC,
		unix.DEBUGFS_MAGIC, unix.TRACEFS_MAGIC, unix.SECURITYFS_MAGIC:
		return true
	}
	return false
}
