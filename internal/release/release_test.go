package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"sigs.k8s.io/yaml"

	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func runIn(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "HOME="+dir, "XDG_CACHE_HOME="+dir, "INTERLOCK_HOME="+dir)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return string(out)
}

// pull fetches the layers, and takes the module from the last as Istio does.
func pull(t *testing.T, reference string) (layers []v1.Layer, module []byte) {
	layers = must(must(remote.Image(must(name.ParseReference(reference)))).Layers())
	var kinds []types.MediaType
	for _, layer := range layers {
		kinds = append(kinds, must(layer.MediaType()))
	}
	if !slices.Equal(kinds, []types.MediaType{specMediaType, docMediaType, types.OCILayer}) {
		t.Fatalf("layers: %v", kinds)
	}
	archive := tar.NewReader(must(layers[2].Uncompressed()))
	if header := must(archive.Next()); header.Name != "plugin.wasm" {
		t.Fatalf("the last layer holds %s", header.Name)
	}
	return layers, must(io.ReadAll(archive))
}

func TestRelease(t *testing.T) {
	r := Release{Version: "v1.2.3", Module: buildtest.Module(t, build.Plugin), Source: os.DirFS("../..")}
	dir := t.TempDir()
	digest := must(r.Write(dir, []build.Platform{build.Native}))
	stem := "interlock_v1.2.3_" + build.Native.OS + "_" + build.Native.Arch

	t.Run("the archive runs outside the checkout", func(t *testing.T) {
		runIn(t, dir, "tar", "xf", must(filepath.Glob(filepath.Join(dir, stem+".*")))[0])
		binary := filepath.Join(dir, stem, build.Native.Executable())
		if out := runIn(t, dir, binary, "--version"); !strings.Contains(out, "v1.2.3") {
			t.Errorf("version: %s", out)
		}
		if out := runIn(t, dir, binary, "demo"); !strings.Contains(out, "git.reset-hard") {
			t.Errorf("demo: %s", out)
		}
	})

	t.Run("the archive's installer leaves a hook that outlives the archive", func(t *testing.T) {
		testInstaller(t, must(filepath.Glob(filepath.Join(dir, stem+".*")))[0], stem)
	})

	t.Run("checksums and licences", func(t *testing.T) {
		sums := must(os.ReadFile(filepath.Join(dir, "SHA256SUMS")))
		for _, name := range []string{"interlock.wasm", "interlock.schema.json", licencesName} {
			if !bytes.Contains(sums, file{
				name: name, data: must(os.ReadFile(filepath.Join(dir, name))),
			}.checksumLine()) {
				t.Errorf("no right sum for %s in\n%s", name, sums)
			}
		}
		notices := string(must(os.ReadFile(filepath.Join(dir, licencesName))))
		for _, want := range []string{
			"The Go Authors", "mvdan.cc/sh/v3 v", "tetratelabs/wazero v", "proxy-wasm-go-sdk v",
		} {
			if !strings.Contains(notices, want) {
				t.Errorf("the licences lack %q", want)
			}
		}
		if strings.Contains(notices, "go-containerregistry") {
			t.Error("the release tool's libraries are linked into the command")
		}
	})

	t.Run("the image is pushed and pulled back", func(t *testing.T) {
		server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
		defer server.Close()
		repository := strings.TrimPrefix(server.URL, "http://") + "/interlock"
		stored := must(must(layout.ImageIndexFromPath(filepath.Join(dir, "image"))).IndexManifest()).Manifests[0].Digest
		if pushed := must(r.Push(repository, authn.NewMultiKeychain())); pushed != repository+":v1.2.3@"+digest ||
			stored.String() != digest {
			t.Errorf("wrote %s as %s, and pushed %s", digest, stored, pushed)
		}
		layers, module := pull(t, repository+":v1.2.3")
		if !bytes.Equal(module, r.Module) {
			t.Error("the pulled module differs")
		}
		spec := must(yaml.YAMLToJSON(must(io.ReadAll(must(layers[0].Compressed())))))
		for _, want := range []string{
			`"apiVersion":"1.0.0"`, `"version":"v1.2.3"`, `"openAPIV3Schema":{`, `"monitor_rules":{`,
		} {
			if !bytes.Contains(spec, []byte(want)) {
				t.Errorf("no %s in %s", want, spec)
			}
		}
	})
}

func TestZip(t *testing.T) {
	data := must(zipped([]file{{name: "dir/interlock.exe", data: []byte("MZ"), executable: true}}))
	archive := must(zip.NewReader(bytes.NewReader(data), int64(len(data))))
	if got := must(fs.ReadFile(archive, "dir/interlock.exe")); string(got) != "MZ" {
		t.Errorf("unpacked %q", got)
	}
}

func TestParsePlatforms(t *testing.T) {
	want := []build.Platform{{OS: "linux", Arch: "amd64"}, {OS: "darwin", Arch: "arm64"}}
	if got := must(ParsePlatforms(" linux/amd64, darwin/arm64")); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if _, err := ParsePlatforms("linux"); err == nil {
		t.Error("a platform without an architecture was accepted")
	}
}

func TestSchemaFollowsTheTags(t *testing.T) {
	root := configSchema()
	guard := root.Properties["guard"].Properties
	safety := root.Properties["safeguards"].Properties["action_safety"].Properties
	for _, row := range []struct {
		schema *schema
		want   string
	}{
		{root, `"additionalProperties":false`},
		{guard["mode"], `"type":"string","enum":["enforce","monitor"],"default":"enforce"`},
		{guard["policy"], `"oneOf":[{"type":"object"},{"type":"string"}]`},
		{guard["shell_tools"], `"additionalProperties":{"type":"string"}`},
		{safety["skip_cleared"], `"type":"boolean","default":true`},
		{safety["max_actions_per_request"], `"type":"integer","default":16`},
		{safety["chat"], `"required":["url","model"]`},
	} {
		if got := must(json.Marshal(row.schema)); !bytes.Contains(got, []byte(row.want)) {
			t.Errorf("no %s in %s", row.want, got)
		}
	}
	if timeout := regexp.MustCompile(safety["timeout"].Pattern); !timeout.MatchString("1m2.5s") ||
		timeout.MatchString("3") {
		t.Errorf("the pattern of a duration is %s", timeout)
	}
	requireDescriptions(t, root)
}

func requireDescriptions(t *testing.T, s *schema) {
	for key, property := range s.Properties {
		if key == "" || property.Description == "" {
			t.Errorf("the field %q lacks a json or doc tag", key)
		}
		requireDescriptions(t, property)
	}
}
