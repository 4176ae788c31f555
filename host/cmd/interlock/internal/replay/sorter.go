package replay

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
)

// Sorter files the open calls of a log under the same kinds as a [Report] does.
type Sorter struct{ judge judge }

// SortedCall is the kind of an open call, and what would clear it.
type SortedCall struct {
	Name string
	// Entry belongs in the policy's tools.clear, and the guard has cleared the call with it. It may be empty.
	Entry string
	// Why is set where there is no Entry, unless the policy clears the call's text as it is.
	Why Why
}

// Partial is for a command that the log holds only cut or redacted, so that nothing can be said of all of it.
const Partial Why = "partial"

// NewSorter suggests entries for the user's policy among the sources.
func NewSorter(sources policy.Sources) Sorter { return Sorter{newJudge(Options{Policy: sources})} }

// Sort takes the record of a call that was allowed and not cleared.
func (s Sorter) Sort(r record.Record) SortedCall {
	call, isShell := transcripts.LoggedCommand(r)
	if !isShell {
		// The log has no arguments of such a call.
		call.Input = []byte("{}")
	}
	env := s.judge.environment(call)
	decision, trace := guard.Explain(call.Call, env, s.judge.current)
	open := s.judge.diagnose(call.Call, env, trace)
	switch {
	case isShell && transcripts.IsPartial(r.Subject):
		return SortedCall{Name: open.name, Why: Partial}
	case decision.Cleared && isShell:
		return SortedCall{Name: open.name}
	case open.cleared:
		return SortedCall{Name: open.name, Entry: open.entry.String()}
	case open.why == "":
		return SortedCall{Name: open.name, Why: Arguments}
	}
	return SortedCall{Name: open.name, Why: open.why}
}
