// Package rules holds every built-in rule, one family in a file. A rule reads what the
// program table has made of a command, and parses nothing. form.go gives the notation of forms.
package rules

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Switch is the part of the safety level that turns a rule on.
type Switch uint8

// The switches.
const (
	Always Switch = iota
	FailClosed
	ParanoidRm
	ParanoidInterpreters
)

// AnyProgram in Rule.Programs offers the rule every command.
const AnyProgram = "*"

// Rule is one reason to stop a call.
type Rule struct {
	// ID is "family.name", and never changes.
	ID string
	// Ask makes the verdict ask instead of deny.
	Ask bool
	// Intent is policy.ManualOnly if it is left out.
	Intent policy.Intent
	// Reason and SaferWay are whole sentences.
	Reason, SaferWay string
	Switch           Switch
	// Locked says that no policy can turn the rule off.
	Locked bool
	// OptIn says that the rule is off until a policy turns it on.
	OptIn bool
	// Discards says that the rule is about work that only this repository has. Git's state can show that there is none.
	Discards bool

	// Forms holds one form a line. A command matches if it fits a form or passes a check. It does not
	// match if it only shows help, is a dry run, fits one of the forms in Except, or passes ExceptWhen.
	Forms, Except string
	Checks        []Check
	ExceptWhen    func(m *match) bool

	// Match takes the place of forms. It is asked about the commands whose Program is listed in
	// Programs, where a name that ends in "*" is a prefix. A rule with neither
	// Match nor forms is applied by one of the guard's stages.
	Match    func(x *Context, c *facts.Command) bool
	Programs string
	// Fallback says that the rule applies only to a command that no other rule recognises.
	Fallback bool

	// Deny examples must be stopped by this very rule, and Allow examples by none,
	// at the lowest level that has the rule on. They run as tests, as Bash calls in
	// /home/dev/project. Start one with "PS> " for PowerShell, or write
	// `Tool {"json":"input"}` for another tool.
	Deny, Allow []string
}

// Check holds forms that match only if When also returns true.
type Check struct {
	Forms string
	When  func(m *match) bool
}

// Finding is a rule that matched. The zero value is no match.
type Finding struct {
	Rule *Rule
	// Subject is the command or path concerned, not yet redacted.
	Subject string
	// By is the command concerned, or nil.
	By *facts.Command
}
