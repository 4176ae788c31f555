package gate

import (
	"strconv"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// Call is a call that may be about to run.
type Call struct {
	Workspace, Tool string
	// Reply is the same for the calls of one reply, none of which need have run yet. It may be empty.
	Reply string
	// Decision names the files in AtStake.
	Decision guard.Decision
}

// Kept is what became of the files that a call has at stake.
type Kept struct {
	// ID names the copy, and NotKept says what it lacks. Either may be empty.
	ID, NotKept string
	// Refusal, if it is not nil, takes the place of a decision to allow the call.
	Refusal *guard.Decision
}

// Machine is the gate's access to the machine on which the agent runs. The zero value gives none.
type Machine struct {
	Locate Locator
	Keep   func(Call) Kept
}

// keep has a copy taken, if the call may yet run. If that fails, an allowed call may be stopped.
func (g *Gate) keep(e *entry) {
	keep := g.settings.machine.Keep
	if keep == nil || len(e.decision.AtStake) == 0 || e.State != wire.Released {
		return
	}
	if g.reply == "" {
		g.reply = strconv.FormatInt(g.host.Now().UnixNano(), 36)
	}
	kept := keep(Call{Workspace: g.context.Environment.Workspace, Tool: e.Name(), Reply: g.reply, Decision: e.decision})
	if kept.Refusal != nil && e.decision.Verdict == guard.Allow {
		e.setDecision(*kept.Refusal)
		g.deny(e)
	}
	if e.State == wire.Released {
		e.line.Copy, e.line.NotKept = kept.ID, kept.NotKept
	}
}
