package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/check"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

type explanation struct {
	check.Answer
	Workspace string `json:"workspace"`
	guard.Trace
	Obstacles []workspace.Obstacle `json:"obstacles"`
	// Exceptions are the entries of "tools.allow" that would let this call through, and no other.
	Exceptions []json.RawMessage `json:"exceptions,omitempty"`
	entries    []string
	// entriesFile is where they would count.
	entriesFile string
}

func explainCommand() *cobra.Command {
	var where workspaceFlags
	var tool toolFlag
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "explain 'COMMAND'",
		Short:             "Show how a shell command is checked, and what would allow it",
		Example:           "  interlock explain 'cd build && sudo rm -rf ../..'",
		Args:              oneCommand,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			checker, err := where.open(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			call, err := tool.call(args[0])
			if err != nil {
				return err
			}
			warnOfPolicy(cmd.ErrOrStderr(), checker)
			e := explanation{Workspace: checker.Env.Workspace, entriesFile: "your policy.json"}
			if checker.Policy.HasMachinePolicy() {
				e.entriesFile = policyfiles.MachineDir.Policy() + " (an administrator's file)"
			}
			var decision guard.Decision
			e.Answer = check.Timed(func() guard.Decision {
				decision, e.Trace = checker.Explain(call)
				return decision
			})
			e.Obstacles = checker.Obstacles(call, decision, e.Trace)
			// A call that can have no exception is left with what its obstacles say.
			e.entries, _ = guard.Exceptions(call, checker.Env, checker.Policy)
			for _, entry := range e.entries {
				e.Exceptions = append(e.Exceptions, json.RawMessage(entry))
			}
			return report(cmd, asJSON, e, printExplanation, false)
		},
	}
	cmd.SetFlagErrorFunc(unquotedCommand)
	where.register(cmd)
	tool.register(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// mostSegments keeps the verdict on the screen when a call runs a long script.
const mostSegments = 200

func printExplanation(w io.Writer, e explanation) {
	style := term.StyleFor(w)
	printAnswer(w, e.Answer)
	fmt.Fprintf(w, "\n%s in the workspace %s\n", style.Bold("Commands"), term.Inert(e.Workspace))
	for i, segment := range e.Segments {
		if i == mostSegments {
			fmt.Fprintln(w, style.Dim(fmt.Sprintf("  And %d more, which --json lists.", len(e.Segments)-i)))
			break
		}
		notes := style.Dim(term.Inert(segmentNotes(segment, e.Workspace)))
		fmt.Fprintf(w, "  %s%s\n", term.Inert(segment.Command), notes)
	}
	if !e.Understood {
		fmt.Fprintln(w, style.Dim("  Some of what it does cannot be known without running it."))
	}
	fmt.Fprintf(w, "\n%s\n", style.Bold("Stages"))
	for _, step := range e.Steps {
		result := style.Dim("passed")
		if step.Rule != "" {
			result = style.Red(term.Inert(step.Rule))
		}
		fmt.Fprintf(w, "  %-18s %s\n", step.Name, result)
	}
	if len(e.Obstacles) == 0 && e.Source != "" {
		fmt.Fprintf(w, "\n%s %s\n", style.Bold("Let through by the entry at"), term.Inert(e.Source))
	}
	if len(e.entries) > 0 {
		fmt.Fprintln(w)
		printEntries(w, `To allow only this call, here, add to "tools.allow" in `+e.entriesFile, e.entries)
	}
	for i, obstacle := range e.Obstacles {
		heading := "Rule from"
		if i > 0 {
			heading = term.Inert(obstacle.Rule) + " would stop it next. Rule from"
		}
		fmt.Fprintf(w, "\n%s %s\n%s\n", style.Bold(heading), term.Inert(obstacle.Source), wayPast(obstacle))
	}
}

// printEntries lays out items of a JSON list, to be read or pasted.
func printEntries(w io.Writer, heading string, entries []string) {
	fmt.Fprintln(w, term.StyleFor(w).Bold(term.Inert(heading)+":"))
	fmt.Fprintln(w, " ", term.InertLines(strings.Join(entries, ",\n  ")))
}

func wayPast(o workspace.Obstacle) string {
	switch {
	case o.Override != "":
		return fmt.Sprintf("To turn it off, merge this into %s:\n  {\"version\": 1, %s}",
			term.Inert(o.OverrideFile), term.Inert(o.Override))
	case o.Source != "built-in":
		return "To allow the command, remove that setting."
	default:
		return "No policy can turn this rule off."
	}
}

func segmentNotes(segment guard.Segment, workspace string) string {
	var notes []string
	if segment.From != "" {
		notes = append(notes, segment.From)
	}
	if len(segment.Via) > 0 {
		notes = append(notes, "through "+strings.Join(segment.Via, ", "))
	}
	if segment.Remote {
		notes = append(notes, "on another machine")
	} else if segment.Dir != workspace {
		notes = append(notes, "in "+segment.Dir)
	}
	if segment.Guessed {
		notes = append(notes, "found in text that may not run")
	}
	if len(notes) == 0 {
		return ""
	}
	return "  (" + strings.Join(notes, "; ") + ")"
}
