package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// envoyWASI is all the WASI that Envoy 1.33 links.
var envoyWASI = []string{
	"args_get", "args_sizes_get", "clock_time_get", "environ_get", "environ_sizes_get", "fd_close",
	"fd_fdstat_get", "fd_fdstat_set_flags", "fd_prestat_dir_name", "fd_prestat_get", "fd_read", "fd_seek",
	"fd_write", "path_open", "poll_oneoff", "proc_exit", "random_get", "sched_yield",
}

func checkImports(module wazero.CompiledModule) error {
	for _, function := range module.ImportedFunctions() {
		from, name, _ := function.Import()
		if from == wasi_snapshot_preview1.ModuleName && !slices.Contains(envoyWASI, name) {
			return fmt.Errorf("the module imports %s, which Envoy 1.33 does not provide", name)
		}
	}
	return nil
}

func refusePolling(wasi wazero.HostModuleBuilder) {
	const enosys = 52
	refuse := api.GoFunc(func(_ context.Context, stack []uint64) { stack[0] = enosys })
	wasi.NewFunctionBuilder().WithGoFunction(refuse, i32s(4), i32s(1)).Export("poll_oneoff")
}

// restrictCalls traps a host call made where Envoy forbids it.
func restrictCalls(function api.FunctionDefinition) experimental.FunctionListener {
	name := function.ExportNames()[0]
	if name == "proxy_log" || name == "fd_write" || name == "clock_time_get" {
		return nil
	}
	isProxyCall := strings.HasPrefix(name, "proxy_")
	return experimental.FunctionListenerFunc(func(
		ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator,
	) {
		switch in := instanceOf(ctx); {
		case in.allocating:
			panic(fmt.Errorf("%s was called inside the allocator", name))
		case in.initializing && isProxyCall:
			panic(fmt.Errorf("%s was called before proxy_on_vm_start", name))
		}
	})
}
