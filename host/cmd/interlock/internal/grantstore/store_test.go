package grantstore

import (
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/plugin/config"
)

func add(t *testing.T, s Store, fingerprint string) config.Grant {
	t.Helper()
	g, err := s.Add(fingerprint, time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func later(s Store, d time.Duration) Store {
	s.now = func() time.Time { return time.Now().Add(d) }
	return s
}

func takes(s Store, fingerprint string) bool {
	_, ok := s.Take(fingerprint, func(string) bool { return false })
	return ok
}

func TestOneOfManyTakersGetsTheGrant(t *testing.T) {
	s := In(t.TempDir())
	add(t, s, "call")
	add(t, s, "call") // asking twice does not allow twice
	if takes(s, "other") || takes(s, "") {
		t.Error("the grant covered another call")
	}
	var winners atomic.Int32
	var wg sync.WaitGroup
	for range 50 {
		wg.Go(func() {
			if takes(s, "call") {
				winners.Add(1)
			}
		})
	}
	wg.Wait()
	if winners.Load() != 1 || len(s.Live()) != 0 {
		t.Errorf("%d takers won, and %v is still live", winners.Load(), s.Live())
	}
	add(t, s, "call")
	if !takes(s, "call") {
		t.Error("a second grant for the same call was not honoured")
	}
}

func TestGrantExpires(t *testing.T) {
	s := In(t.TempDir())
	g := add(t, s, "call")
	if live := s.Live(); len(live) != 1 || live[0].ID != g.ID {
		t.Fatalf("live = %v", live)
	}
	if s := later(s, 61*time.Minute); len(s.Live()) != 0 || takes(s, "call") {
		t.Error("an expired grant still counts")
	}
	add(t, later(s, 3*maxLifetime), "next")
	if len(s.names()) != 1 {
		t.Errorf("old files stay: %v", s.names())
	}
}

func TestGatewayHandsTheCallToTheHook(t *testing.T) {
	s := In(t.TempDir())
	empty := s.Stamp()
	g := add(t, s, "call")
	made := s.Stamp()
	for range 2 {
		if err := s.MarkUsed(g.ID, "finding"); err != nil {
			t.Fatal(err)
		}
	}
	if made == empty || s.Stamp() == made {
		t.Error("the stamp missed a change")
	}
	if len(s.Live()) != 0 {
		t.Error("the gateway could use the grant again")
	}
	if takes(later(s, 2*handOver), "call") {
		t.Error("the hook used the grant long after the gateway")
	}
	if first, second := takes(s, "call"), takes(s, "call"); !first || second {
		t.Errorf("the hook's two tries gave %v and %v", first, second)
	}
}

func TestBadInputAllowsNothing(t *testing.T) {
	dir := t.TempDir()
	s := In(dir)
	for _, lifetime := range []time.Duration{0, -time.Second, maxLifetime + 1} {
		if _, err := s.Add("call", lifetime); err == nil {
			t.Errorf("a lifetime of %v was accepted", lifetime)
		}
	}
	if _, err := In("").Add("call", time.Hour); err == nil {
		t.Error("a grant was stored with no directory")
	}
	g := add(t, s, "call")
	if err := os.WriteFile(s.path(g.ID, grantSuffix), []byte(`{"id":`), 0o600); err != nil {
		t.Fatal(err)
	}
	if takes(s, "call") {
		t.Error("a damaged grant was honoured")
	}
	if err := s.MarkUsed("../outside", "finding"); err != nil {
		t.Error(err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("an unknown id made a file: %v", entries)
	}
}

func TestTheHookKnowsARewordedCallByItsFinding(t *testing.T) {
	s := In(t.TempDir())
	takesReworded := func(s Store, finding string) bool {
		_, ok := s.Take("reworded", func(note string) bool { return note == finding })
		return ok
	}
	if err := s.HandOver("call", "finding"); err != nil {
		t.Fatal(err)
	}
	if len(s.Live()) != 0 {
		t.Error("a gateway could use the grant")
	}
	if takesReworded(s, "another") || takesReworded(later(s, 2*handOver), "finding") {
		t.Error("the hook passed another finding, or a late call")
	}
	if first, second := takesReworded(s, "finding"), takes(s, "call"); !first || second {
		t.Errorf("the hook's two tries gave %v and %v", first, second)
	}
}
