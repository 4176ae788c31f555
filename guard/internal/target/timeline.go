package target

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxChanges bounds how many changes of one kind are followed. After more, the target is unknown.
const maxChanges = 32

// timeline is what the commands of a reply change as they run, so that the disk no longer shows it.
// A position is an index into commands.
type timeline struct {
	// commands are the pending ones, and then those of the call.
	commands []*facts.Command
	position map[*facts.Command]int
	wrapper  map[*facts.Command]*facts.Command
	// writes is keyed by resolved path.
	writes map[string]write
	// extended has the whole text of each file that the call appends to, once it is read.
	extended map[string]string
	// assigned has the first assignment to each variable, and unset the first time that it is taken away.
	assigned, unset map[string]int
	// loads bring variables from a file or a program. switches choose a context, a workspace or a stack.
	loads, switches []int
	// ofPowerShell has the variables that PowerShell sets anywhere in the call, which no command lists.
	ofPowerShell map[string]string
	// tunnel is the first command that makes a local port lead elsewhere.
	tunnel int
}

// write sums up the changes to one file.
type write struct {
	first, count int
	// from is the file that the last of them copies, or "".
	from string
}

func (f *Finder) buildTimeline() {
	f.timeline = timeline{
		commands: slices.Concat(f.Pending, f.Call.Commands), tunnel: math.MaxInt,
		position: map[*facts.Command]int{}, wrapper: map[*facts.Command]*facts.Command{},
		writes: map[string]write{}, assigned: map[string]int{}, unset: map[string]int{},
		extended: map[string]string{},
	}
	f.ofPowerShell = setByPowerShell(f.Call.Source)
	// open holds the latest command at each depth of wrappers.
	open := map[int]*facts.Command{}
	for at, c := range f.commands {
		f.position[c], open[len(c.Via)] = at, c
		for depth := len(c.Via) - 1; depth >= 0 && f.wrapper[c] == nil; depth-- {
			if outer := open[depth]; outer != nil && outer.Called == c.Via[depth] {
				f.wrapper[c] = outer
			}
		}
		f.noteVariables(at, c)
		if !c.Remote {
			f.noteWrites(at, c)
		}
		if switchesCluster(c) || switchesWorkspace(c) || c.Program == "docker" && c.StartsWith("context", "use") {
			f.switches = append(f.switches, at)
		}
		if opensTunnel(c) {
			f.tunnel = min(f.tunnel, at)
		}
	}
}

func opensTunnel(c *facts.Command) bool {
	return c.Program == "ssh" && c.Has("-L") || c.Program == "kubectl" && c.StartsWith("port-forward") ||
		c.Program == "fly" && c.StartsWith("proxy") || c.Program == "aws" && c.StartsWith("ssm", "start-session") ||
		wordlist.Has("cloud-sql-proxy cloud_sql_proxy socat", c.Program)
}

func (f *Finder) noteVariables(at int, c *facts.Command) {
	noteFirst := func(first map[string]int, name string) {
		if _, seen := first[name]; !seen {
			first[name] = at
		}
	}
	switch c.Called {
	case "":
		for _, a := range c.Env {
			noteFirst(f.assigned, a.Name)
		}
		if exported, ok := strings.CutPrefix(c.Raw, "export "); ok && strings.IndexAny(exported, "$`\"") == 0 {
			f.loads = append(f.loads, at)
		}
	case "read", "unset":
		for _, name := range c.Operands {
			noteFirst(f.assigned, name.Text)
			noteFirst(f.unset, name.Text)
		}
	case "source", ".", "eval":
		if !wordlist.Has("activate nvm.sh", paths.Base(c.Operand(0))) {
			f.loads = append(f.loads, at)
		}
	}
}

