package dashboard

import (
	"fmt"
	"net/http"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/check"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
)

type policyView struct {
	policy.Report
	Workspace string       `json:"workspace"`
	Level     policy.Level `json:"level"`
	Monitors  bool         `json:"monitors"`
	// IsGatewayLog says that the calls on the page were not judged by this policy.
	IsGatewayLog bool            `json:"is_gateway_log"`
	Rules        []catalogueRule `json:"rules"`
}

type catalogueRule struct {
	workspace.Rule
	// Stops are calls that the rule stops, so that a search for a command finds it.
	Stops []string `json:"stops,omitempty"`
}

func (d *Dashboard) policy(*http.Request) (policyView, error) {
	checker := d.sources.checker()
	v := policyView{
		Report: checker.Policy.Report(), Workspace: checker.Env.Workspace,
		Monitors: checker.Monitors(), IsGatewayLog: !d.sources.isOwnLog(),
	}
	inForce := checker.Policy.Safety(checker.Env.Level, checker.Env.Getenv)
	v.Level = inForce.Level
	applyVariables(v.Fields, checker.Policy.Safety("", nil), inForce)

	stops := map[string][]string{}
	for _, rule := range guard.Rules() {
		stops[rule.ID] = rule.Stops
	}
	for _, book := range v.Rulebooks {
		for _, rule := range book.Rules {
			stops[rule.ID] = []string{rule.Command}
		}
	}
	for _, rule := range checker.Rules("") {
		v.Rules = append(v.Rules, catalogueRule{Rule: rule, Stops: stops[rule.ID]})
	}
	return v, nil
}

// applyVariables corrects the settings that the environment has changed. A report knows only of files.
func applyVariables(fields []policy.Field, byFiles, inForce policy.Safety) {
	was, is := safetyFields(byFiles), safetyFields(inForce)
	for i, field := range fields {
		if was[field.Name] != is[field.Name] {
			fields[i].Value, fields[i].Place = is[field.Name], policy.Place{Origin: "environment"}
		}
	}
}

func safetyFields(s policy.Safety) map[string]string {
	return map[string]string{
		"safety.level":                           string(s.Level),
		"safety.overrides.fail_closed":           fmt.Sprint(s.FailClosed),
		"safety.overrides.paranoid_rm":           fmt.Sprint(s.ParanoidRM),
		"safety.overrides.paranoid_interpreters": fmt.Sprint(s.ParanoidInterpreters),
		"workflow.worktree_mode":                 fmt.Sprint(s.WorktreeMode),
	}
}

type checked struct {
	check.Answer
	// Exception is left out for a call that passes.
	Exception *exception `json:"exception,omitempty"`
}

// check gives the verdict on the command in the body. It runs nothing and logs nothing.
func (d *Dashboard) check(r *http.Request) (checked, error) {
	command, err := readBody(r)
	if err != nil {
		return checked{}, err
	}
	checker, call := d.sources.checker(), guard.ShellCall(string(command))
	if checker.Env.Level, err = workspace.RaiseLevel(checker.Env.Level, r.URL.Query().Get("level")); err != nil {
		return checked{}, badRequest{err}
	}
	result := checked{Answer: check.Timed(func() guard.Decision { return checker.Check(call) })}
	if result.Verdict != guard.Allow {
		found, refusal := checker.Exception(call)
		result.Exception = exceptionOf(found, refusal, string(command))
	}
	return result, nil
}
