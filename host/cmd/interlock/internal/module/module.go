// Package module holds the wasm module that the build puts inside the binary.
package module

import (
	"embed"
	"errors"
)

//go:embed embedded
var files embed.FS

// Bytes returns the embedded module. A plain `go build` leaves it out.
func Bytes() ([]byte, error) {
	module, err := files.ReadFile("embedded/interlock.wasm")
	if err != nil {
		return nil, errors.New("this binary was built without the wasm module: build it with `make build`, or name a module with --plugin FILE")
	}
	return module, nil
}
