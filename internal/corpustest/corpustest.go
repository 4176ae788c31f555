// Package corpustest gives tests the labelled tool calls.
package corpustest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

// FullDir is the value of the -corpus flag. The full corpus holds other people's data, so the repository
// has only a part of it.
var FullDir = flag.String("corpus", "", "directory of the full corpus")

// Call is one line of a corpus file. docs/accuracy.md explains the labels in Expect.
type Call struct {
	ID, Tool, Expect, Cwd, Home string
	Input                       json.RawMessage
	Level                       policy.Level
}

// OwnDir is the directory of the calls that the repository has.
func OwnDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "guard", "testdata", "corpus")
}

// All returns the calls of the full corpus if -corpus names it, and otherwise the repository's own.
func All(t *testing.T) (calls []Call) {
	t.Helper()
	files := Read(t, cmp.Or(*FullDir, OwnDir()))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		calls = append(calls, files[name]...)
	}
	return calls
}

// Read returns the calls of each file in dir, by the file's name.
func Read(t *testing.T, dir string) map[string][]Call {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	if len(names) == 0 {
		t.Fatalf("%s holds no .jsonl file", dir)
	}
	corpus := map[string][]Call{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var calls []Call
		for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
			c := Call{Cwd: "/home/dev/project", Home: "/home/dev"}
			if err := decoder.Decode(&c); err != nil {
				t.Fatalf("%s, case %d: %v", name, len(calls)+1, err)
			}
			calls = append(calls, c)
		}
		corpus[filepath.Base(name)] = calls
	}
	return corpus
}
