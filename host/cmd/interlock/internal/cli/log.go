package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/grant"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

const (
	followInterval = 250 * time.Millisecond
	// maxLogLimit bounds what is held in memory. --limit 0 streams.
	maxLogLimit = 10_000
)

type logOptions struct {
	filterFlags
	file           string
	limit          int
	follow, asJSON bool
}

func logCommand() *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show what was stopped, and why",
		Long: "Show the latest decisions of the hook and of interlock serve, oldest first. With --file, show\n" +
			"those in an Envoy log, in text or JSON format.",
		Example: "  interlock log --since 2h --verdict deny\n  interlock log --follow --project .\n" +
			"  kubectl logs deploy/gateway | interlock log --file - --outcome monitored",
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	o.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.file, "file", "", "read the Envoy log in `FILE`; - is standard input")
	flags.IntVarP(&o.limit, "limit", "n", 50, "show the last `N` decisions; 0 shows all")
	flags.BoolVarP(&o.follow, "follow", "f", false, "keep showing decisions as they are made")
	jsonFlag(cmd, &o.asJSON)
	return cmd
}

func (o logOptions) run(cmd *cobra.Command) error {
	filter, err := o.filter(time.Now())
	if err != nil {
		return err
	}
	if o.limit < 0 || o.limit > maxLogLimit {
		return fmt.Errorf("--limit takes 1 to %d, or 0 for all", maxLogLimit)
	}
	out, shown := cmd.OutOrStdout(), 0
	style := term.StyleFor(out)
	show := func(r record.Record) error {
		shown++
		if o.asJSON {
			return jsonout.Line(out, r)
		}
		_, err := io.WriteString(out, describeRecord(style, r)+allowHint(style, r, o.file == "")+"\n")
		return err
	}
	if o.file == "-" {
		err = o.readStream(cmd.Context(), cmd.InOrStdin(), filter, show)
	} else {
		err = o.readFiles(cmd.Context(), filter, show)
	}
	if err == nil && shown == 0 && !o.asJSON {
		fmt.Fprintln(cmd.ErrOrStderr(), "No decisions found.")
	}
	return err
}

func (o logOptions) readStream(
	ctx context.Context, in io.Reader, filter audit.Filter, show func(record.Record) error,
) error {
	if o.follow || o.limit == 0 {
		_, err := audit.Scan(ctx, in, filter, show)
		return err
	}
	tail := audit.Tail{Max: o.limit}
	_, err := audit.Scan(ctx, in, filter, tail.Add)
	return errors.Join(showAll(tail.Records, show), err)
}

func (o logOptions) readFiles(ctx context.Context, filter audit.Filter, show func(record.Record) error) error {
	read, err := readDecisions(o.file)
	if err != nil {
		return err
	}
	cursor := read(filter)
	if o.limit == 0 {
		err = cursor.Next(ctx, show)
	} else {
		var last []record.Record
		last, err = cursor.Last(ctx, o.limit)
		err = errors.Join(showAll(last, show), err)
	}
	for o.follow && err == nil {
		time.Sleep(followInterval)
		err = cmp.Or(ctx.Err(), cursor.Next(ctx, show))
	}
	return err
}

// readDecisions opens a gateway's log file or, with no name, the user's audit log.
func readDecisions(file string) (func(audit.Filter) *audit.Cursor, error) {
	if file == "" {
		return audit.In(policyfiles.User().StateDir()).Read, nil
	}
	info, err := os.Stat(file)
	switch {
	case file == "-" || err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; only `interlock log --file -` reads a pipe", file)
	case err != nil:
		return nil, err
	}
	return func(filter audit.Filter) *audit.Cursor { return audit.ReadFile(file, filter) }, nil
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
