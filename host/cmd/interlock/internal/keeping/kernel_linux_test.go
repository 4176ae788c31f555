package keeping

import (
	"io/fs"
	"path/filepath"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/plugin/native"
)

// A walk from / reaches /proc in this way. The visitor stops at once, so nothing is listed.
func TestAWalkDoesNotEnterTheKernelsFiles(t *testing.T) {
	own := t.TempDir()
	s := newSearch(own, filepath.Join(own, "store"), 1<<20, time.Now().Add(time.Hour))
	for dir, want := range map[string]bool{"/proc": false, own: true} {
		visited := false
		s.walk(dir, func(string, fs.FileInfo) nextStep { visited = true; return stop })
		if visited != want {
			t.Errorf("%s: visited is %t", dir, visited)
		}
	}
}

func TestAWriteToTheKernelHasNothingToKeep(t *testing.T) {
	if files, kept := newScene(t, "").keep("echo name > /proc/self/comm"); files != "" || kept != (native.Kept{}) {
		t.Errorf("kept %q: %+v", files, kept)
	}
}
