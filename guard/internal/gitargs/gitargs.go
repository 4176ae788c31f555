// Package gitargs reads what comes before git's subcommand.
package gitargs

import (
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const valuedGlobals = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source"

// Line is a git command line in its three parts.
type Line struct {
	Globals []facts.Word
	// Sub is empty when there is no subcommand.
	Sub  facts.Word
	Args []facts.Word
}

// Split allocates nothing, so each rule can afford to call it.
func Split(args []facts.Word) Line {
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case !strings.HasPrefix(text, "-"):
			// On a file system that ignores case, git finds git-RESET too.
			sub := args[i]
			sub.Text = strings.ToLower(text)
			return Line{args[:i], sub, args[i+1:]}
		case wordlist.Has(valuedGlobals, text):
			i++
		}
	}
	return Line{Globals: args}
}

// Options parses the global options.
func (l Line) Options() argv.Args { return argv.Syntax{Valued: valuedGlobals}.Parse(l.Globals) }

// Setting is one configuration value. Key is in lower case.
type Setting struct{ Key, Value string }

// Settings lists what the call itself configures, the strongest last.
func Settings(c *facts.Command) []Setting {
	settings := environmentSettings(c)
	for _, o := range Split(c.Args).Options().Options {
		key, value, _ := strings.Cut(o.Value.Text, "=")
		switch o.Name {
		case "-c":
		case "--config-env":
			value = valueOf(c, value)
		default:
			continue
		}
		settings = append(settings, Setting{strings.ToLower(key), value})
	}
	return settings
}

func valueOf(c *facts.Command, variable string) string {
	if value, ok := c.Getenv(variable); ok {
		return value.Text
	}
	return paths.Variable
}

func environmentSettings(c *facts.Command) []Setting {
	var settings []Setting
	if _, ok := c.Getenv("GIT_CONFIG_COUNT"); ok {
		const mostSettings = 64
		for i := range mostSettings {
			key, ok := c.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
			if !ok {
				break
			}
			settings = append(settings, Setting{strings.ToLower(key.Text), valueOf(c, "GIT_CONFIG_VALUE_"+strconv.Itoa(i))})
		}
	}
	if parameters, ok := c.Getenv("GIT_CONFIG_PARAMETERS"); ok {
		// Git writes each as 'key=value' or as 'key'='value'.
		for entry := range strings.SplitSeq(parameters.Text, "' '") {
			key, value, _ := strings.Cut(strings.ReplaceAll(entry, "'", ""), "=")
			settings = append(settings, Setting{strings.ToLower(strings.TrimSpace(key)), value})
		}
	}
	return settings
}

// Alias returns what the call itself defines its subcommand to mean.
func Alias(c *facts.Command) (expansion string, ok bool) {
	line := Split(c.Args)
	if len(line.Globals)+len(c.Env)+len(c.Exported) == 0 {
		return "", false
	}
	key := "alias." + strings.ToLower(line.Sub.Text)
	for _, s := range Settings(c) {
		if s.Key == key {
			expansion, ok = s.Value, true
		}
	}
	return expansion, ok
}
