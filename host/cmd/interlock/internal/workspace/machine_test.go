package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func TestNoExceptionIsOfferedUnderAMachinesPolicy(t *testing.T) {
	defer func(was policyfiles.Dir) { policyfiles.MachineDir = was }(policyfiles.MachineDir)
	policyfiles.MachineDir = policyfiles.Dir(t.TempDir())
	t.Setenv("INTERLOCK_HOME", "")
	place := policyfiles.Place{Home: t.TempDir()}
	place.Project = filepath.Join(place.Home, "shop")
	call := guard.ShellCall("git reset --hard")
	if e, err := Open(place, place.Project).Exception(call); err != nil || len(e.Entries) != 1 {
		t.Fatalf("with an empty directory: %q, %v", e.Entries, err)
	}
	if err := os.WriteFile(policyfiles.MachineDir.Policy(), []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Open(place, place.Project).Exception(call)
	if err == nil || !strings.Contains(err.Error(), "only an administrator") {
		t.Errorf("got %v", err)
	}
}
