package flow

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// loadsEnvironment reports whether a command turns the text that it gets into variables.
func loadsEnvironment(c *facts.Command) bool {
	switch c.Program {
	case "source", "eval", "export":
		return true
	case "":
		return strings.HasPrefix(c.Raw, "export ") || strings.HasPrefix(c.Raw, "declare -x ")
	case "foreach-object":
		block := withoutBlanks(c.Raw)
		return wordlist.AnyWithin("setenvironmentvariable set-item set-content new-item", block) &&
			wordlist.AnyWithin("setenvironmentvariable env:", block) && !wordlist.AnyWithin("write- echo out-", block)
	}
	return false
}

// ShowsAfterLoading reports whether the call may show a secret that this command puts into the environment.
func (t *Tracer) ShowsAfterLoading(s Step) bool {
	if end := len(s.call.Commands) - t.checked; s.at < end {
		t.checked += end - s.at
		t.shown = t.shown || t.showsUpTo(s, end)
	}
	return t.shown || s.isTraced()
}

// showsUpTo checks the commands from s to the one before end.
func (t *Tracer) showsUpTo(s Step, end int) bool {
	for at := s.at; at < end; at++ {
		later := s.step(at)
		// A script prints many settings of its own, so there only a secret's name counts.
		isSecret := func(name string) bool {
			return !IsHarmlessKey(name) && name == strings.ToUpper(name) && (!later.Followed() || SuggestsSecret(name))
		}
		// The variables of a heredoc are not known by name.
		fillsText := later.Program == "cat" && !later.Followed() && later.Stdin.From == nil &&
			strings.Contains(later.Stdin.Text, paths.Variable)
		if t.ShowsVariables(later, isSecret) || fillsText && t.ShowsOutput(later, Secret{Shape: Value}) ||
			printsEnvironment(later.Command) && t.ShowsOutput(later, Secret{Shape: Pairs, Origin: WholeFile}) {
			return true
		}
	}
	return false
}

// isTraced reports whether the call has turned on xtrace, with which the shell prints each assignment.
func (s Step) isTraced() bool {
	if s.Followed() {
		return false
	}
	sure := s.After
	for _, c := range slices.Backward(s.call.Commands[:s.at]) {
		hasRun := c == sure
		if hasRun {
			sure = c.After
		}
		if c.Program != "set" || c.Followed() {
			continue
		}
		if on, isSet := setsTrace(facts.Texts(c.Args)); on || isSet && hasRun {
			return on
		}
	}
	return false
}

// setsTrace reads the arguments of set. Its options end at the first word that is none.
func setsTrace(words []string) (on, isSet bool) {
	for i, word := range words {
		switch isOption := len(word) > 1 && word != "--" && (word[0] == '-' || word[0] == '+'); {
		case i > 0 && strings.HasSuffix(words[i-1], "o") && !isOption:
			if word == "xtrace" {
				on, isSet = words[i-1][0] == '-', true
			}
		case !isOption:
			return on, isSet
		case strings.Contains(word, "x"):
			on, isSet = word[0] == '-', true
		}
	}
	return on, isSet
}

// ShowsEnvironment reports whether a command prints all its variables, and a secret among them may reach the agent.
func (t *Tracer) ShowsEnvironment(s Step) bool {
	return printsEnvironment(s.Command) && t.ShowsOutput(s, Secret{Shape: Pairs})
}

func printsEnvironment(c *facts.Command) bool {
	switch c.Program {
	case "env":
		return !c.Wraps && !c.Has("-i") && !c.ShowsHelp
	case "printenv":
		return len(c.Operands) == 0 && !c.ShowsHelp
	case "set":
		return len(c.Args) == 0
	case "get-childitem", "get-item":
		return wordlist.Has(`env: env:* env:\ env:/`, strings.ToLower(c.Operand(0)))
	case "":
		return wordlist.Has("export export-p declare declare-p declare-x typeset typeset-p", withoutBlanks(c.Raw))
	}
	return c.Code != nil &&
		wordlist.AnyWithin("log(process.env) print(os.environ) print(dict(os.environ))", withoutBlanks(c.Code.Bare))
}

// ShowsVariables reports whether a command shows the value of an inherited variable that isSecret accepts.
func (t *Tracer) ShowsVariables(s Step, isSecret func(name string) bool) bool {
	isInheritedSecret := func(name string) bool { return isSecret(name) && !s.hasSet(name) }
	return slices.ContainsFunc(printedVariables(s.Command), isInheritedSecret) && t.ShowsOutput(s, Secret{Shape: Value})
}

// hasSet reports whether an earlier command gives a variable a value of its own. The lines of an env file do not.
func (s Step) hasSet(name string) bool {
	return slices.ContainsFunc(s.call.Commands[max(s.at-variableReach, 0):s.at], func(c *facts.Command) bool {
		if c.Program == "read" {
			return slices.ContainsFunc(c.Operands, func(o facts.Operand) bool { return o.Text == name })
		}
		return (c.Program == "" || c.Wraps) && !strings.HasPrefix(paths.Base(c.Place.File), ".env") &&
			slices.ContainsFunc(c.Env, func(a facts.Assignment) bool {
				return strings.EqualFold(a.Name, name) && strings.Contains(c.Raw, "=") &&
					!strings.Contains(a.Value.Raw, name)
			})
	})
}

func printedVariables(c *facts.Command) []string {
	var names []string
	switch {
	case c.Program == "printenv":
		return facts.Texts(facts.Words(c.Operands))
	case isPrinter(c) && c.Dialect == facts.Cmd:
		for i, parts := 1, strings.Split(c.Raw, "%"); i < len(parts)-1; i += 2 {
			names = append(names, parts[i])
		}
	case isPrinter(c):
		for _, w := range c.Args {
			// What a substitution does with a variable is the affair of the commands in it.
			if own, _, _ := strings.Cut(w.Raw, "$("); w.Expanded && !strings.HasPrefix(own, "'") {
				names = append(names, variablesShownBy(own)...)
			}
		}
	case wordlist.Has("get-childitem get-item get-content", c.Program):
		if name, ok := strings.CutPrefix(strings.ToUpper(c.Operand(0)), "ENV:"); ok {
			names = append(names, strings.Trim(name, `*\/`))
		}
	case c.Code != nil:
		const openings = "print(os.environ[ print(os.environ.get( print(os.getenv( log(process.env."
		for opening := range strings.FieldsSeq(openings) {
			if _, rest, found := strings.Cut(c.Code.Text, opening); found {
				rest = strings.TrimLeft(rest, `"'`)
				name := facts.LeadingName(rest)
				if after := strings.TrimLeft(rest[len(name):], `"']`); strings.HasPrefix(after, ")") {
					names = append(names, name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name[0] <= '9' })
}

// PrintsVariables reports whether a command prints any variable.
func PrintsVariables(c *facts.Command) bool {
	return printsEnvironment(c) || len(printedVariables(c)) > 0
}
