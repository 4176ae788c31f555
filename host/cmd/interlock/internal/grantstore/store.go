// Package grantstore stores the calls that a user has allowed once.
//
// A grant is the file ID.json. Using it creates a marker beside it, because
// exclusive creation is the one step that is atomic on every system.
package grantstore

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/plugin/config"
)

// maxLifetime is the longest that a grant may wait to be used.
const maxLifetime = 24 * time.Hour

// handOver is how long a call that the gateway let through has to reach the
// hook. Without it, a user who runs both could never get a call past the two.
const handOver = time.Minute

const (
	grantSuffix   = ".json"
	gatewaySuffix = ".gateway"
	hookSuffix    = ".hook"
)

// Store is a user's grants. Any number of goroutines and processes may share it.
type Store struct {
	dir string
	now func() time.Time
}

// In names the store under the user's Interlock directory. It touches no file.
func In(stateDir string) Store {
	store := Store{now: time.Now}
	if stateDir != "" {
		store.dir = filepath.Join(stateDir, "grants")
	}
	return store
}

// CheckLifetime says why a grant cannot last that long.
func CheckLifetime(lifetime time.Duration) error {
	if lifetime <= 0 || lifetime > maxLifetime {
		return fmt.Errorf("a grant lasts more than 0s and at most 24h, not %v", lifetime)
	}
	return nil
}

// Add lets the call with that fingerprint through once. It replaces an earlier
// grant for the same call, so that asking twice does not allow twice.
func (s Store) Add(fingerprint string, lifetime time.Duration) (config.Grant, error) {
	if s.dir == "" {
		return config.Grant{}, errors.New("there is no home directory for grants: set INTERLOCK_HOME")
	}
	if err := CheckLifetime(lifetime); err != nil {
		return config.Grant{}, err
	}
	return s.add(newID(), fingerprint, lifetime)
}

func newID() string { return strings.ToLower(rand.Text()) }

func (s Store) add(id, fingerprint string, lifetime time.Duration) (config.Grant, error) {
	s.sweep()
	for _, earlier := range s.unexpired() {
		if earlier.Fingerprint == fingerprint {
			_ = os.Remove(s.path(earlier.ID, grantSuffix))
		}
	}
	grant := config.Grant{ID: id, Fingerprint: fingerprint, Expires: s.now().Add(lifetime).UTC()}
	data, err := json.Marshal(grant)
	if err != nil {
		return config.Grant{}, err
	}
	// The file appears in one step, because a gateway that saw it half written would miss the grant.
	return grant, atomicfile.Write(s.path(grant.ID, grantSuffix), data, 0o600)
}

// Live lists the grants that are neither used nor expired. A grant that cannot
// be read allows nothing.
func (s Store) Live() []config.Grant {
	return slices.DeleteFunc(s.unexpired(), func(g config.Grant) bool {
		_, byGateway := s.usedAt(g.ID, gatewaySuffix)
		_, byHook := s.usedAt(g.ID, hookSuffix)
		return byGateway || byHook
	})
}

// Stamp changes whenever a grant is made or used. Take it before calling Live.
func (s Store) Stamp() string { return strings.Join(s.names(), " ") }

// MarkUsed records that the gateway has let a grant's call through. The marker holds a note, by which the
// hook knows the call even if the agent has reworded it.
func (s Store) MarkUsed(id, note string) error {
	if !slices.Contains(s.names(), id+grantSuffix) {
		return nil // it came from a config file, or was replaced
	}
	return atomicfile.Write(s.path(id, gatewaySuffix), []byte(note), 0o600)
}

// HandOver tells the hook of a call that the gateway has let through with no grant from this store.
func (s Store) HandOver(fingerprint, note string) error {
	if s.dir == "" {
		return nil // Then the hook has no store either.
	}
	// The marker comes first, so that no gateway can take the grant for an unused one.
	id := newID()
	if err := atomicfile.Write(s.path(id, gatewaySuffix), []byte(note), 0o600); err != nil {
		return err
	}
	_, err := s.add(id, fingerprint, handOver)
	return err
}

// Take uses up, for the hook, the grant for a call. Of any number of callers
// at once, only one gets it. isSameCall is asked about a gateway's note.
func (s Store) Take(fingerprint string, isSameCall func(note string) bool) (config.Grant, bool) {
	for _, g := range s.unexpired() {
		fits := g.Fingerprint == fingerprint
		if at, used := s.usedAt(g.ID, gatewaySuffix); used {
			note, _ := os.ReadFile(s.path(g.ID, gatewaySuffix)) // If it cannot be read, the fingerprint decides.
			fits = s.now().Sub(at) <= handOver && (fits || isSameCall(string(note)))
		}
		if fits && s.mark(g.ID, hookSuffix) == nil {
			return g, true
		}
	}
	return config.Grant{}, false
}

func (s Store) path(id, suffix string) string { return filepath.Join(s.dir, id+suffix) }

func (s Store) names() []string {
	entries, _ := os.ReadDir(s.dir) // A missing directory holds no grants.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (s Store) unexpired() []config.Grant {
	var grants []config.Grant
	for _, name := range s.names() {
		id, isGrant := strings.CutSuffix(name, grantSuffix)
		if !isGrant {
			continue
		}
		var g config.Grant
		data, err := os.ReadFile(s.path(id, grantSuffix))
		isSound := err == nil && json.Unmarshal(data, &g) == nil && g.ID == id && g.Fingerprint != ""
		if isSound && g.Expires.After(s.now()) {
			grants = append(grants, g)
		}
	}
	return grants
}

func (s Store) mark(id, suffix string) error {
	marker, err := os.OpenFile(s.path(id, suffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return marker.Close()
}

func (s Store) usedAt(id, suffix string) (time.Time, bool) {
	info, err := os.Stat(s.path(id, suffix))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

// sweep removes the files of grants that must have expired.
func (s Store) sweep() {
	for _, name := range s.names() {
		path := filepath.Join(s.dir, name)
		if info, err := os.Stat(path); err == nil && s.now().Sub(info.ModTime()) > 2*maxLifetime {
			_ = os.Remove(path)
		}
	}
}
