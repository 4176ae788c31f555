package host

import (
	"errors"
	"fmt"
)

// A host call traps the module by panicking; wazero turns that into the
// callback's error.
var errOutOfBounds = errors.New("a host call was given an address outside the module's memory")

// view is the module's own memory. It is good until the module next runs,
// which includes its allocator.
func (in *wasmInstance) view(address, size uint64) []byte {
	data, ok := in.memory.Read(uint32(address), uint32(size))
	if !ok {
		panic(errOutOfBounds)
	}
	return data
}

func (in *wasmInstance) text(address, size uint64) string { return string(in.view(address, size)) }

func (in *wasmInstance) putUint32(address uint64, value uint32) {
	if !in.memory.WriteUint32Le(uint32(address), value) {
		panic(errOutOfBounds)
	}
}

func (in *wasmInstance) putUint64(address, value uint64) {
	if !in.memory.WriteUint64Le(uint32(address), value) {
		panic(errOutOfBounds)
	}
}

// give allocates a result in the module, stores its address and size where the
// module asked, and returns it to be filled.
func (in *wasmInstance) give(size int, addressOut, sizeOut uint64) []byte {
	var address uint64
	if size > 0 { // the Go SDK's allocator panics on 0
		in.allocStack[0], in.allocating = uint64(size), true
		err := in.allocator.CallWithStack(in.callContext, in.allocStack[:])
		address, in.allocating = in.allocStack[0], false
		if err != nil {
			panic(fmt.Errorf("allocating %d bytes: %w", size, err))
		}
		if uint32(address) == 0 {
			panic(fmt.Errorf("the module could not allocate %d bytes", size))
		}
	}
	in.putUint32(addressOut, uint32(address))
	in.putUint32(sizeOut, uint32(size))
	return in.view(address, uint64(size))
}
