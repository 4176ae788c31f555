package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func policyCommand() *cobra.Command {
	var flags scopeFlags
	jsonFiles := cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
	check := &cobra.Command{
		Use:               "check [FILE]",
		Short:             "Show the policy in force, or what FILE would change in it",
		Args:              takes(0, 1),
		ValidArgsFunction: jsonFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return showPolicy(cmd, flags)
			}
			return proposePolicy(cmd, flags, args[0], false)
		},
	}
	apply := &cobra.Command{
		Use:               "apply FILE",
		Short:             "Check FILE, and make it the project's or the user's policy.json",
		Args:              takes(1, 1),
		ValidArgsFunction: jsonFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := flags.dir(); err != nil {
				return err
			}
			return proposePolicy(cmd, flags, args[0], true)
		},
	}
	flags.register(check)
	flags.register(apply)
	return group("policy", "Check, change and bundle the policy", check, apply, bundleCommand())
}

func showPolicy(cmd *cobra.Command, flags scopeFlags) error {
	place, err := currentPlace()
	if err != nil {
		return err
	}
	if flags.global {
		place.Project = ""
	}
	found := place.Load().Report()
	return report(cmd, flags.asJSON, found, printPolicy, len(found.Problems) > 0)
}

func proposePolicy(cmd *cobra.Command, flags scopeFlags, file string, apply bool) error {
	place, err := currentPlace()
	if err != nil {
		return err
	}
	proposal, err := workspace.Propose(place, file, flags.global)
	if err == nil && apply {
		err = proposal.Apply()
	}
	if err != nil {
		return err
	}
	return report(cmd, flags.asJSON, proposal, printProposal, len(proposal.Problems) > 0)
}

func printPolicy(w io.Writer, r policy.Report) {
	fmt.Fprintf(w, "The policy is %s.\n", term.StyleFor(w).Bold(string(r.State)))
	if len(r.Machine) > 0 {
		fmt.Fprintf(w, "The machine's policy is in %s. Other policies may only tighten it.\n",
			term.Inert(strings.Join(r.Machine, " and ")))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, field := range r.Fields {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", term.Inert(field.Name), term.Inert(field.Value), provenance(field.Place))
	}
	for _, book := range r.Rulebooks {
		fmt.Fprintf(table, "  rulebook %s\t%s\t%s\n", book.Name, term.Inert(book.Version), provenance(book.Place))
	}
	_ = table.Flush()
	printRelaxations(w, r.Relaxations)
	printProblems(w, r.Problems)
}

func provenance(place policy.Place) string {
	if place.Source == "" {
		return string(place.Origin)
	}
	return term.Inert(policyfiles.Position(place.Source, place.Line))
}

func printProposal(w io.Writer, p workspace.Proposal) {
	if len(p.Problems) > 0 {
		printProblems(w, p.Problems)
		fmt.Fprintln(w, "The file is not valid. Nothing was changed.")
		return
	}
	style := term.StyleFor(w)
	for _, field := range p.Removed {
		fmt.Fprintln(w, style.Red(term.Inert("- "+field.Name+": "+field.Value)))
	}
	for _, field := range p.Added {
		fmt.Fprintln(w, style.Green(term.Inert("+ "+field.Name+": "+field.Value)))
	}
	printRelaxations(w, p.Relaxations)
	switch {
	case p.Applied:
		fmt.Fprintln(w, "Wrote", term.Inert(p.Target))
	case len(p.Added)+len(p.Removed) == 0:
		fmt.Fprintln(w, "The file is valid, and would change nothing.")
	default:
		fmt.Fprintln(w, "The file is valid. `interlock policy apply` makes these changes.")
	}
}

func printRelaxations(w io.Writer, relaxations []policy.Relaxation) {
	for _, relaxation := range relaxations {
		label := "weaker:"
		if relaxation.RefusedBy == policy.FromMachine {
			label = "refused:"
		}
		fmt.Fprintln(w, term.StyleFor(w).Yellow(label), term.Inert(relaxation.String()))
	}
}