func (f *Finder) noteWrites(at int, c *facts.Command) {
	note := func(file, from string) {
		w, seen := f.writes[file]
		if !seen {
			w.first = at
		}
		if from != "" {
			from = f.Paths.Abs(c.Dir, from)
		}
		f.writes[file] = write{first: w.first, count: w.count + 1, from: from}
	}
	for _, e := range c.Effects {
		if e.Access.Writes() || e.Access.Removes() && e.Access != facts.DeleteMatches {
			if e.Access == facts.Append {
				e.From = ""
			}
			note(f.Paths.Abs(c.Dir, e.Path.Text), e.From)
		}
	}
	// A program may do anything with a word that the table does not explain.
	for _, w := range c.Unknown {
		namesTarget := wordlist.AnyWithin(".env .kube/ kubeconfig .yml", w.Text)
		if namesTarget && !c.Wraps && !wordlist.Has("source .", c.Called) {
			note(f.Paths.Abs(c.Dir, w.Text), "")
		}
	}
}

// before returns the positions in a list that come before the command, and whether that is all of them.
func (s *search) before(positions []int) (earlier []int, all bool) {
	n, _ := slices.BinarySearch(positions, s.at)
	return positions[max(0, n-maxChanges):n], n <= maxChanges
}

// surelyRan reports whether the command at a position has done its work by the time that a later one runs.
// That is so if only "&&" joins the commands of the call from there on, and nothing makes it optional.
func (f *Finder) surelyRan(at int) bool {
	c := f.commands[at]
	if at < len(f.Pending) || c.Followed() || c.Guessed || len(f.Call.Source) > maxBytesOfPlainCall {
		return false
	}
	_, after, found := strings.Cut(strings.NewReplacer("2>&1", "", "&&\n", "&&").Replace(f.Call.Source), c.Raw)
	return found && !strings.Contains(f.Call.Source, "||") &&
		!strings.ContainsAny(strings.ReplaceAll(strings.TrimSpace(after), "&&", ""), ";&\n")
}

const maxBytesOfPlainCall = 2048

// file is a file as a command will find it.
type file struct {
	version
	text string
	// sure says that text is all of it, or that it is missing.
	sure, exists bool
}

// version tells a file from what the call makes of it.
type version struct {
	path    string
	changed bool
}

// read takes a path as the command would.
func (s *search) read(name string) file { return s.readAt(s.f.Paths.Abs(s.c.Dir, name)) }

func (s *search) readAt(abs string) file {
	w, written := s.f.writes[abs]
	found := file{version: version{path: abs, changed: written && w.first < s.at}}
	source, copied := abs, found.changed && w.from != ""
	if copied {
		source = w.from
	}
	known := s.f.Files.Read(source)
	found.text, found.exists = known.Text, known.Exists()
	found.sure = known.Knowledge == facts.OnDisk || known.Knowledge == facts.Missing
	if own, spelled := s.f.Call.Written[abs]; found.changed && spelled {
		found.exists, found.sure = true, false
		if found.text = own.Text; own.Appended {
			found.text = s.f.extend(abs, known.Text, own.Text)
		}
	} else if found.changed {
		_, sourceChanges := s.f.writes[source]
		found.sure = found.sure && found.exists && copied && !sourceChanges && w.count == 1 && s.f.surelyRan(w.first)
	}
	// A directory such as .terraform may be removed or replaced whole.
	if dir, replaced := s.f.writes[path.Dir(abs)]; replaced && dir.first < s.at {
		found.sure = false
	}
	return found
}

// extend joins a file and what the call appends to it only once, since every variable of every command reads it.
func (f *Finder) extend(abs, text, appended string) string {
	if _, done := f.extended[abs]; !done {
		f.extended[abs] = text + "\n" + appended
	}
	return f.extended[abs]
}

// parsed keeps what a parser made of each file.
type parsed[T any] map[version]T

func (p *parsed[T]) of(f file, parse func(text string) T) (result T) {
	if f.text == "" {
		return result
	}
	result, done := (*p)[f.version]
	if !done {
		if *p == nil {
			*p = parsed[T]{}
		}
		result = parse(f.text)
		(*p)[f.version] = result
	}
	return result
}
