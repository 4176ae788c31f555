package host

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

const (
	pageSize = 64 << 10
	// memoryPages is Envoy's cap on an instance.
	memoryPages = 1 << 30 / pageSize
)

// wasmEngine is the compiled module and the runtime that it runs in.
type wasmEngine struct {
	cache   wazero.CompilationCache // may be nil
	runtime wazero.Runtime
	module  wazero.CompiledModule
	running sync.WaitGroup // instances, retired ones included
}

func newWasmEngine(wasm []byte, options Options) (*wasmEngine, error) {
	if options.CacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(options.CacheDir); err == nil {
			if e, err := compile(wasm, cache, options.Strict); err == nil {
				return e, nil
			}
		}
	}
	return compile(wasm, nil, options.Strict)
}

func compile(wasm []byte, cache wazero.CompilationCache, strict bool) (*wasmEngine, error) {
	// WithCloseOnContextDone is left off: it makes guest code many times slower.
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(memoryPages).WithDebugInfoEnabled(false)
	if cache != nil {
		config = config.WithCompilationCache(cache)
	}
	e := &wasmEngine{cache: cache, runtime: wazero.NewRuntimeWithConfig(context.Background(), config)}
	if err := e.load(wasm, strict); err != nil {
		return nil, errors.Join(err, e.close())
	}
	return e, nil
}

func (e *wasmEngine) load(wasm []byte, strict bool) (err error) {
	ctx := context.Background()
	e.module, err = e.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), wasm)
	if err != nil {
		return fmt.Errorf("compiling the module: %w", err)
	}
	exports := e.module.ExportedFunctions()
	if exports["proxy_abi_version_0_2_0"] == nil && exports["proxy_abi_version_0_2_1"] == nil {
		return errors.New("the module does not declare proxy-wasm ABI 0.2.0 or 0.2.1")
	}
	wasi := e.runtime.NewHostModuleBuilder(wasi_snapshot_preview1.ModuleName)
	wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(wasi)
	if strict {
		if err := checkImports(e.module); err != nil {
			return err
		}
		refusePolling(wasi)
		ctx = experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(restrictCalls))
	}
	if _, err := wasi.Instantiate(ctx); err != nil {
		return err
	}
	env := e.runtime.NewHostModuleBuilder("env")
	exportABI(env)
	_, err = env.Instantiate(ctx)
	return err
}

func (e *wasmEngine) close() error {
	e.running.Wait()
	err := e.runtime.Close(context.Background())
	if e.cache != nil {
		err = errors.Join(err, e.cache.Close(context.Background()))
	}
	return err
}
