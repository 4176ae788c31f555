package shell

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// maxDerivedBytes bounds the text that expansions may copy.
const maxDerivedBytes = 4 << 20

// The files that a call runs have budgets of their own. Spending one ends the following, and denies nothing.
const (
	maxBodyTokens = 1 << 15
	maxBodyBytes  = 8 << 20
	// maxPlans counts the runs of task runners, each of which reads its manifest again.
	maxPlans = 256
)

type bodyBudget struct {
	bodyTokens, bodyBytes, plans int
	gaveUp                       bool
	// owed is about the work that the later stages will have with the commands so far.
	owed int
}

// The prices of reading, in the units of package work.
const (
	workPerStatement = 300
	workPerCommand   = 1400
	workPerWord      = 200
	workPerArgument  = 150
	workPerOption    = 400
	workPerByte      = 2
	workPerVariable  = 300
	// The later stages resolve and compare each path several times.
	owedPerCommand, owedPerEffect, owedPerCall = 6000, 4000, 200_000
)

// pay counts work towards the budget of the whole check, and reports whether reading may go on. The following of
// files ends while there is enough left to judge what they have shown.
func (r *Reader) pay(units int) bool {
	switch {
	case r.stopped():
		return false
	case r.followed() && !r.Paths.Work.Affords(units+r.owed+owedPerCall):
		r.exceed(facts.Work)
		return false
	}
	r.Paths.Work.Spend(units)
	return true
}

// Enter implements facts.Sink.
func (r *Reader) Enter() bool {
	if r.depth > facts.MaxNesting {
		r.exceed(facts.Nesting)
	}
	if !r.pay(workPerStatement) {
		return false
	}
	r.depth++
	return true
}

// Leave implements facts.Sink.
func (r *Reader) Leave() { r.depth-- }

func (r *Reader) stopped() bool {
	return r.call.Exceeded != facts.WithinLimits || r.gaveUp && r.followed()
}

func (r *Reader) exceed(limit facts.Limit) {
	if r.followed() {
		r.gaveUp, r.call.Unfollowed = true, true
	} else if !r.stopped() {
		r.call.Exceeded = limit
	}
	r.Unsure()
}

// spend counts words that were read, against the budget for their kind of text.
func (r *Reader) spend(words int) {
	if r.derivedText || r.followed() {
		r.derive(words)
		return
	}
	if r.words += words; r.words > facts.MaxWords {
		r.exceed(facts.CommandWords)
	}
	r.pay(workPerWord * words)
}

// derive counts words that an expansion made, and reports whether reading may go on.
func (r *Reader) derive(tokens int) bool {
	spent, most := &r.derived, facts.MaxDerivedTokens
	if r.followed() {
		spent, most = &r.bodyTokens, maxBodyTokens
	}
	if *spent += tokens; *spent > most {
		r.exceed(facts.DerivedTokens)
	}
	return r.pay(workPerWord * tokens)
}

// spendBytes counts bytes that are about to be copied, and reports whether reading may go on.
func (r *Reader) spendBytes(n int) bool {
	spent, most := &r.derivedBytes, maxDerivedBytes
	if r.followed() {
		spent, most = &r.bodyBytes, maxBodyBytes
	}
	if *spent += n; *spent > most {
		r.exceed(facts.DerivedTokens)
	}
	return r.pay(workPerByte * n)
}
