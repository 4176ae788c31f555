//go:build !linux

package backlog

import "io"

// awaitRoom does nothing: only Linux says how much a pipe can take.
func awaitRoom(io.Writer, int) {}
