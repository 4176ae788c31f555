package clearing

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// syntax is the allow-list of a program's options. An option that it does not
// name, an abbreviation included, ends the proof.
type syntax struct {
	// letters are the short options that take no value; '#' stands for any digit.
	letters string
	// options are the others, separated by white space. A last character gives
	// the kind of value, and none means a switch:
	//
	//	=  text that the program neither opens nor runs
	//	:  a plain name or number, which cannot be a path
	//	?  the same, but optional and only after an equals sign
	//	<  a path that is read
	//	>  a file that is written
	//	/  a directory that is written into
	options string
	// whole says that "-abc" is one option, never three.
	whole bool
}

const valueKinds = "=:?<>/"

type option struct{ name, value string }

// arguments is a command line that fits a syntax.
type arguments struct {
	options  []option
	operands []string
}

func (a arguments) has(names string) bool {
	for _, o := range a.options {
		if listed(names, o.name) {
			return true
		}
	}
	return false
}

func (a arguments) values(names string) []string {
	var values []string
	for _, o := range a.options {
		if listed(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// kind finds an option, and is ' ' for a switch.
func (s syntax) kind(name string) (byte, bool) {
	for from := 0; ; {
		i := strings.Index(s.options[from:], name)
		if i < 0 {
			return 0, false
		}
		start, end := from+i, from+i+len(name)
		from = end
		if start > 0 && !endsItem(s.options, start-1) {
			continue
		}
		if endsItem(s.options, end) {
			return ' ', strings.IndexByte(valueKinds, name[len(name)-1]) < 0
		}
		if strings.IndexByte(valueKinds, s.options[end]) >= 0 && endsItem(s.options, end+1) {
			return s.options[end], true
		}
	}
}

// parse proves the options of a command line, and leaves its operands to the caller.
func (p *proof) parse(s syntax, args []string) (arguments, bool) {
	var a arguments
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			a.operands = append(a.operands, args...)
			break
		}
		if !isOption(arg) {
			a.operands = append(a.operands, arg)
			continue
		}
		var ok bool
		if args, ok = p.option(s, arg, args, &a); !ok {
			return a, false
		}
	}
	return a, true
}

// leading is parse for a program whose options end at its first operand.
func (p *proof) leading(s syntax, args []string) (arguments, bool) {
	var a arguments
	for len(args) > 0 && isOption(args[0]) {
		var ok bool
		if args, ok = p.option(s, args[0], args[1:], &a); !ok {
			return a, false
		}
	}
	a.operands = args
	return a, true
}

func (p *proof) option(s syntax, arg string, rest []string, a *arguments) ([]string, bool) {
	name, value, attached := strings.Cut(arg, "=")
	if name == "-" || name == "--" {
		return nil, false
	}
	if kind, found := s.kind(name); found && (s.whole || len(name) > 2 || !attached) {
		return p.optionValue(option{name, value}, kind, attached, rest, a)
	}
	if s.whole || arg[1] == '-' {
		return nil, false
	}
	for i := 1; i < len(arg); i++ {
		letter := arg[i]
		if '0' <= letter && letter <= '9' && strings.Contains(s.letters, "#") {
			continue
		}
		name := "-" + arg[i:i+1]
		if letter != '#' && strings.IndexByte(s.letters, letter) >= 0 {
			a.options = append(a.options, option{name: name})
			continue
		}
		kind, found := s.kind(name)
		if !found || kind == ' ' {
			return nil, false
		}
		// Some programs drop an equals sign here and others keep it.
		if value = arg[i+1:]; strings.HasPrefix(value, "=") && kind != '=' {
			return nil, false
		}
		return p.optionValue(option{name, value}, kind, value != "", rest, a)
	}
	return rest, true
}

func (p *proof) optionValue(o option, kind byte, attached bool, rest []string, a *arguments) ([]string, bool) {
	if !attached && kind != ' ' && kind != '?' {
		// A value that looks like an option might be taken for one.
		if len(rest) == 0 || isOption(rest[0]) && !isNumber(rest[0][1:]) || p.isGlob(rest[0]) {
			return nil, false
		}
		o.value, rest = rest[0], rest[1:]
	}
	a.options = append(a.options, o)
	switch kind {
	case '=':
		return rest, true
	case '<':
		return rest, p.reads(o.value)
	case '>':
		return rest, p.writes(o.value)
	case '/':
		return rest, p.writesInto(o.value)
	case ' ':
		return rest, !attached || o.value == "true" || o.value == "false"
	}
	return rest, isPlainName(o.value)
}

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isPlainName rules out paths, scripts and response files.
func isPlainName(s string) bool {
	for i := range len(s) {
		c := s[i]
		isVersionDot := c == '.' && i > 0 && isNumber(s[i-1:i])
		if !facts.IsNameByte(c) && !isVersionDot && strings.IndexByte("-+,:% ", c) < 0 {
			return false
		}
	}
	return true
}

// listed is argv.In, whose package name is taken here by argument vectors.
func listed(list, item string) bool { return wordlist.Has(list, item) }

func endsItem(list string, i int) bool { return i == len(list) || list[i] <= ' ' }

func every(items []string, holds func(string) bool) bool {
	for _, item := range items {
		if !holds(item) {
			return false
		}
	}
	return true
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
