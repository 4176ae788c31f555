package local

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func TestRepliesAtOnceTellOfABadEditOnce(t *testing.T) {
	t.Setenv("INTERLOCK_HOME", "")
	place := policyfiles.Place{Home: t.TempDir()}
	var notices atomic.Int32
	policies := NewPolicies(func(text string) { t.Error(text) }, func(error) {
		notices.Add(1)
		time.Sleep(20 * time.Millisecond) // A slow terminal lets the other replies catch up.
	})
	policies.Load(place)
	dir := filepath.Join(place.Home, ".interlock")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "policy.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	var replies sync.WaitGroup
	for range 8 {
		replies.Go(func() {
			if _, refused := policies.Load(place); !refused {
				t.Error("the edit was taken")
			}
		})
	}
	replies.Wait()
	if got := notices.Load(); got != 1 {
		t.Errorf("%d notices, want 1", got)
	}
}
