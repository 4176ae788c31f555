package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Keys as they are spelled on the wire. A call with any other key is read, but not cleared.
const (
	clearableKeys = "command cmd commands CommandLine action workdir cwd Cwd working_directory dir_path directory"
	// inertKeys change neither what runs nor with what rights.
	inertKeys = `description timeout timeout_ms yield_time_ms max_output_tokens max_output_length tty login type
		run_in_background initial_wait justification prefix_rule`
	// defaultArguments spell out what a tool does anyway.
	defaultArguments = `sandbox_permissions="use_default" mode="sync"`
)

// Squeezed keys.
const (
	workdirKeys = `workdir cwd cd chdir workingdir workingdirectory workingfolder workdirectory currentdir
		currentdirectory currentworkingdirectory execdir rundir`
	// placeKeys name the working directory only beside a command.
	placeKeys    = "dir directory dirpath directorypath folder path"
	argumentKeys = "args arguments"
	// envelopeKeys hold an object, or a list of them, with more of the tool's own arguments.
	envelopeKeys = "action actionjson args arguments input params parameters request options task tasks step steps"
	// restartKeys, when true, give a shell tool something to do without a command.
	restartKeys = "restart reset isinput"
)

func (r *reader) readShell(input rawjson.Value) {
	r.Kind = facts.ShellTool
	r.MayBeBlank = !r.needsCommand || r.tool.commandOptional
	switch {
	case input.IsObject():
		r.readArguments(r.members(input), 1)
	case r.tool.listsLines:
		r.addCommands("commands", input, nil, 0)
	default:
		r.addCommands("command", input, nil, 0)
	}
	r.MayBeBlank = r.MayBeBlank || r.tool.polls && len(r.Scripts) > 0
	for i := range r.Scripts {
		s := &r.Scripts[i]
		s.Dialect, s.Sniff = r.tool.dialect, !r.tool.fixedShell
		if r.tool.keystrokes {
			s.Source = typed(s.Source)
		}
	}
}

// readArguments reads an object that may hold commands: a tool's input, an envelope in it, or an entry of a list.
func (r *reader) readArguments(members []member, depth int) {
	if depth >= facts.MaxInputDepth {
		r.fail(facts.InputDepth)
		return
	}
	r.budget.Spend(workPerKey * len(members))
	arguments := find(members, argumentKeys)
	if find(members, "subcommand").Present() {
		// The tool wraps one program, and its command is a verb of that program.
		arguments = nil
	}
	hasCommand := r.needsCommand || find(members, r.tool.commandKeys).Present()
	for _, m := range members {
		switch key := squeeze(m.key); {
		case !m.value.Present() || wordlist.Has("false {} []", string(m.value)):
			continue
		case wordlist.Has(r.tool.commandKeys, key):
			r.addCommands(key, m.value, arguments, depth)
			// The arguments belong to one command, however many keys there are.
			arguments = nil
		case string(m.value) == `""`, m.value.IsString() && wordlist.Has(defaultArguments, m.key+"="+string(m.value)):
			continue
		case wordlist.Has(envelopeKeys, key) && !m.value.IsString():
			r.readEnvelope(m, depth)
		case m.key == "shell" && r.tool.kind == facts.ShellTool:
			r.chooseShell(m.value.Text())
			continue
		case wordlist.Has(restartKeys, key) && m.value.IsTrue():
			r.MayBeBlank = true
		case m.value.IsString() && (wordlist.Has(workdirKeys, key) || hasCommand && wordlist.Has(placeKeys, key)):
			r.Unsure = r.Unsure || len(r.Workdirs) > 0
			r.Workdirs = append(r.Workdirs, r.path(m.value))
			if !wordlist.Has(workdirKeys, key) {
				r.readData(m, depth)
			}
		default:
			r.Unsure = r.Unsure || !wordlist.Has(inertKeys, m.key)
			r.readData(m, depth)
			continue
		}
		r.Unsure = r.Unsure || !wordlist.Has(clearableKeys, m.key)
	}
}

func (r *reader) readEnvelope(m member, depth int) {
	if m.value.IsObject() {
		r.readArguments(r.members(m.value), depth+1)
		return
	}
	r.Unsure = true
	for _, element := range r.elements(m.value) {
		if element.IsObject() {
			r.readArguments(r.members(element), depth+1)
		} else {
			r.readData(member{m.key, element}, depth+1)
		}
	}
}

// readData looks for paths in an argument that is no command. A tool that is surely a shell has none.
func (r *reader) readData(m member, depth int) {
	if r.needsCommand {
		r.walk(m.key, m.value, depth, ignore)
		return
	}
	mentions := r.mentions
	r.walk(m.key, m.value, depth, r.readString)
	if wordlist.Has(conditionKeys+" filters match selector document documents record records rows", squeeze(m.key)) {
		// In a filter or a stored record, "command" is the name of a field.
		r.mentions = mentions
	}
}

