package program

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var sshOptions = Program{OtherOptions: []Option{
	{Names: "-i -F -o", Value: Use},
	{Names: "-E", Value: Append},
	{Names: "-B -b -c -D -e -I -J -L -l -m -O -P -p -Q -R -S -W -w", Value: Text},
	{Names: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y"},
}}

var hostAndLine = []Operand{{Is: Text}, {Is: ShellLine}}

// remoteShells run a command on another machine.
var remoteShells = []Program{{
	Names: "ssh|autossh", Remote: true, OpensShell: true, Shares: &sshOptions, Traits: readsData,
	Operands: []Operand{{Is: Text}, {Is: ShellLine, Unless: "-N -G -W"}},
}, {
	Names: "pssh|parallel-ssh pdsh clush", Remote: true,
	OtherOptions: []Option{
		{Names: "-h|--hosts -H|--host -l|--user -p -t -o -e -O -x -w -g -f -u", Value: AnyPath},
		{Names: "-i -a -b -A"},
	},
	Operands: []Operand{{Is: ShellLine}},
}, {
	Names: "mosh", Remote: true, Operands: nameOfCommand,
}, {
	Names:       "tsh tailscale",
	Subcommands: []*Program{{Names: "ssh", Remote: true, Shares: &sshOptions, Operands: hostAndLine}},
}, {
	Names: "limactl", Subcommands: []*Program{{Names: "shell", Remote: true, Operands: nameOfCommand}},
}, {
	Names: "lxc|incus multipass",
	Subcommands: []*Program{{
		Names: "exec", Remote: true, Operands: []Operand{{Is: Text}, {Is: Command, AfterDashDash: true}},
	}},
}, {
	Names: "vagrant",
	Subcommands: []*Program{{
		Names: "ssh", Remote: true, OtherOptions: []Option{{Names: "-c|--command", Value: Script}},
		Operands: nameOfCommand,
	}},
}, {
	Names: "ansible", Abbreviates: true, Remote: true, DryRun: "-C|--check --list-hosts", Shares: &ansibleOptions,
	OtherOptions: []Option{{Names: "-m|--module-name", Value: Text}, {Names: "-a|--args", Value: AnyPath}},
	Unlisted:     AnyPath,
	Refine: func(r *reading) {
		module, named := r.Value("-m")
		runsShell := wordlist.Has("shell command raw", strings.TrimPrefix(module.Text, "ansible.builtin."))
		if script, ok := r.Value("-a"); ok && (runsShell || !named) {
			r.addRun(facts.Run{Kind: facts.RunSource, Language: facts.ShellSource, Words: []facts.Word{script}})
		}
	},
}, {
	Names: "ansible-playbook", Abbreviates: true, Shares: &ansibleOptions, Unlisted: AnyPath,
	DryRun:       "-C|--check --syntax-check --list-tasks --list-hosts",
	OtherOptions: []Option{{Names: "-t|--tags --skip-tags", Value: Text}},
}}

var ansibleOptions = Program{OtherOptions: []Option{
	{Names: "-i|--inventory -e|--extra-vars", Value: AnyPath},
	{Names: "-u|--user -l|--limit", Value: Text},
}}

var fetches = facts.Traits{Fetches: true, Input: facts.DataInput}

// networkTools move data between machines.
var networkTools = []Program{{
	Names: "curl|curlie|awscurl", Version: "--version", Traits: fetches,
	OtherOptions: []Option{
		{Names: `-X|--request -u|--user -A|--user-agent -e|--referer -x|--proxy -m|--max-time -r|--range -C --retry
			--connect-timeout --resolve --aws-sigv4 --output-dir`, Value: Text},
		{Names: `-d|--data --data-raw --data-binary --data-urlencode --json -H|--header -F|--form -b|--cookie
			-w|--write-out -K|--config -T|--upload-file --url`, Value: AnyPath},
		{Names: "-E|--cert --cacert --key --netrc-file", Value: Use},
		{Names: "-o|--output", Value: Text},
		{Names: "-c|--cookie-jar -D|--dump-header --trace --trace-ascii --stderr", Value: Write},
		{Names: "-O|--remote-name|--remote-name-all -s -S -L -f -k -i -I -v -G -N -J"},
	},
	Unlisted: AnyPath,
	Refine:   func(r *reading) { r.saveDownloads("--output-dir", "-o", r.Has("-O")) },
}, {
	Names: "wget|wget2", Abbreviates: true, Traits: fetches,
	OtherOptions: []Option{
		{
			Names: "-O|--output-document -P|--directory-prefix --method -U|--user-agent -t|--tries -T|--timeout",
			Value: Text,
		},
		{Names: "--post-data --body-data --header --post-file --body-file -i|--input-file", Value: AnyPath},
		{Names: "-o|--output-file --save-cookies", Value: Write},
		{Names: "-a|--append-output", Value: Append},
		{Names: "-q -c -N -r -nv -nc -np --spider"},
	},
	Unlisted: AnyPath,
	Refine: func(r *reading) {
		if r.Has("-O") {
			r.saveDownloads("", "-O", false)
		} else {
			r.saveDownloads("-P", "", !r.Has("--spider"))
		}
	},
}, {
	Names: "aria2c", Traits: fetches, Unlisted: AnyPath,
	OtherOptions: []Option{{Names: "-o|--out -d|--dir", Value: Text}},
	Refine:       func(r *reading) { r.saveDownloads("-d", "-o", !r.Has("-o")) },
}, {
	Names: "http|https|xh|xhs", DryRun: "--offline", Traits: fetches, Unlisted: AnyPath,
	OtherOptions: []Option{{Names: "-a|--auth --raw", Value: AnyPath}, {Names: "-o|--output", Value: Write}},
}, {
	Names: "fetch", Traits: facts.Traits{Fetches: true},
}, {
	Names: "nc|ncat|netcat", Traits: fetches,
}, {
	Names: "telnet socat", Traits: readsData,
}, {
	Names: "rsync", Distinctive: true, RemotePaths: true, DryRun: "-n|--dry-run --list-only",
	OtherOptions: []Option{
		{Names: `-f|--filter -B|--block-size -M|--remote-option --exclude --include --rsync-path --chmod --chown --port
			--bwlimit --timeout --max-size --min-size --max-delete --suffix --info --out-format --compress-level
			--modify-window --partial-dir --usermap --groupmap`, Value: Text},
		{Names: "-e|--rsh --password-file --link-dest --copy-dest --compare-dest -T|--temp-dir", Value: Use},
		{Names: "--exclude-from --include-from --files-from", Value: AnyPath},
		{Names: "--log-file --write-batch", Value: Write},
		{Names: "--backup-dir", Value: WriteInto},
		{Names: `-a|--archive -v|--verbose -z|--compress -r|--recursive -P --progress --partial -h -u|--update -c -l -L
			-p -t -g -o -D -H -A -X -R -i -q -x -W -S -m -b -d -k -K -O -I --inplace --stats --del --delete
			--delete-before --delete-during --delete-delay --delete-after --delete-excluded --remove-source-files
			--ignore-existing --no-perms --no-owner --no-group --checksum --itemize-changes --mkpath`},
	},
	Operands: []Operand{
		{Is: Move, Repeats: true, If: "--remove-source-files"},
		{Is: Read, Repeats: true},
		{Is: Destination},
	},
	Unlisted: AnyPath, Refine: readSyncDeletes,
}, {
	Names: "scp", RemotePaths: true, Shares: &secureCopyOptions, Operands: copiedFiles, Unlisted: AnyPath,
}, {
	Names: "sftp", Shares: &secureCopyOptions, Unlisted: AnyPath,
}, {
	Names: "ssh-add ssh-copy-id mkcert", Unlisted: Use,
}, {
	Names:        "ssh-keygen",
	OtherOptions: []Option{{Names: "-f", Value: Use}, {Names: "-t -N -C -b -P", Value: Text}},
	Unlisted:     Use,
	// It asks before it replaces a key, unless it is fed the answer.
	Refine: func(r *reading) {
		answered := r.Stdin.Known || r.Stdin.From != nil && r.Stdin.From.Program == "yes"
		if key, ok := r.Value("-f"); ok && answered && !r.Has("-l -y -Y") {
			r.addEffect(facts.Effect{Access: facts.Write, Path: key, Maybe: true})
		}
	},
}, {
	// These subcommands show certificates or make keys.
	Names: "openssl", Style: WholeWords,
	Subcommands: []*Program{{Names: "x509 verify req s_client s_server genrsa genpkey", Unlisted: Use}},
}, {
	Names: "gpg|gpg2", Abbreviates: true, DryRun: "-n", Traits: readsData,
	OtherOptions: []Option{{Names: "--batch --yes --no-tty -q|--quiet"}},
	Subcommands:  []*Program{{Names: "--verify --import --dearmor", Unlisted: Use}},
}}

var secureCopyOptions = Program{OtherOptions: []Option{
	{Names: "-i -F -o", Value: Use},
	{Names: "-P -c -J -l -S -D -X", Value: Text},
	{Names: "-r -p -q -v -C -3 -4 -6 -A -B -O -T"},
}}

// saveDownloads records the files that options name, in the directory that another names.
// keepsNames says that each URL is saved under its own last name.
func (r *reading) saveDownloads(dirOption, fileOption string, keepsNames bool) {
	if dir, ok := r.Value(dirOption); ok {
		r.apply(WriteInto, placedWord{Word: dir})
		r.RunsIn = dir
	}
	for _, file := range r.Values(fileOption) {
		r.apply(Write, placedWord{Word: file})
	}
	for _, url := range r.operands {
		if address, _, _ := strings.Cut(url.Text, "?"); keepsNames && strings.Contains(address, "://") {
			r.addEffect(facts.Effect{Access: facts.Write, Path: facts.Lit(paths.Base(address)), Maybe: true})
		}
	}
}

// readSyncDeletes records that --delete takes from the destination whatever the sources lack.
func readSyncDeletes(r *reading) {
	if !r.Has("--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded") {
		return
	}
	for _, effect := range r.Effects {
		if effect.Fills {
			// A sync into .git counts as a write to it.
			deletes := facts.Effect{
				Access: facts.DeleteMatches, Path: effect.Path, Names: []string{"*"}, SparesGit: true,
			}
			r.Effects = append(r.Effects, deletes)
		}
	}
}
