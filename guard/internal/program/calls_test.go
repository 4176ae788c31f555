package program_test

import (
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/guardtest"
)

func TestCalls(t *testing.T) { guardtest.RunFile(t, "testdata/calls.txt") }
