package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/bundle"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
)

func bundleCommand() *cobra.Command {
	var configFile string
	cmd := &cobra.Command{
		Use:   "bundle [DIR]",
		Short: "Write the module's config for the policy in DIR",
		Long: "Write the module's JSON config, with the policy.json, rule.json and active rulebooks of DIR inline.\n" +
			"DIR is by default the machine's policy if there is one, and otherwise yours. The exit status is 1 for\n" +
			"a faulty policy, and nothing is written then.",
		Example: "  interlock policy bundle ./policy > config.json\n" +
			"  interlock policy bundle ./policy --config gateway.yaml > config.json",
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			base := &config.Config{}
			dir, err := dirToBundle(args, cmd.ErrOrStderr())
			if err == nil && cmd.Flags().Changed("config") {
				base, err = gateway.ReadConfig(configFile)
			}
			if err != nil {
				return err
			}
			return writeBundle(cmd, dir, *base)
		},
	}
	configFlag(cmd, &configFile, "keep the other keys of the config in `FILE`, such as profiles, log and the judge")
	return cmd
}

func dirToBundle(args []string, notes io.Writer) (dir policyfiles.Dir, err error) {
	switch user := policyfiles.User(); {
	case len(args) > 0:
		return policyfiles.Dir(args[0]), nil
	case policyfiles.HasMachinePolicy(user.WithMachine(policy.Sources{})):
		dir = policyfiles.MachineDir
	default:
		if dir, err = user.Scope(true); err != nil {
			return "", err
		}
	}
	fmt.Fprintln(notes, "interlock: bundling", term.Inert(string(dir)))
	return dir, nil
}

func writeBundle(cmd *cobra.Command, dir policyfiles.Dir, base config.Config) error {
	made, err := bundle.Make(dir, base)
	if err != nil {
		return err
	}
	switch stderr := cmd.ErrOrStderr(); {
	case len(made.Problems) > 0:
		printProblems(stderr, made.Problems)
		fmt.Fprintln(stderr, "The policy is not valid. Nothing was written.")
		return exitStatus(1)
	case made.Mode == config.Monitor:
		fmt.Fprintln(stderr, "interlock: warning: the mode is monitor, so the gateway stops nothing, "+
			"except for a profile that enforces")
	case made.PolicyMode == config.Monitor:
		fmt.Fprintln(stderr, "interlock: warning: the policy's mode is monitor, but the config says enforce, which wins")
	case base.Guard != nil && base.Guard.Mode == config.Monitor:
		fmt.Fprintln(stderr, "interlock: warning: the config's mode is monitor, but the policy says enforce, which wins")
	}
	_, err = cmd.OutOrStdout().Write(made.JSON)
	return err
}
