package build

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Envoy 1.33 to 1.38 answer poll_oneoff with ENOSYS, which the Go runtime
// treats as fatal, and the runtime polls after a collection once any timer has
// existed. A module opens no files, so it has nothing to poll for: subs holds
// only the clock.
const (
	netpollStart = "func netpoll(delay int64) (gList, int32) {\n"
	skipIdlePoll = "\tif len(subs) <= 1 {\n\t\treturn gList{}, 0\n\t}\n"
)

// markPatched is a linker flag. The plugin warns at start-up if it was linked without it.
const markPatched = " -X main.pollerPatched=yes"

// withoutIdlePoll returns the runtime's poller, patched never to call the host.
func withoutIdlePoll(path string) ([]byte, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.Count(source, []byte(netpollStart)) != 1 {
		return nil, fmt.Errorf(
			"%s has changed in this Go release and cannot be patched; build with the release that go.mod names", path,
		)
	}
	return bytes.Replace(source, []byte(netpollStart), []byte(netpollStart+skipIdlePoll), 1), nil
}

// overlayableGoroot returns a path to the toolchain that an overlay may name.
// The go command refuses to replace files under the module cache, which is
// where it keeps a toolchain that it downloaded, so that one is reached by a link.
func overlayableGoroot(scratch string) (string, error) {
	out, err := Go(nil, "env", "GOROOT", "GOMODCACHE")
	if err != nil {
		return "", err
	}
	goroot, cache, _ := strings.Cut(out, "\n")
	if rel, err := filepath.Rel(cache, goroot); err != nil || !filepath.IsLocal(rel) {
		return goroot, nil
	}
	link := filepath.Join(scratch, "goroot")
	if err := os.Symlink(goroot, link); err != nil {
		return "", fmt.Errorf("the Go toolchain is in the module cache, where it cannot be patched; install it "+
			"from https://go.dev/dl and put it first on the PATH: %w", err)
	}
	return link, nil
}
