package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/check"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
)

func checkCommand() *cobra.Command {
	var where workspaceFlags
	var tool toolFlag
	var asJSON, inBatch bool
	cmd := &cobra.Command{
		Use:   "check 'COMMAND'",
		Short: "Check a shell command without running it",
		Long: "Check a shell command without running it. The exit status is 0 for allow, 1 for ask or deny,\n" +
			"and 2 for a usage error.\n\n" +
			"With --batch, each line of standard input is a tool call, checked as a gateway would,\n" +
			"without the disk, and without your own or a project's policy files:\n" +
			`  {"id": 1, "tool": "Bash", "input": {"command": "ls"}, "cwd": "/src/app", "home": "/home/me"}`,
		Example:           "  interlock check 'git reset --hard'\n  interlock check --batch < calls.jsonl",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if inBatch {
				return checkBatch(cmd, args, where)
			}
			return checkOne(cmd, args, where, tool, asJSON)
		},
	}
	cmd.SetFlagErrorFunc(unquotedCommand)
	where.register(cmd)
	tool.register(cmd)
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&inBatch, "batch", false, "check one JSON tool call per line of standard input")
	cmd.MarkFlagsMutuallyExclusive("batch", "tool")
	return cmd
}

func checkBatch(cmd *cobra.Command, args []string, where workspaceFlags) error {
	if len(args) > 0 {
		return errors.New("--batch reads its calls from standard input, and takes no command")
	}
	bare := workspace.Checker{Env: guard.Environment{Workspace: where.cwd, Home: where.home}}
	if where.config == "" {
		bare = bare.WithConfig(nil)
	}
	checker, err := where.adjust(bare, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	return check.Batch(cmd.InOrStdin(), cmd.OutOrStdout(), checker.Env, checker.Policy)
}

func checkOne(cmd *cobra.Command, args []string, where workspaceFlags, tool toolFlag, asJSON bool) error {
	if err := oneCommand(cmd, args); err != nil {
		return err
	}
	checker, err := where.open(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	call, err := tool.call(args[0])
	if err != nil {
		return err
	}
	warnOfPolicy(cmd.ErrOrStderr(), checker)
	answer := check.Timed(func() guard.Decision { return checker.Check(call) })
	if !asJSON {
		printAnswer(cmd.OutOrStdout(), answer)
	} else if err := jsonout.Line(cmd.OutOrStdout(), answer); err != nil {
		return err
	}
	return failIf(answer.Verdict != guard.Allow)
}

// warnOfPolicy says why a verdict may not be what the user expects, or may not be acted on.
func warnOfPolicy(w io.Writer, checker workspace.Checker) {
	printRelaxations(w, workspace.RefusedByMachine(checker.Policy))
	for _, key := range checker.RefusedKeys {
		fmt.Fprintln(w, "interlock:", workspace.RefusedKeyWarning(key))
	}
	if checker.Monitors() {
		fmt.Fprintln(w, "interlock:", workspace.NothingIsStopped)
	}
}

func printAnswer(w io.Writer, a check.Answer) {
	style := term.StyleFor(w)
	if a.Verdict == guard.Allow {
		note := "no rule matched"
		if a.Cleared {
			note = "cleared as routine"
		}
		fmt.Fprintf(w, "%s  %s\n", style.Green("allow"), note)
		return
	}
	paint := style.Red
	if a.Verdict == guard.Ask {
		paint = style.Yellow
	}
	fmt.Fprintf(w, "%s  %s  %s\n", paint(string(a.Verdict)), style.Bold(term.Inert(a.Rule)),
		style.Dim(fmt.Sprintf("(%s, %s)", a.Stage, cmp.Or(a.Level, "any level"))))
	fmt.Fprintf(w, "  %s\n", term.Inert(a.Reason))
	if a.SaferWay != "" {
		fmt.Fprintf(w, "  Safer: %s\n", term.Inert(a.SaferWay))
	}
}
