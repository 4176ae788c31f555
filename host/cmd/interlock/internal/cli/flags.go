package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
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

// workspaceFlags say where, and under what policy, a command is checked.
type workspaceFlags struct {
	cwd, home, level, config string
}

func (f *workspaceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.cwd, "cwd", "", "check the command as if run in `DIR`")
	flags.StringVar(&f.home, "home", "", "take `DIR` as the user's home")
	flags.StringVar(&f.level, "level", "", "raise the safety level to `LEVEL`: standard, strict or paranoid")
	configFlag(cmd, &f.config, "check under the gateway's config `FILE`; policy files then need guard.policy_files")
	_ = cmd.MarkFlagDirname("cwd")
	_ = cmd.MarkFlagDirname("home")
	completeFlag(cmd, "level", policy.Standard, policy.Strict, policy.Paranoid)
}

// locate gives the shell's directory, and the place that holds it.
func (f *workspaceFlags) locate() (place policyfiles.Place, dir string, err error) {
	place = policyfiles.User()
	dir, err = filepath.Abs(f.cwd)
	if err == nil && f.home != "" {
		place.Home, err = filepath.Abs(f.home)
	}
	if err != nil {
		return place, dir, err
	}
	return place.In(dir), dir, nil
}

func (f *workspaceFlags) open(warnings io.Writer) (workspace.Checker, error) {
	place, dir, err := f.locate()
	if err != nil {
		return workspace.Checker{}, err
	}
	return f.adjust(workspace.Open(place, dir), warnings)
}

// adjust applies the flags that choose the policy, and says what is wrong with it.
func (f *workspaceFlags) adjust(checker workspace.Checker, warnings io.Writer) (_ workspace.Checker, err error) {
	if f.config != "" {
		if checker, err = f.applyConfig(checker, warnings); err != nil {
			return checker, err
		}
	}
	printProblems(warnings, checker.Policy.Problems())
	checker.Env.Level, err = workspace.RaiseLevel(checker.Env.Level, f.level)
	return checker, err
}

func (f *workspaceFlags) applyConfig(checker workspace.Checker, warnings io.Writer) (workspace.Checker, error) {
	parsed, err := gateway.ReadConfig(f.config)
	if err != nil {
		return checker, err
	}
	place, _, err := f.locate()
	if err != nil {
		return checker, err
	}
	if parsed.Guard == nil {
		fmt.Fprintln(warnings, "interlock:", term.Inert(f.config),
			"has no guard section, so a gateway would stop nothing; checking by the default policy")
	}
	if parsed.Guard == nil || !parsed.Guard.PolicyFiles {
		warnOfLeftOut(warnings, place)
	} else if checker.Policy == nil { // A batch reads no policy files unless it is asked to.
		checker.Policy = place.Load()
	}
	return checker.WithConfig(parsed.Guard), nil
}

func warnOfLeftOut(warnings io.Writer, place policyfiles.Place) {
	if files := workspace.PolicyFiles(place); len(files) > 0 {
		fmt.Fprintln(warnings, "interlock:", workspace.LeftOutWarning(files))
	}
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
