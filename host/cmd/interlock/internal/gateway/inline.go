package gateway

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/config"
)

// InlinePolicyFiles puts the text of a place's policy files in the place of guard.policy_files. It
// returns their policy, whose problems name the files.
func InlinePolicyFiles(section *config.Guard, place policyfiles.Place) *policy.Snapshot {
	return inlineFiles(section, place.Read())
}

func inlineFiles(section *config.Guard, files policy.Sources) *policy.Snapshot {
	section.Documents, section.Project = inline(files.User), new(inline(files.Project))
	section.PolicyFiles, section.AllowDegraded = false, true
	if policyfiles.HasMachinePolicy(files) {
		section.Machine = new(inline(files.Machine))
	}
	return guard.LoadPolicy(files)
}

// inlineMachine puts the machine's policy, if there is one, under the policy that a config has inline.
func inlineMachine(section *config.Guard, files policy.Sources) *policy.Snapshot {
	sources := section.Sources()
	if policyfiles.HasMachinePolicy(files) {
		sources.Machine, sources.AccountHome = files.Machine, files.AccountHome
		section.Machine, section.AllowDegraded = new(inline(files.Machine)), true
	}
	return guard.LoadPolicy(sources)
}

// inline passes each file as text, so that the module reads what the hook reads.
func inline(scope policy.Scope) config.Documents {
	documents := config.Documents{Policy: quotedText(scope.Policy), Rules: quotedText(scope.Rules)}
	if documents.Rules == nil { // With no list, the module would make every rulebook active.
		return documents
	}
	for _, rulebook := range scope.Rulebooks {
		if text := quotedText(rulebook); text != nil {
			documents.Rulebooks = append(documents.Rulebooks, text)
		}
	}
	return documents
}

func quotedText(document policy.Document) json.RawMessage {
	if document.Err != nil || !utf8.Valid(document.Data) {
		// The module must find it broken, not absent or mended by JSON: a
		// broken user policy keeps projects from relaxing anything.
		return json.RawMessage(`"\u0000"`)
	}
	if document.Data == nil {
		return nil
	}
	return json.RawMessage(rawjson.Quote(string(document.Data)))
}
