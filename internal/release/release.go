// Package release packages the module and the command. Nothing in its output
// depends on the time or the machine, so one commit always gives the same bytes.
package release

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/interlock-dev/interlock/internal/build"
)

const licencesName = "THIRD_PARTY_LICENSES.txt"

// Release is one version of the product.
type Release struct {
	Version string
	Module  []byte
	// Source is the repository's root.
	Source fs.FS
}

type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) checksumLine() []byte {
	return fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(f.data), f.name)
}

// ParsePlatforms reads a list such as "linux/amd64 darwin/arm64".
func ParsePlatforms(list string) ([]build.Platform, error) {
	var platforms []build.Platform
	for pair := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		system, arch, _ := strings.Cut(pair, "/")
		if system == "" || arch == "" {
			return nil, fmt.Errorf("%q is not a platform such as linux/amd64", pair)
		}
		platforms = append(platforms, build.Platform{OS: system, Arch: arch})
	}
	return platforms, nil
}

// Write puts the release's files in dir, and returns the image's digest.
func (r Release) Write(dir string, platforms []build.Platform) (string, error) {
	files, err := r.files(platforms)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.name), f.data, 0o644); err != nil {
			return "", err
		}
	}
	return r.writeImage(filepath.Join(dir, "image"))
}

func (r Release) files(platforms []build.Platform) ([]file, error) {
	root := configSchema()
	root.Dialect, root.Title = "https://json-schema.org/draft/2020-12/schema", "Interlock configuration"
	root.Properties["$schema"] = &schema{Type: "string", Description: "Where an editor finds this schema."}
	schemaJSON, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		return nil, err
	}
	notices, err := licences(platforms)
	if err != nil {
		return nil, err
	}
	module, thirdParty := file{name: "interlock.wasm", data: r.Module}, file{name: licencesName, data: notices}
	files := []file{module, thirdParty, {name: "interlock.schema.json", data: append(schemaJSON, '\n')}}
	for _, platform := range platforms {
		archive, err := r.archive(platform)
		if err != nil {
			return nil, err
		}
		files = append(files, archive)
	}
	sums := file{name: "SHA256SUMS"}
	for _, f := range files {
		sums.data = append(sums.data, f.checksumLine()...)
	}
	return append(files, sums, file{name: "interlock.wasm.sha256", data: module.checksumLine()}), nil
}
