package gateway

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
)

//go:embed embedded
var embedded embed.FS

// BuiltInModule returns the wasm module that the build put inside the binary.
// A plain `go build` leaves it out.
func BuiltInModule() ([]byte, error) {
	module, err := embedded.ReadFile("embedded/interlock.wasm")
	if err != nil {
		return nil, errors.New("this binary was built without the wasm module: build it with `make build`, " +
			"or name a module with --plugin FILE (`run` and `serve --local` need none)")
	}
	return module, nil
}

// CacheDir is where compiled modules are kept. It is empty if there is nowhere.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "interlock")
}
