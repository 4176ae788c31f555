package grant

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/heavycalls"
)

func TestDescribeStopsAtWhatItCanShow(t *testing.T) {
	for _, value := range []string{"a", strings.Repeat("x ", 700), "token=" + strings.Repeat("k9", 700)} {
		input := "{" + heavycalls.Numbered(`"k№":"`+value+`",`, 9000) + `"path":".env"}`
		call := guard.Call{Input: []byte(input)}
		if got := Describe(call); !strings.HasSuffix(got, "…") || strings.Contains(got, "k9k9") {
			t.Errorf("%.10s gave %d bytes: %.40s", value, len(got), got)
		}
		// The names take one allocation each.
		if made := testing.AllocsPerRun(1, func() { Describe(call) }); made > 12_000 {
			t.Errorf("%.10s made %.0f allocations", value, made)
		}
	}
}

func TestDescribeCommandLeavesOutAllElse(t *testing.T) {
	for input, want := range map[string]string{
		`{"description":"As asked","cmd":"PGPASSWORD=hunter2xy dropdb x\nfix: y"}`: "cmd: PGPASSWORD=[REDACTED] dropdb x\nfix: y",
		`{"prompt":"private"}`: "",
		`"*** Begin Patch"`:    "",
	} {
		if got := DescribeCommand(guard.Call{Input: []byte(input)}); got != want {
			t.Errorf("%s gave %q, want %q", input, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for input, want := range map[string]string{
		`{"command":"ls\nPGPASSWORD=hunter2xy dropdb x","timeout":5}`: "timeout: 5\ncommand: ls\n" +
			"PGPASSWORD=[REDACTED] dropdb x",
		`{"command":"ls","command":["rm","x"]}`: `command: ["rm","x"]`,
		`{"password":"hunter2xy"}`:              "password: [REDACTED]",
		`{"content":"A=b\n"}`:                   "content: (4 bytes, not logged)",
		`"free \"text\""`:                       `free "text"`,
	} {
		if got := Describe(guard.Call{Input: []byte(input)}); got != want {
			t.Errorf("%s gave %q, want %q", input, got, want)
		}
	}
	long := Describe(guard.Call{Input: []byte(`{"body":"` + strings.Repeat("x ", 1<<20) + `","file_path":".env"}`)})
	if !strings.HasPrefix(long, "file_path: .env\n") || !strings.HasSuffix(long, "…") ||
		len(long) > 2*maxDescriptionRunes {
		t.Errorf("a long call gave %d bytes: %.40s", len(long), long)
	}
}
