package hook

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/claudesettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// CheckApproval says why a hook that is told to approve would approve nothing, for an agent that is started
// in dir. The place's project holds dir.
func CheckApproval(agent string, place policyfiles.Place, dir string) error {
	format, err := Find(agent)
	if err != nil {
		return err
	}
	if format.whyNoApproval != "" {
		return errors.New(format.whyNoApproval)
	}
	_, err = approvalLimits(workspace.Open(place, dir), dir, dir)
	return err
}

// takesApproval is false where an approval would do more than save a prompt for a routine call. In the mode
// dontAsk it would add to the user's list of all that may run. And clearing does not prove that a command is
// fit to leave the sandbox.
func (p payload) takesApproval(call guard.Call) bool {
	if !p.isFromClaudeCode() || p.PermissionMode == "dontAsk" {
		return false
	}
	leavesSandbox := rawjson.Value(call.Input).Get("dangerouslyDisableSandbox")
	return leavesSandbox == nil || string(leavesSandbox) == "false"
}

// approvalLimits reads the settings of each directory that Claude Code may take them from: the one where it
// was started, the one where its shell is, the project's root, and the main checkout of a linked worktree.
func approvalLimits(checker workspace.Checker, startDir, shellDir string) (claudesettings.Limits, error) {
	if len(checker.Policy.Problems()) > 0 {
		// The part that is missing may be the user's rule against the call.
		return claudesettings.Limits{}, errors.New("part of the policy is not active")
	}
	env := checker.Env
	dirs := []string{startDir, shellDir, env.Workspace}
	if env.Disk != nil {
		if repository, ok := env.Disk.Repository(startDir); ok {
			dirs = append(dirs, repository.Root, filepath.Dir(repository.CommonDir))
		}
	}
	return claudesettings.ReadLimits(env.Home, dirs...)
}

// clearingUnder narrows clearing as a gateway does when Claude Code sends it the same settings.
func clearingUnder(limits claudesettings.Limits, mode string) guard.Clearing {
	clearing := guard.Clearing{Reserved: limits.Rules}
	switch mode {
	case "default", "acceptEdits", "bypassPermissions":
	case "auto":
		// An approved call skips auto mode's own check, and with it the user's prose.
		clearing.ReadOnly, clearing.NoShell = limits.AutoModeDenies, limits.AutoModeJudgesShell
	default: // Plan mode, or one that we do not know.
		clearing.ReadOnly, clearing.NoShell = true, limits.AutoModeJudgesShell
	}
	return clearing
}

// approval is nil for a call that is left to the agent's own rules and prompts.
func (c checkedCall) approval(outcome record.Outcome) *answer {
	switch {
	case !c.mayApprove:
		return nil
	case outcome == record.Cleared:
		return new(claudeAnswer("allow", "Interlock found this call to be routine."))
	case outcome == record.Granted && !c.mayBeReserved():
		return new(claudeAnswer("allow", "The user allowed this call once."))
	}
	return nil
}

// mayBeReserved applies the user's limits to a call that was not cleared, and so was not understood in full.
// A rule counts if each word of its pattern occurs in the call, whichever tool it is for.
func (c checkedCall) mayBeReserved() bool {
	limits := c.checker.Env.Clearing
	unquote := strings.NewReplacer(`\`, "", `"`, "", "'", "")
	text := strings.ToLower(unquote.Replace(c.dir + " " + string(c.call.Input)))
	isSeparator := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	isMissing := func(word string) bool { return !strings.Contains(text, word) }
	return limits.ReadOnly || limits.NoShell || slices.ContainsFunc(limits.Reserved, func(rule string) bool {
		_, pattern, _ := strings.Cut(strings.ToLower(rule), "(")
		if i := strings.IndexAny(pattern, "[{!"); i >= 0 { // What follows need not occur as it is written.
			pattern = pattern[:i]
		}
		return !slices.ContainsFunc(strings.FieldsFunc(pattern, isSeparator), isMissing)
	})
}
