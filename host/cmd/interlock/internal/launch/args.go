package launch

import (
	"slices"
	"strings"
)

// option is one use of a flag that takes a value: command[start:end].
type option struct {
	value      string
	start, end int
}

// flagsOf stops at "--", after which everything is a prompt.
func flagsOf(command []string) []string {
	if i := slices.Index(command, "--"); i >= 0 {
		return command[:i]
	}
	return command
}

// options finds "--name value", "--name=value" and, for a short name, "-nvalue".
func options(command []string, names ...string) []option {
	var found []option
	flags := flagsOf(command)
	for i := 1; i < len(flags); i++ {
		for _, name := range names {
			rest, matches := strings.CutPrefix(flags[i], name)
			switch {
			case !matches:
				continue
			case rest == "" && i+1 < len(flags):
				found = append(found, option{flags[i+1], i, i + 2})
				i++
			case strings.HasPrefix(rest, "=") || rest != "" && len(name) == len("-n"):
				found = append(found, option{strings.TrimPrefix(rest, "="), i, i + 1})
			}
			break
		}
	}
	return found
}

func lastOption(command []string, names ...string) (option, bool) {
	found := options(command, names...)
	if len(found) == 0 {
		return option{}, false
	}
	return found[len(found)-1], true
}

// firstFlag returns the first of names that the command holds, or "".
func firstFlag(command []string, names ...string) string {
	for _, argument := range flagsOf(command) {
		if name, _, _ := strings.Cut(argument, "="); slices.Contains(names, name) {
			return name
		}
	}
	return ""
}
