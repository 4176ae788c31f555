//go:build unix

package host

import (
	"context"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// reservation is a module's linear memory, kept outside the Go heap. In the heap, each growth would
// copy it, and the collector would let as much garbage again pile up.
type reservation struct {
	space     []byte
	committed uint64
}

// reserveMemory has an instance made under the returned context use a
// reservation, if the system grants one. Call release once it is closed.
func reserveMemory(ctx context.Context) (_ context.Context, release func()) {
	space, err := unix.Mmap(-1, 0, memoryPages*pageSize, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return ctx, func() {}
	}
	allocate := func(_, _ uint64) experimental.LinearMemory { return &reservation{space: space} }
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(allocate)),
		func() { _ = unix.Munmap(space) }
}

func (r *reservation) Reallocate(size uint64) []byte {
	if size > r.committed {
		if size > uint64(len(r.space)) ||
			unix.Mprotect(r.space[r.committed:size], unix.PROT_READ|unix.PROT_WRITE) != nil {
			return nil
		}
		r.committed = size
	}
	return r.space[:size:size]
}

// Free leaves the work to release: wazero may call it in the middle of a callback.
func (r *reservation) Free() {}
