package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// listing is where a row lists an option.
type listing struct {
	spellings string
	routine   bool
}

// parseOption reads one word of options, and its value. It reports whether the
// next word may be the value of an option that no row lists.
func (r *reading) parseOption(w placedWord) (mayTakeNext bool) {
	style := r.rows[0].Style
	separator := "="
	if style == PowerShellStyle {
		separator = ":"
	}
	name, value, attached := strings.Cut(w.Text, separator)
	attached = attached && (value != "" || style != PowerShellStyle)
	isLetters := style == Bundled && w.Text[1] != '-'
	if !isLetters || len(name) > 2 {
		if option, listed := r.findOption(name); option != nil {
			r.addOption(option, listed, name, w.withText(value), attached)
			return false
		}
	}
	if isLetters {
		return r.parseBundle(w)
	}
	r.addUnlisted(name, w.withText(value), attached)
	r.applyUnlisted(w)
	return !attached
}

func (w placedWord) withText(text string) placedWord {
	w.Text = text
	return w
}

// parseBundle reads a word such as "-xvf" or "-n5", in which each letter is an option until one takes a value.
func (r *reading) parseBundle(w placedWord) (mayTakeNext bool) {
	// A third use of a letter changes nothing, and a bundle may be very long.
	var uses [256]uint8
	text, allListed := w.Text, true
	for i := 1; i < len(text) && (text[i] != '=' || i == 1); i++ {
		if uses[text[i]] == 2 {
			continue
		}
		uses[text[i]]++
		name := text[:2]
		if i > 1 {
			name = "-" + text[i:i+1]
		}
		option, listed := r.findOption(name)
		if option == nil && isNumber(name[1:]) {
			option, listed = r.findOption("-NUM")
		}
		value, assigned := strings.CutPrefix(text[i+1:], "=")
		if mayTakeNext = option == nil && i == len(text)-1; option == nil {
			allListed = false
			r.addUnlisted(name, w.withText(value), assigned || !mayTakeNext)
			r.Options[len(r.Options)-1].HasValue = assigned || mayTakeNext && r.next < len(r.words)
			continue
		}
		if option.Value == 0 {
			r.routineIf(!assigned)
			r.addOption(option, listed, name, w.withText(value), assigned)
			continue
		}
		// Some programs drop an equals sign here, and others keep it.
		if r.routineIf(!assigned || option.Value == Text); value == "" {
			value = text[i+1:]
		}
		r.addOption(option, listed, name, w.withText(value), i+1 < len(text))
		break
	}
	if allListed {
		return false
	}
	// The word may as well be one option with a single dash, as "-auto-approve" is.
	end := strings.IndexAny(text, "=:")
	if end < 0 && len(text) > 2 {
		r.addUnlisted(text, w, false)
	} else if end > 2 {
		r.addUnlisted(text[:end], w.withText(text[end+1:]), true)
	}
	r.applyUnlisted(w)
	return mayTakeNext || end < 0 && w.at+1 == r.next && len(text) > 2
}

// findOption looks in the current row, in those that it shares, and then in the rows above it.
func (r *reading) findOption(name string) (*Option, listing) {
	option, listed := r.searchOptions(func(names string) string { return spellingsOf(names, name) })
	if option != nil {
		return option, listed
	}
	switch root := r.rows[0]; {
	case root.Style == WholeWords && strings.HasPrefix(name, "--"):
		return r.searchOptions(func(names string) string { return spellingsOf(names, name[1:]) })
	case root.Style == PowerShellStyle, r.mayBeShortened(name):
		option, listed = r.searchOptions(func(names string) string { return spellingsStarting(names, name) })
		listed.routine = false
	}
	return option, listed
}

func (r *reading) mayBeShortened(name string) bool {
	return r.rows[0].Abbreviates && len(name) > 2 && name[1] == '-'
}

func (r *reading) searchOptions(find func(names string) string) (*Option, listing) {
	for depth, row := range slices.Backward(r.rows) {
		if r.passedOn {
			return searchRow(row.PassesOn, find)
		}
		if depth < len(r.rows)-1 && row.LocalOptions {
			break
		}
		if option, listed := searchRow(row, find); option != nil {
			return option, listed
		}
	}
	if len(r.operands) > 0 {
		return searchRow(r.row.PassesOn, find)
	}
	return nil, listing{}
}

// plainSwitch describes the options that a row lists only as its DryRun.
var plainSwitch Option

