package hook

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/agents"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/refusal"
	"github.com/interlock-dev/interlock/plugin/native"
)

// Hook answers one call of one agent.
type Hook struct {
	Format Format
	User   policyfiles.Place
	// Approve lets a cleared call, or one that the user has allowed once, skip the agent's own prompt.
	Approve bool
	// DryRun writes no audit record, uses no grant and keeps no copy.
	DryRun bool
	// Warnings takes what is no part of the answer.
	Warnings io.Writer
}

// checkedCall is a decision, and what it was about.
type checkedCall struct {
	guard.Decision
	call    guard.Call
	checker workspace.Checker
	dir     string
	// mayApprove says that the user's limits are known, and were applied in clearing the call.
	mayApprove bool
	labels     labels
}

// Run reads a payload and writes the answer. Whatever goes wrong before that is
// answered with a denial, because agents run the call when a hook fails.
func (h Hook) Run(in io.Reader, out io.Writer) error {
	reply := h.reply(in)
	if reply == nil {
		return nil
	}
	return jsonout.Line(out, reply)
}

func (h Hook) reply(in io.Reader) (reply *answer) {
	monitors := false // Until the policy has been read, the hook enforces.
	defer func() {
		if recover() != nil {
			denial := refuse("guard.internal-error", "it met an internal error")
			if reply = h.Format.answer(guard.Deny, denial.Explanation()); monitors {
				reply = h.Format.allow
			}
		}
	}()
	p, err := readPayload(in)
	if err == nil && !p.beforeTool() {
		return nil
	}
	var c checkedCall
	if err == nil {
		c, err = h.check(p)
	}
	if err != nil {
		c = checkedCall{Decision: refuse(refusal.MalformedInput.ID, err.Error())}
		c.checker.Policy = h.User.UserPolicy()
	}
	c.labels, monitors = p.labels, c.checker.Monitors()
	return h.settle(c, h.Format.ask != "" && p.heedsAsk())
}

func refuse(rule, cause string) guard.Decision {
	return guard.Decision{
		Verdict: guard.Deny, Rule: rule, Stage: guard.StagePolicyProtection, Intent: refusal.MalformedInput.Intent,
		Reason:   fmt.Sprintf("The hook could not check it: %s.", cause),
		SaferWay: refusal.MalformedInput.SaferWay,
	}
}

func (h Hook) check(p payload) (checkedCall, error) {
	call, err := p.call()
	if err != nil {
		return checkedCall{}, err
	}
	hookDir, _ := os.Getwd() // If it has been deleted, the payload's own paths are used.
	agent, _ := agents.Named(h.Format.Agent)
	roots := p.roots(os.Getenv(agent.Hook.RootVariable), hookDir)
	dir := under(roots[0], p.Cwd)
	checker := workspace.Open(h.User.In(filepath.Clean(roots[0])), dir)
	checker.Env.Trusted = append(checker.Env.Trusted, roots[1:]...)
	if checker.Env.Disk != nil {
		checker.Env.Disk = timedDisk{deadline: time.Now().Add(gitTime)}
	}
	c := checkedCall{call: call, checker: checker, dir: dir}
	if h.Approve && h.Format.whyNoApproval == "" && p.takesApproval(call) {
		limits, err := approvalLimits(checker, roots[0], dir)
		c.checker.Env.Clearing, c.mayApprove = clearingUnder(limits, p.PermissionMode), err == nil
	}
	c.Decision = guard.Check(call, c.checker.Env, checker.Policy)
	return c, nil
}

