package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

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

// toolFlag makes the argument of check and explain the input of a tool.
type toolFlag struct{ name string }

func (f *toolFlag) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "tool", "", "take the argument as the JSON input of the tool with this `NAME`")
}

func (f *toolFlag) call(argument string) (guard.Call, error) {
	switch {
	case f.name == "":
		return guard.ShellCall(argument), nil
	case !json.Valid([]byte(argument)):
		return guard.Call{}, errors.New(`with --tool, give the tool's input as JSON, such as '{"sql": "SELECT 1"}'`)
	}
	return guard.Call{Tool: f.name, Input: []byte(argument)}, nil
}
