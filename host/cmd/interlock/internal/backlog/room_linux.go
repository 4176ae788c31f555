package backlog

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// atomicWrite is PIPE_BUF: a pipe takes a write of up to this size whole, or not at all.
const atomicWrite = 4096

// awaitRoom waits until a pipe can take a long line at once. A write that blocks half way would leave
// half a line behind, if the program stopped before the reader came back.
func awaitRoom(w io.Writer, size int) {
	file, isFile := w.(*os.File)
	if !isFile || size <= atomicWrite {
		return
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) { // If the file is closed, the write says so.
		capacity, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0)
		if err != nil { // It is not a pipe.
			return
		}
		for {
			// A pipe is made of pages, which may be half empty, and the first and last nearly so.
			unread, err := unix.IoctlGetUint32(int(fd), unix.TIOCINQ)
			if err != nil || unread == 0 || 2*int(unread)+size+3*os.Getpagesize() <= capacity {
				return
			}
			// With no events asked for, this is a short sleep that ends if the reader has gone.
			if gone, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd)}}, 1); gone > 0 {
				return
			}
		}
	})
}
