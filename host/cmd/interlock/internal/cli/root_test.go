package cli

import (
	"runtime/debug"
	"testing"

	"github.com/interlock-dev/interlock/internal/version"
)

func TestRecordedVersion(t *testing.T) {
	for recorded, want := range map[string]string{"v1.2.3": "v1.2.3", "(devel)": "dev", "": "dev"} {
		if got := recordedVersion(&debug.BuildInfo{Main: debug.Module{Version: recorded}}); got != want {
			t.Errorf("%q: got %q, want %q", recorded, got, want)
		}
	}
	if got := recordedVersion(nil); got != "dev" {
		t.Errorf("with no build info: got %q", got)
	}
}

func TestALinkedVersionWins(t *testing.T) {
	defer func(was string) { version.Linked = was }(version.Linked)
	version.Linked = "v9.0.0"
	if got := rootCommand().Version; got != version.Linked {
		t.Errorf("got %q", got)
	}
}
