//go:build rollout

// Package rollout does to two Envoys under load what docs/operating.md tells an operator to do.
// `make rollout` builds the old module and runs it.
package rollout

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/internal/build"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

var oldPath = flag.String("old", "", "the module to upgrade from, which has no profiles")

// settle is how long the load runs after a step, before the next.
const settle = 2 * time.Second

func (s *stage) module(t *testing.T) []byte {
	t.Helper()
	if !s.isOld {
		return buildtest.Module(t, build.Plugin)
	}
	module, err := os.ReadFile(*oldPath)
	if err != nil {
		t.Fatalf("run make rollout: %v", err)
	}
	return module
}

// envoys are the first and the last in $ENVOY, which may be the same.
func envoys(t *testing.T) []gateway.Host {
	t.Helper()
	all := slices.DeleteFunc(gateway.Hosts(), func(h gateway.Host) bool { return h.Envoy == "" })
	if len(all) == 0 {
		t.Fatal("there is no Envoy: run make rollout")
	}
	return []gateway.Host{all[0], all[len(all)-1]}
}

func start(t *testing.T, host gateway.Host, name string, module []byte, first *stage) *replica {
	t.Helper()
	g, err := host.Start(gateway.Options{Module: module, Config: first.config, Team: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return &replica{Gateway: g, name: name, history: []*stage{first}}
}

func TestUpgradeProfilesAndRollbackLoseNoStream(t *testing.T) {
	newModule.module(t) // Built now, so that no step's time includes it.
	var replicas []*replica
	for i, host := range envoys(t) {
		name := fmt.Sprintf("replica %d (%s)", i+1, host.Name)
		replicas = append(replicas, start(t, host, name, oldModule.module(t), oldModule))
	}
	var endings []func()
	for _, r := range replicas {
		endings = append(endings, r.load(t.Context()))
	}
	for _, to := range []*stage{newModule, profiles, newModule, oldModule} {
		for i, r := range replicas {
			release := r.hold(t.Context())
			r.step(t, to)
			if i == 0 {
				// These last through all the later steps, and so keep every module and config in memory.
				endings = append(endings, release)
			} else {
				// Here the old module is freed, so the rollback must compile it again.
				release()
			}
			if to == profiles {
				r.refuses(t, "the old module before its config", oldModule.module(t), withProfiles, "profile")
				r.refuses(t, "a misspelt key", newModule.module(t), `{"guard":{"mood":"monitor"}}`, "guard.mood")
				r.refuses(t, "half a module", newModule.module(t)[:1<<20], withProfiles, "Unable to create Wasm")
			}
		}
	}
	for _, end := range endings {
		end()
	}
	for _, r := range replicas {
		r.drain(t)
		r.check(t)
		r.stop(t)
	}
}

func (r *replica) step(t *testing.T, to *stage) {
	t.Helper()
	began := time.Now()
	if err := r.move(to, to.module(t)); err != nil {
		t.Fatalf("%s, %s: %v", r.name, to.name, err)
	}
	t.Logf("%s: %s after %.1f s; %s", r.name, to.name, time.Since(began).Seconds(), r.memory())
	time.Sleep(settle)
}

// refuses makes a bad push. The streams that go on meanwhile show that it changed nothing.
func (r *replica) refuses(t *testing.T, what string, module []byte, config, cause string) {
	t.Helper()
	began := time.Now()
	if err := r.Push(module, config); !errors.Is(err, gateway.ErrRefused) || !strings.Contains(err.Error(), cause) {
		t.Errorf("%s, %s: want a refusal that names %q, got %v", r.name, what, cause, err)
	}
	t.Logf("%s: refused %s after %.1f s", r.name, what, time.Since(began).Seconds())
	time.Sleep(settle)
}

// memory is the resident size, where the system tells it.
func (r *replica) memory() string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.PID())) // only Linux has it
	var kilobytes int
	_, size, _ := strings.Cut(string(text), "VmRSS:")
	if _, err := fmt.Sscan(size, &kilobytes); err != nil {
		return "size unknown"
	}
	return fmt.Sprintf("%d MB resident", kilobytes/1024)
}

// A refused file stays on the disk, and is what a restarted Envoy finds.
func TestAStartWithABadFileFailsClosed(t *testing.T) {
	bad := &stage{config: `{"guard":{"mood":"monitor"}}`}
	host := envoys(t)[1]
	r := start(t, host, host.Name, newModule.module(t), bad)
	probe := gateway.Exchange{Method: http.MethodGet, Path: "/", Header: http.Header{"X-Interlock-Probe": {"1"}}}
	for _, x := range []gateway.Exchange{probe, {Path: "/v1/messages", Reply: mock.Whole("{}")}} {
		if result, err := r.Do(t.Context(), x); err != nil || result.Status != 500 || result.Upstream != nil {
			t.Errorf("%s: got %+v, %v", r.name, result, err)
		}
	}
	if status, _ := r.admin(t, http.MethodGet, "/ready"); status != http.StatusOK {
		t.Errorf("%s: /ready says %d, and docs/deploy.md warns that it says 200", r.name, status)
	}
	// A good push puts it right.
	r.step(t, newModule)
	s := r.begin(t.Context(), 0, atOnce)
	s.finish()
	if err := s.check(r.Decisions(s.result.Identity)); err != nil {
		t.Errorf("%s: %v", r.name, err)
	}
}
