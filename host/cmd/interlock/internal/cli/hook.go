package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func hookCommand() *cobra.Command {
	var approve, dryRun bool
	cmd := agentCommand("hook", "Answer an agent's hook: a tool call on standard input, the verdict on standard output",
		func(cmd *cobra.Command, format hook.Format) error {
			if term.IsTerminal(cmd.InOrStdin()) {
				return errors.New("the agent runs this command; to set that up, run: interlock install " + format.Agent)
			}
			h := hook.Hook{
				Format: format, User: policyfiles.User(), Approve: approve, DryRun: dryRun, Warnings: cmd.ErrOrStderr(),
			}
			return h.Run(cmd.InOrStdin(), cmd.OutOrStdout())
		})
	cmd.Flags().BoolVar(&approve, "approve", false, "approve cleared calls, as set up by install --approve")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "write no audit record, use no grant, and keep no copy")
	return cmd
}

// agentCommand is a command whose one argument is an agent.
func agentCommand(name, short string, run func(*cobra.Command, hook.Format) error) *cobra.Command {
	agents := strings.Join(hook.Agents(), ", ")
	return &cobra.Command{
		Use:       name + " AGENT",
		Short:     short,
		Long:      short + ".\n\nAgents: " + agents + ".",
		ValidArgs: hook.Agents(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one agent: %s", agents)
			}
			format, err := hook.Find(args[0])
			if err != nil {
				return err
			}
			return run(cmd, format)
		},
	}
}
