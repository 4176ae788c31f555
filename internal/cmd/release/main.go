// Command release writes everything that is published, or pushes the image.
// Run it in the repository's root.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"

	"github.com/google/go-containerregistry/pkg/authn"

	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/release"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "dist", "the directory to write to")
	version := flag.String("version", "dev", "the release's version")
	platforms := flag.String("platforms", "", "the OS/ARCH pairs to make archives for, separated by spaces")
	image := flag.String("push", "", "push the image to this reference, and write nothing")
	flag.Parse()
	digest, err := run(*dir, *version, *platforms, *image)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(digest)
}

func run(dir, version, platforms, image string) (digest string, err error) {
	targets, err := release.ParsePlatforms(platforms)
	if err != nil {
		return "", err
	}
	module, err := build.Module(build.Plugin, version)
	if err != nil {
		return "", err
	}
	r := release.Release{Version: version, Module: module, Source: os.DirFS(".")}
	if image != "" {
		return r.Push(image, authn.DefaultKeychain)
	}
	return r.Write(dir, targets)
}
