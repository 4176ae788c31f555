package launch

import (
	"path/filepath"
	"testing"
)

func TestSettingsAreNeverLookedForInTheWorkingDirectory(t *testing.T) {
	if home, err := agentsHome("/home/dev"); home != "/home/dev" || err != nil {
		t.Errorf("got %q, %v", home, err)
	}
	if home, err := agentsHome(""); err == nil && !filepath.IsAbs(home) {
		t.Errorf("with no HOME, got %q", home)
	}
}
