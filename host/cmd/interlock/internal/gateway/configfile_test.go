package gateway_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/plugin/config"
)

func read(t *testing.T, name, text string) (*config.Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return gateway.ReadConfig(path)
}

func TestSpellingsOfOneConfig(t *testing.T) {
	const (
		want  = `{"guard":{"mode":"monitor","monitor_rules":["git"]}}`
		plain = "guard:\n  mode: monitor\n  monitor_rules: [git]\n"
	)
	for name, text := range map[string]string{
		"plain.yaml":     plain,
		"windows.yaml":   "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"utf16.yaml":     "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"marked.yml":     "# a comment\n---\n" + plain + "---\n",
		"flow.yaml":      "{guard: {mode: monitor, monitor_rules: [git]}}",
		"plain.json":     want,
		"windows.JSON":   "\uFEFF" + want + "\r\n\r\n",
		"json-in-a-pipe": strings.ReplaceAll(want, ":", ":\t"),
	} {
		parsed, err := read(t, name, text)
		if got, _ := json.Marshal(parsed); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestOffStaysAWord(t *testing.T) {
	parsed, err := read(t, "c.yaml", "guard:\n  allow_degraded: true\n  policy: {a: off, b: on}\n")
	if err != nil || string(parsed.Guard.Policy) != `{"a":"off","b":"on"}` {
		t.Errorf("got %+v, %v", parsed, err)
	}
}

func TestAnEmptyFileIsAnEmptyConfig(t *testing.T) {
	for _, text := range []string{"", "\n", "# nothing\n", "{}"} {
		if parsed, err := read(t, "c.yaml", text); err != nil || *parsed != (config.Config{}) {
			t.Errorf("%q: got %+v, %v", text, parsed, err)
		}
	}
}

func TestErrorsNameTheFileAndTheCause(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"c.yaml", "guard:\n  mode: monitor\n  mode: enforce\n", `line 3: mapping key "mode" already defined`},
		{"c.json", `{"guard":{"mode":"monitor","mode":"enforce"}}`, `"guard.mode" is given twice`},
		{"c.yaml", "guard:\n  mdoe: monitor\n", `"guard.mdoe"`},
		{"c.yaml", "guard:\n", "guard has no value"},
		{"c.yaml", "guard:\n\tmode: monitor\n", "line 2 is indented with a tab"},
		{"c.yaml", "guard:\n  mode:\u00a0monitor\n  level: strict\n", "line 2 has a no-break space"},
		{"c.yaml", "```yaml\nguard: {}\n```\n", "line 1 is a Markdown fence"},
		{"c.yaml", "log: {}\n---\nguard: {}\n", "more than one YAML document"},
		{"c.yaml", "guard: {1: 2}\n", `line 1: the key "1" is not text`},
		{"c.yaml", "guard:\n  <<: {mode: monitor}\n  rulebooks:\n  - true: x\n", `line 4: the key "true" is not text`},
		{"c.yaml", "guard:\n  policy: {a: 0.5, b: .inf}\n", `line 2: ".inf" is not a finite number`},
		{"c.json", "{\n\"guard\": {},\n}", "line 3"},
		{"c.yaml", strings.Repeat(" ", config.MaxSize+1), "larger than"},
		{"c.yaml", "\uFEFFlog: {}\n#" + strings.Repeat("x", config.MaxSize) + "\nguard: {}\n", "larger than"},
	} {
		_, err := read(t, c.name, c.text)
		// The directory's name is random, so only what follows the file's name counts.
		if _, cause, _ := strings.Cut(fmt.Sprint(err), c.name+": "); !strings.Contains(cause, c.want) {
			t.Errorf("%.60q: got %v, want %q", c.text, err, c.want)
		}
	}
}
