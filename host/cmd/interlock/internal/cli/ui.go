package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/dashboard"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func uiCommand() *cobra.Command {
	var address, cwd string
	var files fileFlag
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Show calls, copies, policy and rules on a local page",
		Long: "Serve a read-only page with the calls in the log, the copies that undo can restore,\n" +
			"the policy in force, the rules and a box to try a command.\n" +
			"It listens on loopback only, and the address that it prints holds the token that opens it.",
		Example: "  interlock ui\n  interlock ui --file 'envoy.log*'",
		RunE: func(cmd *cobra.Command, args []string) error {
			paths := files.paths(args)
			if err := (audit.Files{Paths: paths}).Check(); err != nil {
				return err
			}
			dir, err := filepath.Abs(cwd)
			if err != nil {
				return err
			}
			if info, err := os.Stat(dir); err != nil || !info.IsDir() {
				return fmt.Errorf("--cwd: %q is not a directory", cwd)
			}
			page, err := dashboard.Listen(address, dashboard.Sources{
				Place: policyfiles.User().In(dir), Dir: dir, Files: paths,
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
