package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/grantstore"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func allowCommand() *cobra.Command {
	var lifetime time.Duration
	cmd := &cobra.Command{
		Use:   "allow CODE",
		Short: "Let one stopped call through, once",
		Long: "Let one stopped call through, once: the same call, in the same directory, before the grant expires.\n" +
			"The code is in the denial and in interlock log. This works only at a terminal, and asks first.",
		Example:           "  interlock allow 3fa94c1e",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !term.IsTerminal(cmd.InOrStdin()) || !term.IsTerminal(cmd.OutOrStdout()) {
				return errors.New("only a person may allow a call: run `interlock allow` yourself, in a terminal")
			}
			return allowOnce(cmd, args[0], lifetime)
		},
	}
	cmd.Flags().DurationVar(&lifetime, "for", 10*time.Minute, "let the grant wait this long for the call, at most 24h")
	return cmd
}

func allowOnce(cmd *cobra.Command, code string, lifetime time.Duration) error {
	if err := grantstore.CheckLifetime(lifetime); err != nil {
		return fmt.Errorf("--for: %w", err)
	}
	place, out := policyfiles.User(), cmd.OutOrStdout()
	log := audit.In(place.StateDir())
	denial, err := log.Denial(cmd.Context(), code)
	if err != nil {
		return err
	}
	style := term.StyleFor(out)
	fmt.Fprintln(out, describeRecord(style, denial))
	fmt.Fprintln(out, describeWholeCall(style, denial.Call))
	if !confirm(cmd, "Let this call run once?") {
		fmt.Fprintln(out, "Nothing was allowed.")
		return exitStatus(1)
	}
	made, err := grantstore.In(place.StateDir()).Add(denial.Fingerprint, lifetime)
	if err != nil {
		return err
	}
	until := made.Expires.Local().Format(time.DateTime)
	fmt.Fprintf(out, "Allowed once, until %s. Tell the agent to try the same call again.\n", until)

	err = log.Append(record.Record{
		Source: audit.SourceUser, Verdict: string(guard.Allow), Outcome: record.Granted, Grant: made.ID,
		Reason: "Allowed once, until " + made.Expires.Format(time.RFC3339) + ".",
		Agent:  denial.Agent, Project: denial.Project, Dir: denial.Dir, Tool: denial.Tool, Subject: denial.Subject,
		Call: denial.Call, Rule: denial.Rule, Fingerprint: denial.Fingerprint,
	}, place.RetentionDays)
	if err != nil {
		return fmt.Errorf("the grant stands, but it was not logged: %w", err)
	}
	return nil
}

func describeWholeCall(style term.Style, call string) string {
	// More lines than this could scroll the start of the call out of sight.
	const maxLines = 15
	shown := term.Inert(call)
	if strings.Count(call, "\n") < maxLines {
		shown = strings.ReplaceAll(term.InertLines(call), "\n", "\n  ")
	}
	text := style.Bold("All of this would run:") + "\n  " + shown + "\n"
	if call == "" || strings.HasSuffix(call, "…") {
		text += style.Yellow("The log does not hold the whole call. "+
			"Read the rest in the agent before you allow it.") + "\n"
	}
	return text
}

// confirm asks a question, and takes anything but yes as no.
func confirm(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.OutOrStdout(), question, " [y/N] ")
	typed, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // The end of input means no.
	typed = strings.ToLower(strings.TrimSpace(typed))
	return typed == "y" || typed == "yes"
}
