package clearing_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestOnlyActivationMayChangeTheSearchPath(t *testing.T) {
	env := guardtest.Files{
		".venv/bin/activate": "export VIRTUAL_ENV=/home/dev/project/.venv\nexport PATH=\"$VIRTUAL_ENV/bin:$PATH\"\n",
		"venv/bin/activate":  "export PATH=\"/opt/x:$PATH\"\n",
	}.Env()
	for line, want := range map[string]string{
		"source .venv/bin/activate && pytest":                            "cleared",
		"source venv/bin/activate && pytest":                             "open",
		`source .venv/bin/activate; export PA""TH=xvenv/bin:; ls`:        "open",
		"source .venv/bin/activate; for PATH in xvenv/bin:; do ls; done": "open",
	} {
		guardtest.Expect(t, want, line, env, nil)
	}
}
