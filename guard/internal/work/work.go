// Package work counts what the check of one call costs, and ends a check that costs too much. A gateway's
// worker serves many streams, and they all wait while it checks a call.
//
// The count is made from the call alone, with no clock, so a call gets the same verdict on any machine. A
// unit is about a nanosecond of native code. Each price stands beside the code that does the work.
package work

// Budget is the work that one check may still do. A nil Budget has no end.
type Budget struct{ left, spent int }

// exhausted is the panic with which Spend leaves the work.
type exhausted struct{}

// Spend counts work that is about to be done. If there is too little left it does not return, and the
// enclosing Do reports false. So no caller can mistake a search that was cut short for one that found nothing.
//
//go:noinline
func (b *Budget) Spend(units int) {
	if b == nil {
		return
	}
	if units > b.left {
		panic(exhausted{})
	}
	b.left, b.spent = b.left-units, b.spent+units
}

// Affords reports whether so much is left. It is for work that can be left out.
func (b *Budget) Affords(units int) bool { return b == nil || units <= b.left }

// Spent is all the work so far.
func (b *Budget) Spent() int { return b.spent }

// Reset leaves so many units for the work to come.
func (b *Budget) Reset(units int) { b.left = units }

// IsExhausted reports whether a panic is that of Spend, which must go on to Do.
func IsExhausted(cause any) bool {
	_, is := cause.(exhausted)
	return is
}

// Do runs a task that spends from a budget, and reports whether it came to its end. Any other panic goes on.
func Do(task func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && !IsExhausted(cause) {
			panic(cause)
		}
	}()
	task()
	return true
}