// settle keeps a copy, applies a grant, logs the outcome and words the answer.
func (h Hook) settle(c checkedCall, canAsk bool) *answer {
	var kept native.Kept
	wasAllowed := c.Verdict == guard.Allow
	if wasAllowed {
		if kept = h.keep(c); kept.Refusal != nil {
			c.Decision = *kept.Refusal
		}
	}
	entry := h.record(c)
	verdict := c.Verdict
	switch {
	case verdict == guard.Allow:
		// The record already says whether the call was cleared.
	case c.checker.Monitors():
		verdict, entry.Outcome = guard.Allow, record.Monitored
		h.tellOfMonitoring(c.Rule)
	case h.useGrant(&entry, c.call):
		verdict, entry.Outcome = guard.Allow, record.Granted
	case verdict == guard.Ask && canAsk:
		entry.Outcome = record.Asked
	default:
		verdict = guard.Deny
	}
	if verdict != guard.Deny {
		if !wasAllowed {
			// It is let through, or the user is about to be asked, so a copy that fails stops nothing.
			kept = h.keep(c)
		}
		if entry.Copy, entry.NotKept = kept.ID, kept.NotKept; kept.NotKept != "" {
			fmt.Fprintln(h.Warnings, "interlock: not kept for undo:", term.Inert(kept.NotKept))
		}
	}
	logged := h.log(entry)
	if approval := c.approval(entry.Outcome); approval != nil {
		return approval
	}

	message := c.Explanation()
	// `interlock allow` finds the call in the log, so an unlogged code is no use.
	if verdict == guard.Deny && logged && entry.Fingerprint != "" {
		message += fmt.Sprintf(" The user can let this exact call through once by running "+
			"`interlock allow %s` in their own terminal.", grant.Code(entry.Fingerprint))
	}
	if len(c.checker.Policy.Problems()) > 0 {
		message += " Part of the policy is not active; `interlock doctor` tells the user why."
	}
	return h.Format.answer(verdict, message)
}

// MonitorNote begins the warning by which a dry run, which leaves no record, shows a call that was only monitored.
const MonitorNote = "interlock: the policy's mode is monitor, so this call is not stopped by "

func (h Hook) tellOfMonitoring(rule string) {
	if h.DryRun {
		fmt.Fprintln(h.Warnings, MonitorNote+term.Inert(rule))
	}
}

func (h Hook) keep(c checkedCall) native.Kept {
	call := native.Call{Workspace: c.checker.Env.Workspace, Tool: c.call.Tool, Decision: c.Decision}
	keeper := keeping.Keeper{Place: h.User, DryRun: h.DryRun}
	kept := keeper.Keep(call)
	if kept.ID == "" {
		keeper.Settle(call.Workspace)
	}
	return kept
}

func (h Hook) useGrant(entry *record.Record, call guard.Call) bool {
	if h.DryRun || entry.Fingerprint == "" {
		return false
	}
	isSameCall := func(note string) bool { return grant.WasHandedOver(note, *entry, call) }
	taken, ok := grantstore.In(h.User.StateDir()).Take(entry.Fingerprint, isSameCall)
	if ok {
		entry.Grant = taken.ID
	}
	return ok
}

// log reports whether the record was stored. A failure changes no verdict.
func (h Hook) log(entry record.Record) bool {
	if h.DryRun {
		return false
	}
	err := audit.In(h.User.StateDir()).Append(entry, h.User.RetentionDays)
	if err != nil {
		fmt.Fprintln(h.Warnings, "interlock: the audit log was not written:", err)
	}
	return err == nil
}

func (h Hook) record(c checkedCall) record.Record {
	entry := record.New(c.Decision)
	entry.Source, entry.Agent, entry.Tool = "hook", h.Format.Agent, cmp.Or(c.call.Tool, "unknown")
	entry.Conversation, entry.Model = c.labels.conversation(), c.labels.model()
	entry.Project, entry.Dir = c.checker.Env.Workspace, c.dir
	if grant.Covers(c.Decision) {
		entry.Fingerprint, entry.Call = grant.Fingerprint(c.call, c.dir), grant.Describe(c.call)
	} else if c.Verdict != guard.Allow {
		entry.Call = grant.DescribeCommand(c.call)
	}
	return entry
}
