package buildtest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// CacheDir is where a test's host keeps compiled modules. Compiling one takes
// over a minute under the race detector, so several runs may share the
// directory that INTERLOCK_TEST_CACHE names.
func CacheDir() string { return cmp.Or(os.Getenv("INTERLOCK_TEST_CACHE"), ownCacheDir()) }

// RemoveCache deletes this process's cache, and leaves a shared one alone.
func RemoveCache() { _ = os.RemoveAll(ownCacheDir()) }

func ownCacheDir() string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("interlock-test-%d", os.Getpid()))
}
