// Package keeping finds on the disk what the guard says is at stake, and has it copied before the call runs.
package keeping

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/plugin/native"
)

const (
	// searchTime bounds the search for files, and keepTime that and the copying together.
	searchTime = 3 * time.Second
	keepTime   = 8 * time.Second
	// maxNoteRunes bounds what is said of the files that were not kept.
	maxNoteRunes = 400
)

// Keeper keeps copies for the user of a place.
type Keeper struct {
	Place policyfiles.Place
	// DryRun only finds out whether a known loss is too large to keep.
	DryRun bool
}

// Store opens the copies of a place's user, with the limits that the user's policy now gives.
func Store(place policyfiles.Place) copies.Store { return copies.In(place.StateDir(), limitsOf(place)) }

func limitsOf(place policyfiles.Place) copies.Limits {
	snapshot := place.UserPolicy()
	undo := snapshot.Undo()
	return copies.Limits{
		Bytes: int64(undo.MaxMegabytes) << 20, Age: time.Duration(undo.RetentionDays) * 24 * time.Hour,
		MayBeLow: len(snapshot.Problems()) > 0,
	}
}

// Keep copies what a call has at stake. It is for [native.Plugin] too.
func (k Keeper) Keep(call native.Call) native.Kept {
	if len(call.Decision.AtStake) == 0 {
		return native.Kept{}
	}
	limits, start := limitsOf(k.Place), time.Now()
	store := copies.In(k.Place.StateDir(), limits)
	search := newSearch(call.Workspace, store.Dir(), limits.Bytes, start.Add(searchTime))
	targets := search.resolve(call.Decision.AtStake)
	found, hasAll := search.selectAll(targets)
	if !hasAll {
		found = search.selectUnsaved(targets)
	}
	if k.DryRun {
		return native.Kept{Refusal: refusalFor(call.Decision, found.tooLarge, found.failure)}
	}
	keep := func() (*copies.Copy, error) {
		c := &copies.Copy{
			Project: copies.Path(call.Workspace), Reply: call.Reply,
			Tool: redact.Excerpt(call.Tool, maxNoteRunes), Subject: call.Decision.Subject,
			NotKept: found.notKept(), OnlyLosses: !hasAll,
		}
		return c, store.Keep(c, found.sources, start.Add(keepTime))
	}
	search.addPrecautions(found, targets)
	c, err := keep()
	if err != nil {
		// Git may have much of that too, and a failure matters only for the rest.
		found, hasAll = search.selectUnsaved(targets), false
		found.skip("the call's files", err.Error())
		c, err = keep()
	}
	return native.Kept{
		ID: c.ID, NotKept: redact.Excerpt(c.NotKept, maxNoteRunes),
		Refusal: refusalFor(call.Decision, found.tooLarge, cmp.Or(err, found.failure)),
	}
}

// Settle is for when a workspace's earlier calls have run, and the next has nothing at stake.
// Where they kept nothing, it costs one look at the disk.
func (k Keeper) Settle(workspace string) {
	if !k.DryRun {
		copies.In(k.Place.StateDir(), copies.Limits{}).Settle(copies.Path(workspace))
	}
}

// refusalFor is the question to put to the user in the place of d, or nil if there is none.
func refusalFor(d guard.Decision, tooLarge string, err error) *guard.Decision {
	rule, detail := refusal.TooLargeToKeep, tooLarge
	switch {
	case tooLarge != "":
	case errors.Is(err, copies.ErrNoRoom), errors.Is(err, copies.ErrTooSlow):
		detail = err.Error()
	case err != nil:
		rule, detail = refusal.CopyFailed, err.Error()
	default:
		return nil
	}
	detail = strings.Join(strings.Fields(redact.Excerpt(detail, maxNoteRunes)), " ")
	return &guard.Decision{
		Verdict: guard.Ask, Rule: rule.ID, Intent: rule.Intent, SaferWay: rule.SaferWay,
		Reason: strings.TrimSuffix(rule.Reason, ".") + ": " + detail + ".",
		Stage:  d.Stage, Level: d.Level, Subject: d.Subject, NextDirs: d.NextDirs, AtStake: d.AtStake,
	}
}
