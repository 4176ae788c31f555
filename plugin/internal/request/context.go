// Package request learns where an agent works from its request, chunk by
// chunk, without keeping the request. Only the calls on files that can be run are copied.
package request

import (
	"slices"

	"github.com/interlock-dev/interlock/evaluator"
	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/plugin/internal/consent"
)

// Directories are bounded because each one is another run of the guard for every call.
const maxMoves = 4

// Context is what a request says about the calls that its reply may hold.
type Context struct {
	// Environment has the workspace, directories, home and limits on clearing.
	Environment guard.Environment
	// Began is the directory in which the conversation began, as far as this request shows.
	Began string
	// Mentioned is where the shell may be, latest last, in a compacted history that no longer opens with its
	// workspace. A tool's result may have said so, so none of them is taken for the workspace.
	Mentioned []string
	// DirUnknown says that the request names its workspace, but not where in it the agent works.
	DirUnknown bool
	// Transcript has the earlier calls on files that can be run. It is nil if there are none.
	Transcript *guard.Transcript
	// Consent is empty unless Options.ForConsent was set.
	Consent consent.Consent
	// Envelope says that the client asked for safeguard results.
	Envelope bool
	// Background says that the reply will be fetched by another request.
	Background bool
	// SeveralChoices says that the client asked for more than one answer.
	SeveralChoices bool
	// Conversation is what a judge is told of the request. The gate adds each call's tool and input.
	Conversation evaluator.Action
	// Model is the one that the body names.
	Model string

	// These are roughly the bytes that were kept of the envelope, and in the Transcript.
	envelopeSize, filesSize int
}

// Size is roughly how many bytes the context keeps.
func (c *Context) Size() int { return c.envelopeSize + c.filesSize }

// ForgetFiles drops the Transcript, and what was made of it, if it has at least so many bytes. No shell call is
// cleared afterwards, since a file that is forgotten might have stopped it.
func (c *Context) ForgetFiles(atLeast int) bool {
	if c.filesSize == 0 || c.filesSize < atLeast {
		return false
	}
	c.Transcript, c.Environment.History, c.filesSize = nil, nil, 0
	c.Environment.Clearing.NoShell = true
	return true
}

// Dir is the likeliest working directory.
func (c *Context) Dir() string {
	if dirs := c.Environment.Dirs; len(dirs) > 0 {
		return dirs[len(dirs)-1]
	}
	return c.Environment.Workspace
}

// appendRecent puts a value last, once, in a list of at most limit.
func appendRecent(list []string, value string, limit int) []string {
	list = append(slices.DeleteFunc(list, func(s string) bool { return s == value }), value)
	return slices.Delete(list, 0, max(0, len(list)-limit))
}
