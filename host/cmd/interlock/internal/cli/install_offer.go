package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/install"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// foundAgent is an agent on this machine, and the state of its hook.
type foundAgent struct {
	Agent     string `json:"agent"`
	Installed bool   `json:"installed"`
	Approves  bool   `json:"approves"`
	// Command installs the hook as the flags ask, as far as the agent allows. It is empty if nothing is to be done.
	Command string `json:"command,omitempty"`
	Note    string `json:"note,omitempty"`

	format hook.Format
	flags  installFlags
}

type foundAgents struct {
	Agents []foundAgent `json:"agents"`
}

// offerAgents changes nothing unless a person at a terminal says yes.
func (f *installFlags) offerAgents(cmd *cobra.Command) error {
	found, err := f.findAgents()
	if err != nil {
		return err
	}
	if f.asJSON || len(found) == 0 || !term.IsTerminal(cmd.InOrStdin()) || !term.IsTerminal(cmd.OutOrStdout()) {
		return report(cmd, f.asJSON, foundAgents{Agents: found}, printFoundAgents, len(found) == 0)
	}
	return offer(cmd, found)
}

func offer(cmd *cobra.Command, found []foundAgent) error {
	out := cmd.OutOrStdout()
	var failures []error
	for _, agent := range found {
		fmt.Fprintln(out, term.StyleFor(out).Bold(agent.Agent)+":", term.Inert(agent.Note))
		if agent.Command != "" && confirm(cmd, "Run `"+agent.Command+"`?") {
			// One agent's faulty settings do not keep the others from being offered.
			failures = append(failures, agent.flags.installAndReport(cmd, agent.format))
		}
	}
	return errors.Join(failures...)
}

func (f *installFlags) findAgents() ([]foundAgent, error) {
	found := []foundAgent{}
	for _, name := range hook.Agents() {
		users, err := locateRegistration(name, false)
		if err != nil {
			return nil, err
		}
		if users.AgentOnPath() || users.AgentPresent() {
			format, _ := hook.Find(name) // Each agent with a hook has a format.
			found = append(found, f.examine(format))
		}
	}
	return found, nil
}

func (f *installFlags) examine(format hook.Format) foundAgent {
	a := foundAgent{Agent: format.Agent, format: format, flags: *f}
	r, err := locateRegistration(a.Agent, f.inProject)
	if err != nil {
		a.Note = err.Error()
		return a
	}
	program, _ := r.Program() // Installing names any fault in the file.
	a.Installed, a.Approves = program != "", r.Approves()
	// Only naming the agent takes approval away.
	a.flags.approve = (f.approve || a.Approves) && format.WhyNoApproval() == ""
	isCurrent := install.IsSelf(program)
	switch {
	case !a.Installed:
		a.Note = "has no hook"
	case !isCurrent:
		a.Note = "its hook runs another copy of Interlock"
	case a.Approves:
		a.Note = "has the hook, which approves cleared calls"
	default:
		a.Note = "has the hook, which approves nothing"
	}
	if f.approve && !a.flags.approve {
		a.Note += "; --approve is not available for it"
	}
	if !isCurrent || a.flags.approve != a.Approves {
		a.Command = install.CommandLine(a.Agent, f.inProject, a.flags.approve)
	}
	return a
}

func printFoundAgents(w io.Writer, found foundAgents) {
	if len(found.Agents) == 0 {
		fmt.Fprintln(w, "No agent was found on the PATH or by its directory. Name one:",
			strings.Join(hook.Agents(), ", "))
		return
	}
	fmt.Fprintln(w, "These agents were found. Nothing was changed, since there is no terminal at which to ask.")
	for _, agent := range found.Agents {
		fmt.Fprintf(w, "%-13s %s\n", agent.Agent, term.Inert(agent.Note))
		if agent.Command != "" {
			fmt.Fprintf(w, "%13s -> %s\n", "", agent.Command)
		}
	}
}
