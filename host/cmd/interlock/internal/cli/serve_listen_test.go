//go:build unix

package cli

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

func testWarningsBeyondLoopback(t *testing.T, binary string) {
	i := installed{binary: binary, home: t.TempDir()}
	small := buildtest.ModuleFile(t, "../../../../testdata/guest")
	for _, c := range []struct{ listen, admin, warned, risk string }{
		{listen: "127.0.0.1:0", admin: "localhost:0"},
		{listen: ":0", admin: "127.0.0.1:0", warned: "--listen", risk: "forge the identity and profile headers"},
		{listen: "localhost:0", admin: "0.0.0.0:0", warned: "--admin", risk: "read the metrics"},
	} {
		t.Run(c.listen+" "+c.admin, func(t *testing.T) {
			lines := begin(t, i.command(t, "serve", "--plugin", small, "--upstream", "http://127.0.0.1:1",
				"--listen", c.listen, "--admin", c.admin))
			var warnings []string
			for lines.Scan() && !strings.Contains(lines.Text(), "listening on") {
				if strings.Contains(lines.Text(), "beyond loopback") {
					warnings = append(warnings, lines.Text())
				}
			}
			wantParts(t, lines.Text(), "listening on")
			if len(warnings) != min(len(c.warned), 1) {
				t.Fatalf("got the warnings %q", warnings)
			}
			wantParts(t, strings.Join(warnings, ""), c.warned, c.risk)
		})
	}
}
