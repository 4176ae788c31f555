// Package cli is the interlock command line.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/version"
)

// recordedVersion is the version that the go command recorded, as it does for `go install`.
func recordedVersion(info *debug.BuildInfo) string {
	if info == nil || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "dev"
	}
	return info.Main.Version
}

// exitStatus ends the process with that status and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command line and returns the exit status. Status 1 is kept
// for a verdict or a failed check, so any other error is 2.
func Main() int {
	if version.Linked == "" {
		info, _ := debug.ReadBuildInfo()
		version.Linked = recordedVersion(info)
	}
	err := rootCommand().Execute()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "interlock:", term.InertLines(err.Error()))
	return 2
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "interlock",
		Short:         "Stop a coding agent's destructive tool calls",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(pointToHelp)
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	section("Protect an agent:",
		demoCommand(), runCommand(), serveCommand(),
		installCommand(), uninstallCommand(), hookCommand(), doctorCommand())
	section("When a call is stopped:", logCommand(), explainCommand(), allowCommand(), uiCommand())
	section("When a file is lost:", undoCommand())
	section("Try and change the policy:",
		replayCommand(), checkCommand(), policyCommand(), ruleCommand(), evalCommand())

	// A misspelt shell must be an error, or `source <(interlock completion …)` would run the help text.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	refuseUnknown(completion)
	return root
}
