// Command build writes the wasm module, and the interlock command that embeds it.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/interlock-dev/interlock/internal/build"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "bin", "the directory to write to")
	pkg := flag.String("package", build.Plugin, "the module's main package")
	version := flag.String("version", "dev", "what interlock --version prints, and the module reports")
	moduleOnly := flag.Bool("module-only", false, "write only interlock.wasm")
	flag.Parse()
	if err := run(*dir, *pkg, *version, *moduleOnly); err != nil {
		log.Fatal(err)
	}
}

func run(dir, pkg, version string, moduleOnly bool) error {
	module, err := build.Module(pkg, version)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "interlock.wasm"), module, 0o644); err != nil || moduleOnly {
		return err
	}
	return build.Binary(filepath.Join(dir, build.Native.Executable()), module, version, build.Native)
}
