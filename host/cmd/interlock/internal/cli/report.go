package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// report prints a command's result as JSON or as text.
func report[T any](cmd *cobra.Command, asJSON bool, result T, text func(io.Writer, T), failed bool) error {
	if !asJSON {
		text(cmd.OutOrStdout(), result)
	} else if err := jsonout.Indented(cmd.OutOrStdout(), result); err != nil {
		return err
	}
	return failIf(failed)
}

// failIf ends a command whose report has already said what failed.
func failIf(failed bool) error {
	if failed {
		return exitStatus(1)
	}
	return nil
}

func printProblems(w io.Writer, problems []policy.Problem) {
	for _, p := range problems {
		fmt.Fprintln(w, term.StyleFor(w).Yellow("problem:"), term.Inert(p.String()))
	}
}
