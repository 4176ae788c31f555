package replay

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// maxTrials bounds the policies that are kept loaded.
const maxTrials = 256

// Entry is an item of the policy's tools.clear: a command's pattern, or a tool's name.
type Entry struct{ Command, Tool string }

// String is the entry as it is written in policy.json.
func (e Entry) String() string {
	if e.Command != "" {
		return `{"command": ` + string(rawjson.Quote(e.Command)) + "}"
	}
	return string(rawjson.Quote(e.Tool))
}

// MarshalJSON gives the same as String.
func (e Entry) MarshalJSON() ([]byte, error) { return json.RawMessage(e.String()), nil }

// trials loads the user's policy with one more entry, so that the guard itself says what a suggestion clears.
type trials struct {
	sources policy.Sources
	mu      sync.Mutex
	loaded  map[Entry]*policy.Snapshot
}

func newTrials(sources policy.Sources) *trials {
	return &trials{sources: sources, loaded: map[Entry]*policy.Snapshot{}}
}

func (t *trials) with(entry Entry) *policy.Snapshot {
	t.mu.Lock()
	defer t.mu.Unlock()
	if snapshot, ok := t.loaded[entry]; ok {
		return snapshot
	}
	if len(t.loaded) == maxTrials {
		clear(t.loaded)
	}
	sources := t.sources
	sources.User.Policy = policy.Document{Name: "policy.json", Data: withEntry(sources.User.Policy.Data, entry)}
	t.loaded[entry] = guard.LoadPolicy(sources)
	return t.loaded[entry]
}

func withEntry(file []byte, entry Entry) []byte {
	document := rawjson.Trim(bytes.TrimPrefix(file, []byte("\ufeff")))
	if !document.IsObject() || !rawjson.Valid(document) {
		document = rawjson.Value(`{"version": 1}`)
	}
	items := [][]byte{[]byte(entry.String())}
	for _, item := range document.Get("tools").Get("clear").Items() {
		items = append(items, item)
	}
	list := slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
	return document.With("tools", document.Get("tools").With("clear", list))
}