func searchRow(own *Program, find func(names string) string) (*Option, listing) {
	for row := own; row != nil; row = row.Shares {
		for i := range row.RoutineOptions {
			if spellings := find(row.RoutineOptions[i].Names); spellings != "" {
				return &row.RoutineOptions[i], listing{spellings: spellings, routine: true}
			}
		}
		for i := range row.OtherOptions {
			if spellings := find(row.OtherOptions[i].Names); spellings != "" {
				return &row.OtherOptions[i], listing{spellings: spellings}
			}
		}
	}
	if own != nil {
		if spellings := find(own.DryRun); spellings != "" {
			return &plainSwitch, listing{spellings: spellings}
		}
	}
	return nil, listing{}
}

// addOption records an option that a row lists, and takes its value from the next word if it needs one.
func (r *reading) addOption(option *Option, listed listing, name string, value placedWord, hasValue bool) {
	r.routineIf(listed.routine)
	switch {
	case option.Value == 0:
		r.routineIf(!hasValue || value.Text == "true" || value.Text == "false")
	case !hasValue && r.takesNextWord(option):
		if option.NameFirst && r.next+1 < len(r.words) {
			r.next++
		}
		value, hasValue = placedWord{r.words[r.next], r.next}, true
		r.next++
		// The program might take such a value for an option, and a pattern may give several words.
		r.routineIf(!value.Glob && (option.AllowsDash || !looksLikeOption(value.Text) || isNumber(value.Text[1:])))
	case !hasValue:
		r.routineIf(option.Optional)
	}
	// A shortened name may be meant for an option that the row does not list.
	shortened := r.mayBeShortened(name) && spellingsOf(listed.spellings, name) == ""
	parsed := facts.Option{Name: name, Spellings: listed.spellings, HasValue: hasValue, MayBeShortened: shortened}
	if hasValue {
		parsed.Value = value.Word
	}
	r.Options = append(r.Options, parsed)
	r.optionsEnded = r.optionsEnded || option.EndsOptions
	switch {
	case !hasValue || option.Value == 0:
	case option.Value == Command || option.Value == ShellLine:
		r.inner = Operand{Is: option.Value, Exact: true, OneOf: option.OneOf}
		r.words, r.innerAt = slices.Clone(r.words), value.at
		r.words[value.at] = value.Word
	default:
		r.values = append(r.values, optionValue{value, option})
	}
}

func (r *reading) takesNextWord(option *Option) bool {
	if r.next == len(r.words) {
		return false
	}
	return !option.Optional || option.Value == Number && isNumber(r.words[r.next].Text)
}

// addUnlisted records an option that no row lists. Unless it is closed, the next word is guessed to be its value.
func (r *reading) addUnlisted(name string, value placedWord, closed bool) {
	parsed := facts.Option{Name: name, Value: value.Word, HasValue: closed, MayBeShortened: r.mayBeShortened(name)}
	if !closed && r.next < len(r.words) {
		parsed.Value, parsed.HasValue, parsed.ValueGuessed = r.words[r.next], true, true
	}
	r.Options = append(r.Options, parsed)
}

// needsASwitch is for a row that is routine only with one of the switches that it lists first.
func needsASwitch(r *reading) {
	r.routineIf(r.Has(r.row.RoutineOptions[0].Names) &&
		!slices.ContainsFunc(r.words, func(w facts.Word) bool { return strings.HasSuffix(w.Text, "false") }))
}

// usualOutputs name the file that is written, to most programs that have them.
const usualOutputs = "-o -out -output --out --output --outfile --out-file --output-file --outdir --out-dir " +
	"--output-dir --output-directory --log-file --logfile"

// applyUnlisted gives a word of unlisted options the role that the row has for those.
func (r *reading) applyUnlisted(w placedWord) {
	role := r.unlisted()
	r.Routine = false
	r.unknownOption = r.unknownOption || role == Unknown
	if role == Text {
		return
	}
	name, value, attached := strings.Cut(w.Text, "=")
	next := w.withText(value)
	if !attached && w.at+1 < len(r.words) {
		next = placedWord{r.words[w.at+1], w.at + 1}
	}
	if wordlist.Has(usualOutputs, name) && !looksLikeOption(next.Text) {
		r.addEffect(facts.Effect{Access: facts.Write, Path: next.Word, Maybe: true})
	}
	switch {
	case role != Use:
		r.apply(role, w)
	case attached:
		r.apply(Use, next)
	}
}
