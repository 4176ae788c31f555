package makefile

import (
	"slices"
	"strings"
)

// expand replaces the references in a text. Once the pass has stopped, what it returns is of no use.
func (m *pass) expand(text string) string {
	start := strings.IndexByte(text, '$')
	if !m.spend(len(text)) || start < 0 {
		return text
	}
	if !m.descend() {
		return ""
	}
	defer m.ascend()
	var b strings.Builder
	for ; start >= 0; start = strings.IndexByte(text, '$') {
		end := referenceEnd(text, start)
		if end > len(text) {
			m.notUnderstood()
			break
		}
		value := m.reference(text[start+1 : end])
		if !m.spend(len(value)) || m.failed {
			return ""
		}
		if b.Len() == 0 && start == 0 && end == len(text) {
			return value
		}
		b.WriteString(text[:start])
		b.WriteString(value)
		text = text[end:]
	}
	b.WriteString(text)
	return b.String()
}

// reference gives the value of what follows a "$".
func (m *pass) reference(text string) string {
	switch {
	case text == "" || text == "$":
		return "$"
	case len(text) == 1:
		return m.value(text)
	}
	inner := text[1 : len(text)-1]
	if name, rest := cutWord(inner); len(name) < len(inner) && !isSpace(inner[0]) {
		if most := maxArguments(name); most > 0 {
			return m.function(name, splitArguments(rest, text[0], most))
		}
	}
	inner = m.expand(inner)
	name, change, _ := strings.Cut(inner, ":")
	from, to, substitutes := strings.Cut(change, "=")
	if !substitutes {
		return m.value(inner)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return m.patsubst(from, to, m.value(name))
}

func splitArguments(text string, opener byte, most int) []string {
	arguments := make([]string, 0, 3)
	for len(arguments) < most-1 {
		argument, rest, found := cutArgument(text, opener)
		if !found {
			break
		}
		arguments, text = append(arguments, argument), rest
	}
	return append(arguments, text)
}

// value gives the expanded value of a variable.
func (m *pass) value(name string) string {
	if value, ok := m.bound(name); ok {
		return value
	}
	v, owner := m.find(name, m.scope)
	var value string
	switch {
	case v == nil:
		value = m.undefined(name)
	case v.inUse > 0 && m.recursions == 0 && !m.isBeingCalled(name):
		m.notUnderstood()
	default:
		value = m.valueOf(name, v, owner)
	}
	if value == "" && m.setElsewhere[name] {
		return nonEmpty
	}
	if value == "" && m.making != nil {
		m.foundEmpty = append(m.foundEmpty, name)
	}
	return value
}

func (m *pass) valueOf(name string, v *variable, owner *scope) string {
	value := v.text()
	if !v.simple {
		outer := m.at
		if v.at.File != "" {
			m.at = v.at
		}
		v.inUse++
		value = m.expand(value)
		v.inUse--
		m.at = outer
	}
	if !v.appends || !m.descend() {
		return value
	}
	defer m.ascend()
	if inherited, from := m.find(name, owner.outer); inherited != nil {
		if first := m.valueOf(name, inherited, from); first != "" && m.spend(len(first)+len(value)) {
			return first + " " + value
		}
	}
	return value
}

// bound gives the value of an automatic variable, or of one that a function sets.
func (m *pass) bound(name string) (string, bool) {
	if name == "" {
		return "", true
	}
	numbered := name[0] >= '0' && name[0] <= '9' && len(name) <= 2
	m.spend(len(m.bindings))
	for _, b := range slices.Backward(m.bindings) {
		if b.name == name {
			return b.value, true
		}
		// A call hides the arguments of the calls around it.
		if numbered && b.name == "0" {
			return "", true
		}
	}
	if len(name) <= 2 && strings.IndexByte("@<^+?*|%", name[0]) >= 0 {
		return m.automatic(name), true
	}
	return "", false
}

func (m *pass) isBeingCalled(name string) bool {
	return slices.Contains(m.bindings, binding{name: "0", value: name})
}

func (m *pass) automatic(name string) string {
	if m.making == nil {
		return ""
	}
	m.usedAutomatic = true
	var words []string
	switch rule := m.making.rule; name[0] {
	case '@':
		words = []string{m.making.name}
	case '*':
		words = []string{rule.stem}
	case '<':
		words = rule.prerequisites[:min(1, len(rule.prerequisites))]
	case '+':
		words = rule.prerequisites
	case '^', '?':
		words = m.withoutRepeats(rule.prerequisites)
	case '|':
		words = m.withoutRepeats(rule.orderOnly)
	}
	text := strings.Join(words, " ")
	switch name[1:] {
	case "D":
		return m.patsubst("%/", "%", m.eachWord(text, dirOf))
	case "F":
		return m.eachWord(text, fileOf)
	}
	return text
}

func (m *pass) withoutRepeats(words []string) []string {
	m.spendTimes(len(words), itemCost)
	seen := make(map[string]bool, len(words))
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		repeated := seen[word]
		seen[word] = true
		return repeated
	})
}
