package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

var (
	filtersLines = facts.Traits{Input: facts.DataInput, FiltersLines: true}
	countsItems  = facts.Traits{Input: facts.DataInput, SafeWithItems: true}
	// inputThenOutput are the operands of a filter that writes to a second file.
	inputThenOutput = []Operand{{Is: Read}, {Is: Write, Accepts: never}}
)

// textTools read files and print.
var textTools = []Program{{
	Names: "cat|gcat", Routine: true, Traits: readsText,
	RoutineOptions: []Option{{Names: "-A|--show-all -b -e -E -n|--number -s|--squeeze-blank -t -T -u -v"}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "head|ghead tail|gtail", Routine: true, Traits: filtersLines,
	RoutineOptions: []Option{
		{Names: "-NUM -q|--quiet -v -f -F -r"},
		{Names: "-n|--lines -c|--bytes", Value: Name},
	},
	Operands: readFiles, Unlisted: Text,
}, {
	Names: "wc|gwc", Routine: true, Traits: countsItems,
	RoutineOptions: []Option{{Names: "-c|--bytes -l|--lines -m|--chars -w|--words -L"}},
	OtherOptions:   []Option{{Names: "--files0-from", Value: Read}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "sort|gsort", Routine: true, Abbreviates: true, Traits: filtersLines,
	RoutineOptions: []Option{
		{Names: `-b -c -C -d -f|--ignore-case -g -h|--human-numeric-sort -i -M -n|--numeric-sort -r|--reverse -R
			-s|--stable -u|--unique -V|--version-sort -z`},
		{Names: "-k|--key", Value: Name},
		{Names: "-t|--field-separator", Value: Text},
		{Names: "-o|--output", Value: Write},
	},
	OtherOptions: []Option{
		{Names: "-S|--buffer-size -T|--temporary-directory --parallel", Value: Text},
		{Names: "--compress-program --files0-from --random-source", Value: AnyPath},
	},
	Operands: readFiles, Unlisted: Text,
}, {
	Names: "uniq|guniq", Routine: true, Abbreviates: true, Traits: filtersLines,
	RoutineOptions: []Option{
		{Names: "-c|--count -d|--repeated -D -u|--unique -i|--ignore-case"},
		{Names: "-s|--skip-chars", Value: Name},
	},
	OtherOptions: []Option{{Names: "-f|--skip-fields -w|--check-chars", Value: Text}},
	Operands:     inputThenOutput, Unlisted: Text,
}, {
	Names: "xxd", Routine: true,
	RoutineOptions: []Option{{Names: "-d -u -i -b"}, {Names: "-l -s -c -g", Value: Name}},
	OtherOptions:   []Option{{Names: "-o -n -R -len -cols -seek", Value: Text}},
	Operands:       inputThenOutput, Unlisted: Text, Prepare: withoutBundles,
}, {
	Names: "cut|gcut", Routine: true, Traits: readsData,
	RoutineOptions: []Option{
		{Names: "-s --complement"},
		{Names: "-f|--fields -c|--characters -b", Value: Name},
		{Names: "-d|--delimiter --output-delimiter", Value: Text},
	},
	Operands: readFiles, Unlisted: Text,
}, {
	Names: "nl", Routine: true,
	RoutineOptions: []Option{{Names: "-b -n -w -v", Value: Name}, {Names: "-s", Value: Text}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "bat|batcat", Routine: true,
	RoutineOptions: []Option{
		{Names: "-n|--number -p|--plain"},
		{Names: "-r|--line-range -l --style --color", Value: Name},
	},
	OtherOptions: []Option{{Names: "--pager", Value: Script}},
	Operands:     readFiles, Unlisted: Text,
}, {
	Names: "more", Operands: readFiles, Unlisted: Text, Traits: readsData,
}, {
	Names: "less", Traits: readsData,
	OtherOptions: []Option{{Names: "-o|--log-file -O|--LOG-FILE", Value: Write}, {Names: "-p|--pattern", Value: Text}},
	Operands:     readFiles, Unlisted: Text,
}, {
	Names: "tac|gtac rev zcat", Routine: true, Operands: readFiles, Unlisted: Text,
}, {
	Names: "yamllint hadolint", Routine: true, Operands: readFiles, Unlisted: AnyPath,
	RoutineOptions: []Option{
		{Names: "--strict --no-warnings"}, {Names: "-f|--format", Value: Name},
		{Names: "-c", Value: AnyPath, Accepts: isSettingsFile},
	},
}, {
	Names: "cloc tokei", Routine: true, Here: Enter, Operands: readFiles, Unlisted: AnyPath,
}, {
	Names: "base64|gbase64", Routine: true, Traits: readsData,
	RoutineOptions: []Option{{Names: "-d|-D|--decode"}, {Names: "-w", Value: Name}},
	OtherOptions:   []Option{{Names: "-o|--output", Value: Write}, {Names: "--input", Value: Read}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "paste", Routine: true,
	RoutineOptions: []Option{{Names: "-s"}, {Names: "-d", Value: Text}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "comm", Routine: true, RoutineOptions: []Option{{Names: "-NUM"}}, Operands: readFiles, Unlisted: Text,
}, {
	Names: "join", Routine: true,
	RoutineOptions: []Option{{Names: "-i"}, {Names: "-t", Value: Text}, {Names: "-1 -2 -j -a -v", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "column", Routine: true, Traits: readsData,
	RoutineOptions: []Option{{Names: "-t -x"}, {Names: "-s", Value: Text}, {Names: "-c", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "fmt", Routine: true,
	RoutineOptions: []Option{{Names: "-s -t -NUM"}, {Names: "-w", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "fold expand", Routine: true,
	RoutineOptions: []Option{{Names: "-s -NUM"}, {Names: "-w -t", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "cmp", Routine: true,
	RoutineOptions: []Option{{Names: "-b -l -s|--silent"}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "od hexdump", Routine: true,
	RoutineOptions: []Option{{Names: "-b -c -C -d -o -v -x"}, {Names: "-A -t -N -n -j", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "strings", Routine: true,
	RoutineOptions: []Option{{Names: "-a"}, {Names: "-n", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	// To these, -o names no file.
	Names: "nm objdump otool readelf", Operands: readFiles, Unlisted: Text,
}, {
	Names: "cksum md5sum b2sum sha1sum sha256sum sha512sum shasum", Routine: true, Traits: countsItems,
	RoutineOptions: []Option{{Names: "-b"}, {Names: "-a", Value: Name}},
	Operands:       readFiles, Unlisted: Text,
}, {
	Names: "shellcheck", Routine: true,
	RoutineOptions: []Option{
		{Names: "--norc"},
		{Names: "-s|--shell -e|--exclude -f|--format -S|--severity -o|--enable", Value: Name},
	},
	Operands: readFiles, Unlisted: Text,
}, {
	Names: "diff", Routine: true, Traits: readsData,
	RoutineOptions: []Option{
		{Names: `-NUM -a -b|--ignore-space-change -B|--ignore-blank-lines -c -i -N|--new-file -p -q|--brief
			-r|--recursive -s -u -w|--ignore-all-space -y|--side-by-side --strip-trailing-cr --suppress-common-lines
			-d -t -E -Z --ignore-case --report-identical-files --no-dereference`},
		{Names: "-U -W", Value: Name},
		{Names: "--unified --color", Value: Name, Optional: true},
		{Names: "-x|--exclude -I --label", Value: Text},
	},
	OtherOptions: []Option{{Names: "--from-file --to-file", Value: Search}},
	Operands:     []Operand{{Is: Search, Repeats: true}}, Unlisted: Text,
}, {
	Names: "sed|gsed", Routine: true, Abbreviates: true, Traits: readsData,
	RoutineOptions: []Option{
		{Names: "-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u|--unbuffered -z|--null-data"},
		{Names: "-e|--expression", Value: Text},
		{Names: "-i|--in-place", Value: Text, Optional: true, OneOf: ".bak"},
	},
	OtherOptions: []Option{
		{Names: "-f|--file", Value: Read},
		{Names: "-I", Value: Text, Optional: true},
		{Names: "-l|--line-length", Value: Text},
		{Names: "-a -b|--binary -c|--copy --debug --follow-symlinks --posix --sandbox"},
	},
	Operands: []Operand{
		{Is: Text, Unless: "-e -f", Required: true},
		{Is: Write, Repeats: true, If: "-i -I"},
		{Is: Read, Repeats: true},
	},
	Prepare: withoutEmptySuffix, Refine: readSedScript,
}, {
	Names: "jq|gojq|jaq", Routine: true, Version: "--version", Traits: readsData,
	RoutineOptions: []Option{
		{Names: `-a -c|--compact-output -C -e|--exit-status -j|--join-output -M -n|--null-input -r|--raw-output
			-R|--raw-input -s|--slurp -S|--sort-keys --tab --stream --seq --raw-output0 --monochrome-output`},
		{Names: "--indent", Value: Name},
		{Names: "--arg --argjson", Value: Text, NameFirst: true},
	},
	OtherOptions: []Option{
		{Names: "-f|--from-file", Value: Read},
		{Names: "--slurpfile --rawfile --argfile", Value: Read, NameFirst: true},
	},
	Operands: []Operand{
		{Is: Text, Unless: "-f", Required: true, Accepts: isPlainJqFilter},
		{Is: Read, Repeats: true},
	},
	Unlisted: Text,
}, {
	Names: "yq", Routine: true, Traits: readsData,
	RoutineOptions: []Option{{Names: "-r -P -C -M -N"}, {Names: "-o|--output-format -I|--indent", Value: Name}},
	OtherOptions: []Option{
		{Names: "-i|--inplace|--in-place"},
		{Names: "--from-file", Value: Read},
		{Names: "-p|--input-format --expression", Value: Text},
		{Names: "--arg --argjson", Value: Text, NameFirst: true},
	},
	Operands: yqOperands, Unlisted: Text,
	Subcommands: []*Program{{Names: "eval|e eval-all|ea", Routine: true, Operands: yqOperands, Unlisted: Text}},
}}

var yqOperands = []Operand{
	// yq takes its first operand for a file when there is one of that name.
	{Is: Query, Unless: "--from-file --expression", Required: true, Accepts: isPlainJqFilter},
	{Is: Write, Repeats: true, If: "-i"},
	{Is: Read, Repeats: true},
}

// withoutBundles reads options as xxd does: all letters after that of a switch are ignored.
func withoutBundles(r *reading, words []facts.Word) []facts.Word {
	words = slices.Clone(words)
	for i, w := range words {
		if !looksLikeOption(w.Text) || w.Text[1] == '-' {
			continue
		}
		if option, _ := r.findOption(w.Text[:2]); option == nil || option.Value == 0 {
			words[i].Text = w.Text[:2]
		}
	}
	return words
}

// isPlainJqFilter reports whether a jq or yq filter looks at nothing but its input.
func isPlainJqFilter(filter string) bool {
	const lookElsewhere = "env ENV strenv envsubst import include modulemeta eval system strload"
	for i := 0; i < len(filter); i++ {
		start := i
		for i < len(filter) && facts.IsNameByte(filter[i]) {
			i++
		}
		isField := start > 0 && filter[start-1] == '.' && (start == 1 || filter[start-2] != '.')
		if name := filter[start:i]; !isField && (wordlist.Has(lookElsewhere, name) || strings.HasPrefix(name, "load")) {
			return false
		}
	}
	return true
}

// editors change the files that they are given.
var editors = []Program{{
	Names:        "ed|red",
	OtherOptions: []Option{{Names: "-p|--prompt", Value: Text}},
	Operands:     []Operand{{Is: Edit, Repeats: true}}, Unlisted: Text,
}, {
	Names: "vim|vi|nvim|ex|gvim",
	OtherOptions: []Option{
		{Names: "-c --cmd -t -T", Value: Text},
		{Names: "-u -U -S -i", Value: AnyPath},
		{Names: "-w -W", Value: Write},
	},
	Operands: []Operand{{Is: Edit, Repeats: true}}, Unlisted: Text,
}, {
	Names:    "nano|pico emacs|emacsclient micro hx joe mcedit sudoedit dos2unix unix2dos",
	Operands: []Operand{{Is: Edit, Repeats: true}}, Unlisted: Text,
}, {
	Names: "sd", DryRun: "-p|--preview",
	OtherOptions: []Option{{Names: "-f|--flags -n|--max-replacements", Value: Text}},
	Operands:     []Operand{{Is: Text}, {Is: Text}, {Is: Edit, Repeats: true}}, Unlisted: Text,
}, {
	Names: "patch|gpatch", Abbreviates: true, DryRun: "--dry-run", Traits: readsData,
	OtherOptions: []Option{
		{Names: "-p|--strip -F|--fuzz -z|--suffix -B|--prefix -D|--ifdef -V|--version-control", Value: Text},
		{Names: "-i|--input", Value: Read},
		{Names: "-o|--output -r|--reject-file", Value: Write},
		{Names: "-d|--directory", Value: Directory},
	},
	Operands: []Operand{{Is: Edit}, {Is: Read}}, Unlisted: Text,
	Refine: func(r *reading) {
		r.Patch = r.Stdin.Text
		if r.Has("-d") {
			r.addEffect(facts.Effect{Access: facts.WriteInto, Path: facts.Lit("."), Maybe: true})
		}
	},
}, {
	Names: "apply_patch|applypatch", Style: NoOptions, Operands: anyText, Traits: readsText,
	Refine: func(r *reading) { r.Patch = facts.Join(r.words, " ") + "\n" + r.Stdin.Text },
}}
