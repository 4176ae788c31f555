package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "report as JSON")
}

func completeFlag[Word ~string](cmd *cobra.Command, flag string, words ...Word) {
	choices := make([]string, len(words))
	for i, word := range words {
		choices[i] = string(word)
	}
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// pluginFlag names a module to run in place of the built-in one.
type pluginFlag struct{ path string }

func (f *pluginFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.path, "plugin", "", "run the wasm module in `FILE`, not the built-in one")
	_ = cmd.MarkFlagFilename("plugin", "wasm")
}

func (f *pluginFlag) read() ([]byte, error) {
	if f.path == "" {
		return gateway.BuiltInModule()
	}
	return os.ReadFile(f.path)
}

// choose has the gateway run natively if that is wanted and no module is named, and on a module otherwise.
func (f *pluginFlag) choose(options *gateway.Options, wantLocal bool) (err error) {
	if options.Local = wantLocal && f.path == ""; !options.Local {
		options.Module, err = f.read()
		options.CacheDir = gateway.CacheDir()
	}
	return err
}

const gatewayConfigUsage = "configure the module from `FILE` (YAML or JSON); policy files then need guard.policy_files"

func configFlag(cmd *cobra.Command, path *string, usage string) {
	cmd.Flags().StringVar(path, "config", "", usage)
	_ = cmd.MarkFlagFilename("config", "yaml", "yml", "json")
}

// scopeFlags choose between the project's policy and the user's.
type scopeFlags struct{ global, asJSON bool }

func (f *scopeFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&f.global, "global", "g", false, "use the user's policy instead of the project's")
	jsonFlag(cmd, &f.asJSON)
}

func (f *scopeFlags) dir() (policyfiles.Dir, error) {
	place, err := currentPlace()
	if err != nil {
		return "", err
	}
	return place.Scope(f.global)
}

func currentPlace() (policyfiles.Place, error) {
	dir, err := os.Getwd()
	return policyfiles.User().In(dir), err
}

func maskSecretsFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("mask-secrets", false, "mask the secrets in tool results before the model sees them")
}

// givenBool is nil for a flag that was left out. That leaves the choice to the config, while =false overrides it.
func givenBool(cmd *cobra.Command, name string) *bool {
	value, err := cmd.Flags().GetBool(name)
	if err != nil || !cmd.Flags().Changed(name) {
		return nil
	}
	return &value
}
