package bundle

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
)

func bundled(t *testing.T, document, base string) []byte {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "policy.json"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	parsed, err := config.Parse([]byte(base))
	if err != nil {
		t.Fatal(err)
	}
	made, err := Make(policyfiles.Dir(dir), *parsed)
	if err != nil || len(made.Problems) > 0 {
		t.Fatal(err, made.Problems)
	}
	return made.JSON
}

func TestTheSamePolicyGivesTheSameBytes(t *testing.T) {
	const document = "{\n\"mode\": \"monitor\",\n\"safety\": {\"level\": \"strict\"}}\n"
	plain := bundled(t, document, "")
	fromWindows := "\uFEFF" + strings.ReplaceAll(document, "\n", "\r\n")
	for _, saved := range []string{fromWindows, strings.ReplaceAll(document, " ", "\t")} {
		if got := bundled(t, saved, ""); !bytes.Equal(got, plain) {
			t.Errorf("got %s, want %s", got, plain)
		}
	}
	if again := bundled(t, document, string(plain)); !bytes.Equal(again, plain) {
		t.Errorf("bundled over itself, it became %s", again)
	}
}

func TestABundleMeansTheSameInYAML(t *testing.T) {
	const reason = `it's {{ .Values.x }} ${HOME} $(id) {% raw %} %{if} #: a\/b ` +
		`\ud83d\ude00 \u0085\u2028\ufeff\u007f é <&>`
	for _, number := range []string{"7", "1.0", "1e3", "15000000"} {
		text := bundled(t, `{"$comment": "`+reason+`",
			"tools": {"deny": [{"name": "a_b", "arguments": {"n": `+number+`}}]}}`, "")
		for _, mark := range []string{"{{", "}}", "$", "{%", "%{", "'", "\t"} {
			if bytes.Contains(text, []byte(mark)) {
				t.Errorf("%q is in %s", mark, text)
			}
		}
		var asYAML, asJSON any
		if err := yaml.Unmarshal(text, &asYAML); err != nil {
			t.Fatal(err)
		}
		converted, _ := json.Marshal(asYAML)
		_, _ = json.Unmarshal(converted, &asYAML), json.Unmarshal(text, &asJSON)
		parsed, err := config.Parse(converted)
		if err != nil || !reflect.DeepEqual(asYAML, asJSON) ||
			!bytes.Contains(converted, []byte("{{ .Values.x }} ${HOME}")) {
			t.Fatalf("%s became %s: %v", text, converted, err)
		}
		report, _ := json.Marshal(parsed.Guard.Snapshot().Report())
		if !bytes.Contains(report, []byte(`a_b n=`+number+`"`)) {
			t.Errorf("%s did not survive: %s", number, report)
		}
	}
}

func TestTheOtherKeysOfAConfigStay(t *testing.T) {
	const base = `{"guard": {"policy_files": true, "help": "Ask in #tools.", "profile_header": "x-team",
			"monitor_rules": ["sql"], "profiles": {"web": {"mode": "enforce", "monitor_rules": []}}},
		"safeguards": {"action_safety": {"evaluator": "chat", "timeout": "2s", "skip_cleared": false,
			"chat": {"url": "http://127.0.0.1:1", "model": "m", "extra_body": {"temperature": null}}}},
		"secrets": {"mask": true}, "log": {"identity_header": "x-user"}}`
	got, _ := config.Parse(bundled(t, `{"mode": "monitor"}`, base))
	want, _ := config.Parse([]byte(base))
	want.Guard.PolicyFiles, want.Guard.Mode, want.Guard.Policy = false, config.Monitor, []byte(`{"mode": "monitor"}`)
	gotText, _ := json.Marshal(got)
	wantText, _ := json.Marshal(want)
	if !bytes.Equal(gotText, wantText) || got.Guard.Profiles["web"].MonitorRules == nil {
		t.Errorf("got %s\nwant %s", gotText, wantText)
	}
}
