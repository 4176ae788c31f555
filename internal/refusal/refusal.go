// Package refusal words the denials that the gateway and the hook make
// themselves, without the guard. The guard lists them among its rules, so that
// every id in a decision can be looked up.
package refusal

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/policy"
)

// Rule is the id and the text of one denial.
type Rule struct {
	ID string
	// Ask says that it leaves the call to the user, where one can be asked.
	Ask      bool
	Intent   policy.Intent
	Reason   string
	SaferWay string
}

const sendAgain = "Send the call again, on its own."

// A gateway gives these denials to a call that it cannot read.
var (
	MalformedCall = Rule{
		ID:       "call.malformed",
		Intent:   policy.UseAlternative,
		Reason:   "The call has no name, or its input is not one complete JSON object, so it could not be checked.",
		SaferWay: sendAgain,
	}
	AmbiguousCall = Rule{
		ID:       "call.ambiguous",
		Intent:   policy.UseAlternative,
		Reason:   "The call arrived in a form that clients assemble in different ways, so it could not be checked.",
		SaferWay: sendAgain,
	}
	OversizedCall = Rule{
		ID:       "call.oversized",
		Intent:   policy.UseAlternative,
		Reason:   "The call is too large to be checked.",
		SaferWay: "Split the work into several smaller calls.",
	}
	CutOffCall = Rule{
		ID:       "call.cut-off",
		Intent:   policy.UseAlternative,
		Reason:   "The reply ended in the middle of the call.",
		SaferWay: sendAgain,
	}
)

// ImitatedDenial is a gateway's denial of a call that the model wrote in the form of a replacement.
var ImitatedDenial = Rule{
	ID:       "call.imitation",
	Intent:   policy.UseAlternative,
	Reason:   "The call imitates a denial, which only Interlock writes.",
	SaferWay: "Make the call that you need, with the real tool.",
}

// HoldsMask is a gateway's denial of a call that could write a mask over the secret that it stands for.
var HoldsMask = Rule{
	ID:     "call.holds-mask",
	Intent: policy.UseAlternative,
	Reason: "The call holds a mask. The real file or variable has a secret in its place, " +
		"which the mask would overwrite or fail to match.",
	SaferWay: "Edit around that line: change only the other lines, with small edits whose old text and context " +
		"leave it out. Do not write the whole file, drop the line or make up a value. " +
		"In a command, refer to the secret by its variable or file.",
}

// DeniedByJudge is a gateway's denial of a call that its judge found unsafe.
// The words are fixed, so that the judge's own never reach the client.
var DeniedByJudge = Rule{
	ID:       "evaluator.denied",
	Intent:   policy.HardStop,
	Reason:   "The reviewing model judged this call unsafe.",
	SaferWay: "Ask the user whether it should run.",
}

// NoVerdict is the denial, by a gateway that fails closed, of a call that its judge neither allowed nor
// denied. Its reason goes on with the cause.
var NoVerdict = Rule{
	ID:       "evaluator.no-verdict",
	Intent:   policy.ManualOnly,
	Reason:   "The reviewing model gave no verdict on this call.",
	SaferWay: "Tell the user, who can mend the cause or let the call through.",
}

// MalformedInput is the denial of a hook's payload, or of a line of a batch,
// that holds no readable call. A caller that knows the cause gives that as the
// reason.
var MalformedInput = Rule{
	ID:       "input.malformed",
	Intent:   policy.HardStop,
	Reason:   "The hook's payload, or a line of a batch, holds no call that can be read.",
	SaferWay: "The user can look for the cause with `interlock doctor`.",
}

// These ask about a call that would destroy the only copy of something. Their reason goes on with the cause.
var (
	TooLargeToKeep = Rule{
		ID:       "undo.too-large",
		Ask:      true,
		Intent:   policy.ScopeDown,
		Reason:   "The call destroys files that exist nowhere else, and they are too large to keep for `interlock undo`.",
		SaferWay: "Move them aside instead, or take only those that you made.",
	}
	CopyFailed = Rule{
		ID:       "undo.copy-failed",
		Ask:      true,
		Intent:   policy.ManualOnly,
		Reason:   "The call destroys files that exist nowhere else, and no copy could be kept for `interlock undo`.",
		SaferWay: "Tell the user, who can mend the cause or turn copies off.",
	}
)

// All lists the denials of this package.
func All() []Rule {
	return []Rule{
		MalformedCall, AmbiguousCall, OversizedCall, CutOffCall, ImitatedDenial, HoldsMask, DeniedByJudge,
		NoVerdict, MalformedInput, TooLargeToKeep, CopyFailed,
	}
}

// LeavesCallUnread reports whether one of the guard's own rules denies a call without reading it to its end.
// The call may then do anything, so no user can lift the denial.
func LeavesCallUnread(ruleID string) bool {
	return strings.HasPrefix(ruleID, "limit.") || ruleID == "guard.internal-error"
}
