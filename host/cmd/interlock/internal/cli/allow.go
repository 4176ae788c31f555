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
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

type allowOptions struct {
	always   bool
	lifetime time.Duration
}

func allowCommand() *cobra.Command {
	var options allowOptions
	cmd := &cobra.Command{
		Use:   "allow [CODE]",
		Short: "Let a stopped call through, once or always",
		Long: "Let one stopped call through, once: the same call, in the same directory, before the grant expires.\n" +
			"If the denial names an identity, the grant holds for that one alone.\n" +
			"The code is in the denial and in interlock log. With no code, the last block is offered.\n" +
			"This works only at a terminal, and asks first.",
		Example:           "  interlock allow\n  interlock allow 3fa94c1e --always",
		Args:              takes(0, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.always && cmd.Flags().Changed("for") {
				return errors.New("an exception does not expire, so --always takes no --for")
			}
			if !term.IsTerminal(cmd.InOrStdin()) || !term.IsTerminal(cmd.OutOrStdout()) {
				return errors.New("only a person may allow a call: run `interlock allow` yourself, in a terminal")
			}
			return options.run(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(
		&options.lifetime,
		"for",
		10*time.Minute,
		"let the grant wait this long for the call, at most 24h",
	)
	flags.BoolVar(&options.always, "always", false, "add an exception for this call, in this project, to your policy")
	return cmd
}

func (o allowOptions) run(cmd *cobra.Command, args []string) error {
	err := grantstore.CheckLifetime(o.lifetime)
	if err != nil {
		return fmt.Errorf("--for: %w", err)
	}
	var denial record.Record
	if log := audit.In(policyfiles.User().StateDir()); len(args) == 0 {
		denial, err = lastBlock(cmd, log)
	} else {
		denial, err = log.Denial(cmd.Context(), args[0])
	}
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	style := term.StyleFor(out)
	fmt.Fprintln(out, describeRecord(style, denial))
	fmt.Fprintln(out, describeWholeCall(style, denial.Call))
	if o.always {
		if denial.Identity != "" {
			fmt.Fprintln(out, style.Yellow("An exception holds for everyone under this policy, not only"+
				forIdentity(denial)+"."))
		}
		return allowAlways(cmd, denial)
	}
	return allowOnce(cmd, denial, o.lifetime)
}

// lastBlock picks the block to offer, and says so if that is not the one which the user has just seen.
func lastBlock(cmd *cobra.Command, log audit.Log) (record.Record, error) {
	project := ""
	if place, err := currentPlace(); err == nil {
		// Home holds every project, so there none is preferred.
		if project = place.RealPath(place.Project); policyfiles.Holds(project, place.Home) {
			project = ""
		}
	}
	blocks, err := log.LastBlocks(cmd.Context(), project)
	if err != nil {
		return record.Record{}, err
	}
	out, now := cmd.OutOrStdout(), time.Now()
	style, which := term.StyleFor(out), "The last block"
	switch later := blocks.Later; {
	case later.Time.IsZero():
	case audit.Liftable(later, now):
		which = "The last block in this project"
		fmt.Fprintf(out, "Another project has a later block: %s\n\n", decisionLine(style, later))
	default:
		which = "An earlier block"
		fmt.Fprintln(out, style.Yellow("The last block, "+age(later, now)+" ago, cannot be lifted. "+
			"If that call is needed, make it yourself."))
		fmt.Fprintln(out, describeRecord(style, later))
	}
	if blocks.Last.Time.IsZero() {
		return record.Record{}, errors.New("no block of the last 24 hours is left to lift; see `interlock log`")
	}
	code := term.Inert(grant.Code(blocks.Last.Fingerprint))
	fmt.Fprintln(out, style.Bold(which+", "+age(blocks.Last, now)+" ago, with the code "+code+":"))
	return blocks.Last, nil
}

func age(r record.Record, now time.Time) string {
	switch elapsed := max(now.Sub(r.Time), 0); {
	case elapsed < time.Minute:
		return fmt.Sprintf("%d s", elapsed/time.Second)
	case elapsed < 2*time.Hour:
		return fmt.Sprintf("%d min", elapsed/time.Minute)
	default:
		return fmt.Sprintf("%d h", elapsed/time.Hour)
	}
}

func allowOnce(cmd *cobra.Command, denial record.Record, lifetime time.Duration) error {
	if !confirm(cmd, "Let this call run once"+forIdentity(denial)+"?") {
		return declined(cmd)
	}
	made, err := grantstore.In(policyfiles.User().StateDir()).Add(denial.Fingerprint, lifetime)
	if err != nil {
		return err
	}
	until := made.Expires.Local().Format(time.DateTime)
	fmt.Fprintf(cmd.OutOrStdout(), "Allowed once%s, until %s. Tell the agent to try the same call again.\n",
		forIdentity(denial), until)
	if err := logLifted(denial, made.ID, "Allowed once, until "+made.Expires.Format(time.RFC3339)+"."); err != nil {
		return fmt.Errorf("the grant stands, but it was not logged: %w", err)
	}
	return nil
}

func declined(cmd *cobra.Command) error {
	fmt.Fprintln(cmd.OutOrStdout(), "Nothing was allowed.")
	return exitStatus(1)
}

func logLifted(denial record.Record, grantID, reason string) error {
	place := policyfiles.User()
	return audit.In(place.StateDir()).Append(record.Record{
		Source: audit.SourceUser, Verdict: string(guard.Allow), Outcome: record.Granted, Grant: grantID, Reason: reason,
		Agent: denial.Agent, Project: denial.Project, Dir: denial.Dir, Tool: denial.Tool, Subject: denial.Subject,
		Call: denial.Call, Rule: denial.Rule, Fingerprint: denial.Fingerprint,
		Identity: denial.Identity, Profile: denial.Profile, Conversation: denial.Conversation,
	}, place.RetentionDays)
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
