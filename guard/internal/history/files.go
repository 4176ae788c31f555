package history

import (
	"slices"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/work"
)

const (
	// maxWork bounds the bytes that are searched and copied for all the questions about one reply.
	maxWork = 64 << 20
	// compareWork is what one comparison of two names counts as.
	compareWork = 32
	// maxCopies is how often a text is followed from one name to another.
	maxCopies = 4
)

// What a question costs the check that asks it: for each look at a call or a change, and for each byte of a text
// that is edited and of a call that is read.
const workPerStep, workPerEditedByte, workPerReadByte = 80, 2, 5

// Machine is where the calls run.
type Machine struct {
	Paths paths.Resolver
	// Resolve follows symbolic links. It is nil where there is no disk.
	Resolve    func(path string) string
	ShellTools map[string]string
}

// Files answers for the calls of a request, and for those of its reply that have not run yet.
// Each question is paid for from the budget that comes with it.
type Files struct {
	Machine
	steps []*step
	// firstPending is where the calls of the reply start in steps.
	firstPending int
	resolved     map[string]string
	work         int
}

// step is a call, and what has been worked out about it so far.
type step struct {
	*Call
	// dirs are those in which it may have started, as typed.
	dirs []string
	// lower is the input in lower case.
	lower []byte
	// readings has one for each directory.
	readings []reading
}

// NewFiles starts from the calls of a log, each of which began in one of dirs.
func NewFiles(m Machine, log *Log, dirs []string) *Files {
	f := &Files{Machine: m, firstPending: len(log.calls)}
	for _, c := range log.calls {
		f.steps = append(f.steps, &step{Call: c, dirs: dirs})
	}
	return f
}

// AddPending adds a call of the reply. It keeps input, and does not read it yet.
func (f *Files) AddPending(tool string, input []byte, dirs []string) {
	f.steps = append(f.steps, &step{Call: &Call{tool: tool, input: input}, dirs: dirs})
}

// Branch returns a copy to which calls can be added. The two share the calls so far, and what is worked
// out about those.
func (f *Files) Branch() *Files {
	branch := *f
	branch.steps = slices.Clip(f.steps)
	return &branch
}

// PendingCommands are those of the reply's calls, each as read in the likeliest of its directories.
func (f *Files) PendingCommands(budget *work.Budget) []*facts.Command {
	f.Paths.Work = budget
	var commands []*facts.Command
	for _, s := range f.steps[f.firstPending:] {
		if kind := kindOf(s.tool); kind == shellTool || kind == otherTool {
			if readings := f.readingsOf(s); len(readings) > 0 {
				budget.Spend(compareWork * len(readings[0].commands))
				commands = append(commands, readings[0].commands...)
			}
		}
	}
	return commands
}

// Pending is all that the reply's calls do, in any of their directories.
func (f *Files) Pending(budget *work.Budget) facts.Pending {
	f.Paths.Work = budget
	var pending facts.Pending
	for _, s := range f.steps[f.firstPending:] {
		for _, r := range f.readingsOf(s) {
			pending.Commands = append(pending.Commands, r.commands...)
			pending.HasUnknownEffects = pending.HasUnknownEffects || r.hasUnknownEffects
			for _, c := range r.changes {
				if !c.byCommand && c.verb != removes {
					pending.Written = append(pending.Written, c.path)
				}
			}
		}
	}
	return pending
}

// Overlay returns what is known of a file once the calls are taken into account, and false if they add
// nothing. The text of a file that they do change has yet to be decoded.
func (f *Files) Overlay(onDisk facts.File, budget *work.Budget) (facts.File, bool) {
	f.Paths.Work = budget
	q := question{path: onDisk.Path, end: position{step: len(f.steps)}}
	if onDisk.Exists() {
		q.firstStep, q.base = f.firstPending, version{text: onDisk.Text, whole: onDisk.Knowledge == facts.OnDisk}
	}
	q.base.whole = q.base.whole || onDisk.Knowledge == facts.Missing
	a := f.replay(q)
	if f.work > maxWork {
		a = answer{pending: len(f.steps) > f.firstPending}
	}
	file := facts.File{Path: onDisk.Path, Text: a.text, Knowledge: facts.Partial}
	switch {
	case a.removed && !onDisk.Exists(), !a.pending && onDisk.Knowledge == facts.Missing && a.text == "":
		return onDisk, false
	case a.changed && a.whole && !a.doubted:
		file.Knowledge = facts.Shown
	case a.pending && onDisk.Knowledge != facts.Unseen:
		if a.text == "" || a.editFailed && onDisk.HasText() {
			file.Text = onDisk.Text
		}
	case !a.changed || a.text == "":
		return onDisk, false
	}
	return file, true
}

// position is a place among the changes of all the steps.
type position struct{ step, change int }

// question asks what a file held before end, given that it held base before firstStep.
type question struct {
	path      string
	base      version
	firstStep int
	end       position
	copies    int
}

// answer is the version that a question asks for, and how it came about.
type answer struct {
	version
	// changed says that some call changed or showed the file, and pending that a call of the reply may change it.
	changed, pending bool
	// doubted says that the last such call may or may not do so, editFailed that an edit could not be applied,
	// and removed that the file is gone.
	doubted, editFailed, removed bool
}

// placed is a change, and where it stands.
type placed struct {
	*change
	position
}

func (f *Files) replay(q question) answer {
	a := answer{version: q.base}
	for _, c := range slices.Backward(f.changesOf(q)) {
		if f.work += len(a.text); f.work > maxWork {
			break
		}
		f.Paths.Work.Spend(workPerEditedByte * (len(a.text) + len(c.old)) * max(1, len(c.hunks)))
		pending := c.step >= f.firstPending
		if a.pending = a.pending || pending; c.verb == mayTouch {
			a.doubted = a.doubted || pending
			continue
		}
		a.changed, a.removed = true, c.verb == removes
		switch c.verb {
		case setsText:
			a.version = version{text: c.text, whole: !c.partly}
		case copies:
			if a.version = (version{}); q.copies < maxCopies {
				source := question{path: c.from, firstStep: q.firstStep, end: c.position, copies: q.copies + 1}
				a.version = f.replay(source).version
			}
		case changesUnseen, removes:
			a.version = version{}
		default:
			var applied bool
			a.version, applied = c.applyTo(a.version)
			a.editFailed = a.editFailed || !applied
		}
	}
	return a
}
