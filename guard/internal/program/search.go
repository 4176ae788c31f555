package program

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

var searchesHere = []Operand{{Is: Text, Unless: "-e -f --files"}, {Is: Search, Repeats: true, Default: "."}}

// searchTools look through files for a pattern. Their options look alike, and are not.
var searchTools = []Program{{
	Names: "grep|egrep|fgrep|ggrep", Routine: true, Abbreviates: true,
	Traits: facts.Traits{Input: facts.DataInput, FiltersLines: true, SafeWithItems: true},
	RoutineOptions: []Option{
		{Names: `-NUM -a|--text -b -c|--count -E|--extended-regexp -F|--fixed-strings -G -h|--no-filename
			-H|--with-filename -i|--ignore-case -I -l|--files-with-matches -L|--files-without-match -n|--line-number
			-o|--only-matching -P|--perl-regexp -q|--quiet -r|--recursive -R -s -v|--invert-match -w|--word-regexp -x -z
			-Z|--null --line-buffered --no-messages --line-regexp --byte-offset --basic-regexp -T -U
			--no-group-separator`},
		{Names: "-e|--regexp", Value: Text, AllowsDash: true},
		{Names: "--exclude --exclude-dir", Value: Text},
		{Names: "-A|--after-context -B|--before-context -C|--context -m|--max-count --binary-files", Value: Name},
		{Names: "--color|--colour", Value: Name, Optional: true},
		{Names: "-f|--file", Value: Read},
		{Names: "--include", Value: Select},
	},
	OtherOptions: []Option{{Names: "-d|--directories -D|--devices --label --exclude-from", Value: Text}},
	Operands: []Operand{
		{Is: Text, Unless: "-e -f"},
		{Is: Search, Repeats: true, If: "-r -R", Default: "."},
		{Is: Search, Repeats: true},
	},
	Unlisted: Text,
}, {
	Names: "rg", Routine: true, Version: "--version", Traits: readsData,
	RoutineOptions: []Option{
		{Names: `-0|--null -a -b -c|--count -F|--fixed-strings -H|--with-filename -i|--ignore-case -I|--no-filename
			-l|--files-with-matches -n|--line-number -N|--no-line-number -o|--only-matching -P|--pcre2 -q|--quiet
			-s|--case-sensitive -S|--smart-case -u -U|--multiline -v|--invert-match -w|--word-regexp -x --files --hidden
			--no-ignore --no-ignore-vcs --count-matches --files-without-match --multiline-dotall --heading --no-heading
			--json --vimgrep --column --stats --trim --no-messages --type-list --no-config -p|--pretty
			--passthru --max-columns-preview --no-ignore-parent --no-ignore-dot --no-require-git --line-regexp --text
			--unrestricted --crlf --line-buffered --include-zero --glob-case-insensitive --no-column
			--one-file-system --sort-files --no-ignore-global --no-ignore-exclude --no-hidden --no-unicode`},
		{Names: "-e|--regexp", Value: Text, AllowsDash: true},
		{Names: "-r|--replace", Value: Text},
		{Names: `-t|--type -T|--type-not -A|--after-context -B|--before-context -C|--context -m|--max-count
			-M|--max-columns -d|--max-depth --color --sort --sortr -j|--threads --max-filesize --engine
			--maxdepth`, Value: Name},
		{Names: "-f|--file", Value: Read},
		{Names: "-g|--glob --iglob", Value: Select},
	},
	OtherOptions: []Option{
		{Names: "-E|--encoding --type-add --colors", Value: Text},
		{Names: "--pre --hostname-bin --ignore-file", Value: AnyPath},
	},
	Operands: searchesHere, Unlisted: Text,
	Refine: func(r *reading) {
		// With --files it only prints the names that the patterns select.
		for i, namesOnly := 0, r.Has("--files"); namesOnly && i < len(r.Effects); i++ {
			r.Effects[i].Maybe = r.Effects[i].Access == facts.Select
		}
	},
}, {
	Names: "ag", Routine: true,
	RoutineOptions: []Option{
		{Names: "-c -i -l -L -n -Q -s -S -v -w --hidden"},
		{Names: "-A -B -C", Value: Number, Optional: true},
		{Names: "--ignore", Value: Text},
		{Names: "-G|--file-search-regex", Value: Select},
	},
	OtherOptions: []Option{
		{Names: "-m|--max-count --depth --ignore-dir", Value: Text},
		{Names: "--pager", Value: Script},
	},
	Operands: searchesHere, Unlisted: Text,
}, {
	Names: "ack",
	OtherOptions: []Option{
		{Names: "-A -B -m|--max-count -t|--type -T --ignore-dir --ignore-file --match", Value: Text},
		{Names: "-C|--context", Value: Number, Optional: true},
		{Names: "--pager", Value: Script},
	},
	Operands: []Operand{{Is: Text, Unless: "-f --match"}, {Is: Search, Repeats: true, Default: "."}},
	Unlisted: Text,
}}
