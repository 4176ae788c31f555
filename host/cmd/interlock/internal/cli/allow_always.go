package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func allowAlways(cmd *cobra.Command, denial record.Record) error {
	out, once := cmd.OutOrStdout(), "`interlock allow "+term.Inert(grant.Code(denial.Fingerprint))+"`"
	exception, err := workspace.ExceptionFor(policyfiles.User(), denial)
	if err != nil {
		fmt.Fprintf(out, "No exception was written for this call: %s.\n"+
			"Let it through once with %s, or see what `interlock explain` offers for it.\n", term.Inert(err.Error()), once)
		return exitStatus(1)
	}
	if len(exception.Entries) == 0 {
		fmt.Fprintf(out, "Your policy already lets this call through, so nothing was written.\n"+
			"If it is stopped again, a gateway has a policy of its own or knows more of it: use %s.\n", once)
		return nil
	}
	printEntries(out, "This would be added to \"tools.allow\" in "+exception.File, exception.Entries)
	if !confirm(cmd, "Let this call run from now on, without asking?") {
		return declined(cmd)
	}
	if err := exception.Write(); err != nil {
		return errors.New(term.Inert(err.Error()))
	}
	fmt.Fprintln(out, "Written, and the call now passes. Tell the agent to try it again. "+
		"To take it back, remove the entry.")
	if err := logLifted(denial, "", "Allowed from now on, by an exception in "+exception.File+"."); err != nil {
		return fmt.Errorf("the exception stands, but it was not logged: %w", err)
	}
	return nil
}
