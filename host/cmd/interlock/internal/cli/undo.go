package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/keeping"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

func undoCommand() *cobra.Command {
	var list, forget, asJSON bool
	var u undo
	cmd := &cobra.Command{
		Use:   "undo [ID] [PATH...]",
		Short: "Bring back the files that a call deleted or overwrote",
		Long: "Bring back the files that a call deleted or overwrote. With no ID, take this project's latest such call.\n" +
			"It shows what it will do, and asks. It never deletes a file, and keeps what it overwrites.\n" +
			"A file that is known to have been edited since is left alone unless it is named.",
		Example: "  interlock undo --list\n  interlock undo\n  interlock undo 3fa94c1e notes/\n" +
			"  interlock undo --forget .env",
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON && !list {
				return errors.New("--json goes with --list")
			}
			if err := u.open(cmd, args); err != nil {
				return err
			}
			switch {
			case asJSON:
				return u.listJSON()
			case list:
				return u.list()
			case forget:
				return u.forget()
			}
			return u.restore()
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "show what can be restored, and change nothing")
	cmd.Flags().BoolVar(&forget, "forget", false, "purge the copy ID, or every copy of a PATH, for good")
	cmd.Flags().BoolVarP(&u.yes, "yes", "y", false, "do not ask")
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("list", "forget")
	return cmd
}

// undo is one run of the command.
type undo struct {
	cmd   *cobra.Command
	out   io.Writer
	style term.Style
	yes   bool

	store copies.Store
	isOff bool
	// dir is the current directory, from which files are named.
	dir string
	// copies are those to look in, oldest first.
	copies []*copies.Copy
	hasID  bool
	paths  []copies.Path
}

func (u *undo) open(cmd *cobra.Command, args []string) error {
	u.cmd, u.out, u.style = cmd, cmd.OutOrStdout(), term.StyleFor(cmd.OutOrStdout())
	typedDir, err := os.Getwd()
	if err != nil {
		return err
	}
	user := policyfiles.User()
	u.dir, u.store, u.isOff = disk.OS{}.Resolve(typedDir), keeping.Store(user), !user.UserPolicy().Undo().Enabled
	u.warn(u.store.Expire())
	switch {
	case len(args) > 0 && isCopyID(args[0]):
		c, err := u.store.ByID(strings.ToLower(args[0]))
		if err != nil {
			return err
		} else if c == nil {
			return fmt.Errorf("there is no copy %[1]s: it has been pruned or forgotten, or a later one has its files; "+
				"`interlock undo --list` shows the rest, and a file of that name is written ./%[1]s", args[0])
		}
		u.hasID, u.copies, args = true, []*copies.Copy{c}, args[1:]
	case len(args) > 0:
		// A file that is named may have been lost from any project.
		u.copies, err = u.store.Copies("")
		u.warn(err)
	default:
		u.copies = u.ofProject(user, typedDir)
	}
	for _, arg := range args {
		if arg == "" {
			return errors.New("an empty word is neither an ID nor a path")
		}
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(u.dir, arg)
		}
		// A link may be what was lost, or may lead to it.
		arg = filepath.Clean(arg)
		itself := filepath.Join(disk.OS{}.Resolve(filepath.Dir(arg)), filepath.Base(arg))
		u.paths = append(u.paths, copies.Path(itself), copies.Path(disk.OS{}.Resolve(arg)))
	}
	return nil
}

func isCopyID(word string) bool {
	return len(word) == copies.IDLength && strings.Trim(word, "0123456789abcdefABCDEF") == ""
}

// ofProject lists the copies of the project that holds dir. Where nothing marks a project's root, that is
// the nearest directory in which an agent has worked.
func (u *undo) ofProject(user policyfiles.Place, dir string) []*copies.Copy {
	root, isMarked := user.Root(dir)
	for dir = user.In(dir).Project; ; dir = filepath.Dir(dir) {
		found, err := u.store.Copies(copies.Path(user.RealPath(dir)))
		if u.warn(err); found != nil || isMarked && dir == root || dir == filepath.Dir(dir) {
			return found
		}
	}
}

