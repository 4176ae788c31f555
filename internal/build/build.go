// Package build compiles the wasm module and the binary that embeds it. The
// Makefile, the release and the tests all build through it.
package build

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/interlock-dev/interlock/internal/build/pack"
)

const (
	importPath = "github.com/interlock-dev/interlock"
	// Plugin is the package of Interlock's own module.
	Plugin = importPath + "/plugin"
	// CLI is the package of the interlock command.
	CLI = importPath + "/host/cmd/interlock"

	setVersion = " -X " + importPath + "/internal/version.Linked="
)

// Platform is a target of the Go compiler.
type Platform struct{ OS, Arch string }

var (
	// Native is the platform that this program runs on.
	Native = Platform{runtime.GOOS, runtime.GOARCH}
	// Wasm is the platform of the module.
	Wasm = Platform{"wasip1", "wasm"}
)

// Executable is the file name of the interlock command on the platform.
func (p Platform) Executable() string {
	if p.OS == "windows" {
		return "interlock.exe"
	}
	return "interlock"
}

// Env is the environment that makes the go command target the platform.
func (p Platform) Env() []string {
	return []string{"GOOS=" + p.OS, "GOARCH=" + p.Arch, "CGO_ENABLED=0"}
}

// seldomRun are the packages that the module needs only when the conversation shows a file that a call
// runs. They are compiled without inlining, which makes them smaller.
var seldomRun = [...]string{"/guard/internal/tasks/...", "/guard/internal/lang/inline/script"}

// Module compiles a main package, given by import path or relative to the
// current directory, into a proxy-wasm module. The same source, version and Go release
// always give the same bytes.
func Module(pkg, version string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "interlock-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	goroot, err := overlayableGoroot(scratch)
	if err != nil {
		return nil, err
	}
	netpoll := filepath.Join(goroot, "src", "runtime", "netpoll_wasip1.go")
	patched, err := withoutIdlePoll(netpoll)
	if err != nil {
		return nil, err
	}
	overlay, err := writeOverlay(scratch, netpoll, patched)
	if err != nil {
		return nil, err
	}
	out := filepath.Join(scratch, "module.wasm")
	env := append(Wasm.Env(), "GOWASM=", "GOROOT="+goroot, "GOTOOLCHAIN=local")
	goCommand := filepath.Join(goroot, "bin", "go")
	args := buildArgs(overlay, out, markPatched+setVersion+version, "-buildmode=c-shared")
	for _, dir := range seldomRun {
		args = append(args, "-gcflags="+importPath+dir+"=-l")
	}
	args = append(args, pkg)
	if _, err := run(goCommand, env, args...); err != nil {
		return nil, err
	}
	goVersion, err := run(goCommand, env, "env", "GOVERSION")
	if err != nil {
		return nil, err
	}
	module, err := os.ReadFile(out)
	if err != nil {
		return nil, err
	}
	return pack.Data(straighten(module, goVersion))
}

// Binary writes the interlock command, with the module inside, to out. The
// module goes in by overlay, so that no stale copy is ever left in the tree.
func Binary(out string, module []byte, version string, target Platform) error {
	scratch, err := os.MkdirTemp("", "interlock-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	dir, err := Go(nil, "list", "-f", "{{.Dir}}", importPath+"/host/cmd/interlock/internal/gateway")
	if err != nil {
		return err
	}
	overlay, err := writeOverlay(scratch, filepath.Join(dir, "embedded", "interlock.wasm"), module)
	if err != nil {
		return err
	}
	_, err = Go(target.Env(), buildArgs(overlay, out, setVersion+version, CLI)...)
	return err
}

func buildArgs(overlay, out, ldflags string, rest ...string) []string {
	return append([]string{
		"build", "-trimpath", "-buildvcs=false", "-overlay", overlay, "-o", out,
		"-ldflags=-s -w -buildid=" + ldflags,
	}, rest...)
}

// writeOverlay describes to the go command a tree in which path holds content.
func writeOverlay(scratch, path string, content []byte) (string, error) {
	replacement := filepath.Join(scratch, filepath.Base(path))
	if err := os.WriteFile(replacement, content, 0o600); err != nil {
		return "", err
	}
	spec, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{path: replacement}})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(scratch, "overlay.json")
	return overlay, os.WriteFile(overlay, spec, 0o600)
}

// Go runs the go command with further environment, and returns what it printed.
func Go(env []string, args ...string) (string, error) { return run("go", env, args...) }

func run(program string, env []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, stderr.Bytes())
	}
	return strings.TrimSpace(string(out)), nil
}
