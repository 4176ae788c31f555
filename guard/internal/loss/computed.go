package loss

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// A word that the shell computes is taken at its worst, unless a question to Git supplies it whose answer,
// whatever it is, can be discarded safely.

func (d *discard) findLossOfComputed() {
	switch d.command.Subcommand {
	case "checkout", "restore":
		d.overwriteComputed()
	case "reset":
		d.resetToComputed()
	case "branch":
		d.deleteMerged()
	default:
		d.giveUp()
	}
}

// supplier returns the Git command whose output is the discard's only operand, perhaps less some lines, or nil.
func (d *discard) supplier() *facts.Command {
	if len(d.args.Operands) != 1 {
		return nil
	}
	var from *facts.Command
	w, earlier := d.args.Operands[0], d.past.commands
	source, isSubstituted := strings.CutPrefix(w.Raw, "$(")
	switch feeder := d.command.Feeder; {
	case feeder != nil && w.Text == paths.Item && feeder.Program == "xargs" && feeder.Stdin.Sole:
		from = feeder.Stdin.From
	case w.Text == paths.Output && isSubstituted && len(earlier) > 0:
		// The commands of a substitution are listed just before the one that it is in.
		from = earlier[len(earlier)-1]
	}
	for from != nil && from.FiltersLines && from.Stdin.Sole && !from.HasEffect(facts.Read) {
		from = from.Stdin.From
	}
	if from == nil || from.Program != "git" || from.Dir != d.command.Dir || from.GlobalOptions+d.command.GlobalOptions > 0 ||
		isSubstituted && !strings.HasPrefix(source, from.Raw) || !isPlain(from) {
		return nil
	}
	return from
}

// restoresDeleted spots `git checkout -- $(git ls-files --deleted)`.
func (d *discard) restoresDeleted() bool {
	from := d.supplier()
	if from == nil {
		return false
	}
	args := from.OfSubcommand()
	filter, _ := args.Value("--diff-filter")
	return from.Subcommand == "ls-files" && args.Has("-d") && args.HasOnly("-d -z") ||
		from.Subcommand == "diff" && filter.Text == "D" && len(args.Operands) == 0 &&
			args.HasOnly("--name-only --diff-filter -z")
}

// deleteMerged is for `git branch --merged BASE | xargs git branch -D`. BASE holds all of those branches, but
// may be among them. Git refuses to delete the current one.
func (d *discard) deleteMerged() {
	from := d.supplier()
	if from == nil || from.Subcommand != "branch" || !d.args.HasOnly("-D -d -f -q") {
		d.giveUp()
		return
	}
	args := from.OfSubcommand()
	base := args.Operand(0)
	isElsewhere := func(h head) bool { return h.branch != base }
	switch {
	case !args.Has("--merged") || !args.HasOnly("--merged --format --no-color") || len(args.Operands) > 1,
		d.past.unknownRefs || paths.HasMark(base):
		d.giveUp()
	case base == "" || base == "HEAD" || !slices.ContainsFunc(d.past.heads, isElsewhere):
	case d.hasBranch(base) || strings.HasPrefix(base, "origin/"):
		var all []string
		for _, b := range d.branches {
			all = append(all, b.Name)
		}
		d.atMost(func() { d.countOrphans(all, []string{d.commit(base, d.past.heads[0])}, "") })
	default:
		d.giveUp()
	}
}

// atMost works out the worst that a command can lose. If that is anything, the real loss is not known.
func (d *discard) atMost(find func()) {
	exact := d.loss
	d.loss = &Loss{Known: true, Files: map[string]Kind{}}
	find()
	isNone := d.loss.IsNone()
	if d.loss = exact; !isNone {
		d.giveUp()
	}
}

// overwriteComputed is a checkout or a restore of paths that are not known.
func (d *discard) overwriteComputed() {
	fromIndex := d.command.Subcommand == "restore" || d.args.DashDash == 0
	switch {
	case !fromIndex || !d.args.HasOnly("-f -q"):
		d.giveUp()
	case d.restoresDeleted():
	case d.args.DashDash == 0 || d.command.Feeder != nil:
		d.atMost(func() { d.overwrite(overwrite{}) })
	default:
		// The word may be an option.
		d.giveUp()
	}
}

// resetToComputed leaves to the copy an untracked file that is in the way of the unknown commit.
func (d *discard) resetToComputed() {
	if !d.KeepsCopies || d.command.Feeder != nil || !d.args.HasOnly("--hard -q --quiet") {
		d.giveUp()
		return
	}
	d.overwrite(overwrite{index: true})
	for _, h := range d.past.heads {
		d.atMost(func() { d.moveBranch(h, "") })
	}
}
