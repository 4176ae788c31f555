package rules

import (
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/policy"
)

// PolicyPaths keeps a policy's lists of paths once they are resolved, since every path of a call is compared
// with them. It serves one check. The zero value is ready.
type PolicyPaths struct {
	of                                     *policy.Snapshot
	secretDeny, secretAllow, deleteAllowed []string
}

// The prices of resolving an entry, beyond that of any path, and of comparing a path with it.
const workPerEntry, workPerComparison = 100, 8

// SecretDenyPaths are the policy's, resolved, and with each accent in both forms.
func (x *Context) SecretDenyPaths() []string { return x.toCompare(x.policyPaths().secretDeny) }

// SecretAllowPaths are the policy's, resolved.
func (x *Context) SecretAllowPaths() []string { return x.toCompare(x.policyPaths().secretAllow) }

// HasSecretDenyPaths is for a caller that compares nothing.
func (x *Context) HasSecretDenyPaths() bool { return len(x.policyPaths().secretDeny) > 0 }

func (x *Context) deleteAllowed(abs string) bool {
	for _, allowed := range x.toCompare(x.policyPaths().deleteAllowed) {
		if x.Paths.Within(allowed, abs) {
			return true
		}
	}
	return false
}

func (x *Context) toCompare(list []string) []string {
	x.Paths.Work.Spend(workPerComparison * len(list))
	return list
}

var noPolicyPaths PolicyPaths

func (x *Context) policyPaths() *PolicyPaths {
	if x.Policy == nil {
		return &noPolicyPaths
	}
	if x.PolicyPaths == nil {
		x.PolicyPaths = new(PolicyPaths)
	}
	if x.PolicyPaths.of != x.Policy {
		*x.PolicyPaths = PolicyPaths{
			of:          x.Policy,
			secretDeny:  x.resolved(paths.WithBothAccentForms(x.Policy.SecretDenyPaths())),
			secretAllow: x.resolved(x.Policy.SecretAllowPaths()), deleteAllowed: x.resolved(x.Policy.DeleteAllowPaths()),
		}
	}
	return x.PolicyPaths
}

func (x *Context) resolved(entries []string) []string {
	x.Paths.Work.Spend(workPerEntry * len(entries))
	list := make([]string, len(entries))
	for i, entry := range entries {
		list[i] = x.Paths.Abs(x.Paths.Workspace, entry)
	}
	return list
}
