// Package rulebooks adds rulebooks to a policy directory, once their own tests pass.
package rulebooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Status is what became of a rulebook.
type Status string

// A rulebook that is Refused leaves every file as it was.
const (
	Added     Status = "added"
	Updated   Status = "updated"
	Unchanged Status = "unchanged"
	Refused   Status = "refused"
)

// Result reports on one rulebook.
type Result struct {
	Source  string `json:"source"`
	Status  Status `json:"status"`
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	Path    string `json:"path,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Rules   int    `json:"rules"`
	Tests   int    `json:"tests"`
	// Problems says why it was refused.
	Problems []policy.Problem `json:"problems"`
}

// Add takes a rulebook from a file, from REPOSITORY#REF/NAME, or by the name of
// one that is already in the directory, and lists it in rule.json.
func Add(ctx context.Context, dir policyfiles.Dir, spec string) (Result, error) {
	source, specErr := policy.ParseRulebookSource(spec)
	if specErr == nil {
		return addSource(ctx, dir, source)
	}
	if info, err := os.Stat(spec); err == nil && info.IsDir() {
		return Result{}, fmt.Errorf("%s is a directory: name a rulebook's file or, in a repository, "+
			"ABSOLUTE-PATH#REF/NAME", spec)
	}
	data, err := policyfiles.ReadFile(spec)
	if errors.Is(err, fs.ErrNotExist) {
		return Result{}, fmt.Errorf("%w, and there is no such file", specErr)
	}
	if err != nil {
		return Result{}, err
	}
	result := examine(policy.Document{Name: spec, Data: data})
	return store(dir, policy.RulebookSource{Spec: result.Name, Name: result.Name}, data, result)
}

// Update fetches the named rulebooks again, or all of them. A local one is only
// tested. One that fails does not hold up the rest.
func Update(ctx context.Context, dir policyfiles.Dir, names []string) ([]Result, error) {
	if _, err := openList(dir); err != nil {
		return nil, err
	}
	sources := Listed(dir)
	for _, name := range names {
		if !slices.ContainsFunc(sources, named(name)) {
			return nil, fmt.Errorf("%s does not list %q", dir.Rules(), name)
		}
	}
	results := []Result{}
	for _, source := range sources {
		if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return named(name)(source) }) {
			continue
		}
		result, err := addSource(ctx, dir, source)
		if err != nil {
			result = Result{Source: source.Spec, Name: source.Name, Status: Refused, Problems: []policy.Problem{{
				Source: source.Spec, Cause: err.Error(), Inactive: "this update",
				Repair: "check its entry in " + dir.Rules(),
			}}}
		}
		results = append(results, result)
	}
	return results, nil
}

func named(name string) func(policy.RulebookSource) bool {
	return func(s policy.RulebookSource) bool { return strings.EqualFold(s.Name, name) }
}

func addSource(ctx context.Context, dir policyfiles.Dir, source policy.RulebookSource) (_ Result, err error) {
	document, commit := policy.Document{Name: source.Spec}, ""
	if source.Repository == "" {
		document.Name = dir.Rulebook(source.Name)
		document.Data, err = policyfiles.ReadFile(document.Name)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("there is no rulebook called %q: %s does not exist", source.Name, document.Name)
		}
	} else {
		document.Data, commit, err = fetch(ctx, source)
	}
	if err != nil {
		return Result{}, err
	}
	result := examine(document)
	if result.Name != "" && !named(result.Name)(source) {
		return Result{}, fmt.Errorf("the rulebook in the directory %q is named %q: the two must match", source.Name,
			result.Name)
	}
	result.Commit = commit
	return store(dir, source, document.Data, result)
}

// examine runs the tests through the whole guard, so that wrappers and quoting count.
func examine(document policy.Document) Result {
	book, problems := policy.ParseRulebook(document)
	result := Result{Source: document.Name, Status: Refused, Problems: append([]policy.Problem{}, problems...)}
	if book == nil {
		return result
	}
	result.Name, result.Version, result.Rules, result.Tests = book.Name, book.Version, len(book.Rules), len(book.Tests)
	result.Problems = append(result.Problems, book.RunTests(func(command string, only *policy.Snapshot) string {
		return guard.Check(guard.ShellCall(command), guard.Environment{}, only).Rule
	})...)
	return result
}
