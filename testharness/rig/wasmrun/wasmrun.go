// Package wasmrun runs core.wasm under wazero's stock WASI.
package wasmrun

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// Module is a compiled core, of which any number of instances can run at once.
type Module struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// Built compiles the core that was built into a folder. The machine code is cached there, since compiling takes seconds.
func Built(dist string) (*Module, error) {
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU())
	code, err := os.ReadFile(filepath.Join(dist, "extension", "core.wasm"))
	if err != nil {
		return nil, err
	}
	cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dist, ".wazero"))
	if err != nil {
		return nil, err
	}
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return nil, err
	}
	compiled, err := engine.CompileModule(ctx, code)
	return &Module{engine, compiled}, err
}

// Run runs an instance until in ends. It is a cdphost.Core.
func (m *Module) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	// Only a real pipe can be polled, which the core's scheduler needs.
	stdin, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	go func() {
		_, _ = io.Copy(feed, in) // it ends when either side does
		feed.Close()
	}()
	config := wazero.NewModuleConfig().WithName("").WithStdin(stdin).WithStdout(out).WithStderr(os.Stderr).
		WithSysNanotime().WithSysWalltime().WithSysNanosleep().WithRandSource(rand.Reader)
	instance, err := m.runtime.InstantiateModule(ctx, m.compiled, config)
	if err != nil {
		return err
	}
	return instance.Close(ctx)
}