func (u *undo) warn(err error) {
	if err != nil {
		fmt.Fprintln(u.cmd.ErrOrStderr(), "interlock:", term.InertLines(err.Error()))
	}
}

// agreed asks, unless --yes has answered.
func (u *undo) agreed(question string) bool {
	if u.yes || confirm(u.cmd, question) {
		return true
	}
	fmt.Fprintln(u.out, "Nothing was changed. --yes answers where nobody can type.")
	return false
}

func (u *undo) restore() error {
	var c *copies.Copy
	if u.hasID {
		c = u.copies[0]
	} else {
		c = copies.Latest(copies.Survey(u.copies), u.paths)
	}
	if c == nil {
		fmt.Fprintln(u.out, u.nothingFound(), u.whereElse())
		return exitStatus(1)
	}
	if err := u.checkPathsAreIn(c); err != nil {
		return err
	}
	steps := copies.Plan(c, u.paths)
	u.printHeading(c)
	ready := u.printPlan(steps)
	leftAlone := len(steps) - ready
	switch {
	case len(steps) == 0:
		fmt.Fprintln(u.out, "Its files are all as they were.")
		return nil
	case ready == 0:
		fmt.Fprintln(u.out, "Nothing was restored. `interlock undo --list` shows the other calls, each with its ID.")
		return exitStatus(1)
	case !u.agreed("Go ahead?"):
		return exitStatus(1)
	}
	steps = slices.DeleteFunc(steps, func(s copies.Step) bool { return s.Err != nil })
	keptAs, err := u.store.Restore(c, steps)
	if err != nil {
		return err
	}
	if failed := u.printOutcome(steps, keptAs); failed+leftAlone > 0 {
		return exitStatus(1)
	}
	return nil
}

func (u *undo) nothingFound() string {
	if len(u.paths) > 0 {
		return fmt.Sprintf("No copy has another version of what you named. Copies are pruned in time, "+
			"and an ID has %d digits.", copies.IDLength)
	}
	return "No call in this project has destroyed a file that is still kept, and is not back yet."
}

func (u *undo) whereElse() string {
	if u.isOff {
		return "Your policy has turned copies off (undo.enabled)."
	}
	return "`interlock undo --list` shows what is kept."
}

// checkPathsAreIn catches a misspelt path, which would otherwise be passed over in silence.
func (u *undo) checkPathsAreIn(c *copies.Copy) error {
	for spellings := range slices.Chunk(u.paths, 2) {
		if !slices.ContainsFunc(c.Files, func(f copies.File) bool { return f.IsAmong(spellings) }) {
			return fmt.Errorf("copy %s does not hold %s; name one path at a time to look in the others",
				c.ID, term.Inert(string(spellings[0])))
		}
	}
	return nil
}

func (u *undo) forget() error {
	if !u.hasID && len(u.paths) == 0 {
		return errors.New("--forget needs an ID or a path; `interlock undo --list` shows them")
	}
	count, purged := 0, map[string]bool{}
	for _, c := range u.copies {
		for _, f := range c.Files {
			if !f.Mode.IsDir() && (len(u.paths) == 0 || f.IsAmong(u.paths)) {
				count, purged[f.Hash] = count+1, true
			}
		}
	}
	if count == 0 && len(u.paths) > 0 {
		fmt.Fprintln(u.out, "No copy of that is kept.")
		return exitStatus(1)
	}
	if u.hasID {
		u.printHeading(u.copies[0])
	}
	if !u.agreed(fmt.Sprintf("Purge %s for good?", term.Counted(count, "kept file"))) {
		return exitStatus(1)
	}
	if err := u.store.Forget(u.copies, u.paths); err != nil {
		return err
	}
	fmt.Fprintf(u.out, "Purged %s.\n", term.Counted(count, "kept file"))
	left, err := u.store.Copies("")
	u.warn(err)
	for _, c := range left {
		for _, f := range c.Files {
			if f.Size > 0 && purged[f.Hash] {
				u.printFile("still kept", f, "copy "+c.ID+" has the same content")
			}
		}
	}
	return nil
}
