package rulebooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// store writes rule.json last, so that it never lists a rulebook that is missing.
func store(dir policyfiles.Dir, source policy.RulebookSource, data []byte, result Result) (Result, error) {
	if len(result.Problems) > 0 {
		return result, nil
	}
	result.Path = dir.Rulebook(source.Name)
	old := policyfiles.ReadDocument(result.Path).Data
	list, status, err := listWith(dir, source)
	if err != nil {
		return result, err
	}
	changed := !bytes.Equal(old, data)
	if status == Added && old != nil && changed {
		return result, fmt.Errorf("%s is another rulebook of that name: move it away first", result.Path)
	}
	if err := repin(dir, source, pin{Source: source.Spec, Commit: result.Commit, SHA256: digest(data)}); err != nil {
		return result, err
	}
	if changed {
		err = atomicfile.Write(result.Path, data, 0o644)
	}
	if err == nil && status != Unchanged {
		err = atomicfile.Write(dir.Rules(), list.Bytes(), 0o644)
	}
	if result.Status = status; status == Unchanged && changed {
		result.Status = Updated
	}
	return result, err
}

// listWith gives rule.json with the source in it. An entry may move to another
// ref of its repository, but its name is not given to a different source.
func listWith(dir policyfiles.Dir, source policy.RulebookSource) (*jsonedit.Document, Status, error) {
	list, err := openList(dir)
	if err != nil {
		return nil, Refused, err
	}
	for _, entry := range list.Get("rules").Elements() {
		old, err := policy.ParseRulebookSource(entry.Text())
		switch {
		case err != nil || !named(source.Name)(old):
		case old.Spec == source.Spec:
			return list, Unchanged, nil
		case old.Repository == source.Repository:
			return list, Updated, list.Replace(entry, jsonedit.Quote(source.Spec))
		default:
			return nil, Refused, fmt.Errorf("%s already lists %q: remove that entry first", dir.Rules(), old.Spec)
		}
	}
	return list, Added, list.Append([]string{"rules"}, jsonedit.Quote(source.Spec))
}

func openList(dir policyfiles.Dir) (*jsonedit.Document, error) {
	data, err := policyfiles.ReadFile(dir.Rules())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list, err := jsonedit.Parse(data)
	if err == nil && list.Get("version") == nil {
		err = list.Set([]string{"version"}, "1")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir.Rules(), err)
	}
	return list, nil
}

// Listed is the entries of the directory's rule.json.
func Listed(dir policyfiles.Dir) []policy.RulebookSource {
	return policy.ListedRulebooks(policyfiles.ReadDocument(dir.Rules()))
}
