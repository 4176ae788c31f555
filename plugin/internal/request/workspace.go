package request

import (
	"cmp"
	"slices"

	"github.com/interlock-dev/interlock/guard"
)

// locate fills in where the agent works: from the envelope, or else the messages, or else the headers.
func (in *Inspector) locate(context *Context) {
	context.Began = in.began()
	if in.envelope.present {
		context.Environment = in.envelope.environment
		return
	}
	context.Environment = in.statedEnvironment()
	if context.Began != "" {
		return
	}
	// A request that continues a stored response has only its new messages.
	named := FromHeaders(in.options)
	named.Environment.Home = context.Environment.Home
	context.Environment, context.Began, context.DirUnknown = named.Environment, named.Began, named.DirUnknown
	if restarted := in.restarts.dirs(); len(restarted) > 0 {
		context.Mentioned = slices.Concat(restarted, in.moves.dirs())
	}
}

// began prefers the outer of the two directories that Claude Code names. Either can follow the agent
// inwards: the envelope's when it enters a worktree, and the opening block's when the history is compacted.
func (in *Inspector) began() string {
	opening, primary := in.conversation.opening().dir, in.envelope.primary
	if primary == "" || holds(opening, primary) {
		return opening
	}
	return primary
}

func (in *Inspector) statedEnvironment() guard.Environment {
	c := &in.conversation
	stated := c.opening()
	if stated.dir == "" {
		return guard.Environment{Home: c.home}
	}
	root := cmp.Or(codexRepository(in.options.CodexMetadata, stated.dir), stated.root)
	dirs := []string{stated.dir}
	for _, dir := range in.moves.dirs() {
		dirs = appendRecent(dirs, dir, maxMoves+1)
	}
	return guard.Environment{
		Workspace:       root,
		Dirs:            dirs,
		Trusted:         slices.DeleteFunc(slices.Clone(stated.trusted), func(dir string) bool { return dir == root }),
		Home:            c.home,
		CaseInsensitive: stated.caseInsensitive,
	}
}
