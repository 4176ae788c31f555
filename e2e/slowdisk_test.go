package e2e

import (
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/plugin/native"
)

// stuckDisk answers only once it is freed.
type stuckDisk struct{ asked, freed chan struct{} }

func (d stuckDisk) wait() {
	select {
	case d.asked <- struct{}{}:
		<-d.freed
	case <-d.freed:
	}
}

func (d stuckDisk) Resolve(path string) string { d.wait(); return path }

func (d stuckDisk) Stat(string) (exists, dir bool) { d.wait(); return false, false }

func (d stuckDisk) Repository(string) (guard.Repository, bool) {
	d.wait()
	return guard.Repository{}, false
}

func TestASlowDiskHoldsUpOnlyTheStreamThatAsked(t *testing.T) {
	t.Parallel()
	disk := stuckDisk{asked: make(chan struct{}), freed: make(chan struct{})}
	locate := func(c native.Conversation) (guard.Environment, *policy.Snapshot) {
		if c.Session == "stuck" {
			c.Stated.Disk = disk
		}
		return c.Stated, nil
	}
	g, err := gateway.Host{Native: true}.Start(gateway.Options{Config: enforcing.config, Workers: 1, Locate: locate})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	other := client{T: t, gateway: g, api: messages, prompt: wire.Prompt{Stream: true}}
	stuck := other.inSession("stuck")
	calls := stuck.shell("cat notes.txt", destructive)
	var waiting []*gateway.Pending
	for range 20 {
		reply := stuck.reply(calls...)
		begun := make(chan struct{})
		waiting = append(waiting, stuck.begin(stuck.exchange(reply.HeldAt(1, begun))))
		close(begun)
		<-disk.asked
	}

	other.wantCalls(other.propose(destructive), replaced("a"))
	if err := g.Reload(reporting.config); err != nil {
		t.Error(err)
	}
	other.wantVerdicts(other.asking().propose(routine), verdicts{"a": "not_flagged"})

	close(disk.freed)
	for _, pending := range waiting {
		stuck.wantCalls(pending.Finish(), calls[0], replaced("b"))
	}
}
