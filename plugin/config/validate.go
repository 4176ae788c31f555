package config

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/internal/ruleids"
)

// maxTimeout is below the 300 s after which clients give up, since a paused reply has no keep-alives.
const maxTimeout = 4 * time.Minute

const maxHelp = 500

const actionSafetyPath = "safeguards.action_safety"

func (c *Config) validate() error {
	if c.Guard != nil {
		if err := c.Guard.validate(); err != nil {
			return err
		}
	}
	if c.Secrets != nil {
		if err := c.Secrets.validate(); err != nil {
			return err
		}
	}
	if err := validateHeader("log.identity_header", c.Log.IdentityHeader); err != nil {
		return err
	}
	safety := c.Safeguards.ActionSafety
	if safety == nil {
		return nil
	}
	if safety.EnforceDenials && (c.Guard == nil || !safety.UsesModel()) {
		return errors.New(actionSafetyPath + ".enforce_denials needs a guard section, and evaluator chat or systemone")
	}
	return safety.validate()
}

func (g *Guard) validate() error {
	for tool, argument := range g.ShellTools {
		if tool == "" || argument == "" {
			return fmt.Errorf("guard.shell_tools: %q needs a tool name and the argument that holds its command", tool)
		}
	}
	if help := strings.TrimSpace(g.Help); utf8.RuneCountInString(help) > maxHelp {
		return fmt.Errorf("guard.help is longer than %d characters", maxHelp)
	}
	if err := g.validatePolicy(); err != nil {
		return err
	}
	if err := g.validateMonitorRules("guard", g.MonitorRules); err != nil {
		return err
	}
	return g.validateProfiles()
}

func (g *Guard) validateMonitorRules(path string, names []string) error {
	for _, name := range names {
		if family, _, _ := strings.Cut(name, "."); family == "call" {
			return fmt.Errorf("%s.monitor_rules: %q cannot only log: that family always stops a call", path, name)
		}
	}
	// A config that was written for a newer release must not block the way back to this one.
	if unknown := ruleids.Unknown(names); len(unknown) > 0 && !g.AllowDegraded {
		return fmt.Errorf("%s.monitor_rules: %q is neither a rule nor a family of rules", path, unknown[0])
	}
	return nil
}

// validateHeader checks the name of a header that says who is asking.
func validateHeader(path, name string) error {
	switch strings.ToLower(name) {
	case "authorization", "proxy-authorization", "x-api-key", "api-key", "x-goog-api-key", "cookie":
		return fmt.Errorf("%s: %q holds a credential, which must not be logged", path, name)
	}
	return nil
}

func (a *ActionSafety) validate() error {
	switch {
	case a.ActionLimit() < 1:
		return errors.New(actionSafetyPath + ".max_actions_per_request must be at least 1")
	case a.Deadline() < time.Millisecond || a.Deadline() > maxTimeout:
		return fmt.Errorf("%s.timeout must be from 1ms to %s", actionSafetyPath, maxTimeout)
	case a.Evaluator == EvaluatorChat && a.Chat == nil:
		return errors.New(actionSafetyPath + ".chat is needed by evaluator chat")
	case a.Evaluator == EvaluatorSystemOne && a.SystemOne == nil:
		return errors.New(actionSafetyPath + ".systemone is needed by evaluator systemone")
	case a.Evaluator == "" && (a.Chat != nil || a.SystemOne != nil):
		return errors.New(actionSafetyPath + ".evaluator must say which judge to use: guard, chat or systemone")
	case a.FailClosed && !a.EnforceDenials:
		return errors.New(actionSafetyPath + ".fail_closed needs enforce_denials")
	}
	// The key is looked up only where the judge is used.
	judges, err := a.Judges(func(string) string { return "unused" })
	if err == nil && a.FailClosed && judges.Deciding == nil {
		return errors.New(actionSafetyPath + ".fail_closed would stop every open call, since no judge decides: " +
			"add a chat judge, or set systemone.mode to enforce")
	}
	return err
}
