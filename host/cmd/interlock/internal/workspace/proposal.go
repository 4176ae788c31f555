package workspace

import (
	"slices"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// Proposal is what would hold if a file became a scope's policy.json.
type Proposal struct {
	// Target is the file that it would replace.
	Target  string `json:"target"`
	Applied bool   `json:"applied"`
	// Problems and Relaxations are those of the proposed file alone.
	Problems    []policy.Problem    `json:"problems"`
	Relaxations []policy.Relaxation `json:"relaxations"`
	// Removed and Added are the settings in force that would change.
	Removed []policy.Field `json:"removed"`
	Added   []policy.Field `json:"added"`

	data []byte
}

// Propose loads the policy with file in place of the user's or the project's.
func Propose(p policyfiles.Place, file string, user bool) (Proposal, error) {
	// Outside a project, a file can still be checked, though not applied.
	dir, _ := p.Scope(user)
	data, err := policyfiles.ReadFile(file)
	if err != nil {
		return Proposal{}, err
	}
	if user {
		p.Project = ""
	}
	sources := p.Read()
	was := guard.LoadPolicy(sources).Report()
	if document := (policy.Document{Name: file, Data: data}); user {
		sources.User.Policy = document
	} else {
		sources.Project.Policy = document
	}
	will := guard.LoadPolicy(sources).Report()
	proposal := Proposal{
		Problems:    slices.DeleteFunc(will.Problems, func(p policy.Problem) bool { return p.Source != file }),
		Relaxations: slices.DeleteFunc(will.Relaxations, func(r policy.Relaxation) bool { return r.Source != file }),
		Removed:     without(was.Fields, will.Fields),
		Added:       without(will.Fields, was.Fields),
		data:        data,
	}
	if dir != "" {
		proposal.Target = dir.Policy()
	}
	return proposal, nil
}

// Apply writes the file byte for byte, unless it has a problem.
func (p *Proposal) Apply() error {
	if len(p.Problems) > 0 {
		return nil
	}
	// The file is replaced in one step, since a hook may be reading it.
	err := atomicfile.Write(p.Target, p.data, 0o644)
	p.Applied = err == nil
	return err
}

func without(fields, others []policy.Field) []policy.Field {
	known := map[[2]string]bool{}
	for _, f := range others {
		known[[2]string{f.Name, f.Value}] = true
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f policy.Field) bool {
		return known[[2]string{f.Name, f.Value}]
	})
}
