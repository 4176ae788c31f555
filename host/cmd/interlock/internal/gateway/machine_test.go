package gateway

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const (
	machinePolicy = "etc/policy.json"
	monitors      = `{"mode":"monitor"}`
)

func (b *bench) administer(document string) {
	was := policyfiles.MachineDir
	policyfiles.MachineDir = policyfiles.Dir(filepath.Join(b.root, "etc"))
	b.Cleanup(func() { policyfiles.MachineDir = was })
	b.write(machinePolicy, document)
}

func (b *bench) allNotices() (all string) {
	for len(b.notices) > 0 {
		all += <-b.notices + "\n"
	}
	return all
}

func TestNoConfigRelaxesTheMachinesPolicy(t *testing.T) {
	for text, refused := range map[string]string{
		"":                                    "",
		takesFiles:                            "the user's policy changes",
		"guard: {policy: " + resetIsOff + "}": "guard.policy:1",
		"guard: {machine: {policy: " + resetIsOff + "}}": "guard.machine is left out",
		"guard: {mode: monitor, monitor_rules: [git], unreadable: pass, shell_tools: {Bash: description}, " +
			"profile_header: x-team, profiles: {web: {mode: monitor}}}": "guard.profiles.web.mode is left out",
	} {
		onBothEngines(t, func(b *bench) {
			b.administer(notesAreKept)
			b.write(userPolicy, resetIsOff)
			b.configure(text)
			b.start()
			if line := <-b.lines; strings.Contains(line, "only") || strings.Contains(line, "unreadable") ||
				!strings.Contains(line, "guard on; level standard; policy: "+filepath.Join(b.root, machinePolicy)) {
				b.Errorf("%s: the start line is %s", text, line)
			}
			if notices := b.allNotices(); !strings.Contains(notices, refused) {
				b.Errorf("%s: no %q in %s", text, refused, notices)
			}
			b.wantStopped(reset, true)
			b.wantStopped(readNotes, true)
			b.wantStopped("ls", false)
		})
	}
}

func TestAGatewayTakesThePolicysMode(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.write(userPolicy, monitors)
		b.start()
		b.wantLine("guard only monitors")
		b.wantNotice("none is stopped")
		b.wantStopped(reset, false)
		if decision := <-b.decisions; decision.Outcome != record.Monitored {
			b.Errorf("recorded %+v", decision)
		}
	})
}

func TestAFaultyMachinePolicyStopsEveryCallInAGateway(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.administer("\xff")
		b.start()
		b.wantLine(filepath.Join(b.root, machinePolicy) + " (faulty)")
		b.wantNotice("every call is denied")
		b.wantStopped("ls", true)
	})
}

// A gateway may run for weeks, and a file that its user has broken must not keep the old policy in force.
func TestAGatewayFollowsTheMachinesPolicyPastOtherFaults(t *testing.T) {
	for _, broken := range []string{userPolicy, "config.yaml"} {
		onBothEngines(t, func(b *bench) {
			b.administer(monitors)
			b.write(userPolicy, notesAreKept)
			b.configure(takesFiles)
			b.start()
			b.wantLine("guard only monitors")
			b.wantNotice("none is stopped")
			b.write(broken, "{")
			b.wantNotice("keeping the last good configuration")

			b.write(machinePolicy, `{"tools":{"deny":[{"command":"shipit *"}]}}`)
			b.wantLine("guard on")
			b.wantStopped("shipit now", true)
			b.wantStopped(readNotes, true)
			b.wantStopped("ls", false)
		})
	}
}

func TestAGatewayFollowsTheUsersMode(t *testing.T) {
	onBothEngines(t, func(b *bench) {
		b.write(userPolicy, monitors)
		b.start()
		b.wantLine("guard only monitors")
		b.write(userPolicy, `{"version":1}`)
		b.wantLine("guard on")
		b.wantStopped(reset, true)
	})
}
