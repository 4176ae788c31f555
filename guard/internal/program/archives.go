package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
)

// archivers pack and unpack files.
var archivers = []Program{{
	Names: "tar|gtar|bsdtar|gnutar", Abbreviates: true, Routine: true,
	RoutineOptions: []Option{
		{Names: "-t|--list -v|--verbose -z|--gzip"},
		// To tar, a name with a colon is on another machine.
		{Names: "-f|--file", Value: Text, Accepts: func(name string) bool { return !paths.IsRemote(name) }},
	},
	OtherOptions: []Option{
		{Names: `-x|--extract|--get -c|--create -r|--append -u|--update -A|--concatenate --delete -O|--to-stdout
			--remove-files -j|--bzip2 -J|--xz --zstd -a -h -k -m -o -p -P --overwrite --no-same-owner --wildcards`},
		{Names: "-C|--directory|--cd", Value: Text},
		{Names: "--exclude --strip-components --transform|--xform --owner --group --mode --mtime -b -H", Value: Text},
		{Names: "-T|--files-from -X|--exclude-from -I|--use-compress-program -g", Value: AnyPath},
		{Names: "--to-command", Value: Script},
	},
	Operands: anyText, Unlisted: AnyPath,
	Prepare: withoutOldStyleOptions, Refine: readTar,
}, {
	Names: "unzip", Routine: true,
	RoutineOptions: []Option{{Names: "-l"}},
	OtherOptions: []Option{
		{Names: "-d", Value: WriteInto},
		{Names: "-P", Value: Text},
		{Names: "-o -n -q -j -u -t -p -v -c -Z"},
	},
	Operands: []Operand{{Is: Read, Required: true}}, Unlisted: AnyPath,
	Refine: func(r *reading) {
		// After the archive, "-l" would be the name of a member.
		r.routineIf(len(r.words) > 0 && r.words[0].Text == "-l")
		if !r.Has("-l -d -t -p -v -c -Z") {
			r.addImplied(facts.WriteInto)
		}
	},
}, {
	Names:        "zip",
	OtherOptions: []Option{{Names: "-m|--move -r -q -j -y -u -NUM"}, {Names: "-P|--password -b -n -t", Value: Text}},
	Operands:     []Operand{{Is: Write}, {Is: Move, Repeats: true, If: "-m"}, {Is: Pathspec, Repeats: true}},
	Unlisted:     AnyPath, Prepare: withoutZipExclusions,
}, {
	Names: "7z|7za|7zr|7zz",
	OtherOptions: []Option{
		{Names: "-o", Value: WriteInto, Optional: true},
		{Names: "-p -x", Value: Text, Optional: true},
	},
	Subcommands: []*Program{
		{Names: "a u d", Operands: []Operand{{Is: Write}, {Is: Pathspec, Repeats: true}}, Unlisted: AnyPath},
		{Names: "x e l t", Unlisted: AnyPath},
	},
}, {
	Names:        "cpio",
	OtherOptions: []Option{{Names: "-D|--directory", Value: Text}, {Names: "-O", Value: Write}, {Names: "-o|--create"}},
	Unlisted:     AnyPath,
	Refine: func(r *reading) {
		if dir, ok := r.Value("-D"); ok && r.Has("-i --extract") {
			r.addEffect(facts.Effect{Access: facts.WriteInto, Path: dir, Fills: true})
		}
	},
}, {
	// These replace a file with its packed or unpacked form.
	Names: "gzip|pigz gunzip bzip2 bunzip2 xz|lzma unxz compress",
	OtherOptions: []Option{
		{Names: "-c|--stdout|--to-stdout -k|--keep -l|--list -t|--test"},
		{Names: "-S|--suffix -T|--threads -p", Value: Text},
	},
	Operands: []Operand{{Is: Pathspec, Repeats: true, If: "-c -k -l -t"}, {Is: Delete, Repeats: true}},
	Unlisted: Text,
}}

// withoutOldStyleOptions reads "xzf a.tgz" as "-x -z -f a.tgz": each letter takes its value from the words after them.
func withoutOldStyleOptions(r *reading, words []facts.Word) []facts.Word {
	const maxLetters = 32
	if len(words) == 0 || len(words[0].Text) > maxLetters || !facts.IsPlainName(words[0].Text) ||
		strings.HasPrefix(words[0].Text, "-") {
		return words
	}
	var options []facts.Word
	rest := words[1:]
	for _, letter := range words[0].Text {
		name := "-" + string(letter)
		options = append(options, facts.Lit(name))
		if option, _ := r.findOption(name); option != nil && option.Value != 0 && len(rest) > 0 {
			options, rest = append(options, rest[0]), rest[1:]
		}
	}
	return append(options, rest...)
}

// readTar gives the archive and the members their roles, which depend on whether it packs or unpacks.
func readTar(r *reading) {
	archive, named := r.Value("-f")
	r.routineIf(len(r.Values("-f")) == 1 && r.Has("-t") && len(r.operands) == 0)
	packs := r.Has("-c -r -u -A --delete")
	if role := Read; named {
		if packs {
			role = Write
		}
		r.apply(role, placedWord{Word: archive})
	}
	// The archive is named from where tar starts, and the members from where -C takes it.
	for _, dir := range r.Values("-C") {
		r.RunsIn = r.fromCommandDir(dir)
	}
	unpacks := r.Has("-x") && !r.Has("-O")
	if unpacks {
		r.addEffect(facts.Effect{Access: facts.WriteInto, Path: facts.Lit("."), Implied: !r.Has("-C"), Fills: true})
	}
	removes := r.Has("--remove-files")
	for _, member := range r.operands {
		switch {
		case packs && removes:
			r.apply(Move, member.placedWord)
		case packs:
			r.apply(Pathspec, member.placedWord)
		case unpacks:
			r.addEffect(facts.Effect{Access: facts.WriteInto, Path: member.Word, Maybe: true, Fills: true})
			fallthrough
		default:
			r.apply(AnyPath, member.placedWord)
		}
	}
}

// withoutZipExclusions drops -x and its patterns, which go on up to the next option.
func withoutZipExclusions(_ *reading, words []facts.Word) []facts.Word {
	excluding := false
	return slices.DeleteFunc(slices.Clone(words), func(w facts.Word) bool {
		if looksLikeOption(w.Text) {
			excluding = w.Text == "-x" || w.Text == "--exclude"
		}
		return excluding
	})
}
