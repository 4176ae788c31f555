package gate

import (
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Conversation is what a request says about where its agent works.
type Conversation struct {
	// Stated is the environment in which the module would check the calls. With no Workspace, the
	// request could not be read well enough to clear a call.
	Stated guard.Environment
	// Began is the directory in which the conversation began, as far as this request shows.
	Began string
	// Mentioned is where the shell may be, latest last, if a compaction has left Stated with no Workspace.
	// A tool's result may have planted them.
	Mentioned []string
	// Session is Claude Code's id for a conversation and its subagents. It is empty for other agents.
	Session string
	// IsSubagent says that Began is wherever the parent had gone by then.
	IsSubagent bool
}

// Locator gives the environment and the policy of a conversation. A nil policy means the config's.
type Locator func(Conversation) (guard.Environment, *policy.Snapshot)

// locate settles where, and under what policy, this reply's calls are checked. It runs as the reply
// begins, so the policy is read while the model is still writing, and not while a call waits.
func (g *Gate) locate() {
	s, env := g.settings, &g.context.Environment
	g.checker = s.checker
	if s.machine.Locate != nil {
		conversation := Conversation{
			Stated: *env, Began: g.context.Began, Mentioned: g.context.Mentioned,
			Session: g.caller.Session, IsSubagent: g.caller.IsSubagent,
		}
		var snapshot *policy.Snapshot
		if *env, snapshot = s.locate(conversation); snapshot != nil {
			g.checker = s.newChecker(snapshot)
		}
		if g.context.DirUnknown {
			// A relative path may name another file than the one that the disk would be asked about.
			env.Disk = nil
		}
		env.KeepsCopies = s.machine.Keep != nil
		g.context.Conversation.Workspace = env.Workspace
	}
	if s.guard != nil {
		env.Level, env.ShellTools = policy.Level(s.guard.Level), s.guard.ShellTools
	}
}

// locate asks the Locator, which knows nothing of profiles. A profile has a policy only in a config that takes
// in no files, so the Locator's policy is then the config's own, which the profile's includes.
func (s *Settings) locate(c Conversation) (guard.Environment, *policy.Snapshot) {
	env, snapshot := s.machine.Locate(c)
	if s.hasOwnPolicy {
		return env, nil
	}
	return env, snapshot
}
