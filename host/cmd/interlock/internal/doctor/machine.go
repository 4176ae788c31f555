package doctor

import (
	"os"
	"slices"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const (
	// faultyMachineRule denies every call, so the self-test leaves it to the check of the policy.
	faultyMachineRule = "policy.machine-faulty"

	startEnforcing = `write "mode": "enforce" in your own policy.json, or in the file that says "monitor"`
)

func machine(snapshot *policy.Snapshot) []Check {
	dir := string(policyfiles.MachineDir)
	if !snapshot.HasMachinePolicy() {
		if _, err := os.Lstat(dir); err != nil {
			return nil
		}
		return []Check{note("machine", dir+" holds no policy.json and no rules/rule.json, so it is no policy", "")}
	}
	checks := []Check{{
		Name: "machine", Status: OK,
		Detail: "the machine's policy is in " + dir + "; other policies may only tighten it",
	}}
	paths := slices.Concat([]string{dir}, snapshot.Report().Machine)
	for _, book := range snapshot.Report().Rulebooks {
		if book.Origin == policy.FromMachine {
			paths = append(paths, book.Source)
		}
	}
	if i := slices.IndexFunc(paths, ordinaryUserMayWrite); i >= 0 {
		checks = append(checks, warning("machine", "you can change "+paths[i]+" without being an administrator",
			"make root its owner, and let nobody else write to it"))
	}
	return checks
}

func mode(snapshot *policy.Snapshot) (checks []Check) {
	for _, field := range snapshot.Report().Fields {
		if field.Name == "mode" && field.Value == string(policy.Monitor) {
			detail := policyfiles.Position(field.Source, field.Line) + ": " + workspace.NothingIsStopped
			checks = append(checks, warning("policy", detail, startEnforcing))
		}
	}
	return checks
}

func (o Options) monitors() bool { return o.Place.UserPolicy().Mode("") == policy.Monitor }
