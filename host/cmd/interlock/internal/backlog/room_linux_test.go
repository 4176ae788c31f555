package backlog

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAStalledPipeHoldsOnlyWholeLines(t *testing.T) {
	for _, size := range []int{700, 4097, 9000, 30_000} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		w := &Writer{To: writer}
		for range maxBytes / size {
			fmt.Fprintln(w, strings.Repeat("x", size-1))
		}
		// However far the writer has got, this is what a reader would find if the program ended now.
		w.Flush(time.Now().Add(50 * time.Millisecond))
		if unread, err := unix.IoctlGetUint32(int(reader.Fd()), unix.TIOCINQ); err != nil || int(unread)%size != 0 {
			t.Errorf("lines of %d bytes: the pipe holds %d, %v", size, unread, err)
		}
		_ = reader.Close()
		if left := w.Flush(time.Now().Add(time.Minute)); left != 0 || w.Lost() == 0 {
			t.Errorf("once the reader has gone, %d lines are left and %d lost", left, w.Lost())
		}
		_ = writer.Close()
	}
}
