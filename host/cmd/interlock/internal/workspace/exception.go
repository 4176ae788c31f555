package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Exception is a change to the user's policy.json that lets one call through from now on.
type Exception struct {
	File string
	// Entries are added to "tools.allow". There are none if the call passes already.
	Entries []string

	checker       Checker
	call          guard.Call
	before, after []byte
}

// ExceptionFor works out the change for a call in the user's own log, and writes nothing.
func ExceptionFor(user policyfiles.Place, denial record.Record) (Exception, error) {
	call, err := audit.CallOf(denial)
	if err != nil {
		return Exception{}, err
	}
	if denial.Project == "" {
		return Exception{}, errors.New("its project is not known")
	}
	checker := Open(user.In(denial.Project), cmp.Or(denial.Dir, denial.Project))
	// The entry must name the project as whoever stopped the call did, which may be a directory below the root.
	checker.Env.Workspace = denial.Project
	if level := policy.Level(denial.Level); level == policy.Strict || level == policy.Paranoid {
		checker.Env.Level = level
	}
	return checker.Exception(call)
}

// Exception works out the change for any call. The checker must come from [Open].
func (c Checker) Exception(call guard.Call) (Exception, error) {
	if c.Policy.HasMachinePolicy() && c.passes(call) != nil {
		return Exception{}, fmt.Errorf("under the machine's policy, only an administrator can make one, in %s",
			policyfiles.MachineDir.Policy())
	}
	dir, err := c.place.Scope(true)
	if err != nil {
		return Exception{}, err
	}
	if problems := c.place.UserPolicy().Problems(); len(problems) > 0 {
		return Exception{}, fmt.Errorf(
			"your policy must be repaired first: %s",
			strings.TrimSuffix(problems[0].String(), "."),
		)
	}
	sources := c.place.Read()
	e := Exception{File: dir.Policy(), checker: c, call: call, before: sources.User.Policy.Data}
	if e.after = e.before; e.before == nil {
		e.after = []byte("{\n  \"version\": 1\n}\n")
	}
	for _, env := range c.withAndWithoutDisk() {
		entries, err := guard.Exceptions(call, env, c.Policy)
		if err != nil {
			return Exception{}, err
		}
		if e.after, err = withEntries(e.after, entries); err != nil {
			return Exception{}, fmt.Errorf("%s cannot be edited: %w", e.File, err)
		}
		e.Entries, sources.User.Policy.Data = append(e.Entries, entries...), e.after
		c.Policy = guard.LoadPolicy(sources)
	}
	isInFile := func(p policy.Problem) bool { return p.Source == e.File }
	if i := slices.IndexFunc(c.Policy.Problems(), isInFile); i >= 0 {
		return Exception{}, errors.New("your policy would become faulty: " + c.Policy.Problems()[i].Cause)
	}
	return e, c.passes(call)
}

// withAndWithoutDisk is for a call that must pass a gateway that has no disk too, and on another day: a discard
// that loses nothing now may lose something then.
func (c Checker) withAndWithoutDisk() []guard.Environment {
	blind := c.Env
	blind.Disk, blind.Getenv, blind.Binary, blind.KeepsCopies = nil, nil, "", false
	return []guard.Environment{c.Env, blind}
}

func (c Checker) passes(call guard.Call) error {
	for _, c.Env = range c.withAndWithoutDisk() {
		if d := c.Check(call); d.Verdict != guard.Allow {
			return fmt.Errorf("the rule %s stops it all the same", d.Rule)
		}
	}
	return nil
}

func withEntries(data []byte, entries []string) ([]byte, error) {
	document, err := jsonedit.Parse(data)
	if err != nil {
		return nil, err
	}
	path := []string{"tools", "allow"}
	for i, key := range path {
		// A policy's keys count in any letter case, so a second spelling would hide the first.
		for _, spelled := range document.Get(path[:i]...).Keys() {
			if strings.EqualFold(strings.TrimSpace(spelled), key) {
				path[i] = spelled
			}
		}
	}
	for _, entry := range entries {
		err = cmp.Or(err, document.Append(path, entry))
	}
	return document.Bytes(), err
}

// Write changes the file, and then checks the call under the policy as it is on the disk.
func (e Exception) Write() error {
	if now := policyfiles.ReadDocument(e.File); now.Err != nil || !bytes.Equal(now.Data, e.before) {
		return fmt.Errorf("%s has changed meanwhile, so nothing was written: run the command again", e.File)
	}
	if err := atomicfile.Write(e.File, e.after, 0o600); err != nil {
		return err
	}
	e.checker.Policy = e.checker.place.Load()
	if err := e.checker.passes(e.call); err != nil {
		return fmt.Errorf("the exception is in %s, but %w", e.File, err)
	}
	return nil
}
