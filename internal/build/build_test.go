package build_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

const collector = "./testdata/collector"

// envoyABI is the proxy-wasm calls that Envoy 1.33 offers, of those that the SDK
// can import. Any other fails the load there. TestPlugin checks the WASI imports.
var envoyABI = []string{
	"proxy_add_header_map_value", "proxy_call_foreign_function", "proxy_close_stream", "proxy_continue_stream",
	"proxy_define_metric", "proxy_dequeue_shared_queue", "proxy_done", "proxy_enqueue_shared_queue",
	"proxy_get_buffer_bytes", "proxy_get_current_time_nanoseconds", "proxy_get_header_map_pairs",
	"proxy_get_header_map_value", "proxy_get_log_level", "proxy_get_metric", "proxy_get_property",
	"proxy_get_shared_data", "proxy_http_call", "proxy_increment_metric", "proxy_log", "proxy_record_metric",
	"proxy_register_shared_queue", "proxy_remove_header_map_value", "proxy_replace_header_map_value",
	"proxy_resolve_shared_queue", "proxy_send_local_response", "proxy_set_buffer_bytes",
	"proxy_set_effective_context", "proxy_set_header_map_pairs", "proxy_set_property", "proxy_set_shared_data",
	"proxy_set_tick_period_milliseconds",
}

func interpreter(t *testing.T) wazero.Runtime {
	r := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	t.Cleanup(func() { r.Close(context.Background()) })
	return r
}

func TestModuleFitsEnvoy(t *testing.T) {
	module := buildtest.Module(t, build.Plugin)
	compiled, err := interpreter(t).CompileModule(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	for _, function := range compiled.ImportedFunctions() {
		from, name, _ := function.Import()
		if from != wasi_snapshot_preview1.ModuleName && (from != "env" || !slices.Contains(envoyABI, name)) {
			t.Errorf("Envoy 1.33 does not offer %s.%s", from, name)
		}
	}
	if compiled.ExportedFunctions()["proxy_on_request_headers"] == nil {
		t.Error("the module is not a proxy-wasm filter")
	}
}

// Envoy compiles the module at every start, and its memory grows with it.
func TestModuleStaysUnderItsCeiling(t *testing.T) {
	const ceiling = 11_000_000
	size := len(buildtest.Module(t, build.Plugin))
	if t.Logf("the module has %d bytes", size); size > ceiling {
		t.Errorf("that is more than the ceiling of %d", ceiling)
	}
}

func TestCollectingDoesNotPoll(t *testing.T) {
	const enosys = 52
	r := interpreter(t)
	wasi := r.NewHostModuleBuilder(wasi_snapshot_preview1.ModuleName)
	wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(wasi)
	wasi.NewFunctionBuilder().WithFunc(func(_, _, _, _ uint32) uint32 { return enosys }).Export("poll_oneoff")
	var guest api.Module
	_, err := wasi.Instantiate(t.Context())
	if err == nil {
		config := wazero.NewModuleConfig().WithStartFunctions("_initialize").WithSysNanotime()
		guest, err = r.InstantiateWithConfig(t.Context(), buildtest.Module(t, collector), config)
	}
	if err == nil {
		_, err = guest.ExportedFunction("collect").Call(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestSameBytesFromAToolchainInTheModuleCache(t *testing.T) {
	want := buildtest.Module(t, collector)
	goroot, err := build.Go(nil, "env", "GOROOT")
	if err != nil {
		t.Fatal(err)
	}
	cache := t.TempDir()
	downloaded := filepath.Join(cache, "toolchain")
	if err := os.Symlink(goroot, downloaded); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOMODCACHE", cache)
	t.Setenv("GOROOT", downloaded)
	got, err := build.Module(collector, buildtest.Version)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("the builds differ; error: %v", err)
	}
}
