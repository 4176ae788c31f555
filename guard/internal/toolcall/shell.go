package toolcall

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// shellTool is the shape of a tool that runs commands.
type shellTool struct {
	// keys are the arguments that may hold the command. All are judged.
	keys    []string
	dialect facts.Dialect
	sniff   bool
	// keystrokes go to a program that is already running.
	keystrokes bool
	mayBeBlank bool
}

var (
	commandKeys   = []string{"command", "cmd", "commands", "CommandLine"}
	keystrokeKeys = []string{"chars"}
)

func shellToolNamed(name string) (shellTool, bool) {
	switch name {
	case "bash", "terminal":
		return shellTool{keys: commandKeys}, true
	case "monitor":
		return shellTool{keys: commandKeys, mayBeBlank: true}, true
	case "powershell", "pwsh":
		return shellTool{keys: commandKeys, dialect: facts.PowerShell}, true
	case "exec_command", "exec", "shell", "shell_command", "shell_call", "local_shell", "local_shell_call", "container.exec",
		"run_shell_command", "run_terminal_command", "run_terminal_cmd", "run_command", "execute_command", "execute_bash":
		return shellTool{keys: commandKeys, sniff: true}, true
	case "write_stdin":
		return shellTool{keys: keystrokeKeys, sniff: true, keystrokes: true, mayBeBlank: true}, true
	}
	return shellTool{}, false
}

const (
	workdirKeys = "workdir cwd Cwd working_directory dir_path directory"
	// inertKeys change neither what runs nor with what rights.
	inertKeys = "description timeout timeout_ms yield_time_ms max_output_tokens max_output_length tty login type run_in_background"
)

func (r *reader) readShell(tool shellTool, input rawjson.Value) {
	r.Kind, r.MayBeBlank, r.Unsure = facts.ShellTool, tool.mayBeBlank, tool.keystrokes
	if !input.IsObject() {
		r.addCommand("", input)
	}
	members := r.members(input)
	if i := slices.IndexFunc(members, func(m member) bool { return m.key == "action" && m.value.IsObject() }); i >= 0 {
		action := r.members(members[i].value)
		members = append(slices.Delete(members, i, i+1), action...)
	}
	for _, m := range members {
		switch {
		case slices.Contains(tool.keys, m.key):
			r.addCommand(m.key, m.value)
		case !m.value.Present() || isEmpty(m.value):
		case wordlist.Has(workdirKeys, m.key) && m.value.IsString():
			r.Unsure = r.Unsure || r.Workdir != ""
			r.Workdir = r.path(m.value)
		case m.key == "shell":
			r.chooseShell(&tool, m.value.Text())
		default:
			r.Unsure = r.Unsure || !wordlist.Has(inertKeys, m.key)
			r.walk(m.key, m.value, 1, ignore)
		}
	}
	for i := range r.Scripts {
		s := &r.Scripts[i]
		s.Dialect, s.Sniff = tool.dialect, tool.sniff
		if tool.keystrokes {
			s.Source = typed(s.Source)
		}
	}
}

func isEmpty(v rawjson.Value) bool {
	return wordlist.Has(`"" false {} []`, string(v))
}

func (r *reader) chooseShell(tool *shellTool, shell string) {
	program := facts.ProgramName(shell)
	switch {
	case !tool.sniff:
		// This tool has no such argument, so its own shell runs the command.
		r.Unsure = true
	case program == "pwsh" || program == "powershell":
		tool.dialect, tool.sniff = facts.PowerShell, false
	case program == "cmd":
		tool.dialect, tool.sniff = facts.Cmd, false
	case wordlist.Has("sh bash zsh dash", program):
		tool.sniff = false
	default:
		r.Unsure = true
	}
	if dir := strings.TrimSuffix(shell, program); dir != "" && !wordlist.Has("/bin/ /usr/bin/", dir) {
		r.Unsure = true
	}
}

func (r *reader) addCommand(key string, v rawjson.Value) {
	if v.IsString() {
		r.Scripts = append(r.Scripts, Script{Source: v.Text()})
		return
	}
	var words []string
	for _, element := range r.elements(v) {
		if !element.IsString() {
			r.fail(facts.InvalidInput)
		}
		words = append(words, element.Text())
	}
	switch {
	case key == "commands":
		for _, line := range words {
			r.Scripts = append(r.Scripts, Script{Source: line})
		}
	case len(words) == 1:
		// Some clients hand a lone element to a shell.
		r.Scripts, r.Unsure = append(r.Scripts, Script{Source: words[0]}), true
	case len(words) > 1:
		r.Scripts = append(r.Scripts, Script{Source: strings.Join(words, " "), Argv: words})
	}
}

// typed gives the lines that a terminal would make of keystrokes.
func typed(keys string) string {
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
