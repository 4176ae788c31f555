package rules

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// A form is a program's name followed by terms, with spaces between them:
//
//	volume rm     the leading operands, in this order and in any letter case
//	rm|remove     either spelling; programs and options take alternatives too
//	delete-*      a star stands for any text, so "*" alone is any one operand
//	...           any number of operands, short of a verb that only reads or adds
//	--force       an option that must be present, anywhere
//	--mode=full   the same, with this value
//	!--local      an option that must be absent
//
// A program and an option may have any of the spellings that the program table gives them.
// An operand that follows an option which the table does not list may be its value, and both
// readings are tried.

const anyOperands = "..."

const harmlessVerbs = `add call copy cp create describe download exec execute find get help info invoke list ls output
	plan publish read set show ssh status tail update upload view`

func cutForm(line string) (programs, terms string) {
	programs, terms, _ = strings.Cut(strings.TrimSpace(line), " ")
	return programs, terms
}

// fitsAny reports whether one of the forms fits, and passes when, which may be nil.
func (m *match) fitsAny(forms string, when func(*match) bool) bool {
	const workPerFormByte = 2
	m.x.Paths.Work.Spend(workPerFormByte * len(forms))
	for line := range strings.Lines(forms) {
		// Most lines are about other programs, and this passes over them cheaply.
		if !strings.Contains(line, m.Program) && !strings.Contains(line, "*") {
			continue
		}
		programs, terms := cutForm(line)
		if oneOf(programs, m.Program) && m.fits(terms) && (when == nil || when(m)) {
			return true
		}
	}
	return false
}

// fits also sets m.rest to the operands after those that the form names.
func (m *match) fits(terms string) bool {
	const workPerForm, workPerOperand = 150, 40
	m.x.Paths.Work.Spend(workPerForm + workPerOperand*(len(m.Operands)+len(m.Options)))
	steps := make([]string, 0, 8)
	for term := range strings.FieldsSeq(terms) {
		switch term[0] {
		case '!':
			if m.has(term[1:]) {
				return false
			}
		case '-':
			if !m.has(term) {
				return false
			}
		default:
			steps = append(steps, term)
		}
	}
	// One word among an unknown program's arguments, as in "last reboot", proves nothing.
	if m.Guessed && len(steps) == 0 && len(m.Args) == 0 {
		return false
	}
	used, ok := m.follow(steps)
	m.rest = m.Operands[used:]
	return ok
}

// follow tries every reading at once: bit i of reached says that some reading
// of the operands so far has passed i steps.
func (m *match) follow(steps []string) (used int, ok bool) {
	for reached := uint(1); reached != 0; used++ {
		for i, step := range steps {
			if step == anyOperands && reached&(1<<i) != 0 {
				reached |= 1 << (i + 1)
			}
		}
		if ok = reached&(1<<len(steps)) != 0; ok || used == len(m.Operands) {
			return used, ok
		}
		text, next := m.Operands[used].Text, uint(0)
		if m.Operands[used].MayBeValue {
			next = reached
		}
		for i, step := range steps {
			switch {
			case reached&(1<<i) == 0:
			case step == anyOperands:
				if !wordlist.Has(harmlessVerbs, text) {
					next |= 1 << i
				}
			case oneOf(step, text):
				next |= 1 << (i + 1)
			}
		}
		reached = next
	}
	return 0, false
}
