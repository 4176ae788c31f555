package gate

import (
	"bytes"
	"cmp"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/internal/secrets"
	"github.com/interlock-dev/interlock/plugin/internal/masking"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// maxClaims bounds the marks that one copy of the module leaves in the proxy, which never removes one.
// After that, a request that is sent twice is logged twice.
const maxClaims = 20_000

// RecordMasks counts and logs the secrets that a request was the first to hold.
func (s *Settings) RecordMasks(host platform.Host, caller Caller, project string, found []masking.Masked) {
	for _, masked := range found {
		// A client sends a request again when the provider is busy, or its stream breaks.
		if s.maskClaims.Add(1) <= maxClaims && !host.Claim("interlock.masked."+masked.Key) {
			continue
		}
		for range masked.Count {
			host.Count("interlock_secrets_masked_total.kind=" + masked.Kind)
		}
		line := record.Record{
			Version: record.Version, Verdict: record.VerdictMask, Outcome: record.Masked, Project: shorten(project),
			Tool: shorten(cmp.Or(masked.Tool, "unknown")), Kind: masked.Kind, Secrets: masked.Count,
		}
		s.sign(&line, caller, host)
		host.Log(platform.Warn, line.LogLine())
	}
}

// holdsMask reports whether some reading of a call could write a mask in the place of the secret.
func (g *Gate) holdsMask(call *wire.Call) bool {
	if !g.settings.Masks() {
		return false
	}
	for _, input := range call.Inputs {
		// Only a \u escape can spell a character of a mask.
		if bytes.Contains(input, []byte(`\u00`)) {
			input = rawjson.Unescape(input)
		}
		if secrets.HoldsMask(input) {
			return true
		}
	}
	return false
}

// maskDenial names the command or the file as the guard does.
func (g *Gate) maskDenial(call *wire.Call) guard.Decision {
	d := lockedDenial(refusal.HoldsMask)
	d.Subject = g.checker.check(guard.Call{Tool: call.Name(), Input: call.Inputs[0]}, g.context.Environment).Subject
	return d
}

// stopsForMasks reports whether a call is stopped even where the guard is off or only monitors. Masking made
// this danger, so it must not leave it open. A call that cannot be read may hold a mask.
func (g *Gate) stopsForMasks(e *entry) bool {
	return g.settings.Masks() && (e.Fault != "" || e.decision.Rule == refusal.HoldsMask.ID)
}

// seeksOnlyMasks reports whether nobody wants the guard's verdicts on this reply.
func (g *Gate) seeksOnlyMasks() bool { return g.settings.guard == nil && !g.Reports() }
