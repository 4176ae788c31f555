package replay

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/internal/secrets"
)

// maxRemembered bounds the hashes by which secrets are told apart, to a few megabytes.
const maxRemembered = 100_000

// hashSeed is new in each process, so a hash is of no use outside it.
var hashSeed = maphash.MakeSeed()

// sighting is one secret in a result, without its value.
type sighting struct {
	kind string
	hash uint64
}

// secretsIn finds what masking would have kept from the model.
func secretsIn(result transcripts.Result) (found []sighting) {
	var finder secrets.Finder
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	for _, quoted := range result.Texts {
		text := rawjson.Unescape(quoted.Escaped())
		for i, secret := range finder.Find(text) {
			if i == 0 || !secret.Continues {
				hash.Reset()
				found = append(found, sighting{kind: secret.Kind})
			}
			_, _ = hash.Write(text[secret.Start:secret.End]) // A hash never fails.
			found[len(found)-1].hash = hash.Sum64()
		}
	}
	return found
}

// secretTally adds up sightings.
type secretTally struct {
	totals Secrets
	groups map[kindAndTool]*secretGroupTally
	// known has the hash of each secret, and knownIn has it again for each group that it is in.
	known   map[uint64]struct{}
	knownIn map[secretInGroup]struct{}
}

type kindAndTool struct{ kind, tool string }

type secretGroupTally struct {
	SecretGroup
	// lastResult is the number of the latest result that was counted.
	lastResult int
}

type secretInGroup struct {
	hash  uint64
	group *secretGroupTally
}

func newSecretTally() *secretTally {
	return &secretTally{
		groups: map[kindAndTool]*secretGroupTally{},
		known:  map[uint64]struct{}{}, knownIn: map[secretInGroup]struct{}{},
	}
}

func (t *secretTally) add(result transcripts.Result, found []sighting) {
	if t.totals.ResultsRead++; len(found) == 0 {
		return
	}
	t.totals.Results++
	for _, secret := range found {
		group := t.group(kindAndTool{kind: secret.kind, tool: cmp.Or(result.Tool, "unknown")})
		if group.lastResult != t.totals.Results {
			group.lastResult = t.totals.Results
			group.Results++
		}
		key := secretInGroup{hash: secret.hash, group: group}
		if _, isKnown := t.knownIn[key]; isKnown {
			continue
		}
		if len(t.knownIn) < maxRemembered {
			t.known[secret.hash], t.knownIn[key] = struct{}{}, struct{}{}
			group.Different++
		} else {
			t.totals.AtLeast = true
			group.Different = max(1, group.Different)
		}
		if len(group.Examples) < maxExamples && !slices.Contains(group.Examples, result.Origin) {
			group.Examples = append(group.Examples, result.Origin)
		}
	}
}

func (t *secretTally) group(key kindAndTool) *secretGroupTally {
	if t.groups[key] == nil {
		group := SecretGroup{Kind: key.kind, Tool: redact.Call(key.tool, maxNameRunes)}
		t.groups[key] = &secretGroupTally{SecretGroup: group}
	}
	return t.groups[key]
}

func (t *secretTally) report() Secrets {
	report := t.totals
	report.Different, report.Groups = len(t.known), []SecretGroup{}
	for _, group := range t.groups {
		report.Groups = append(report.Groups, group.SecretGroup)
	}
	slices.SortFunc(report.Groups, func(a, b SecretGroup) int {
		return cmp.Or(b.Different-a.Different, b.Results-a.Results,
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Tool, b.Tool))
	})
	return report
}
