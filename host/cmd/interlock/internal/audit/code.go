package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/grant"
)

// codeLifetime is how long after a denial its code can be used.
const codeLifetime = day

// Liftable reports whether the user may still allow the record's call once.
func Liftable(r record.Record, now time.Time) bool { return WasHeldBack(r) && WhyNoCode(r, now) == "" }

// WasHeldBack reports whether the call did not simply run.
func WasHeldBack(r record.Record) bool {
	return r.Outcome == record.Stopped || r.Outcome == record.Asked || r.Outcome == record.Flagged
}

// WhyNoCode says why a call that was held back cannot be allowed once. It is empty if it can.
func WhyNoCode(r record.Record, now time.Time) string {
	switch {
	case !grant.Covers(guard.Decision{Verdict: guard.Verdict(r.Verdict), Stage: guard.Stage(r.Stage), Rule: r.Rule}):
		return "This rule is locked, so no code lets the call through. If you mean it, do it yourself."
	case r.Fingerprint == "":
		return "This call was given no code."
	case now.Sub(r.Time) > codeLifetime:
		return "Its code ran out after 24 hours. If the agent tries again, it gets a new one."
	}
	return ""
}

// Denial finds the latest denial of the one call whose fingerprint starts with code.
func (l Log) Denial(ctx context.Context, code string) (record.Record, error) {
	code = strings.ToLower(strings.TrimSpace(code))
	if len(code) < grant.CodeLength || strings.Trim(code, "0123456789abcdef") != "" {
		return record.Record{}, fmt.Errorf("%q is not a code: a denial's code has %d hexadecimal digits", code,
			grant.CodeLength)
	}
	now := l.now()
	calls := map[string]record.Record{}
	err := l.Read(Filter{Code: code, Since: now.Add(-codeLifetime)}).Next(ctx, func(r record.Record) error {
		if Liftable(r, now) {
			calls[r.Fingerprint] = r
		}
		return nil
	})
	if err != nil {
		return record.Record{}, err
	}
	switch fingerprints := slices.Sorted(maps.Keys(calls)); len(fingerprints) {
	case 0:
		return record.Record{}, fmt.Errorf("no call stopped in the last 24 hours has the code %s; "+
			"see `interlock log`. "+
			"A call that touches the policy or Git's metadata, or holds a secret's mask, has no code, "+
			"and cannot be allowed", code)
	case 1:
		return calls[fingerprints[0]], nil
	default:
		return record.Record{}, fmt.Errorf("the code %s fits %d calls; give one whole fingerprint instead: %q",
			code, len(calls), fingerprints)
	}
}
