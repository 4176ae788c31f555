package release

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"sigs.k8s.io/yaml"

	"github.com/interlock-dev/interlock/internal/build"
)

// The layers of Higress's Wasm Plugin Image Specification.
const (
	specMediaType types.MediaType = "application/vnd.module.wasm.spec.v1+yaml"
	docMediaType  types.MediaType = "application/vnd.module.wasm.doc.v1+markdown"
)

const summary = "Stops a coding agent's destructive tool calls before they run."

//go:embed marketplace.md
var marketplaceReadme string

// Push publishes the image, and returns its reference by digest. A reference
// without a tag gets the version.
func (r Release) Push(reference string, keys authn.Keychain) (string, error) {
	tag, err := name.NewTag(reference, name.WithDefaultTag(r.Version))
	if err != nil {
		return "", err
	}
	image, digest, err := r.image()
	if err != nil {
		return "", err
	}
	return tag.Name() + "@" + digest, remote.Write(tag, image, remote.WithAuthFromKeychain(keys))
}

// writeImage writes an OCI layout, which oras, crane and skopeo can copy.
func (r Release) writeImage(dir string) (string, error) {
	image, digest, err := r.image()
	if err != nil {
		return "", err
	}
	path, err := layout.Write(dir, empty.Index)
	if err != nil {
		return "", err
	}
	return digest, path.AppendImage(image, layout.WithAnnotations(map[string]string{oci.AnnotationRefName: r.Version}))
}

func (r Release) image() (image v1.Image, digest string, err error) {
	layers, err := r.layers()
	if err != nil {
		return nil, "", err
	}
	image = mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err = mutate.ConfigFile(image, &v1.ConfigFile{
		OS:           build.Wasm.OS,
		Architecture: build.Wasm.Arch,
		RootFS:       v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, "", err
	}
	if image, err = mutate.Append(image, layers...); err != nil {
		return nil, "", err
	}
	image = mutate.Annotations(image, map[string]string{
		oci.AnnotationTitle:       "Interlock",
		oci.AnnotationDescription: summary,
		oci.AnnotationVersion:     r.Version,
		oci.AnnotationLicenses:    "Apache-2.0",
	}).(v1.Image)
	hash, err := image.Digest()
	return image, hash.String(), err
}

// layers ends with the module: Istio and Envoy Gateway read only the last
// layer, and Higress's marketplace reads those before it.
func (r Release) layers() ([]mutate.Addendum, error) {
	spec, err := r.marketplaceSpec()
	if err != nil {
		return nil, err
	}
	notices, err := licences(nil)
	if err != nil {
		return nil, err
	}
	packed, err := tarGzip([]file{{name: "plugin.wasm", data: r.Module}})
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed)), nil }
	module, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	titled := func(title string, layer v1.Layer) mutate.Addendum {
		return mutate.Addendum{Layer: layer, Annotations: map[string]string{oci.AnnotationTitle: title}}
	}
	return []mutate.Addendum{
		titled("spec.yaml", static.NewLayer(spec, specMediaType)),
		titled("README.md", static.NewLayer(fmt.Appendf(nil, "%s```text\n%s```\n", marketplaceReadme, notices),
			docMediaType)),
		titled("plugin.tar.gz", module),
	}, nil
}

type pluginSpec struct {
	APIVersion string            `json:"apiVersion"`
	Info       map[string]string `json:"info"`
	Spec       struct {
		Phase        string `json:"phase"`
		Priority     int    `json:"priority"`
		ConfigSchema struct {
			OpenAPI struct {
				*schema
				Example json.RawMessage `json:"example"`
			} `json:"openAPIV3Schema"`
		} `json:"configSchema"`
	} `json:"spec"`
}

func (r Release) marketplaceSpec() ([]byte, error) {
	spec := pluginSpec{APIVersion: "1.0.0", Info: map[string]string{
		"category": "security", "name": "interlock", "title": "Interlock", "description": summary, "version": r.Version,
	}}
	// Ahead of Higress's ai-proxy, so that the module sees the API that the agent speaks.
	spec.Spec.Phase, spec.Spec.Priority = "UNSPECIFIED_PHASE", 900
	settings := &spec.Spec.ConfigSchema.OpenAPI
	settings.schema, settings.Example = configSchema(), json.RawMessage(`{"guard":{"mode":"monitor"}}`)
	for _, setting := range settings.Properties {
		setting.Scope = "GLOBAL" // a route's settings would arrive under a key that the module refuses
	}
	return yaml.Marshal(spec)
}
