package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

// wrappers run another command on this machine.
var wrappers = []Program{{
	Names: "sudo|doas|sudo-rs|run0", Assigns: true, Abbreviates: true,
	OtherOptions: []Option{
		{Names: `-u|--user -g|--group -h|--host -p|--prompt -r|--role -t|--type -T|--command-timeout -U|--other-user
			-C|--close-from -R|--chroot`, Value: Text},
		{Names: "-D|--chdir", Value: Directory},
		{Names: "--preserve-env", Value: Text, Optional: true},
		{Names: `-A|--askpass -b|--background -B -E -e|--edit -H|--set-home -i|--login -k -K -l|--list
			-n|--non-interactive -N -P -S|--stdin -s|--shell -v|--validate -V`},
	},
	Operands: []Operand{{Is: Command, Unless: "-e -l -v -V"}, {Is: Edit, Repeats: true, If: "-e"}},
	Refine: func(r *reading) {
		if r.inner.Is == 0 && r.Has("-s -i") {
			r.openShell()
		}
	},
}, {
	Names: "env|genv", Assigns: true, Abbreviates: true, Routine: true,
	OtherOptions: []Option{
		{Names: "-u|--unset -P -a|--argv0", Value: Text},
		{Names: "-C|--chdir", Value: Directory},
		{Names: "-S|--split-string", Value: Text, EndsOptions: true},
		{Names: "-i|--ignore-environment -0|--null -v|--debug"},
	},
	Operands: []Operand{{Is: Command, Exact: true, Unless: "-S"}, {Is: Text, Repeats: true}},
	Refine:   splitEnvString,
}, {
	Names:        "exec",
	OtherOptions: []Option{{Names: "-a", Value: Text}, {Names: "-c -l"}},
	Operands:     []Operand{{Is: Command, Exact: true}},
}, {
	Names:    "nohup|gnohup busybox toybox coreutils shx chronic unbuffer noglob nocorrect fakeroot winpty torsocks",
	Operands: aCommand,
}, {
	Names: "setsid", OtherOptions: []Option{{Names: "-c -f|--fork -w|--wait"}}, Operands: aCommand,
}, {
	Names: "proxychains|proxychains4", OtherOptions: []Option{{Names: "-q"}, {Names: "-f", Value: Use}},
	Operands: aCommand,
}, {
	// Alone it prints the machine's architecture. On macOS it can also run a command in another.
	Names: "arch", Style: WholeWords, Routine: true,
	OtherOptions: []Option{{Names: "-arm64 -arm64e -x86_64 -i386"}, {Names: "-arch", Value: Text}},
	Operands:     []Operand{{Is: Command, If: "-arm64 -arm64e -x86_64 -i386 -arch"}},
}, {
	Names: "pkexec", OtherOptions: []Option{{Names: "-u|--user", Value: Text}}, Operands: aCommand,
}, {
	Names: "caffeinate", OtherOptions: []Option{{Names: "-d -i -m -s -u"}, {Names: "-t -w", Value: Text}},
	Operands: aCommand,
}, {
	Names: "time|gtime", Routine: true, Abbreviates: true,
	RoutineOptions: []Option{{Names: "-p -v|--verbose -l"}},
	OtherOptions: []Option{
		{Names: "-o|--output", Value: Write},
		{Names: "-f|--format", Value: Text},
		{Names: "-a|--append"},
	},
	Operands: aCommand,
}, {
	Names: "timeout|gtimeout", Routine: true, Abbreviates: true,
	RoutineOptions: []Option{
		{Names: "--foreground --preserve-status"},
		{Names: "-k|--kill-after -s|--signal", Value: Name},
	},
	OtherOptions: []Option{{Names: "-v|--verbose"}},
	Operands:     []Operand{{Is: Name}, {Is: Command}},
}, {
	Names: "nice|gnice", Routine: true,
	RoutineOptions: []Option{{Names: "-n|--adjustment", Value: Name}},
	OtherOptions:   []Option{{Names: "-NUM"}},
	Operands:       aCommand,
}, {
	Names: "ionice", OtherOptions: []Option{{Names: "-n|--classdata -c|--class", Value: Text}}, Operands: aCommand,
}, {
	Names:        "stdbuf|gstdbuf",
	OtherOptions: []Option{{Names: "-i|--input -o|--output -e|--error", Value: Text}},
	Operands:     aCommand,
}, {
	Names:        "taskset chrt",
	OtherOptions: []Option{{Names: "-p|--pid -c -a -f -r -b -i -o"}},
	Operands:     []Operand{{Is: Text}, {Is: Command, Unless: "-p"}},
}, {
	Names:        "chroot gosu su-exec",
	OtherOptions: []Option{{Names: "--userspec --groups", Value: Text}},
	Operands:     nameOfCommand,
}, {
	Names: "flock",
	OtherOptions: []Option{
		{Names: "-w|--wait|--timeout -E|--conflict-exit-code", Value: Text},
		{Names: "-c|--command", Value: Script},
		{Names: "-n|--nonblock -x|-e|--exclusive -s|--shared -u -o"},
	},
	Operands: []Operand{{Is: Touch}, {Is: Command}},
}, {
	Names: "strace ltrace",
	OtherOptions: []Option{
		{Names: "-e -p -s -u -E -P", Value: Text},
		{Names: "-o|--output", Value: Write},
		{Names: "-f -c -t -T -q -v -y"},
	},
	Operands: aCommand,
}, {
	Names: "watch",
	OtherOptions: []Option{
		{Names: "-n|--interval", Value: Text},
		{Names: "-d|--differences -t -c -e -g -x -b -p"},
	},
	Operands: []Operand{{Is: ShellLine}},
}, {
	Names: "su", OpensShell: true, Shares: &switchUserOptions,
	Operands: []Operand{{Is: Text}, {Is: Text}},
}, {
	Names: "runuser", Shares: &switchUserOptions,
	OtherOptions: []Option{{Names: "-u|--user", Value: Text}},
	Operands:     []Operand{{Is: Text, Unless: "-u"}, {Is: Text, Unless: "-u"}, {Is: Command, AfterDashDash: true}},
}, {
	Names:        "script",
	OtherOptions: []Option{{Names: "-c|--command", Value: Script}, {Names: "-q|--quiet -e|--return -a -f"}},
	Operands:     []Operand{{Is: Write}, {Is: Command}},
}, {
	Names: "sg", OtherOptions: []Option{{Names: "-c", Value: Script}}, Operands: nameOfCommand,
}, {
	Names:        "nix-shell",
	OtherOptions: []Option{{Names: "--run --command", Value: Script}},
	Unlisted:     AnyPath,
}, {
	Names: "cross-env", Assigns: true, Operands: aCommand,
}, {
	Names: "dotenv",
	OtherOptions: []Option{
		{Names: "-e -f|--file", Value: Use},
		{Names: "-v -c", Value: Text},
		{Names: "-o|--override"},
	},
	Subcommands: []*Program{{Names: "run", Operands: aCommand}},
	Operands:    aCommand,
}, {
	Names: "env-cmd godotenv", OtherOptions: []Option{{Names: "-e -f|--file", Value: Use}}, Operands: aCommand,
}, {
	Names:        "foreman honcho",
	OtherOptions: []Option{{Names: "-e|--env -f|--procfile", Value: Use}},
	Subcommands:  []*Program{{Names: "run", Operands: aCommand}},
}, {
	Names:        "xvfb-run systemd-run",
	OtherOptions: []Option{{Names: "-s -n -u -p", Value: Text}, {Names: "-a|--auto-servernum --user --scope"}},
	Operands:     aCommand,
}, {
	Names: "wsl",
	OtherOptions: []Option{
		{Names: "-d|--distribution -u|--user", Value: Text},
		{Names: "--cd", Value: Directory},
		{Names: "-e|--exec " + wslManagement},
	},
	Operands: []Operand{{Is: Command, Unless: wslManagement}},
}, {
	Names: "at batch", OpensShell: true, Unlisted: AnyPath,
}, {
	Names:        "sshpass",
	OtherOptions: []Option{{Names: "-p -d -P", Value: Text}, {Names: "-f", Value: AnyPath}, {Names: "-e"}},
	Operands:     aCommand,
}, {
	Names: "conda mamba micromamba",
	Subcommands: []*Program{{
		Names: "run", Operands: aCommand,
		OtherOptions: []Option{
			{Names: "-n|--name -p|--prefix", Value: Text},
			{Names: "--cwd", Value: Directory},
			{Names: "--no-capture-output|--live-stream"},
		},
	}},
}, {
	Names: "rbenv pyenv asdf opam", Subcommands: []*Program{{Names: "exec", Operands: aCommand}},
}, {
	Names: "direnv", Unlisted: Use,
	Subcommands: []*Program{{Names: "exec", Operands: nameOfCommand}, {Names: "dotenv", Unlisted: AnyPath}},
}, {
	Names: "aws-vault",
	Subcommands: []*Program{{
		Names: "exec", Operands: []Operand{{Is: Text}, {Is: Command, AfterDashDash: true}},
	}},
}, {
	Names: "doppler op infisical railway dotenvx",
	Subcommands: []*Program{{
		Names: "run", Operands: []Operand{{Is: Command, AfterDashDash: true}},
		OtherOptions: []Option{
			{Names: "-p|--project -c|--config -s|--service --env", Value: Text},
			{Names: "-f|--env-file -e", Value: Use},
			{Names: "--command", Value: Script},
		},
	}},
}}

