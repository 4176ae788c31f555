//go:build unix

package policyfiles

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheBinaryIsKnownByTheNameThatStartedIt(t *testing.T) {
	file, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	link := filepath.Join(t.TempDir(), "interlock")
	if err := os.Symlink(file, link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(link))
	for name, want := range map[string]string{link: link, "interlock": link, "/bin/sh": file, "gone": file, "": file} {
		if got := startedAs(name, file); got != want {
			t.Errorf("started as %q: got %s, want %s", name, got, want)
		}
	}
	if got := (Place{}).Environment("", nil).Binary; got != file {
		t.Errorf("the environment names %q, want %s", got, file)
	}
}
