package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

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

// open takes the command's arguments as more files. stdin is nil for a command that reads its logs repeatedly.
func (f *fileFlag) open(args []string, stdin io.Reader, warnings io.Writer) (decisions, error) {
	gaps := &gapList{warnings: warnings}
	files := audit.Files{Stdin: stdin, OnGap: gaps.add}
	for _, name := range slices.Concat(f.names, args) {
		if name != "" {
			files.Paths = append(files.Paths, expandPattern(name)...)
		}
	}
	if len(files.Paths) == 0 {
		return decisions{read: audit.In(policyfiles.User().StateDir()).Read, gaps: gaps}, nil
	}
	files, err := files.Checked()
	return decisions{paths: files.Paths, read: files.Read, gaps: gaps}, err
}

// expandPattern does what no shell has done for `--file=envoy.log*`, or on Windows.
func expandPattern(name string) []string {
	if _, err := os.Lstat(name); err != nil {
		if matches, _ := filepath.Glob(name); len(matches) > 0 {
			return matches
		}
	}
	return []string{name}
}

// gapList warns of each gap in the logs once, however often they are read.
type gapList struct {
	mu       sync.Mutex
	warnings io.Writer
	found    []audit.Gap
}

func (l *gapList) add(gap audit.Gap) {
	l.mu.Lock()
	defer l.mu.Unlock()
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
