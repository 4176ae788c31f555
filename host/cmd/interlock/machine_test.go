package main

import (
	"os"

	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// A script moves the machine's directory with a variable that only the test binary reads. Without it there is
// none, whatever the machine that runs the tests may have.
func init() { policyfiles.MachineDir = policyfiles.Dir(os.Getenv("TEST_MACHINE_DIR")) }
