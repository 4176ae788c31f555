// Package shell follows a command line as a shell would, without running any
// of it, and lists the commands that it may start.
package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Config is what a Reader knows besides the command.
type Config struct {
	Paths *paths.Resolver
	// Disk may be nil.
	Disk facts.Disk
	// Policy only adds wrappers to look through.
	Policy *policy.Snapshot
	// Files is nil if no file can be known, and Getenv away from the agent's machine.
	Files  facts.Files
	Getenv func(name string) string
	// Cache may be nil.
	Cache *Cache
}

// Reader fills in the facts of one call. It is the facts.Sink of the other dialects.
type Reader struct {
	Config
	call *facts.Call
	scope
	frame
	variables
	// files holds what the call wrote to each file, and madeDirs the directories that it created.
	files    map[file]facts.Written
	madeDirs []string
	// changed holds every file on this machine that it writes to.
	changed map[string]fileChange
	// removed holds the paths that it deletes or moves away, and clones the repositories that it makes.
	removed, clones []string
	parsed          map[string]parsedScript
	outcome         outcome
	jumps           jumps
	// lastScript is the latest command that ran a script, and how that ended.
	lastScript struct {
		command *facts.Command
		outcome outcome
	}
	// testing says that a condition is being expanded, and sawDoubt that it used a doubtful variable.
	testing, sawDoubt bool
	// locals holds what the local variables of the running functions hide.
	locals []change
	// narrowed holds the variables that lose a value once the current test has been read with each of them.
	narrowed []change
	bodyBudget
	// calling holds the functions that are running.
	calling []*syntax.Stmt
	// toolOutput says that the last substitution was one literal, local command.
	toolOutput bool
	// choice picks among the values that a variable may have; choices is the most that one had.
	choice, choices int

	depth, words, derived, derivedBytes, iterations, machines int
}

// frame is what the commands being read inherit from those around them.
type frame struct {
	body
	source string
	stdin  input
	// stdout collects what is printed, while anything depends on it.
	stdout *strings.Builder
	via    []string
	feeder *facts.Command
	origin facts.Origin
	// remote, isolated and guessed are as in facts.Command.
	remote, isolated, guessed bool
	// machine numbers the machine or container. This one is 0.
	machine int
	// derivedText says that the source is read again, or came from another command.
	derivedText bool
	// handedOver says that the source was given to a shell as a string.
	handedOver bool
	forked     bool
	// atAnyTime is as in facts.Command.
	atAnyTime bool
	// piped says that what is printed goes to the next command of a pipeline.
	piped bool
	// closesAt is the offset in source at which the enclosing subshell ends, or 0.
	closesAt uint
	// powerShellTop is the depth of the statements at the top of the PowerShell script that is followed, or 0.
	powerShellTop int
}

// input is a command's standard input.
type input struct {
	// connected says that text arrives. A lone mark is text that is not known.
	connected bool
	text      string
	from      *facts.Command
	sole      bool
	// files are those on this machine that the text comes from, as resolved paths or patterns.
	files []facts.Word
}

// NewReader adds to call, whose Dir must be set.
func NewReader(call *facts.Call, config Config) *Reader {
	return &Reader{Config: config, call: call}
}

// Read follows one command line of the call.
func (r *Reader) Read(script toolcall.Script) {
	if facts.TooLong(script.Source) {
		r.exceed(facts.CommandLength)
		return
	}
	// The lines of one call may share a shell.
	r.scope = scope{dirs: union([]string{r.call.Dir}, r.call.NextDirs)}
	switch {
	case script.Argv != nil:
		r.spend(len(script.Argv))
		r.runWords(facts.Literals(script.Argv), script.Source)
	case script.Dialect != facts.POSIX:
		r.readForeign(script.Dialect, script.Source)
	default:
		r.readEitherDialect(script)
	}
	r.call.NextDirs = union(r.call.NextDirs, r.dirs)
	r.reportWritten()
}

// ReadComputed scans the literal text of a program that computes its commands.
func (r *Reader) ReadComputed(texts []string) {
	r.scope = scope{dirs: []string{r.call.Dir}}
	r.Gap(facts.Gap{Kind: facts.Unparsed})
	r.scanPieces(texts)
}

// readSource follows POSIX source in the current scope.
func (r *Reader) readSource(source string) {
	if r.stopped() || r.derivedText && !r.spendBytes(len(source)) {
		return
	}
	if strings.ContainsAny(source, "\x00\r") {
		r.Unsure()
	}
	if strings.Contains(source, "\\\r\n") {
		// The parser joins these lines, and a shell does not.
		r.scan(source)
	}
	file, err := r.parse(source)
	switch {
	case file != nil:
		outerSource, closesAt := r.source, r.closesAt
		r.source, r.closesAt = source, 0
		r.statements(file.Stmts)
		r.source, r.closesAt = outerSource, closesAt
	case errors.Is(err, errTooLong):
	case isTooDeep(err):
		r.exceed(facts.Nesting)
	default:
		r.Gap(facts.Gap{Kind: facts.Unparsed, Text: source})
	}
}

// Gap implements facts.Sink.
func (r *Reader) Gap(g facts.Gap) {
	r.Unsure()
	// Guessed commands may be prose, and scripts compute all manner of things, so their gaps are dropped.
	// A download piped into a shell, or a fork bomb, is plain harm, so those are kept.
	isPlainHarm := g.Kind == facts.Download || g.Kind == facts.ForkBomb
	if (r.guessed || r.followed()) && !isPlainHarm || r.isolated && g.Kind == facts.Download {
		return
	}
	if g.Text == "" && g.Command != nil {
		g.Text = g.Command.Raw
	}
	if g.Place = r.at; r.followed() && g.Kind == facts.Download {
		g.Text = r.lastDownload()
	}
	r.call.Gaps = append(r.call.Gaps, g)
	if g.Kind == facts.Unparsed {
		r.scan(g.Text)
	}
}

// Unsure implements facts.Sink.
func (r *Reader) Unsure() {
	if !r.followed() {
		r.call.Understood, r.call.Complete = false, false
	}
}

// within reads what a wrapper runs. The frame may be changed freely meanwhile.
func (r *Reader) within(wrapper string, read func()) {
	if len(r.via)-r.outerWrappers >= facts.MaxWrapperDepth {
		r.exceed(facts.WrapperDepth)
	}
	if r.stopped() {
		return
	}
	outer := r.frame
	r.via = append(slices.Clip(r.via), wrapper)
	read()
	r.frame = outer
}

// inChild is within for a wrapper that starts a process, whose changes to the shell do not last.
func (r *Reader) inChild(wrapper string, read func()) {
	r.within(wrapper, func() { r.subshell(read) })
}

// handOver reads source that a command was given as a string.
func (r *Reader) handOver(source string) {
	r.derivedText, r.handedOver, r.firstLine = true, true, 0
	r.readSource(source)
}

func (r *Reader) print(text string) {
	if r.stdout != nil && r.spendBytes(len(text)) {
		r.stdout.WriteString(text)
	}
}

// capture returns what the commands that read finds would print.
func (r *Reader) capture(read func()) string {
	outer := r.stdout
	r.stdout = new(strings.Builder)
	read()
	text := r.stdout.String()
	r.stdout = outer
	return text
}

func (r *Reader) raw(node syntax.Node) string {
	from, to := int(node.Pos().Offset()), min(int(node.End().Offset()), len(r.source))
	return r.source[min(from, to):to]
}

func joined(words []facts.Word) string { return facts.Join(words, " ") }
