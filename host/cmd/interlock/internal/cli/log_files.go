package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// fileFlag names gateways' logs, to be read in place of the user's own.
type fileFlag struct{ names []string }

func (f *fileFlag) register(cmd *cobra.Command, usage string) {
	cmd.Flags().StringArrayVar(&f.names, "file", nil, usage)
	// A shell turns `--file envoy.log*` into the flag with one name, and the other names as arguments.
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(f.names) > 0 || len(args) == 0 {
			return nil
		}
		return fmt.Errorf("unexpected argument %q; to read a log, put --file before it", args[0])
	}
}

// decisions is where a command reads its records.
type decisions struct {
	// paths is empty for the user's own log.
	paths []string
	read  func(audit.Filter) *audit.Cursor
	gaps  *gapList
}

// paths takes the command's arguments as more files.
func (f *fileFlag) paths(args []string) []string {
	return slices.DeleteFunc(slices.Concat(f.names, args), func(name string) bool { return name == "" })
}

func (f *fileFlag) open(args []string, stdin io.Reader, warnings io.Writer) (decisions, error) {
	gaps := &gapList{warnings: warnings}
	files := audit.Files{Paths: f.paths(args), Stdin: stdin, OnGap: gaps.add}
	if len(files.Paths) == 0 {
		return decisions{read: audit.In(policyfiles.User().StateDir()).Read, gaps: gaps}, nil
	}
	return decisions{paths: files.Names(), read: files.Read, gaps: gaps}, files.Check()
}

// gapList warns of each gap in the logs once, however often they are read.
type gapList struct {
	warnings io.Writer
	found    []audit.Gap
}

func (l *gapList) add(gap audit.Gap) {
	if !slices.Contains(l.found, gap) {
		l.found = append(l.found, gap)
		fmt.Fprintln(l.warnings, "interlock:", term.Inert(gap.String()))
	}
}

// damage is an error if a file could not be read to its end. A skipped line is only warned of.
func (l *gapList) damage() error {
	for _, gap := range l.found {
		if gap.Lines == 0 {
			return fmt.Errorf("the answer is incomplete, because %s could not be read in full", term.Inert(gap.File))
		}
	}
	return nil
}
