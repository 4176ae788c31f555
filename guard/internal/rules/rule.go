// Package rules holds every built-in rule, one family in a file. A rule reads what the
// program table has made of a command, and parses nothing. form.go gives the notation of forms.
package rules

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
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

	// Forms holds one form a line. A command matches if it fits a form or passes a check, unless
	// it only shows help, is a dry run, fits one of the forms in Except, or ExceptWhen agrees.
	Forms, Except string
	Checks        []Check
	ExceptWhen    func(m *match) bool

	// Match takes the place of forms. It is asked about the commands whose Program is listed in
	// Programs, where a name that ends in "*" is a prefix. A rule with neither is applied by a stage.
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

// Check is forms that match only when a function agrees.
type Check struct {
	Forms string
	When  func(m *match) bool
}

// Finding is a rule that matched. The zero value is no match.
type Finding struct {
	Rule *Rule
	// Subject is the command or path concerned, not yet redacted.
	Subject string
}

// Context is what a rule may know besides the command.
type Context struct {
	Call  *facts.Call
	Paths *paths.Resolver
	// Repository holds the call's directory. With no disk it is the workspace and its ".git".
	Repository facts.Repository
	// Policy is never nil. It and the switches must not sway the protection of the policy and of Git.
	Policy                                       *policy.Snapshot
	FailClosed, ParanoidRm, ParanoidInterpreters bool
	WorktreeMode                                 bool
	// Getenv is never nil; in a gateway it knows nothing.
	Getenv func(name string) string
	// Disk is nil in a gateway.
	Disk facts.Disk
}

// Abs resolves a word of c as a path.
func (x *Context) Abs(c *facts.Command, w facts.Word) string { return x.Paths.Abs(c.Dir, w.Text) }

// Class says where a word of c lies. A remote command has no workspace.
func (x *Context) Class(c *facts.Command, w facts.Word) paths.Class {
	class := x.Paths.Class(x.Abs(c, w))
	if c.Remote && paths.IsAbs(w.Text) && (class == paths.Inside || class == paths.Workspace) {
		return paths.Outside
	}
	return class
}

// IsOn reports whether a rule applies, under the policy and the safety level.
func (x *Context) IsOn(r *Rule) bool {
	byDefault := !r.OptIn
	switch r.Switch {
	case Always:
	case FailClosed:
		byDefault = byDefault && x.FailClosed
	case ParanoidRm:
		byDefault = byDefault && x.ParanoidRm
	case ParanoidInterpreters:
		byDefault = byDefault && x.ParanoidInterpreters
	}
	switch {
	case r.Locked:
		return true
	case IsSecret(r.ID):
		return x.Policy.SecretRuleOn(r.ID, byDefault)
	}
	return x.Policy.CommandRuleOn(r.ID, byDefault)
}
