package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/rulebooks"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
)

func ruleCommand() *cobra.Command {
	return group("rule", "List the rules, and add rulebooks", ruleListCommand(), ruleAddCommand(), ruleUpdateCommand())
}

func ruleListCommand() *cobra.Command {
	var where workspaceFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list [RULE|FAMILY]",
		Short:   "List the built-in and custom rules, and whether each is on here",
		Example: "  interlock rule list git\n  interlock rule list custom",
		Args:    takes(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
			checker, _ := where.open(io.Discard) // After an error, the built-in rules are still listed.
			for _, rule := range checker.Rules("") {
				ids = append(ids, rule.ID)
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			checker, err := where.open(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			name := cmp.Or(args...)
			rules := checker.Rules(name)
			if len(rules) == 0 && name != "custom" {
				return fmt.Errorf("no rule or family is called %q", name)
			}
			return report(cmd, asJSON, rules, printRules, false)
		},
	}
	where.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printRules(w io.Writer, rules []workspace.Rule) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tVERDICT\tSTATE\tREASON")
	for _, rule := range rules {
		state := "off"
		if rule.On && rule.Locked {
			state = "always"
		} else if rule.On {
			state = "on"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", rule.ID, rule.Verdict, state, term.Inert(rule.Reason))
	}
	_ = table.Flush()
}

func ruleAddCommand() *cobra.Command {
	var flags scopeFlags
	cmd := &cobra.Command{
		Use:   "add SOURCE",
		Short: "Test a rulebook, and add it to the project's or the user's policy",
		Long: "Test a rulebook, and add it to the project's or the user's policy. SOURCE is a file, the name of\n" +
			"a rulebook already in place, or REPOSITORY#REF/NAME, which is fetched with git and pinned.",
		Example: "  interlock rule add ./ops.json\n  interlock rule add -g 'https://git.example.com/rules.git#v2/ops'",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			place, err := currentPlace()
			if err != nil {
				return err
			}
			dir, err := place.Scope(flags.global)
			if err != nil {
				return err
			}
			result, err := rulebooks.Add(cmd.Context(), dir, args[0])
			if err != nil {
				return err
			}
			if err := report(cmd, flags.asJSON, result, printRulebook, refused(result)); err != nil {
				return err
			}
			// A sound rulebook can still clash with one in the other scope.
			printProblems(cmd.ErrOrStderr(), place.Load().Problems())
			return nil
		},
	}
	flags.register(cmd)
	return cmd
}

func ruleUpdateCommand() *cobra.Command {
	var flags scopeFlags
	cmd := &cobra.Command{
		Use:   "update [NAME...]",
		Short: "Fetch rulebooks again, and take those whose tests pass",
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
			if dir, err := flags.dir(); err == nil {
				for _, source := range rulebooks.Listed(dir) {
					names = append(names, source.Name)
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			dir, err := flags.dir()
			if err != nil {
				return err
			}
			results, err := rulebooks.Update(cmd.Context(), dir, names)
			if err != nil {
				return err
			}
			return report(cmd, flags.asJSON, results, func(w io.Writer, results []rulebooks.Result) {
				if len(results) == 0 {
					fmt.Fprintln(w, "No rulebook is listed in", term.Inert(dir.Rules()))
				}
				for _, result := range results {
					printRulebook(w, result)
				}
			}, slices.ContainsFunc(results, refused))
		},
	}
	flags.register(cmd)
	return cmd
}

func refused(result rulebooks.Result) bool { return result.Status == rulebooks.Refused }

func printRulebook(w io.Writer, r rulebooks.Result) {
	style := term.StyleFor(w)
	if refused(r) {
		fmt.Fprintf(w, "%s %s: nothing was changed\n", style.Red(string(r.Status)), term.Inert(r.Source))
		printProblems(w, r.Problems)
		return
	}
	what := strings.TrimSpace(r.Name + " " + r.Version)
	if r.Commit != "" {
		what += fmt.Sprintf(" at %.12s", r.Commit)
	}
	fmt.Fprintf(w, "%s %s (rules: %d, tests passed: %d)\n  %s\n", style.Green(string(r.Status)), term.Inert(what),
		r.Rules, r.Tests, term.Inert(r.Path))
}
