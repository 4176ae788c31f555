package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// takes counts the arguments. Cobra's own checks do not say what was wanted.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; usage: %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// group is a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short}
	cmd.AddCommand(commands...)
	refuseUnknown(cmd)
	return cmd
}

// refuseUnknown keeps cobra from answering a misspelt subcommand with the help
// text and status 0.
func refuseUnknown(parent *cobra.Command) {
	parent.Args = cobra.ArbitraryArgs
	parent.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var names []string
		for _, child := range cmd.Commands() {
			names = append(names, child.Name())
		}
		return fmt.Errorf("unknown command %q for %q: choose from %s", args[0], cmd.CommandPath(),
			strings.Join(names, ", "))
	}
}

func pointToHelp(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

func oneCommand(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errUnquoted(cmd)
	}
	return nil
}

// unquotedCommand explains an unknown flag that probably belongs to a shell command typed without quotes.
func unquotedCommand(cmd *cobra.Command, err error) error {
	if cmd.Flags().NArg() > 0 {
		return fmt.Errorf("%w; %w", err, errUnquoted(cmd))
	}
	return pointToHelp(cmd, err)
}

func errUnquoted(cmd *cobra.Command) error {
	return fmt.Errorf("give one command, in quotes: %s 'git reset --hard'", cmd.CommandPath())
}
