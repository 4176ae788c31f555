package rules

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/policy"
)

const (
	smallerCalls = "Split it into several smaller calls."
	useAScript   = "Split it into simpler commands, or write it to a script file."
)

// limitRules has the rule for each limit.
var limitRules = [...]Rule{
	facts.InvalidInput: {
		ID:       "input.invalid",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The tool's input is not valid JSON of the shape that the tool takes.",
		SaferWay: "Send the call again with valid input.",
	},
	facts.InputBytes: {
		ID:       "limit.input-bytes",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The tool's input is larger than 64 MiB.",
		SaferWay: smallerCalls,
	},
	facts.InputDepth: {
		ID:       "limit.input-depth",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The tool's input is nested more than 64 deep.",
		SaferWay: smallerCalls,
	},
	facts.InputNodes: {
		ID:       "limit.input-nodes",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The tool's input has more than 10,000 list items or files.",
		SaferWay: smallerCalls,
	},
	facts.InputKeys: {
		ID:       "limit.input-keys",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The tool's input has more than 10,000 keys.",
		SaferWay: smallerCalls,
	},
	facts.PathBytes: {
		ID:       "limit.path-bytes",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The paths in the tool's input come to more than 1 MiB.",
		SaferWay: smallerCalls,
	},
	facts.CommandLength: {
		ID:       "limit.command-length",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The command is longer than 131,072 characters.",
		SaferWay: "Write long text with a file tool, and keep the command short.",
	},
	facts.CommandWords: {
		ID:       "limit.command-words",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The command has more than 16,384 words.",
		SaferWay: smallerCalls,
	},
	facts.Nesting: {
		ID:       "limit.nesting",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The command is nested more than 64 deep.",
		SaferWay: useAScript,
	},
	facts.DerivedTokens: {
		ID:       "limit.derived-tokens",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The command's expansions, loops and functions give more than 16,384 further words.",
		SaferWay: useAScript,
	},
	facts.WrapperDepth: {
		ID:       "limit.wrapper-depth",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The command runs through more than 10 wrappers or shells.",
		SaferWay: "Run the innermost command directly.",
	},
	facts.Work: {
		ID:       "limit.work",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The call has too many commands, paths or loops to be checked at once.",
		SaferWay: smallerCalls,
	},
}

// The rules about a call that cannot be checked.
var (
	BlankCommand = Rule{
		ID:       "input.blank-command",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The call has no command.",
		SaferWay: "Send the call again with its command.",
	}
	InternalError = Rule{
		ID:       "guard.internal-error",
		Intent:   policy.StopAndExplain,
		Locked:   true,
		Reason:   "The guard failed while it checked this call.",
		SaferWay: "Try a simpler form of the call, and report the failure.",
	}
)

// Limits lists the rules about calls that are past a limit, or that cannot be checked.
func Limits() []Rule {
	return slices.Concat(limitRules[facts.WithinLimits+1:], []Rule{BlankCommand, InternalError})
}

// PastLimit gives no subject, because input past a limit is never echoed.
func PastLimit(limit facts.Limit) Finding {
	if limit == facts.WithinLimits {
		return Finding{}
	}
	return Finding{Rule: &limitRules[limit]}
}
