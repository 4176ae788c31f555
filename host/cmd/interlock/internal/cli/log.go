package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/grant"
)

const (
	followInterval = 250 * time.Millisecond
	// maxLogLimit bounds the records that are held unpacked.
	maxLogLimit = 10_000
	noDecisions = "No decisions found."
)

type logOptions struct {
	selection               audit.Selection
	files                   fileFlag
	limit                   int
	follow, summary, asJSON bool
}

func logCommand() *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what was stopped, and why",
		Long: "Show the latest decisions of the hook and of interlock serve, oldest first. With --file, show\n" +
			"those in Envoy's logs, in text or JSON format, gzipped or not. With --summary, count what\n" +
			"enforcing would stop, by rule.",
		Example: "  interlock log --since 2h --verdict deny\n  interlock log --follow --project .\n" +
			"  interlock log --summary --profile payments --file envoy.log*\n" +
			"  kubectl logs deploy/gateway | interlock log --file - --outcome monitored",
		RunE: o.run,
	}
	selectionFlags(cmd, &o.selection)
	o.files.register(cmd, "read the Envoy logs in `FILE...`; - is standard input")
	flags := cmd.Flags()
	flags.IntVarP(&o.limit, "limit", "n", 50, "show the last `N` decisions; 0 shows all")
	flags.BoolVarP(&o.follow, "follow", "f", false, "keep showing decisions as they are made")
	flags.BoolVar(&o.summary, "summary", false, "count the calls and people that enforcing would stop, by rule")
	jsonFlag(cmd, &o.asJSON)
	return cmd
}

func (o *logOptions) run(cmd *cobra.Command, args []string) error {
	filter, err := o.selection.Filter(time.Now())
	switch {
	case err != nil:
		return err
	case o.limit < 0 || o.limit > maxLogLimit:
		return fmt.Errorf("--limit takes 1 to %d, or 0 for all", maxLogLimit)
	case o.summary && o.follow:
		return errors.New("--summary counts to the end of the log, so it takes no --follow")
	case o.summary && o.limit != 0 && cmd.Flags().Changed("limit"):
		return errors.New("--summary counts all that match, so it takes no --limit; narrow it with --since")
	}
	source, err := o.files.open(args, cmd.InOrStdin(), cmd.ErrOrStderr())
	switch {
	case err != nil:
		return err
	case o.follow && len(source.paths) > 1 && slices.Contains(source.paths, audit.Stdin):
		return errors.New("--follow reads either files or standard input, not both")
	case o.summary:
		err = o.summarise(cmd, source, filter)
	default:
		err = o.list(cmd, source, filter)
	}
	return cmp.Or(err, source.gaps.damage())
}

func (o *logOptions) list(cmd *cobra.Command, source decisions, filter audit.Filter) error {
	out, shown := cmd.OutOrStdout(), 0
	style := term.StyleFor(out)
	show := func(r record.Record) error {
		shown++
		if o.asJSON {
			return jsonout.Line(out, r)
		}
		_, err := io.WriteString(out, describeRecord(style, r)+allowHint(style, r, len(source.paths) == 0)+"\n")
		return err
	}
	err := o.showRecords(cmd.Context(), source, filter, show)
	if err == nil && shown == 0 && !o.asJSON {
		fmt.Fprintln(cmd.ErrOrStderr(), noDecisions)
	}
	return err
}

func (o *logOptions) showRecords(
	ctx context.Context, source decisions, filter audit.Filter, show func(record.Record) error,
) (err error) {
	cursor := source.read(filter)
	if slices.Equal(source.paths, []string{audit.Stdin}) && (o.follow || o.limit == 0) {
		return cursor.Next(ctx, show) // A pipe may never end, so its records cannot wait to be sorted.
	}
	showNew := func() error {
		if len(source.paths) == 0 {
			return cursor.Next(ctx, show) // The user's own log is in order as it is.
		}
		var inOrder audit.Timeline
		readErr := cursor.Next(ctx, inOrder.Add)
		return errors.Join(inOrder.Each(show), readErr)
	}
	if o.limit == 0 {
		err = showNew()
	} else {
		var last []record.Record
		last, err = cursor.Last(ctx, o.limit)
		err = errors.Join(showAll(last, show), err)
	}
	for o.follow && err == nil {
		time.Sleep(followInterval)
		err = cmp.Or(ctx.Err(), showNew())
	}
	return err
}

func showAll(records []record.Record, show func(record.Record) error) error {
	for _, r := range records {
		if err := show(r); err != nil {
			return err
		}
	}
	return nil
}

// allowHint is left out for a gateway's log, which interlock allow does not read.
func allowHint(style term.Style, r record.Record, ownLog bool) string {
	if !ownLog || !audit.Liftable(r, time.Now()) {
		return ""
	}
	return "  " + style.Dim("To let it through once: interlock allow "+term.Inert(grant.Code(r.Fingerprint))) + "\n"
}
