package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/dashboard"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func uiCommand() *cobra.Command {
	var address, cwd string
	var files fileFlag
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Show decisions, policy and rules on a local page",
		Long: "Serve a read-only page with the decisions, the policy in force, " +
			"the rules and a box to try a command.\n" +
			"It listens on loopback only, and the address that it prints holds the token that opens it.",
		Example: "  interlock ui\n  interlock ui --file envoy.log*",
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := files.open(args, nil, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			dir, err := filepath.Abs(cwd)
			if err != nil {
				return err
			}
			page, err := dashboard.Listen(address, dashboard.Sources{
				Decisions: source.read,
				CanAllow:  len(source.paths) == 0,
				Checker:   func() workspace.Checker { return workspace.Open(policyfiles.User().In(dir), dir) },
			})
			if err != nil {
				return err
			}
			defer page.Close()
			fmt.Fprintln(cmd.OutOrStdout(), page.URL())
			fmt.Fprintln(cmd.ErrOrStderr(), "Open that address in a browser. Ctrl-C closes the page.")
			return page.Serve()
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "listen", "127.0.0.1:0", "listen on this loopback `ADDRESS`; port 0 picks a free one")
	files.register(cmd, "show the decisions in the Envoy logs in `FILE...`")
	flags.StringVar(&cwd, "cwd", "", "show the policy, and check commands, as in `DIR`")
	_ = cmd.MarkFlagDirname("cwd")
	return cmd
}