const wslManagement = "-l --list --unregister --shutdown --install --terminate -t --export --import"

var switchUserOptions = Program{OtherOptions: []Option{
	{Names: "-s|--shell -g|--group -G|--supp-group", Value: Text},
	{Names: "-c|--command", Value: Script},
	{Names: "-l|--login -m|-p|--preserve-environment"},
}}

// splitEnvString follows `env -S STRING`, whose string may hold further options of env.
func splitEnvString(r *reading) {
	text, ok := r.Value("-S")
	if !ok {
		return
	}
	source := "env " + strings.ReplaceAll(text.Text, `\_`, " ")
	if at := slices.IndexFunc(r.values, func(v optionValue) bool { return v.Word == text }); at >= 0 {
		source += quoted(r.words[r.values[at].at+1:])
	}
	r.Wraps = true
	r.addRun(facts.Run{
		Kind: facts.RunSource, Language: facts.ShellSource, Words: []facts.Word{{Text: source}}, Approximate: true,
	})
}

// feeders run a command for each of many items. The shell reader fills the items in.
var feeders = []Program{{
	Names: "xargs|gxargs", Routine: true, Abbreviates: true,
	RoutineOptions: []Option{
		{Names: "-0|--null -r|--no-run-if-empty"},
		{Names: "-n|--max-args", Value: Name},
		{Names: "-I", Value: Text},
	},
	OtherOptions: []Option{
		{Names: "-a|--arg-file", Value: Read},
		{Names: "-d|--delimiter -E -J -L -P|--max-procs -R -s|--max-chars -S --process-slot-var", Value: Text},
		{Names: "-e|--eof -i|--replace -l|--max-lines", Value: Text, Optional: true},
		{Names: "-t|--verbose -p|--interactive -x|--exit -o|--open-tty"},
	},
	Operands: []Operand{{Is: Command, Exact: true}},
}, {
	Names: "parallel",
	OtherOptions: []Option{
		{Names: "-a|--arg-file --basefile --joblog --results --return --sshloginfile --tmpdir", Value: AnyPath},
		{Names: `-C|--colsep -d|--delimiter -E -I -j|--jobs -L -n|--max-args -N -P|--max-procs -S|--sshlogin -s --block
			--delay --env --halt --header --load --memfree --nice --retries --tagstring --timeout --workdir|--wd`,
			Value: Text},
		{Names: "--rpl", Value: Text},
		{Names: "-0|--null -k|--keep-order -X -m -q -u -v --bar --eta --progress --pipe --tag --dry-run --will-cite"},
	},
	Operands: []Operand{{Is: Command, Exact: true}},
}, {
	Names: "fd|fdfind", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: "-0 -a|--absolute-path -F -g|--glob -H|--hidden -i -I|--no-ignore -p|--full-path -s -u"},
		{Names: "-e|--extension -t|--type -d|--max-depth --max-results --changed-within --color", Value: Name},
		{Names: "-E|--exclude", Value: Text},
	},
	OtherOptions: []Option{
		{Names: "-x|--exec -X|--exec-batch", Value: Command},
		{Names: "-S|--size -j|--threads --min-depth --changed-before", Value: Text},
	},
	// The pattern picks the files that a command is given.
	Operands: []Operand{{Is: AnyPath, If: "-x -X"}, {Is: Text, Unless: "-x -X"}, {Is: List, Repeats: true}},
	Unlisted: Text,
}}
