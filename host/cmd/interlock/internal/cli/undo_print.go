package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// filesInList is how many files a list shows of each copy, unless an ID asks for that one.
const filesInList = 5

func (u *undo) list() error {
	shown := u.printDamage(u.copies)
	if shown == 0 && !u.hasID && len(u.paths) == 0 {
		// The user may be in the wrong directory, or the right one may be what is gone.
		all, err := u.store.Copies("")
		u.warn(err)
		if shown = u.printDamage(all); shown > 0 {
			fmt.Fprintln(u.out, "This project has nothing to restore. These are from others.")
		}
	}
	if n := len(u.copies); shown == 0 && n > 0 && u.copies[n-1].NotKept != "" {
		fmt.Fprintln(u.out, u.style.Yellow("Not kept before the latest call: "+term.Inert(u.copies[n-1].NotKept)))
	}
	switch {
	case shown > 0:
		fmt.Fprintln(u.out, u.style.Dim("To restore: interlock undo ID [PATH...]"))
	case u.isOff:
		fmt.Fprintln(u.out, "There is nothing to restore.", u.whereElse())
	default:
		fmt.Fprintln(u.out, "There is nothing to restore.")
	}
	return nil
}

// survey keeps to the paths that were named.
func (u *undo) survey(all []*copies.Copy) []copies.Damage {
	var damage []copies.Damage
	for _, d := range copies.Survey(all) {
		d.Losses = slices.DeleteFunc(d.Losses, func(l copies.Loss) bool { return len(u.paths) > 0 && !l.IsAmong(u.paths) })
		if len(d.Losses) > 0 {
			damage = append(damage, d)
		}
	}
	return damage
}

func (u *undo) listJSON() error {
	for _, d := range u.survey(u.copies) {
		if err := jsonout.Line(u.out, d.Listing()); err != nil {
			return err
		}
	}
	return nil
}

// printDamage returns how many copies it has shown.
func (u *undo) printDamage(all []*copies.Copy) (shown int) {
	for _, d := range u.survey(all) {
		shown++
		u.printHeading(d.Copy)
		for i, l := range d.Losses {
			if i == filesInList && !u.hasID {
				fmt.Fprintf(u.out, "  and %d more\n", len(d.Losses)-i)
				break
			}
			note := ""
			switch {
			case l.Later:
				note = "after this call"
			case l.Moved:
				note = "moved"
			case l.Precaution && l.After == "":
				note = "by this call, or since"
			}
			u.printFile(l.Fate.String(), l.File, note)
		}
		fmt.Fprintln(u.out)
	}
	return shown
}

func (u *undo) printHeading(c *copies.Copy) {
	fmt.Fprintf(u.out, "%s  %s  %s\n",
		u.style.Bold(term.Inert(c.ID)), c.Time.Local().Format(time.DateTime), term.Inert(c.Tool+": "+c.Subject))
	if c.NotKept != "" {
		fmt.Fprintf(u.out, "  %s %s\n", u.style.Yellow("not kept:"), term.Inert(c.NotKept))
	}
	if c.OnlyLosses {
		fmt.Fprintln(u.out, u.style.Dim("  Left out: generated files, and those that `git restore` brings back."))
	}
}

func (u *undo) printFile(label string, f copies.File, note string) {
	name := term.Inert(f.Path.Name(u.dir))
	if f.Mode.IsDir() {
		name += "/"
	}
	if note != "" {
		name += u.style.Dim("  (" + term.Inert(note) + ")")
	}
	fmt.Fprintf(u.out, "  %-12s %s\n", label, name)
}

// printPlan returns how many steps can be taken.
func (u *undo) printPlan(steps []copies.Step) (ready int) {
	for _, step := range steps {
		switch {
		case step.Err != nil:
			u.printFile("leave alone", step.File, step.Err.Error())
			continue
		case step.Fate == copies.Deleted:
			u.printFile("bring back", step.File, "")
		default:
			u.printFile("put back", step.File, "what is there now is kept")
		}
		ready++
	}
	return ready
}

// printOutcome returns how many steps failed.
func (u *undo) printOutcome(steps []copies.Step, keptAs string) (failed int) {
	restored := 0
	for _, step := range steps {
		if step.Err != nil {
			failed++
			u.printFile("failed", step.File, step.Err.Error())
		} else if !step.Mode.IsDir() {
			restored++
		}
	}
	fmt.Fprintf(u.out, "Restored %s.\n", term.Counted(restored, "file"))
	if keptAs != "" && restored > 0 {
		fmt.Fprintln(u.out, "To have back what this overwrote: interlock undo", keptAs)
	}
	return failed
}
