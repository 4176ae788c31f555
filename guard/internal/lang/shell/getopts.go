package shell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// getopts takes the next option from the script's arguments.
func (r *Reader) getopts(args []facts.Word) outcome {
	if len(args) != 2 || !r.knowsArguments() {
		return outcome{}
	}
	letters, name := args[0].Text, args[1].Text
	options, rest := splitOptions(letters, r.args[1:])
	r.set("OPTIND", number(len(r.args)-len(rest)), false)
	if r.nextOption >= len(options) {
		r.nextOption = 0
		return outcome{status: failed}
	}
	next := options[r.nextOption]
	r.nextOption++
	r.set(name, value{facts.Lit(next.Name)}, false)
	r.set("OPTARG", value{next.Value}, false)
	return outcome{status: succeeded}
}

// splitOptions reads arguments as getopts does, and returns the options as names and values.
func splitOptions(letters string, args []facts.Word) (options []facts.Assignment, rest []facts.Word) {
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-' {
		bundle := args[0].Text[1:]
		if args = args[1:]; bundle == "-" {
			break
		}
		for bundle != "" {
			option := facts.Assignment{Name: bundle[:1]}
			bundle = bundle[1:]
			switch takesValue := strings.Contains(letters, option.Name+":"); {
			case !strings.Contains(letters, option.Name):
				option.Name = "?"
			case takesValue && bundle != "":
				option.Value, bundle = facts.Lit(bundle), ""
			case takesValue && len(args) > 0:
				option.Value, args = args[0], args[1:]
			}
			options = append(options, option)
		}
	}
	return options, args
}

// knowsArguments reports whether the number of the script's arguments is known, and which are options.
func (r *Reader) knowsArguments() bool {
	for _, w := range r.args {
		if w.Split || w.Glob || w.FromItem() {
			return false
		}
	}
	return len(r.args) > 0
}
