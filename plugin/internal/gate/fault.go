package gate

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// complete joins a call's fragments, and gives it a fault if it cannot be read.
func complete(call *wire.Call) {
	call.JoinFragments()
	opening, empty := byte('{'), "{}"
	if call.FreeText {
		opening, empty = '"', `""`
	}
	if len(call.Inputs) == 0 {
		call.AddInput([]byte(empty))
	}
	if len(call.Names) == 0 {
		call.Fail(wire.Malformed)
	}
	for _, input := range call.Inputs {
		// Broken JSON is never repaired, because a path that is cut short names its parent.
		if call.Fault == "" && (input[0] != opening || !rawjson.Valid(input)) {
			call.Fail(wire.Malformed)
		}
	}
	call.ClientsDiffer = call.ClientsDiffer || len(call.Names) > 1 || len(call.Inputs) > 1
}

// faultDecision denies a call that cannot be read.
func faultDecision(fault wire.Fault) guard.Decision {
	rule := refusal.MalformedCall
	switch fault {
	case wire.Ambiguous:
		rule = refusal.AmbiguousCall
	case wire.Oversized:
		rule = refusal.OversizedCall
	case wire.CutOff:
		rule = refusal.CutOffCall
	}
	return lockedDenial(rule)
}

// lockedDenial has the stage whose denials no grant can lift.
func lockedDenial(rule refusal.Rule) guard.Decision {
	d := denial(rule)
	d.Stage = guard.StagePolicyProtection
	return d
}

func denial(rule refusal.Rule) guard.Decision {
	return guard.Decision{
		Verdict:  guard.Deny,
		Rule:     rule.ID,
		Intent:   rule.Intent,
		Reason:   rule.Reason,
		SaferWay: rule.SaferWay,
	}
}
