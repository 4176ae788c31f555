package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxOperandsBefore is how far the parser looks for a subcommand or a command, so that
// a long line stays quick. What lies beyond is unknown.
const maxOperandsBefore = 64

// parse sorts the words into options and operands, goes down into subcommands,
// and stops at the command that the program runs. It never fails.
func (r *reading) parse() {
	mayBeValue := false
	for r.next < len(r.words) && r.inner.Is == 0 {
		w := placedWord{r.words[r.next], r.next}
		r.next++
		afterUnlisted := mayBeValue
		mayBeValue = false
		switch {
		case w.Text == "--" && r.endsInTestFilters():
			r.passTestFilters(w)
		case w.Text == "--" && r.DashDash < 0 && !r.optionsEnded && r.row.Style != NoOptions:
			r.DashDash = len(r.Operands)
			// A script's options cannot come before its name.
			r.passedOn = r.row.PassesOn != nil && (len(r.operands) > 0 || !r.row.Operands[0].Required)
			r.optionsEnded = !r.passedOn
		case !r.isOption(w.Word):
			r.parseOperand(operand{w, afterUnlisted})
		case !r.enterSubcommand(operand{placedWord: w}):
			mayBeValue = r.parseOption(w)
		}
	}
}

func (r *reading) isOption(w facts.Word) bool {
	if r.optionsEnded || r.row.Style == NoOptions || !looksLikeOption(w.Text) {
		return false
	}
	// To PowerShell, a quoted word is always a value.
	return r.row.Style != PowerShellStyle || strings.HasPrefix(w.Raw, "-")
}

func looksLikeOption(text string) bool { return len(text) > 1 && text[0] == '-' }

func (r *reading) parseOperand(o operand) {
	if r.enterSubcommand(o) || r.takeAssignment(o.Word) || r.startCommand(o) {
		return
	}
	r.addOperand(o)
	r.operands = append(r.operands, o)
	r.optionsEnded = r.optionsEnded || r.row.OptionsFirst && !o.mayBeValue
}

func (r *reading) addOperand(o operand) {
	if r.Operands == nil {
		r.Operands = make([]facts.Operand, 0, len(r.words)-o.at)
	}
	r.Operands = append(r.Operands, facts.Operand{Word: o.Word, MayBeValue: o.mayBeValue})
}

// enterSubcommand goes down a row if the word names a subcommand, and only values may have come before it.
func (r *reading) enterSubcommand(o operand) bool {
	if r.row.Subcommands == nil || len(r.operands) > maxOperandsBefore ||
		slices.ContainsFunc(r.operands, func(o operand) bool { return !o.mayBeValue }) {
		return false
	}
	// On a file system that ignores letter case, git finds git-RESET too.
	typed := o.Text
	if !looksLikeOption(typed) {
		typed = strings.ToLower(typed)
	}
	sub, spellings := findSubcommand(r.row, typed)
	if sub == nil && !o.mayBeValue && !looksLikeOption(typed) {
		sub, _ = findSubcommand(r.row, "*")
		spellings = typed
	}
	if sub == nil {
		return false
	}
	r.routineIf(typed == o.Text && r.DashDash < 0)
	if len(r.Operands) == 0 {
		// A "--" before the subcommand ends only the options of the program itself.
		r.DashDash, r.optionsEnded, r.passedOn = -1, false, false
	}
	if r.Subcommand == "" {
		r.Subcommand, _, _ = strings.Cut(spellings, "|")
		r.GlobalOptions, r.GlobalOperands = len(r.Options), len(r.Operands)
	}
	for _, value := range r.operands {
		r.apply(r.unlisted(), value.placedWord)
	}
	r.addOperand(o)
	r.earlier = append(append(r.earlier, r.operands...), o)
	r.rows, r.row, r.operands = append(r.rows, sub), sub, r.operands[:0]
	return true
}

func findSubcommand(row *Program, name string) (sub *Program, spellings string) {
	for i := range row.Subcommands {
		if spellings = spellingsOf(row.Subcommands[i].Names, name); spellings != "" {
			return row.Subcommands[i], spellings
		}
	}
	return nil, ""
}

func (r *reading) takeAssignment(w facts.Word) bool {
	if !r.row.Assigns {
		return false
	}
	assignment, ok := w.AsAssignment()
	if ok {
		r.env = append(r.env, assignment)
	} else if w.Text == "-" || w.Text == "--" {
		r.Routine, ok = false, true
	}
	return ok
}

// startCommand reports whether the command that the program runs starts at this operand.
func (r *reading) startCommand(o operand) bool {
	isFirst := len(r.operands) == 0 || r.operands[len(r.operands)-1].mayBeValue && !r.optionsEnded
	if launched := launchedBy(r.Program); launched != "" && len(r.rows) == 1 && isFirst &&
		wordlist.Has(launched, facts.ProgramName(o.Text)) {
		r.inner, r.innerAt = Operand{Is: Command, Exact: true, Accepts: isUsualLaunch}, o.at
		if r.Interprets != "" {
			// The call may have written this script itself.
			r.addRun(facts.Run{Kind: facts.RunFile, Language: r.Interprets, Words: r.words[o.at:]})
		}
		return true
	}
	place, before := r.commandPlace()
	switch {
	case place == nil:
		return false
	case place.AfterDashDash && r.DashDash >= 0:
	case len(r.operands) < before, place.AfterDashDash && r.hasDashDashAhead():
		return false
	case place.Is == TaskOrCommand && (len(r.operands) > before || !wordlist.Has(place.OneOf, o.Text)):
		return false
	}
	r.inner, r.innerAt = *place, o.at
	return true
}

// commandPlace returns the row's place for a command, if it has one, and how many operands come before that.
func (r *reading) commandPlace() (place *Operand, before int) {
	for i := range r.row.Operands {
		place = &r.row.Operands[i]
		if place.Is != Command && place.Is != ShellLine && place.Is != TaskOrCommand {
			continue
		}
		if len(r.operands) > maxOperandsBefore || !r.exists(place) {
			break
		}
		for j := range i {
			if r.exists(&r.row.Operands[j]) {
				before++
			}
		}
		return place, before
	}
	return nil, 0
}

func (r *reading) hasDashDashAhead() bool {
	return slices.ContainsFunc(r.words[r.next:], func(w facts.Word) bool { return w.Text == "--" })
}

func (r *reading) exists(place *Operand) bool {
	return (place.If == "" || r.Has(place.If)) && (place.Unless == "" || !r.Has(place.Unless))
}

// launchedBy lists the programs that a program runs when its first operand names one, as php does with artisan.
func launchedBy(program string) string {
	switch program {
	case "python":
		return "manage.py django-admin django-admin.py"
	case "node":
		return "ace"
	case "corepack":
		return "npm npx pnpm pnpx yarn"
	case "php":
		return "artisan console symfony " + phpToolNames
	case "sail":
		return "artisan php"
	case "minikube":
		return "kubectl"
	case "microk8s", "k3s", "k0s":
		return "kubectl helm helm3"
	}
	return ""
}

// isUsualLaunch accepts the places in which frameworks keep their own script, and a package manager by its name.
func isUsualLaunch(script string) bool {
	return wordlist.Has("manage.py artisan npm pnpm yarn", script) ||
		strings.HasPrefix(strings.TrimPrefix(script, "./"), "vendor/bin/")
}

// unlisted is the role of the words that the current row does not list.
func (r *reading) unlisted() Role {
	if r.row.Unlisted == 0 {
		return Unknown
	}
	return r.row.Unlisted
}
