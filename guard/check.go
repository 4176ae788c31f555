// Package guard checks the tool calls of coding agents. It does no I/O and
// reads no clock.
package guard

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Check decides what should happen to one call. A nil snapshot is the default policy. It may be
// called from several goroutines at once.
func Check(call Call, env Environment, snapshot *policy.Snapshot) Decision {
	return (&inspection{env: env, snapshot: snapshot, shared: new(shared)}).check(call)
}

// stage is one step of an inspection. The first stage that finds a rule ends it.
type stage struct {
	name     string
	reported Stage
	run      func(*inspection) rules.Finding
}

// stages run in this order, once for each directory in which the call may
// start. The policy's switches count only from "safety level" on, so
// no policy can turn off what the stages before it protect.
var stages = [...]stage{
	{name: "input bounds", reported: StagePolicyProtection, run: (*inspection).boundInput},
	{name: "parse", reported: StageCommandAnalysis, run: (*inspection).parse},
	{name: "recursion budget", reported: StageCommandAnalysis, run: (*inspection).boundRecursion},
	{name: "size budgets", reported: StageCommandValidation, run: (*inspection).boundSize},
	{name: "locate repository", reported: StagePolicyProtection, run: (*inspection).locateRepository},
	{name: "policy files", reported: StagePolicyProtection, run: (*inspection).protectPolicy},
	{name: "git metadata", reported: StagePolicyProtection, run: (*inspection).protectGit},
	{name: "safety level", reported: StageConfigLoad, run: (*inspection).resolveLevel},
	{name: "secrets", reported: StageSecretProtection, run: (*inspection).protectSecrets},
	{name: "file tools", reported: StageNonCommand, run: (*inspection).checkFileTool},
	{name: "blank command", reported: StageCommandValidation, run: (*inspection).rejectBlank},
	{name: "command rules", reported: StageCommandAnalysis, run: (*inspection).applyRules},
}

// sizeStage is the place of "size budgets" in stages.
const sizeStage = 3

func (in *inspection) runStages() Decision {
	for i := range stages {
		in.stage = &stages[i]
		found := in.stage.run(in)
		in.trace.addStep(in.stage, found)
		if found.Rule != nil {
			return in.stop(found)
		}
	}
	return in.allow()
}

func (in *inspection) boundInput() rules.Finding { return rules.PastLimit(in.request.Exceeded) }

func (in *inspection) boundRecursion() rules.Finding {
	if in.facts.Exceeded == facts.WrapperDepth || in.facts.Exceeded == facts.DerivedTokens {
		return rules.PastLimit(in.facts.Exceeded)
	}
	return rules.Finding{}
}

func (in *inspection) boundSize() rules.Finding { return rules.PastLimit(in.facts.Exceeded) }

func (in *inspection) locateRepository() rules.Finding {
	gitDir := in.paths.Abs(in.paths.Workspace, ".git")
	in.context.Repository = facts.Repository{Root: in.paths.Workspace, GitDir: gitDir, CommonDir: gitDir}
	if in.context.Disk != nil && !paths.HasMark(in.facts.Dir) {
		if repository, ok := in.context.Disk.Repository(in.facts.Dir); ok {
			in.context.Repository = repository
		}
	}
	return rules.Finding{}
}

func (in *inspection) protectPolicy() rules.Finding {
	if found := protect.PolicyFiles(&in.context); found.Rule != nil {
		return in.preferWholeTreeDelete(found)
	}
	return protect.Phrase(&in.context, in.request.Name, in.request.Input)
}

func (in *inspection) protectGit() rules.Finding {
	return in.preferWholeTreeDelete(protect.GitMetadata(&in.context))
}

// preferWholeTreeDelete reports `rm -rf ~` as that, and not as the loss of one file in it.
func (in *inspection) preferWholeTreeDelete(found rules.Finding) rules.Finding {
	if found.Rule == nil {
		return found
	}
	return cmp.Or(rules.WholeTreeDelete(&in.context), found)
}

func (in *inspection) resolveLevel() rules.Finding {
	if in.snapshot.MachineIsFaulty() {
		return rules.Finding{Rule: &rules.FaultyMachinePolicy, Subject: in.facts.Source}
	}
	safety := in.snapshot.Safety(in.env.Level, in.env.Getenv)
	in.level = safety.Level
	in.context.Policy, in.context.Safety = in.snapshot, safety
	in.context.JudgesByLoss = !safety.FailClosed
	in.context.SavesDiscards = in.keepsCopies() && in.snapshot.Undo().AllowDiscards
	return rules.Finding{}
}

func (in *inspection) protectSecrets() rules.Finding { return protect.Secrets(&in.context) }

func (in *inspection) checkFileTool() rules.Finding {
	if in.facts.Kind == facts.ShellTool {
		return rules.Finding{}
	}
	return protect.Writes(&in.context)
}

func (in *inspection) rejectBlank() rules.Finding {
	if in.facts.Kind == facts.ShellTool && !in.request.MayBeBlank && strings.TrimSpace(in.facts.Source) == "" {
		return rules.Finding{Rule: &rules.BlankCommand}
	}
	return rules.Finding{}
}
