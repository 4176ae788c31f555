package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// machineQueries show the state of this machine: its processes, ports and memory.
var machineQueries = []Program{{
	Names: "ps", Routine: true,
	RoutineOptions: []Option{
		{Names: "-A -a -e -f -F -l -u -w -x -H --forest --no-headers"},
		{Names: "--sort", Value: Name},
		{Names: "-p|--pid --ppid", Value: Name, Accepts: areProcessIDs},
		{Names: "-o", Value: Text, Accepts: areProcessColumns},
	},
	// Among the options without a dash, "e" shows each environment.
	Operands: []Operand{{Is: Unknown, Accepts: func(word string) bool {
		return isNumber(word) || word != "" && strings.Trim(word, "auxwfr") == ""
	}}},
	Refine: func(r *reading) {
		// What procps cannot read in the usual way it reads again without the dashes, as it does "-ex".
		mayBeReadAgain := len(r.operands) > 0 || r.Has("-x -u -p --ppid") || r.Has("-o") && r.Has("-f -F -l")
		r.routineIf(!r.Has("-e") || !mayBeReadAgain)
	},
}, {
	Names: "pgrep", Routine: true, Operands: anyText, Unlisted: Text,
	RoutineOptions: []Option{{Names: "-a -c -f -i -l -n -o -x"}, {Names: "-P -u -U", Value: Name}},
}, {
	Names: "lsof", Routine: true,
	RoutineOptions: []Option{
		{Names: "-a -n -P -t -w"},
		{Names: "-i -s", Value: Name, Optional: true},
		{Names: "-p -c -u", Value: Name},
	},
	Operands: []Operand{{Is: Unknown, Repeats: true, If: "-i", Accepts: func(address string) bool {
		return facts.IsPlainName(address) && !strings.Contains(address, "+")
	}}},
}, {
	Names: "ss netstat", Routine: true, RoutineOptions: []Option{{Names: "-a -l -n -p -t -u -v -4 -6"}},
}, {
	Names: "free", Routine: true, RoutineOptions: []Option{{Names: "-b -g -h -k -m -t"}},
}, {
	Names: "lscpu vm_stat sw_vers lsb_release locale groups tty who pstree nvidia-smi", Routine: true,
	RoutineOptions: []Option{{Names: "-a"}},
}, {
	Names: "printenv", Routine: true,
	Operands: []Operand{{Is: Unknown, Repeats: true, Required: true, OneOf: `PATH HOME PWD SHELL USER LANG TERM TMPDIR
		CI NODE_ENV VIRTUAL_ENV JAVA_HOME GOPATH PYTHONPATH`}},
}, {
	// What a pane shows is another program's output, and a format can read the environment or run a command.
	Names: "tmux", Version: "-V",
	Subcommands: []*Program{{
		Names: "list-sessions|ls list-windows list-panes has-session", Routine: true,
		RoutineOptions: []Option{{Names: "-a"}, {Names: "-t", Value: Name}},
	}},
}}

func areProcessColumns(list string) bool {
	return allItems(list, ",", func(column string) bool {
		return wordlist.Has(`pid ppid pgid user uid stat state etime etimes time start lstart tty comm cmd command args
			%cpu %mem pcpu pmem rss vsz nice`, strings.TrimSuffix(column, "="))
	})
}

func areProcessIDs(list string) bool { return isNumber(strings.ReplaceAll(list, ",", "")) }
