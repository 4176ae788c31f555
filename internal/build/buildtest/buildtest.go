// Package buildtest gives tests freshly built modules and binaries.
package buildtest

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/interlock-dev/interlock/internal/build"
)

// Version is that of what this package builds.
const Version = "test"

var (
	mu      sync.Mutex
	modules = map[string][]byte{}
)

// Module builds pkg, such as build.Plugin or "./testdata/guest", once for each
// test binary. Callers must not change the result.
func Module(tb testing.TB, pkg string) []byte {
	tb.Helper()
	mu.Lock()
	defer mu.Unlock()
	if modules[pkg] == nil {
		module, err := build.Module(pkg, Version)
		if err != nil {
			tb.Fatal(err)
		}
		dependOnSources(tb, pkg, build.Wasm)
		modules[pkg] = module
	}
	return modules[pkg]
}

// ModuleFile is Module, in a file that lasts as long as the test.
func ModuleFile(tb testing.TB, pkg string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "module.wasm")
	if err := os.WriteFile(path, Module(tb, pkg), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// Binary builds the interlock command, module inside, and returns its path.
// Each call links anew, so share the result among subtests.
func Binary(tb testing.TB) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), build.Native.Executable())
	if err := build.Binary(path, Module(tb, build.Plugin), Version, build.Native); err != nil {
		tb.Fatal(err)
	}
	dependOnSources(tb, build.CLI, build.Native)
	return path
}

// The go command caches a test's result until a file that the test opened
// changes. It cannot see what a compiler that the test started has read.
func dependOnSources(tb testing.TB, pkg string, target build.Platform) {
	tb.Helper()
	dirs, err := build.Go(target.Env(), "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", pkg)
	if err != nil {
		tb.Fatal(err)
	}
	for dir := range strings.SplitSeq(dirs, "\n") {
		if _, err := os.ReadDir(dir); err != nil {
			tb.Fatal(err)
		}
	}
}
