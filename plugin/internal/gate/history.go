package gate

import "github.com/interlock-dev/interlock/guard"

// updateHistory readies the history for the next check. It waits until then, so the usual reply, with one
// call and no script in its request, has none at all.
func (g *Gate) updateHistory() {
	env := &g.context.Environment
	if env.History == nil && (g.context.Transcript != nil || len(g.passed) > 0) {
		env.History, g.inHistory = guard.NewHistory(g.context.Transcript, *env), 0
	}
	for _, e := range g.passed[g.inHistory:] {
		env.History.AddPending(guard.Call{Tool: e.Name(), Input: e.Inputs[len(e.Inputs)-1]}, e.dirs)
	}
	g.inHistory = len(g.passed)
}
