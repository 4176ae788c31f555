package jumps_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/jumps"
)

func TestAStraightenedModuleComputesTheSame(t *testing.T) {
	if !jumps.Supports(runtime.Version()) {
		t.Skipf("the build does not rewrite jumps under %s", runtime.Version())
	}
	path := filepath.Join(t.TempDir(), "flow.wasm")
	if _, err := build.Go(build.Wasm.Env(), "build", "-buildmode=c-shared", "-o", path, "./testdata/flow"); err != nil {
		t.Fatal(err)
	}
	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	after, err := jumps.Straighten(before)
	if err != nil {
		t.Fatal(err)
	}
	want := output(t, before)
	for _, cause := range []string{"nil pointer", "out of range", "divide by zero"} {
		if !strings.Contains(want, cause) {
			t.Errorf("the program never recovered from %q", cause)
		}
	}
	if got := output(t, after); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	// A Go release that changes the shape of functions would silently cost the speed.
	indirectJump := []byte{0x21, 0, 0x0C} // local.set 0, br
	if left, all := bytes.Count(after, indirectJump), bytes.Count(before, indirectJump); left > all/5 {
		t.Errorf("%d of %d jumps still set the program counter", left, all)
	}
}

func output(t *testing.T, module []byte) string {
	t.Helper()
	r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer r.Close(context.Background())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), r)
	var out strings.Builder
	config := wazero.NewModuleConfig().WithStartFunctions("_initialize").WithStdout(&out).WithSysNanotime()
	guest, err := r.InstantiateWithConfig(t.Context(), module, config)
	for seed := uint64(0); seed < 4 && err == nil; seed++ {
		_, err = guest.ExportedFunction("run").Call(t.Context(), seed)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWhatIsNotUnderstoodIsRefusedOrLeft(t *testing.T) {
	const header = "\x00asm\x01\x00\x00\x00"
	withBody := func(body string) string {
		return header + string([]byte{10, byte(len(body) + 2), 1, byte(len(body))}) + body
	}
	for module, want := range map[string]string{
		header[:5]:                       "cut short",
		header + "\x0A\x05\x01":          "cut short",
		withBody("\x00\x41"):             "cut short",
		withBody("\x00\xFD\x0C\x0B"):     "unknown instruction fd",
		withBody("\x00\xFC\x0E\x0B"):     "unknown instruction fc 0e",
		withBody("\x00\x41\x01\x1A\x0B"): "",
	} {
		got, err := jumps.Straighten([]byte(module))
		if want == "" && (err != nil || string(got) != module) ||
			want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("% x: got % x, error %v; want %q", module, got, err, want)
		}
	}
}
