package guard

import (
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/history"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

// MaxTranscriptValue is how much of an input or a result a Transcript needs. One of this length or more
// counts as cut, and shows no file.
const MaxTranscriptValue = history.MaxValue

// Transcript collects the earlier tool calls of a request, for NewHistory. It copies only those that may
// show or change a script, a manifest of tasks or an SQL file, keeps the newest 2 MiB of them at most, and
// parses none. The zero value is empty.
type Transcript struct {
	// Dir is the directory in which the conversation began, if that is known.
	Dir string
	log history.Log
}

// Wants reports whether Add may keep a call whose input begins as this one does. It lets a caller that
// reads a request in pieces pass over the rest.
func (t *Transcript) Wants(start Call) bool { return t.log.Wants(start.Tool, start.Input, t.Dir) }

// Add takes the next call of the conversation. Its input may also be a string that holds the JSON object.
// Add returns nil if the call is not kept, and its result is then of no use.
func (t *Transcript) Add(call Call) *PastCall {
	return (*PastCall)(t.log.Add(call.Tool, call.Input, t.Dir))
}

// Empty reports whether no call is kept.
func (t *Transcript) Empty() bool { return t.log.Empty() }

// PastCall is a call that a Transcript keeps.
type PastCall history.Call

// SetResult takes the call's result as JSON: a string, or a list of parts that each have a "text".
// isError is the API's own mark of a failure, where it has one.
func (c *PastCall) SetResult(result []byte, isError bool) {
	(*history.Call)(c).SetResult(result, isError)
}

// History is what a conversation shows of the files that an agent wrote, edited or read whole. It may
// add a denial, and never lifts one. Where there is a disk, only the calls that have yet to run lie over
// the files that the disk has. Make one with NewHistory. Several checks may use it at once.
type History struct {
	// mutex covers files, which parses calls as they are needed. Branches share it.
	mutex *sync.Mutex
	files *history.Files
}

// NewHistory returns the history for the reply to a request, whose calls are checked in env. The
// transcript may be nil, and must not be added to afterwards.
func NewHistory(t *Transcript, env Environment) *History {
	if t == nil {
		t = &Transcript{}
	}
	machine := history.Machine{Paths: env.paths(), ShellTools: env.ShellTools}
	if env.Disk != nil {
		machine.Resolve = env.Disk.Resolve
	}
	dirs := orWorkspace(env.Dirs)
	if t.Dir != "" && !slices.Contains(dirs, t.Dir) {
		dirs = append([]string{t.Dir}, dirs...)
	}
	return &History{mutex: new(sync.Mutex), files: history.NewFiles(machine, &t.log, dirs)}
}

// AddPending takes a call of the reply that was let through, for the checks of the calls after it. dirs is
// the Environment.Dirs in which it was checked. Neither they nor the input may change afterwards.
func (h *History) AddPending(call Call, dirs []string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.files.AddPending(call.Tool, call.Input, orWorkspace(dirs))
}

// historyAfter is the history for what follows a call in one program of code mode. It leaves env's as it was.
func historyAfter(call Call, env Environment) *History {
	h := env.History
	if h == nil || h.files == nil {
		h = NewHistory(nil, env)
	}
	h.mutex.Lock()
	branch := &History{mutex: h.mutex, files: h.files.Branch()}
	h.mutex.Unlock()
	branch.AddPending(call, env.Dirs)
	return branch
}

func orWorkspace(dirs []string) []string {
	if len(dirs) == 0 {
		return []string{""}
	}
	return dirs[max(0, len(dirs)-maxStartDirs):]
}

// overlay returns what is known of a file once the conversation is taken into account. h may be nil.
func (h *History) overlay(onDisk facts.File, budget *work.Budget) facts.File {
	if h == nil || h.files == nil {
		return onDisk
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	file, changed := h.files.Overlay(onDisk, budget)
	if !changed {
		return onDisk
	}
	const workPerTextByte = 2
	budget.Spend(workPerTextByte * len(file.Text))
	return decodeFile(file.Path, []byte(file.Text), file.Knowledge)
}

// pendingCommands are those of the earlier calls of this reply, which have not run yet. h may be nil.
func (h *History) pendingCommands(budget *work.Budget) []*facts.Command {
	if h == nil || h.files == nil {
		return nil
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.files.PendingCommands(budget)
}

// pending is all that the earlier calls of this reply do. h may be nil.
func (h *History) pending(budget *work.Budget) facts.Pending {
	if h == nil || h.files == nil {
		return facts.Pending{}
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.files.Pending(budget)
}
