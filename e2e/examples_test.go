package e2e

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/plugin/config"
)

func readExample(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(gateway.ExamplePath(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// embeddedConfigs returns the module's configs in a Kubernetes manifest.
func embeddedConfigs(t *testing.T, manifest string) []json.RawMessage {
	t.Helper()
	var configs []json.RawMessage
	for document := range strings.SplitSeq(manifest, "\n---\n") {
		var object struct {
			Spec struct {
				PluginConfig, DefaultConfig json.RawMessage
				Wasm                        []struct{ Config json.RawMessage }
			}
		}
		if err := yaml.Unmarshal([]byte(document), &object); err != nil {
			t.Fatal(err)
		}
		for _, found := range []json.RawMessage{object.Spec.PluginConfig, object.Spec.DefaultConfig} {
			if found != nil {
				configs = append(configs, found)
			}
		}
		for _, wasm := range object.Spec.Wasm {
			configs = append(configs, wasm.Config)
		}
	}
	return configs
}

func TestExamplesHoldValidConfigs(t *testing.T) {
	configs := map[string][]byte{}
	for _, name := range []string{"istio", "envoy-gateway", "higress"} {
		found := embeddedConfigs(t, readExample(t, name+"/interlock.yaml"))
		if len(found) != 1 {
			t.Fatalf("%s has %d configs, want 1", name, len(found))
		}
		configs[name] = found[0]
	}
	var err error
	if configs["standalone"], err = yaml.YAMLToJSON([]byte(readExample(t, "standalone/interlock.yaml"))); err != nil {
		t.Fatal(err)
	}
	suggested := regexp.MustCompile(`(?s)"safeguards":.*?\}\}\}`).FindString(readExample(t, "envoy/envoy.yaml"))
	configs["the judge that envoy.yaml suggests"] = []byte(`{"guard":{},` + strings.ReplaceAll(suggested, "#", "") +
		"}")

	for name, text := range configs {
		if parsed, err := config.Parse(text); err != nil || parsed.Guard == nil ||
			parsed.Safeguards.ActionSafety == nil {
			t.Errorf("%s: %v in %s", name, err, text)
		}
	}
}

// A team moves from one to the other, and must lose no setting on the way.
func TestThePushedModuleIsLoadedAsTheFixedOneIs(t *testing.T) {
	settings := func(name string) string {
		_, text, _ := strings.Cut(readExample(t, name), "failure_policy:")
		text, _, _ = strings.Cut(text, "value: |")
		return strings.Join(strings.Fields(regexp.MustCompile(`#.*`).ReplaceAllString(text, "")), " ")
	}
	if fixed, pushed := settings("envoy/envoy.yaml"), settings("envoy/pushed.yaml"); fixed == "" || fixed != pushed {
		t.Errorf("envoy.yaml has\n%s\nand pushed.yaml has\n%s", fixed, pushed)
	}
}
