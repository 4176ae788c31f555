package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/install"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/switches"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

type installReport struct {
	Agent     string `json:"agent"`
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	Changed   bool   `json:"changed"`
	Approves  bool   `json:"approves"`
	// Pending is what the user must still do before the agent runs the hook.
	Pending string `json:"pending,omitempty"`
	// Warning names the gaps in a hook that the agent does run.
	Warning string `json:"warning,omitempty"`

	// approval says, in the text, what the hook now approves.
	approval string
}

type installFlags struct{ inProject, approve, asJSON bool }

func (f *installFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.inProject, "project", false, "use this project's settings instead of the user's")
	jsonFlag(cmd, &f.asJSON)
}

func installCommand() *cobra.Command {
	var f installFlags
	cmd := agentCommand("install", "Add the hook to an agent's settings", f.installAndReport)
	cmd.Use = "install [AGENT]"
	cmd.Long += "\n\nWith no agent, it offers each one that it finds on this machine."
	forOneAgent := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return f.offerAgents(cmd)
		}
		return forOneAgent(cmd, args)
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&f.approve, "approve", false,
		"have the hook approve routine calls, so that Claude Code does not ask about them")
	return cmd
}

func (f *installFlags) installAndReport(cmd *cobra.Command, format hook.Format) error {
	if why := format.WhyNoApproval(); f.approve && why != "" {
		return fmt.Errorf("--approve is not available for %s: %s. Nothing was changed; to install the hook alone: %s",
			format.Agent, why, install.CommandLine(format.Agent, f.inProject, false))
	}
	r, err := locateRegistration(format.Agent, f.inProject)
	if err != nil {
		return err
	}
	if f.approve {
		r = r.Approving()
	}
	approvedBefore := r.Approves()
	result := installReport{Agent: format.Agent, Path: r.Path, Installed: true, Approves: f.approve}
	if result.Changed, err = r.Install(); err != nil {
		return err
	}
	// If the working directory is gone, the user's own settings can still be looked at.
	user := policyfiles.User()
	dir, _ := os.Getwd()
	dir = cmp.Or(dir, user.Home)
	findings := append(r.Findings(user.In(dir), dir), f.approvalFindings(format, user.In(dir), dir)...)
	result.Pending, result.Warning = sentences(findings, true), sentences(findings, false)
	result.approval = f.approvalNote(format, approvedBefore)
	return report(cmd, f.asJSON, result, printInstallReport, false)
}

// approvalFindings are the ways in which calls will not be approved as the flags say.
func (f *installFlags) approvalFindings(format hook.Format, place policyfiles.Place, dir string) []switches.Finding {
	if f.approve {
		if err := hook.CheckApproval(format.Agent, place, dir); err != nil {
			cause := "the hook approves nothing here: " + err.Error()
			return []switches.Finding{{Cause: cause, Repair: "correct the cause"}}
		}
	} else if other, err := locateRegistration(format.Agent, !f.inProject); err == nil && other.Approves() {
		return []switches.Finding{{
			Cause:  "the hook in " + other.Path + " still approves cleared calls",
			Repair: "run `" + install.CommandLine(format.Agent, !f.inProject, false) + "`",
		}}
	}
	return nil
}

func (f *installFlags) approvalNote(format hook.Format, approvedBefore bool) string {
	withFlag := "`" + install.CommandLine(format.Agent, f.inProject, true) + "`"
	switch {
	case f.approve:
		return "It approves cleared calls, such as tests and edits in the project, so you are not asked about them. " +
			"Your deny and ask rules still win."
	case approvedBefore:
		return "It no longer approves cleared calls. To have it do so again: " + withFlag
	case format.WhyNoApproval() == "":
		return "It approves nothing. To be asked less about routine calls: " + withFlag
	}
	return ""
}

// sentences words the findings that stop the hook, or the others.
func sentences(findings []switches.Finding, stops bool) string {
	opening := "Warning: "
	if stops {
		opening = "The agent will not run it: "
	}
	var lines []string
	for _, f := range findings {
		if f.Stops == stops {
			// A cause can quote a project's file, whose text must not begin a line of its own.
			lines = append(lines, term.Inert(opening+f.Cause+". To repair that, "+f.Repair+"."))
		}
	}
	return strings.Join(lines, "\n")
}

func uninstallCommand() *cobra.Command {
	var f installFlags
	cmd := agentCommand("uninstall", "Take the hook out of an agent's settings", f.uninstallAndReport)
	f.register(cmd)
	return cmd
}

func (f *installFlags) uninstallAndReport(cmd *cobra.Command, format hook.Format) error {
	r, err := locateRegistration(format.Agent, f.inProject)
	if err != nil {
		return err
	}
	result := installReport{Agent: format.Agent, Path: r.Path}
	if result.Changed, err = r.Uninstall(); err != nil {
		return err
	}
	return report(cmd, f.asJSON, result, printInstallReport, false)
}

func locateRegistration(agent string, inProject bool) (install.Registration, error) {
	self, err := install.Self()
	if err != nil {
		return install.Registration{}, err
	}
	place := policyfiles.User()
	if inProject {
		if place, err = currentPlace(); err != nil {
			return install.Registration{}, err
		}
	}
	return install.Locate(agent, self, place)
}

func printInstallReport(w io.Writer, r installReport) { fmt.Fprintln(w, term.InertLines(r.text())) }

func (r installReport) text() string {
	next := "Restart the agent to load it. `interlock doctor` tests it."
	if r.Pending != "" {
		next = "Not active yet. " + r.Pending
	}
	if r.Warning != "" {
		next += "\n" + r.Warning
	}
	if r.approval != "" {
		next += "\n" + r.approval
	}
	switch {
	case r.Installed && r.Changed:
		return fmt.Sprintf("Installed the %s hook in %s\n%s", r.Agent, r.Path, next)
	case r.Installed:
		return fmt.Sprintf("The %s hook is already in %s\n%s", r.Agent, r.Path, next)
	case r.Changed:
		return fmt.Sprintf("Removed the %s hook from %s", r.Agent, r.Path)
	default:
		return fmt.Sprintf("There is no %s hook in %s", r.Agent, r.Path)
	}
}
