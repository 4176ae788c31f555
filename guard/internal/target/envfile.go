package target

import (
	"cmp"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

const (
	// A longer value is unknown. No address is that long.
	maxValueBytes = 2048
	// These bound the references to other variables in one value.
	maxReferences, deepestReference = 8, 2
)

// parseEnvFile reads lines of NAME=value, of which the last counts.
func parseEnvFile(text string) map[string]string {
	values, text := map[string]string{}, strings.ReplaceAll(text, "\r", "\n")
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		name, value, assigns := strings.Cut(line, "=")
		name = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(name), "export "))
		if value = strings.TrimLeft(value, " \t"); !assigns || strings.HasPrefix(name, "#") {
			text = rest
			continue
		}
		if quoted, after, ok := cutQuoted(text[len(line)-len(value):]); ok {
			values[name] = quoted
			_, text, _ = strings.Cut(after, "\n")
			continue
		}
		value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " #")
		values[name], text = strings.TrimSpace(value), rest
	}
	return values
}

// cutQuoted takes a string from the start of text. It may span lines, as a key does.
func cutQuoted(text string) (quoted, rest string, ok bool) {
	if strings.IndexAny(text[:min(len(text), 1)], "\"'`") != 0 {
		return "", text, false
	}
	return strings.Cut(text[1:], text[:1])
}

// parseINI reads "key = value" under "[section]", as "section.key".
func parseINI(text string) map[string]string {
	values, section := map[string]string{}, ""
	for line := range strings.Lines(text) {
		if name, opens := strings.CutPrefix(strings.TrimSpace(line), "["); opens {
			section, _, _ = strings.Cut(name[:min(len(name), maxValueBytes/16)], "]")
		} else if key, value, ok := strings.Cut(line, "="); ok {
			values[section+"."+strings.TrimSpace(key)] = strings.Trim(value, " \t\n\"'")
		}
	}
	return values
}

// expand fills in $NAME, ${NAME} and ${NAME:-default}. What it cannot fill in is unknown.
func (s *search) expand(v value, depth int) value {
	if len(v.text) > maxValueBytes {
		v.text = paths.Variable
	}
	rest := v.text
	v.text, v.spelling = "", variablesIn(rest)
	for range maxReferences {
		before, after, found := strings.Cut(rest, "$")
		if !found || depth >= deepestReference {
			break
		}
		name, fallback := facts.LeadingName(after), paths.Variable
		rest = after[len(name):]
		if braced, ok := strings.CutPrefix(after, "{"); ok {
			braced, rest, _ = strings.Cut(braced, "}")
			name = facts.LeadingName(braced)
			if given, ok := strings.CutPrefix(strings.TrimPrefix(braced[len(name):], ":"), "-"); ok {
				fallback = given
			}
		}
		inner := s.lookUp(name, depth+1)
		if inner.text == "" {
			inner.text = fallback
		}
		v.text, v.unsure = v.text+before+inner.text, v.unsure || inner.unsure
	}
	v.text += strings.ReplaceAll(rest, "$", paths.Variable)
	return v
}

// variablesIn gives the names of the variables in source text, with spaces between them.
func variablesIn(source string) string {
	var names []string
	for _, part := range strings.Split(source, "$")[1:] {
		names = append(names, facts.LeadingName(strings.TrimPrefix(strings.TrimPrefix(part, "{"), "env:")))
	}
	return strings.Join(names, " ")
}

// setByPowerShell finds each `$env:NAME = 'value'`. Any other kind of value is unknown.
func setByPowerShell(source string) map[string]string {
	values := map[string]string{}
	for _, part := range strings.Split(strings.ReplaceAll(source, "$Env:", "$env:"), "$env:")[1:] {
		name := facts.LeadingName(part)
		if assigned, ok := strings.CutPrefix(strings.TrimLeft(part[len(name):], " "), "="); ok {
			text, _, _ := cutQuoted(strings.TrimLeft(assigned, " "))
			values[strings.ToUpper(name)] = cmp.Or(text, paths.Variable)
		}
	}
	return values
}
