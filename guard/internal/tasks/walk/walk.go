// Package walk is what the readers of just, Task and mise share while they go through a manifest:
// the bounds, the search for files, and the functions that their expressions have in common.
package walk

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/tasks/plan"
)

// Past one of these bounds a plan is incomplete.
const (
	maxSteps = 1024
	// maxReadings is enough for every outcome of five conditions that cannot be worked out.
	maxReadings = 32
	// MaxDepth bounds the nesting of tasks, files and expressions.
	MaxDepth = 100
	// maxWork counts the bytes that are made or searched, and ItemCost for each small piece of work.
	maxWork = 16 << 20
	// ItemCost is about the size of one entry of a list.
	ItemCost = 64
	// parseCost is the work for each byte of a manifest.
	parseCost = 8
	// workPerByte is what each of those bytes costs the check.
	workPerByte = 3
)

// Walk is one way through a manifest.
type Walk struct {
	plan.Request
	plan.Plan
	work, depth int
	// calls has the calls that have begun, and says which of them have ended.
	calls map[string]bool
	// guesses answers the conditions that cannot be worked out.
	guesses guesses
	// known has the steps of the earlier readings, which this one does not repeat.
	known map[stepKey]bool
	// remembered is how many steps have been put into known.
	remembered int
	// inEnvFiles has the names that the runner loads from env files.
	inEnvFiles map[string]bool
	listed     map[string][]string
	sawUnseen  bool
}

// stepKey tells steps apart. The same source does something else with other variables or arguments.
type stepKey struct {
	source, dir, env, args string
	language               facts.Language
	place                  facts.Place
}

func (w *Walk) keyOf(step plan.Step) stepKey {
	key := stepKey{source: step.Source, dir: step.Dir, language: step.Language, place: step.Place}
	// Past the bound on work the plan is incomplete, and takes no more steps.
	if !w.Spend(0) {
		return key
	}
	var env strings.Builder
	for _, a := range step.Env {
		env.WriteString(a.Name + "=" + a.Value.Text + "\x00")
	}
	key.env, key.args = env.String(), facts.Join(step.Args, "\x00")
	w.Spend(len(key.env) + len(key.args))
	return key
}

// Spend counts some bytes of work, and reports whether they are within the bound.
func (w *Walk) Spend(bytes int) bool {
	spent := min(min(bytes, maxWork)+ItemCost, maxWork-w.work)
	w.Paths.Work.Spend(workPerByte * spent)
	w.work += spent
	w.Incomplete = w.Incomplete || w.work == maxWork
	return w.work < maxWork
}

// Keep counts a value as work. Past the bounds the value is unknown.
func (w *Walk) Keep(value string) string {
	if !w.Spend(len(value)) || len(value) > facts.MaxFileBytes {
		w.Incomplete = true
		return paths.Output
	}
	return value
}

// Enter goes one level down, if the bounds allow it. The caller must then Leave.
func (w *Walk) Enter() bool {
	if !w.Spend(0) || w.depth == MaxDepth {
		w.Incomplete = true
		return false
	}
	w.depth++
	return true
}

// Leave undoes Enter.
func (w *Walk) Leave() { w.depth-- }

// Once follows a call unless it has been followed. The key spells the task and all that it is given.
func (w *Walk) Once(key string, follow func()) {
	if ended, begun := w.calls[key]; !w.Spend(len(key)) || begun {
		w.Incomplete = w.Incomplete || !ended
	} else if w.Enter() {
		w.calls[key] = false
		follow()
		w.calls[key] = true
		w.Leave()
	}
}

// Add appends a step, unless it is empty.
func (w *Walk) Add(step plan.Step) {
	switch {
	case strings.TrimSpace(step.Source) == "" || w.known != nil && w.known[w.keyOf(step)]:
	case len(w.Steps) == maxSteps || !w.Spend(len(step.Source)+ItemCost*(len(step.Env)+len(step.Args))):
		w.Incomplete = true
	default:
		w.Steps = append(w.Steps, step)
	}
}

