package shell

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// maxDerivedBytes bounds the text that expansions may copy.
const maxDerivedBytes = 4 << 20

// Enter implements facts.Sink.
func (r *Reader) Enter() bool {
	if r.depth > facts.MaxNesting {
		r.exceed(facts.Nesting)
	}
	if r.stopped() {
		return false
	}
	r.depth++
	return true
}

// Leave implements facts.Sink.
func (r *Reader) Leave() { r.depth-- }

func (r *Reader) stopped() bool { return r.call.Exceeded != facts.WithinLimits }

func (r *Reader) exceed(limit facts.Limit) {
	if !r.stopped() {
		r.call.Exceeded = limit
	}
	r.Unsure()
}

// spend counts words that were read, against the budget for their kind of text.
func (r *Reader) spend(words int) {
	if r.derivedText {
		r.derive(words)
	} else if r.words += words; r.words > facts.MaxWords {
		r.exceed(facts.CommandWords)
	}
}

// derive counts words that an expansion made, and reports whether reading may go on.
func (r *Reader) derive(tokens int) bool {
	if r.derived += tokens; r.derived > facts.MaxDerivedTokens {
		r.exceed(facts.DerivedTokens)
	}
	return !r.stopped()
}

// spendBytes counts bytes that are about to be copied, and reports whether reading may go on.
func (r *Reader) spendBytes(n int) bool {
	if r.derivedBytes += n; r.derivedBytes > maxDerivedBytes {
		r.exceed(facts.DerivedTokens)
	}
	return !r.stopped()
}
