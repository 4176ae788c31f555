package guard

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/policy"
)

// Verdict is what should happen to a call.
type Verdict string

const (
	// Allow says that no rule matched. It is not approval: see Decision.Cleared.
	Allow Verdict = "allow"
	// Ask wants the user's consent, and counts as Deny where nobody can be asked.
	Ask Verdict = "ask"
	// Deny says that the call must not run.
	Deny Verdict = "deny"
)

// Stage names the part of the guard that decided.
type Stage string

// The stages that a decision can report.
const (
	StagePolicyProtection  Stage = "policy-protection"
	StageConfigLoad        Stage = "config-load"
	StageSecretProtection  Stage = "secret-protection"
	StageNonCommand        Stage = "non-command"
	StageCommandValidation Stage = "command-validation"
	StageCommandAnalysis   Stage = "command-analysis"
)

// Decision is the guard's answer for one call.
type Decision struct {
	Verdict Verdict
	// Cleared says that the whole call was understood and is routine.
	Cleared bool
	// Rule is a stable id, such as "git.reset-hard". Every ask and deny has one.
	Rule     string
	Stage    Stage
	Intent   policy.Intent
	Reason   string
	SaferWay string
	// Level is empty for a decision made before the policy was consulted.
	Level policy.Level
	// Subject is a short, redacted copy of the command or path. It is empty
	// when the input was past a bound.
	Subject string
	// File and Line say where the rule matched, if that was in a script, a task or an SQL file that
	// the call runs. File is relative to the workspace, if it lies there. Reason says the same in words.
	File string
	Line int
	// Bodies are what an allowed call runs from files, for a judge to read.
	Bodies []Body
	// AtStake is what the call may destroy if it runs, whatever the verdict. It is empty without
	// Environment.KeepsCopies, and where the policy has turned copies off.
	AtStake []Stake
	// NextDirs are the directories in which the call may leave a shell that
	// outlives it. They belong in Environment.Dirs for the calls that follow.
	NextDirs []string
}

// Family is the rule id up to its first dot.
func (d Decision) Family() string {
	family, _, _ := strings.Cut(d.Rule, ".")
	return family
}
