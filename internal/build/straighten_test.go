package build

import (
	"bytes"
	"testing"
)

func TestJumpsAreRewrittenOnlyWhenThatIsKnownToBeSafe(t *testing.T) {
	withBody := func(body string) []byte {
		return append([]byte{0, 'a', 's', 'm', 1, 0, 0, 0, 10, byte(len(body) + 2), 1, byte(len(body))}, body...)
	}
	// This is the least function of the compiler's shape: a prologue, and a table with one label.
	const start = "\x00" + "\x23\x00\x21\x01" + "\x02\x40\x20\x00\x0E\x00\x00\x0B"
	usual, withUnknownOpcode := withBody(start+"\x0B"), withBody(start+"\xFD\x0C\x0B")

	for _, c := range []struct {
		name, goVersion, variable string
		module                    []byte
		rewritten                 bool
	}{
		{name: "a listed release", goVersion: "go1.26.8", module: usual, rewritten: true},
		{name: "another patch release", goVersion: "go1.26.99", module: usual},
		{name: "a later release", goVersion: "go1.99.0", module: usual},
		{name: "a release candidate", goVersion: "go1.26rc1", module: usual},
		{name: "an experiment", goVersion: "go1.26.8-X:jsonv2", module: usual},
		{name: "a development build", goVersion: "devel go1.26-0123abc", module: usual},
		{name: "switched off", goVersion: "go1.26.8", variable: "off", module: usual},
		{name: "an unknown opcode", goVersion: "go1.26.8", module: withUnknownOpcode},
	} {
		t.Setenv(jumpsVariable, c.variable)
		if got := straighten(c.module, c.goVersion); bytes.Equal(got, c.module) == c.rewritten {
			t.Errorf("%s: got % x", c.name, got)
		}
	}
}
