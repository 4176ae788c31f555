// Package target works out what a database, cluster or cloud command is aimed at: from its words, its
// variables and, with a disk, the files that its program would read. It forbids nothing. Only a Class
// leaves the package, so nothing that was read can reach a message.
package target

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Class says what would be lost with a target.
type Class uint8

// The classes.
const (
	Unknown Class = iota
	// Throwaway is surely a test database, a local cluster, an emulator, or what the policy calls disposable.
	Throwaway
	// Lasting is known, and is neither of the others. Local development data is lasting.
	Lasting
	// Production is named so, or is what the policy calls protected.
	Production
)

// Config is what a Finder knows besides the command.
type Config struct {
	Call *facts.Call
	// Pending are the commands of the earlier calls of the same reply.
	Pending []*facts.Command
	Paths   *paths.Resolver
	Files   facts.Files
	Getenv  func(name string) string
	// Disposable and Protected are the policy's patterns, in lower case.
	Disposable, Protected []string
}

// Finder answers for the commands of one call, and parses each file once.
type Finder struct {
	Config
	timeline
	envFiles    parsed[map[string]string]
	iniFiles    parsed[map[string]string]
	kubeConfigs parsed[kubeConfig]
	railsFiles  parsed[railsConfig]
	toolConfigs parsed[toolConfig]
}

// NewFinder takes time in proportion to the call, and reads no file.
func NewFinder(config Config) *Finder {
	f := &Finder{Config: config}
	f.buildTimeline()
	return f
}

// Of classifies all that a command reaches. Inputs are the statements or code that a client is given.
func (f *Finder) Of(c *facts.Command, inputs []string) Class {
	s := f.search(c)
	if !s.client(inputs) && !s.cluster() && !s.cloud() && !s.volumes() {
		s.application(false)
		s.addReach(inputs)
	}
	if slices.ContainsFunc(c.Args, mayHoldOptions) {
		s.addUnknown()
	}
	return s.class()
}

// mayHoldOptions reports whether a word is an unknown list of options, such as $FLAGS, which may name another target.
func mayHoldOptions(w facts.Word) bool {
	return paths.IndexMark(w.Text) == 0 &&
		(strings.Contains(w.Raw, "@") || w.Split && hasWord(w.Raw, "flags opts options args params conn connection"))
}

// OfTests classifies the database that a test run would load.
func (f *Finder) OfTests(c *facts.Command) Class {
	s := f.search(c)
	if s.application(true); s.class() != Production {
		return s.class()
	}
	// Test runs are the commonest calls, so the rarer file is read only now.
	s = f.search(c)
	s.files = append(s.files, f.Paths.Abs(c.Dir, ".env.test.local"))
	s.application(true)
	return s.class()
}

// OfStore classifies the indices, topics or the like with these names, on the server at "host:port".
func (f *Finder) OfStore(c *facts.Command, server, names string) Class {
	s, at := f.search(c), address{}
	at.setServer(server)
	for at.name = range strings.SplitSeq(strings.ReplaceAll(names, "|", ","), ",") {
		s.addDatabase(at)
	}
	return s.class()
}

// Inside returns the commands that c runs in its turn, as a task runs its recipe.
func (f *Finder) Inside(c *facts.Command) []*facts.Command {
	after := f.commands[f.position[c]+1:]
	if end := slices.IndexFunc(after, func(next *facts.Command) bool { return len(next.Via) <= len(c.Via) }); end >= 0 {
		return after[:end]
	}
	return after
}

// resource is one thing that a command reaches.
type resource struct {
	// names are compared with both lists of the policy. details, such as a namespace, are too little
	// to make it disposable, and are compared only with the protected list.
	names, details []string
	guess          Class
	// unsure says that the command may reach something else instead.
	unsure bool
	// hint says that it is only a sign of where the command runs, and matters only if it is production.
	hint bool
}

// search gathers the resources of one command.
type search struct {
	f *Finder
	c *facts.Command
	// at is the command's position in the timeline, and wrappers are the commands around it, innermost first.
	at       int
	wrappers []*facts.Command
	machine
	environment
	resources []resource
}

func (f *Finder) search(c *facts.Command) *search {
	s := f.plainSearch(c)
	s.findMachine()
	return s
}

// plainSearch leaves out the machine, for a wrapper that is itself a step on the way there.
func (f *Finder) plainSearch(c *facts.Command) *search {
	s := &search{f: f, c: c, at: len(f.commands)}
	if at, listed := f.position[c]; listed {
		s.at = at
	}
	for outer := f.wrapper[c]; outer != nil; outer = f.wrapper[outer] {
		s.wrappers = append(s.wrappers, outer)
	}
	s.findEnvironment()
	return s
}

func (s *search) add(a resource) { s.resources = append(s.resources, a) }

func (s *search) addUnknown() { s.add(resource{unsure: true}) }

// addHint takes the name of an environment, a host or the like.
func (s *search) addHint(name string) {
	if name != "" {
		s.add(resource{names: []string{name}, guess: guessByName(name), hint: true})
	}
}

// class is Throwaway only if every resource is, and Production if any is.
func (s *search) class() Class {
	var count [Production + 1]int
	for _, a := range s.resources {
		if class := s.f.classOf(a); !a.hint || class == Production {
			count[class]++
		}
	}
	switch {
	case count[Production] > 0:
		return Production
	case count[Lasting] > 0:
		return Lasting
	case count[Unknown] > 0 || count[Throwaway] == 0 || s.elsewhere:
		return Unknown
	}
	return Throwaway
}

func (f *Finder) classOf(a resource) Class {
	protects := func(pattern string) bool { return matchesAny(pattern, a.names) || matchesAny(pattern, a.details) }
	// A star does not reach from development into production.
	disposes := func(pattern string) bool {
		return matchesAny(pattern, a.names) && (a.guess != Production || hasWord(pattern, productionWords))
	}
	switch {
	case slices.ContainsFunc(f.Protected, protects):
		return Production
	case a.unsure && a.guess == Throwaway:
		return Unknown
	case !a.unsure && !slices.ContainsFunc(a.names, paths.HasMark) && slices.ContainsFunc(f.Disposable, disposes):
		return Throwaway
	}
	return a.guess
}

func matchesAny(pattern string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && wordlist.Match(pattern, strings.ToLower(name))
	})
}
