package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// applyValues gives the value of each option its role. Directories come first, since they move the other paths.
func (r *reading) applyValues() {
	for _, directories := range [...]bool{true, false} {
		for _, value := range r.values {
			if role := value.option.Value; role != Destination && directories == (role == Directory) {
				role = roleOf(role, value.Word, value.option.OneOf, value.option.Accepts)
				r.checkValue(role, value.Text, value.option.OneOf, value.option.Accepts)
				r.apply(role, value.placedWord)
			}
		}
	}
}

// applyOperands fills the row's places with its operands, and lets the rows refine the result.
func (r *reading) applyOperands() {
	rest, firstEffect := r.operands, len(r.Effects)
	for i := range r.row.Operands {
		if place := &r.row.Operands[i]; r.exists(place) {
			rest = r.fill(place, rest, firstEffect)
		}
	}
	for _, extra := range rest {
		r.Routine = false
		r.apply(r.unlisted(), extra.placedWord)
	}
	for _, value := range slices.Backward(r.values) {
		// A program refuses a second destination, so the last stands for all.
		if value.option.Value == Destination {
			r.arriveAt(value.Word, firstEffect)
			break
		}
	}
	for _, row := range slices.Backward(r.rows) {
		if row.Refine != nil {
			row.Refine(r)
		}
	}
}

// fill gives a place its operands from the start of rest, and returns the others.
func (r *reading) fill(place *Operand, rest []operand, firstEffect int) []operand {
	n := min(len(rest), 1)
	switch {
	case place.Is == Command || place.Is == ShellLine || place.Is == TaskOrCommand && r.inner.Is != 0:
		r.routineIf(r.inner.Is != 0)
		return rest
	case place.Repeats && len(rest) > 1 && r.reservesLast(place):
		n = len(rest) - 1
	case place.Repeats:
		n = len(rest)
	}
	if n == 0 {
		r.routineIf(!place.Required)
		r.applyDefault(place)
	}
	for _, o := range rest[:n] {
		// A pattern may give more words than the place takes, and those would fill the next one.
		r.routineIf(place.Repeats || !o.Glob || place.Is == Text && place.Accepts == nil)
		r.checkValue(place.Is, o.Text, place.OneOf, place.Accepts)
		switch role := roleOf(place.Is, o.Word, place.OneOf, place.Accepts); {
		case role == Destination:
			r.arriveAt(o.Word, firstEffect)
		case o.mayBeValue && r.row.Unlisted == AnyPath && role != AnyPath:
			// Only the unlisted option before it can tell whether a secret is used or shown.
			r.apply(AnyPath, o.placedWord)
			if role != Reformat {
				r.apply(role, o.placedWord)
			}
		default:
			r.apply(role, o.placedWord)
		}
	}
	return rest[n:]
}

// roleOf takes a word that could be anything for Text if the row knows it. Any other stays under suspicion.
func roleOf(role Role, w facts.Word, oneOf string, accepts func(string) bool) Role {
	isVague := role == AnyPath || role == Unknown || role == Use
	if isVague && w.Literal() && (wordlist.Has(oneOf, w.Text) || accepts != nil && accepts(w.Text)) {
		return Text
	}
	return role
}

// reservesLast reports whether a place after the repeating one takes the last operand.
func (r *reading) reservesLast(repeating *Operand) bool {
	last := &r.row.Operands[len(r.row.Operands)-1]
	return last != repeating && !last.Repeats && (last.Is == Destination || last.Is == Write) && r.exists(last)
}

func (r *reading) applyDefault(place *Operand) {
	switch {
	case place.Default == "" || r.inner.Is != 0:
	case place.Is == CodeFile:
		r.Routine = false
		r.addRun(facts.Run{Kind: facts.RunInput, Language: r.Interprets})
	default:
		r.addImplied(accessOf[place.Is])
	}
}

// checkValue keeps Routine if the row accepts the word.
func (r *reading) checkValue(role Role, text, oneOf string, accepts func(string) bool) {
	switch {
	case !r.Routine:
	case oneOf != "" && role != TaskOrCommand:
		r.routineIf(wordlist.Has(oneOf, text))
	case accepts != nil:
		r.routineIf(accepts(text))
	default:
		r.routineIf(isRoutineAs(role, text))
	}
}

// isRoutineAs says only what the word's spelling can. Clearing proves where a path lies.
func isRoutineAs(role Role, text string) bool {
	switch role {
	case Name:
		return facts.IsPlainName(text)
	case Number:
		return isNumber(text)
	case Task, TaskOrCommand:
		return isRoutineTask(text)
	case Build, Reformat:
		return isProjectPart(text)
	case Directory:
		return !paths.HasWildcard(text)
	case Command, ShellLine, Text:
		return true
	}
	return role >= Enter
}

// readAgainWithoutDoubtfulOperands adds the changes that the command makes if the
// operands after unlisted options are their values. In "rsync a b --new 644", b is the destination.
func (r *reading) readAgainWithoutDoubtfulOperands() {
	isDoubtful := func(o operand) bool { return o.mayBeValue }
	if r.row.Operands == nil && r.row.Refine == nil || !slices.ContainsFunc(r.operands, isDoubtful) {
		return
	}
	command, again := *r.Command, *r
	command.Effects, command.Runs, command.Tasks = nil, nil, nil
	again.Command, again.unknown = &command, nil
	again.operands = slices.DeleteFunc(slices.Clone(r.operands), isDoubtful)
	again.applyOperands()
	for _, effect := range command.Effects {
		if effect.Maybe = true; changesPath(effect) && !effect.Implied {
			r.Effects = append(r.Effects, effect)
		}
	}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// allItems reports whether something holds for each item of a list with this separator.
func allItems(list, separator string, holds func(item string) bool) bool {
	for more := true; more; {
		var item string
		if item, list, more = strings.Cut(list, separator); !holds(item) {
			return false
		}
	}
	return true
}

// isSpelledWith reports whether a text holds only letters, digits, underscores and these signs, and is not empty.
func isSpelledWith(text, signs string) bool {
	for i := range len(text) {
		if !facts.IsNameByte(text[i]) && strings.IndexByte(signs, text[i]) < 0 {
			return false
		}
	}
	return text != ""
}

// isProjectPart rules out a file of further options, which starts with "@", and a package from a registry.
func isProjectPart(text string) bool {
	scheme, _, _ := strings.Cut(text, ":")
	return strings.IndexAny(text, "@+-") != 0 && !wordlist.Has("npm jsr file data node", scheme)
}

func never(string) bool { return false }