func (r *reader) chooseShell(shell string) {
	program := facts.ProgramName(shell)
	switch {
	case r.tool.fixedShell:
		// This tool has no such argument, so its own shell runs the command.
		r.Unsure = true
	case program == "pwsh" || program == "powershell":
		r.tool.dialect, r.tool.fixedShell = facts.PowerShell, true
	case program == "cmd":
		r.tool.dialect, r.tool.fixedShell = facts.Cmd, true
	case wordlist.Has("sh bash zsh dash", program):
		r.tool.fixedShell = true
	default:
		r.Unsure = true
	}
	if dir := strings.TrimSuffix(shell, program); dir != "" && !wordlist.Has("/bin/ /usr/bin/", dir) {
		r.Unsure = true
	}
}

// addCommands reads the value of a command key: a line, the words of one command, an object, or a list of these.
func (r *reader) addCommands(key string, v, arguments rawjson.Value, depth int) {
	if key == "commands" && r.tool.listsLines {
		v = unquoteJSON(v)
	}
	switch {
	case v.IsString():
		r.addLine(v.Text(), arguments)
	case v.IsObject():
		r.addEntry(v, depth)
	case key == "commands" || key == "cmds" || r.tool.kind != facts.ShellTool && listsLines(texts(v)):
		for _, element := range r.elements(v) {
			if !element.IsString() && !element.IsObject() && !element.IsArray() {
				r.unreadable()
			}
			r.Unsure = r.Unsure || !element.IsString()
			r.addCommands("command", element, nil, depth+1)
		}
	default:
		r.addWords(r.words(v, depth))
	}
}

// addEntry reads an object such as {"command": "git", "args": ["status"]}.
func (r *reader) addEntry(entry rawjson.Value, depth int) {
	r.Unsure = true
	keys, before := r.tool.commandKeys, len(r.Scripts)
	r.tool.commandKeys = guessedCommandKeys + " program executable"
	r.readArguments(r.members(entry), depth+1)
	r.tool.commandKeys = keys
	if len(r.Scripts) == before {
		r.unreadable()
	}
}

// words returns the strings of a list. An object in it is read as a command of its own.
func (r *reader) words(list rawjson.Value, depth int) []string {
	var words []string
	for _, element := range r.elements(list) {
		switch {
		case element.IsString():
			words = append(words, element.Text())
		case element.IsObject():
			r.addEntry(element, depth+1)
		default:
			r.unreadable()
		}
	}
	return words
}

// arguments returns the words of a list such as ["-s", 0, "log"].
func (r *reader) arguments(list rawjson.Value) []string {
	var words []string
	for _, element := range r.elements(list) {
		if element.IsString() {
			words = append(words, element.Text())
		} else if !element.IsObject() {
			words = append(words, string(element))
		}
	}
	return words
}

// unreadable refuses a shell's command that has no known form. Another tool may mean anything by it.
func (r *reader) unreadable() {
	if r.needsCommand {
		r.fail(facts.InvalidInput)
	}
}

// addLine adds a command, with the arguments that the call gives beside it.
func (r *reader) addLine(line string, arguments rawjson.Value) {
	words := r.arguments(arguments)
	isProgram := !strings.ContainsAny(line, " \t\n;&|<>$`")
	// A shell that takes no such argument runs the line alone.
	if len(words) == 0 && !arguments.IsString() || r.needsCommand && (r.tool.fixedShell || !isProgram) {
		r.Scripts = append(r.Scripts, Script{Source: line})
	}
	switch {
	case arguments.IsString():
		r.Scripts = append(r.Scripts, Script{Source: line + " " + arguments.Text()})
	case len(words) == 0:
	case isProgram:
		r.addWords(append([]string{line}, words...))
	default:
		for i, word := range words {
			words[i] = facts.Quote(word)
		}
		r.Scripts = append(r.Scripts, Script{Source: line + " " + strings.Join(words, " ")})
	}
}

// listsLines tells a list of command lines from the words of one command.
func listsLines(items []string) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item string) bool { return !strings.Contains(item, " ") })
}

func (r *reader) addWords(words []string) {
	switch {
	case len(words) == 1:
		// Some clients hand a lone element to a shell.
		r.Scripts, r.Unsure = append(r.Scripts, Script{Source: words[0]}), true
	case len(words) > 1:
		r.Scripts = append(r.Scripts, Script{Source: strings.Join(words, " "), Argv: words})
	}
}

// typed gives the lines that a terminal would make of keystrokes.
func typed(keys string) string {
	// Copilot's tools spell the Enter key out.
	keys = strings.ReplaceAll(keys, "{enter}", "\n")
	const backspace, del, tab = 0x08, 0x7f, '\t'
	line := make([]byte, 0, len(keys))
	for _, c := range []byte(keys) {
		switch {
		case c == backspace || c == del:
			if n := len(line); n > 0 && line[n-1] != '\n' {
				line = line[:n-1]
			}
		case c < ' ' && c != tab:
			// Enter, and the control keys that abandon a line, all start a new one.
			line = append(line, '\n')
		default:
			line = append(line, c)
		}
	}
	return string(line)
}
