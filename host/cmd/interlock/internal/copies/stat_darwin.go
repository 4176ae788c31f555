package copies

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime is when a file was last changed in any way. Unlike ModTime, no program can set it back.
func changeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
