// Package policy turns policy documents into an immutable snapshot. It reads
// the formats of CC Safety Net, and does no I/O.
//
// Fill in [Sources], and give them to guard.LoadPolicy. Show the user the
// snapshot's [Snapshot.Problems], and pass the snapshot to guard.Check.
package policy

import "strconv"

// MaxDocumentBytes is the size of the largest document that is read.
const MaxDocumentBytes = 1 << 20

// Document is the text of one file, and a name for it in messages.
type Document struct {
	Name string
	// Data is nil when the file does not exist.
	Data []byte
	// Err says why a file that exists could not be read.
	Err error
}

func (d Document) exists() bool { return d.Data != nil || d.Err != nil }

// Scope is the documents of the machine, of the user or of the project.
type Scope struct {
	// Policy is policy.json.
	Policy Document
	// Rules is rules/rule.json. Without it, every rulebook given is active.
	Rules     Document
	Rulebooks []Document
}

// Sources is everything that a snapshot is made from.
type Sources struct {
	User, Project Scope
	// Home is the user's home, which no path list may cover. When it is empty,
	// the usual places count as home.
	Home string
	// Machine is an administrator's policy, which the other two may only tighten.
	Machine Scope
	// AccountHome is the home that the system gives the user, if Home may be another. It is what "~" means
	// in the machine's policy.
	AccountHome string
}

// Origin says which scope a setting came from.
type Origin string

// The origins, each of which is laid over the one before.
const (
	FromDefault Origin = "default"
	FromMachine Origin = "machine"
	FromUser    Origin = "user"
	FromProject Origin = "project"
)

// Place is where a setting was written.
type Place struct {
	Origin Origin `json:"origin"`
	Source string `json:"source,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// Problem is a source, or a part of one, that was dropped.
type Problem struct {
	Source string `json:"source"`
	// Line is 0 for a problem with the whole source.
	Line     int    `json:"line,omitempty"`
	Cause    string `json:"cause"`
	Inactive string `json:"inactive"`
	Repair   string `json:"repair"`
}

// String gives the whole problem on one line.
func (p Problem) String() string {
	return position(p.Source, p.Line) + ": " + p.Cause + ". Not active: " + p.Inactive + ". Repair: " + p.Repair + "."
}

func position(source string, line int) string {
	if line == 0 {
		return source
	}
	return source + ":" + strconv.Itoa(line)
}

// Load is the first half of guard.LoadPolicy. It never fails: what it cannot use
// is dropped and listed in Problems.
//
// Deprecated: Call guard.LoadPolicy. Load does not know the built-in rules, so
// it does not report an override whose rule id is misspelt.
func Load(sources Sources) *Snapshot {
	s := &Snapshot{}
	s.loadMachine(sources)
	s.loadSettings(sources.User.Policy, layer{reader: reader{origin: FromUser}, home: sources.Home})
	s.loadSettings(sources.Project.Policy, layer{reader: reader{origin: FromProject}, home: sources.Home})
	s.loadCustomRules(sources.User, FromUser)
	s.loadCustomRules(sources.Project, FromProject)
	s.findCustomExceptions()
	return s
}
