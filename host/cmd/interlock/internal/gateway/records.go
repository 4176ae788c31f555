package gateway

import (
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

// warnOfDiskTrouble has the queues in front of the disk say when they fall behind.
func (g *Gateway) warnOfDiskTrouble() {
	notice := g.options.Notice
	g.logWork.Losing = func(cause error) { notice("decisions are not reaching the audit log: " + cause.Error()) }
	g.logWork.Stalled = func() {
		notice("warning: the disk of the audit log does not answer, so replies no longer wait for it, " +
			"and `interlock allow` may not know a new code")
	}
	g.grantWork.Losing = func(cause error) {
		notice("a used grant could not be marked, so a restart may honour it again, " +
			"and an installed hook will not know of it: " + cause.Error())
	}
	g.grantWork.Stalled = func() {
		notice("warning: the disk of the grants does not answer, so replies no longer wait for it, " +
			"and a call that you allow now stays blocked")
	}
}

// decided runs before the call or its denial is sent on. So, unless the disk has stalled, a grant is marked
// by the time that a hook looks for it, and a denial is in the log by the time that a user can allow it.
func (g *Gateway) decided(decision record.Record, size int) {
	// The queues tell of a failure, and it must not change a verdict.
	if decision.Grant != "" {
		_ = g.grantWork.Do(size, func() error { return g.markUsed(decision) })
	}
	_ = g.logWork.Do(size, func() error { return g.log.Append(decision, g.options.Place.RetentionDays) })
	g.options.Decided(decision)
}

// flushRecords gives the disk until a deadline to take what is queued.
func (g *Gateway) flushRecords(deadline time.Time) {
	if left := g.logWork.Flush(deadline); left > 0 {
		g.options.Notice("warning: stopping with " + term.Counted(left, "decision") + " not in the audit log")
	}
	if g.grantWork.Flush(deadline) > 0 {
		g.options.Notice("warning: stopping before the disk of the grants has answered, " +
			"so a restart may honour a used grant again")
	}
}

func (g *Gateway) moduleLogged(level host.Level, line string) {
	// The marker counts only at the start of a line, since other lines may quote what a model wrote.
	if strings.HasPrefix(line, record.Marker) {
		if decision, ok := record.FromLogLine([]byte(line)); ok {
			g.decided(decision, len(line))
			return
		}
	}
	// What the module says of its config is left out, because announce and warn say it with the names of the files.
	if level >= host.Warn && !strings.HasPrefix(line, enforcement.Marker) {
		g.options.Notice(line)
	}
}