// Capture adds a step whose output the runner keeps, and returns the mark for that output.
// Shell source is put in a substitution, so that no rule takes the output for printed.
func (w *Walk) Capture(step plan.Step) string {
	if step.Language == facts.ShellSource && step.Source != "" {
		step.Source = "_=$( " + step.Source + "\n)"
	}
	key := w.keyOf(step)
	w.Once(key.dir+"\n"+key.source+key.env+key.args, func() { w.Add(step) })
	return paths.Output
}

// HasNoDisk reports whether a file that was looked for turned out to be unseen.
func (w *Walk) HasNoDisk() bool { return w.sawUnseen }

// Lost notes a task that no manifest has. The runner may know of a place that the reader does not.
// Without a disk that is usual, since most files are not seen.
func (w *Walk) Lost() { w.Incomplete = w.Incomplete || !w.sawUnseen }

// Open reads the first of the named files that a directory has. If it has none, the result does not exist.
func (w *Walk) Open(dir string, names ...string) facts.File {
	for _, name := range names {
		file := w.Files.Read(w.Paths.Abs(dir, name))
		if !w.Spend(len(file.Path) + parseCost*len(file.Text)) {
			break
		}
		if file.Exists() {
			w.Incomplete = w.Incomplete || file.Knowledge < facts.Shown
			return file
		}
		w.sawUnseen = w.sawUnseen || file.Knowledge == facts.Unseen
	}
	return facts.File{}
}

// List returns the names in a directory. It asks once, since each time counts against the bound on files.
func (w *Walk) List(dir string) []string {
	names, ok := w.listed[dir]
	if !ok && w.Files.Read(dir).Knowledge == facts.Unreadable {
		names = w.Files.List(dir)
		w.listed[dir] = names
	}
	return names
}

// Parent returns the directory that holds a resolved path. The root of a drive keeps its slash.
func Parent(name string) string {
	dir := path.Dir(name)
	if strings.HasSuffix(dir, ":") && len(dir) == len("C:") {
		return dir + "/"
	}
	return dir
}

// Upwards returns a directory and those above it, nearest first.
func Upwards(dir string) []string {
	dirs := []string{dir}
	for len(dirs) < MaxDepth && strings.Contains(strings.TrimSuffix(dir, "/"), "/") {
		dir = Parent(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// Option returns the path that one of the options names, resolved.
func (w *Walk) Option(names string) (string, bool) {
	value, ok := w.Command.Value(names)
	return w.Paths.Abs(w.Command.Dir, value.Text), ok
}

// LoadEnvFile notes which variables an env file sets. Their values may be secret, and stay unknown.
func (w *Walk) LoadEnvFile(dir, name string) {
	text := w.Files.Read(w.Paths.Abs(dir, name)).Text
	if !w.Spend(len(text)) {
		return
	}
	for line := range strings.Lines(text) {
		name, _, _ := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		w.inEnvFiles[strings.TrimSpace(name)] = true
	}
}

// Env gives a variable of the runner's environment. One that is not known to be set is paths.Variable,
// and a reader takes its default where the manifest has one.
func (w *Walk) Env(name string) (value string, isSet bool) {
	if value, ok := w.Getenv(name); ok {
		return value, true
	}
	switch name {
	case "HOME", "USERPROFILE":
		return w.Paths.Home, true
	case "PWD":
		return w.Command.Dir, true
	}
	return paths.Variable, w.inEnvFiles[name]
}

// IsOS reports whether a name, as any of the runners spells it, fits the machine. Its paths tell what that is.
func (w *Walk) IsOS(name string) bool {
	os := w.OS()
	return name == os || name == "darwin" && os == "macos" || name == "unix" && os != "windows"
}

// OS is "windows", "macos" or "linux".
func (w *Walk) OS() string {
	switch {
	case w.Paths.Windows:
		return "windows"
	case strings.HasPrefix(w.Paths.Home, "/Users/") || strings.HasPrefix(w.Paths.Workspace, "/Users/"):
		return "macos"
	}
	return "linux"
}
