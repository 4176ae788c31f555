package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/replay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/transcripts"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const replayMemoryGoal = 128 << 20

type replayFlags struct {
	policy string
	asJSON bool
}

func replayCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "replay [PATH...]",
		Short: "See what Interlock would have done in your past sessions",
		Long: "Judge the tool calls of past Claude Code, Codex and opencode sessions, and report what would have\n" +
			"been stopped, the secrets that were sent to the model, the share of prompts saved, and the commonest\n" +
			"open calls. Nothing is run, sent or changed.\n\n" +
			"PATH is a transcript, opencode's database, an audit log, or a directory of them. With none, the\n" +
			"agents' usual places are read. Calls are judged by your own policy and no project's, without the disk.\n\n" +
			"The exit status is 0 whatever was stopped, and 2 if nothing could be read because of a fault.",
		Example: "  interlock replay\n  interlock replay --policy proposed.json\n  interlock replay ~/.interlock/audit",
		RunE:    func(cmd *cobra.Command, args []string) error { return runReplay(cmd, args, flags) },
	}
	cmd.Flags().StringVar(&flags.policy, "policy", "", "report what changes with `FILE` in place of your policy.json")
	_ = cmd.MarkFlagFilename("policy", "json")
	jsonFlag(cmd, &flags.asJSON)
	return cmd
}

func runReplay(cmd *cobra.Command, paths []string, flags replayFlags) (err error) {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	user, stderr := policyfiles.User(), cmd.ErrOrStderr()
	if len(paths) == 0 {
		if paths = transcripts.UsualPlaces(user.Home, os.Getenv); len(paths) == 0 {
			return errors.New("there is no home directory to look in: name a transcript or a directory of them")
		}
	}
	var defaults *policy.Snapshot
	options := replay.Options{Paths: paths, Policy: user.Read(), Level: defaults.Safety("", os.Getenv).Level}
	if options.Level == policy.Custom {
		options.Level = policy.Standard // Single switches name no level, and that would count as paranoid.
	}
	printProblems(stderr, guard.LoadPolicy(options.Policy).Problems())
	if cmd.Flags().Changed("policy") {
		if options.Proposed, err = readProposed(options.Policy, flags.policy, stderr); err != nil {
			return err
		}
	}
	// Little is kept and much is thrown away, so by default the collector would run all the time.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(replayMemoryGoal)
	result := replayWithBar(options, stderr)
	if err := report(cmd, flags.asJSON, result, replay.Print, false); err != nil {
		return err
	}
	if result.Calls == 0 && result.Read.Unread > 0 {
		first := result.Read.Problems[0]
		return fmt.Errorf("%s: %s", term.Inert(first.File), term.Inert(first.Cause))
	}
	return nil
}

// readProposed refuses a file with any fault, since the comparison would be with what is left of it.
func readProposed(sources policy.Sources, file string, warnings io.Writer) (*policy.Document, error) {
	data, err := policyfiles.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("--policy: %w", err)
	}
	sources.User.Policy = policy.Document{Name: file, Data: data}
	problems := slices.DeleteFunc(slices.Clone(guard.LoadPolicy(sources).Problems()), func(p policy.Problem) bool {
		return p.Source != file
	})
	if len(problems) > 0 {
		printProblems(warnings, problems)
		return nil, fmt.Errorf("--policy: %s has a fault, so nothing was replayed", term.Inert(file))
	}
	return &sources.User.Policy, nil
}

func replayWithBar(options replay.Options, stderr io.Writer) replay.Report {
	if !term.IsTerminal(stderr) {
		return replay.Run(options)
	}
	const steps = 100
	bar, shown := term.NewBar(stderr, steps), 0
	defer bar.Clear()
	total := max(1, transcripts.Size(options.Paths))
	options.Progress = func(bytes int64) {
		// A file may have grown since it was measured.
		if step := int(min(steps, steps*bytes/total)); step > shown {
			shown = step
			bar.Show(step)
		}
	}
	return replay.Run(options)
}
