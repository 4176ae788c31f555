package rules

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/loss"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/target"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Context is what a rule may know besides the command.
type Context struct {
	Call  *facts.Call
	Paths *paths.Resolver
	// Repository holds the call's directory. With no disk it is the workspace and its ".git".
	Repository facts.Repository
	// Policy is nil, which is the default policy, until the stage "safety level". The protection of the policy's files
	// and of Git must depend neither on it nor on the switches.
	Policy *policy.Snapshot
	policy.Safety
	// Loss may be nil. With JudgesByLoss, a Git discard that loses nothing passes. With SavesDiscards, so
	// does one that loses only files, because they are copied first.
	Loss                        *loss.Finder
	JudgesByLoss, SavesDiscards bool
	// Getenv is never nil; away from the agent's machine it knows nothing.
	Getenv func(name string) string
	// Disk is nil away from the agent's machine.
	Disk facts.Disk
	// Binary is the resolved path by which the checking program was started, or "".
	Binary string
	// ListGenerated lists the files that a command deletes with a resolved path, if all of them are generated.
	// It is nil with no Disk.
	ListGenerated func(c *facts.Command, abs string) ([]string, bool)
	// Files is never nil. It knows a file as it is before the call runs.
	Files facts.Files
	// Pending gives the commands of the earlier calls of the same reply, which the disk does not show yet.
	// It may be nil.
	Pending func() []*facts.Command
	// PolicyPaths may be nil.
	PolicyPaths *PolicyPaths
	// KnowsOnlyTheCall says that there is no disk, no environment and no conversation.
	KnowsOnlyTheCall bool
	// KnowsNoMachine says that there is no disk and no environment.
	KnowsNoMachine bool

	finder *target.Finder
	script longScript
}

const workPerTimelineCommand, workToFindTarget, workPerTargetPattern = 600, 4000, 60

// targets is made when a rule first asks, so that most calls never pay for it.
func (x *Context) targets() *target.Finder {
	if x.finder == nil {
		config := target.Config{Call: x.Call, Paths: x.Paths, Files: x.Files, Getenv: x.Getenv}
		if x.Pending != nil {
			config.Pending = x.Pending()
		}
		config.Disposable, config.Protected = x.Policy.TargetPatterns()
		x.Paths.Work.Spend(workPerTimelineCommand * (len(config.Pending) + len(x.Call.Commands)))
		x.finder = target.NewFinder(config)
	}
	x.Paths.Work.Spend(workToFindTarget + workPerTargetPattern*(len(x.finder.Disposable)+len(x.finder.Protected)))
	return x.finder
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
		byDefault = byDefault && x.ParanoidRM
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
