package program

import (
	"github.com/interlock-dev/interlock/guard/internal/facts"
)

var transferOptions = Program{
	RoutineOptions: []Option{{Names: "-i|--interactive -n|--no-clobber -v|--verbose"}},
	OtherOptions: []Option{
		{Names: "-t|--target-directory", Value: Destination},
		{Names: "-S|--suffix --no-preserve --sparse", Value: Text},
		{Names: "--backup --preserve --reflink --update --context", Value: Text, Optional: true},
		{Names: `-a|--archive -b -c -d -f|--force -F -h -H -l|--link -L|--dereference -p -P|--no-dereference
			-r|-R|--recursive -s|--symbolic|--symbolic-link -T|--no-target-directory -u -x|--one-file-system -X -Z
			--parents --relative --remove-destination --strip-trailing-slashes --attributes-only`},
	},
}

// fileTools list, create, copy, move and delete files.
var fileTools = []Program{{
	Names: "ls|gls", Routine: true, Here: Enter, Traits: facts.Traits{SafeWithItems: true},
	RoutineOptions: []Option{
		{Names: `-1 -a|--all -A|--almost-all -b -B -c -C -d|--directory -F|--classify -g -G -h|--human-readable -i -k
			-l -m -n -o -p -q -Q -r|--reverse -R|--recursive -s -S -t -u -U -v -x -X --group-directories-first
			--full-time --inode --size -L -@`},
		{Names: "-I|--ignore --hide", Value: Text},
		{Names: "--color", Value: Name, Optional: true},
		{Names: "--sort --time-style", Value: Name},
	},
	Operands: listedFiles, Unlisted: Text,
}, {
	Names: "tree", Routine: true, Here: Enter,
	// With -R, tree writes a file into each directory.
	RoutineOptions: []Option{
		{Names: "-a -C -d -D -f -F -h -i -J -n -p -r -s -t -u -g --dirsfirst --gitignore --noreport --prune --du"},
		{Names: "-L --filelimit --charset", Value: Name},
		{Names: "-I -P", Value: Text},
	},
	OtherOptions: []Option{{Names: "-o", Value: Write}},
	Operands:     listedFiles, Unlisted: Text,
}, {
	Names: "du", Routine: true, Here: Enter, Traits: facts.Traits{SafeWithItems: true},
	RoutineOptions: []Option{
		{Names: "-a -b -c -h|--human-readable -k -m -s|--summarize -x --apparent-size"},
		{Names: "-d|--max-depth", Value: Name},
		{Names: "--exclude", Value: Text},
	},
	Operands: listedFiles, Unlisted: Text,
}, {
	Names: "df", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "-h -H -i -k -m -P -T --total"}},
	Operands:       listedFiles, Unlisted: Text,
}, {
	Names: "stat|gstat", Routine: true, Here: Enter, Traits: facts.Traits{SafeWithItems: true},
	RoutineOptions: []Option{{Names: "-L -t -x -f"}, {Names: "-c|--format --printf", Value: Text}},
	Operands:       listedFiles, Unlisted: Text,
}, {
	Names: "file", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "-b|--brief -i|--mime -L --mime-type --mime-encoding"}},
	Operands:       listedFiles, Unlisted: Text,
}, {
	Names: "realpath|grealpath readlink|greadlink", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "-e -f -m -n -s"}, {Names: "--relative-to", Value: List}},
	Operands:       listedFiles, Unlisted: Text,
}, {
	Names: "mkdir|gmkdir", Routine: true, Abbreviates: true,
	RoutineOptions: []Option{{Names: "-p|--parents -v"}},
	OtherOptions:   []Option{{Names: "-m|--mode", Value: Text}},
	Operands:       []Operand{{Is: MakeDir, Repeats: true}}, Unlisted: Text,
}, {
	Names: "touch|gtouch", Routine: true,
	RoutineOptions: []Option{{Names: "-a -c -m"}},
	OtherOptions:   []Option{{Names: "-d|--date -t -r|--reference", Value: Text}},
	Operands:       []Operand{{Is: Touch, Repeats: true}}, Unlisted: Text,
}, {
	// A mode or an owner is taken for a file too, since a mode such as -x can look like an option.
	Names: "chmod|gchmod chown|gchown chgrp|gchgrp chattr chflags", Abbreviates: true,
	OtherOptions: []Option{{Names: "-R|--recursive -h|--no-dereference"}, {Names: "--reference", Value: Text}},
	Operands:     []Operand{{Is: Touch, Repeats: true}}, Unlisted: Text,
}, {
	Names: "setfacl", DryRun: "--test", Abbreviates: true,
	OtherOptions: []Option{
		{Names: "-R|--recursive"},
		{Names: "-m|--modify -x|--remove --set", Value: Text},
		{Names: "-M|--modify-file -X|--remove-file", Value: Read},
	},
	Operands: []Operand{{Is: Touch, Repeats: true}}, Unlisted: Text,
}, {
	Names: "tee|gtee sponge", Routine: true, Abbreviates: true, Traits: readsText,
	RoutineOptions: []Option{{Names: "-a|--append"}},
	Operands:       []Operand{{Is: Append, Repeats: true, If: "-a"}, {Is: Write, Repeats: true}}, Unlisted: Text,
	Refine: func(r *reading) { r.routineIf(r.Program == "tee") },
}, {
	Names: "truncate|gtruncate", Abbreviates: true,
	OtherOptions: []Option{{Names: "-s|--size -r|--reference", Value: Text}},
	Operands:     []Operand{{Is: Write, Repeats: true}}, Unlisted: Text,
}, {
	Names: "fallocate", Abbreviates: true,
	OtherOptions: []Option{{Names: "-l|--length -o|--offset", Value: Text}},
	Operands:     []Operand{{Is: Write, Repeats: true}}, Unlisted: Text,
}, {
	Names: "cp", Routine: true, Abbreviates: true, Shares: &transferOptions, Operands: copiedFiles,
	Refine: needsTwoOperands,
}, {
	Names: "mv|gmv", Routine: true, Abbreviates: true, Shares: &transferOptions, Operands: movedFiles,
	Refine: needsTwoOperands,
}, {
	// gcp is GNU cp, but also a common alias for git cherry-pick, and so is not routine.
	Names: "gcp ditto", Abbreviates: true, Shares: &transferOptions, Operands: copiedFiles,
}, {
	Names: "ln|gln link", Abbreviates: true, Shares: &transferOptions, Operands: copiedFiles,
	// Through a link, its target can be written.
	Refine: func(r *reading) {
		for _, effect := range r.Effects {
			if effect.Access == facts.Read {
				r.Effects = append(r.Effects, facts.Effect{Access: facts.Use, Path: effect.Path})
			}
		}
	},
}, {
	Names: "install|ginstall", Abbreviates: true, Shares: &transferOptions,
	OtherOptions: []Option{
		{Names: "-m|--mode -o|--owner -g|--group", Value: Text},
		{Names: "-d|--directory -D -C|--compare"},
	},
	Operands: []Operand{
		{Is: MakeDir, Repeats: true, If: "-d"},
		{Is: Read, Repeats: true},
		{Is: Destination, Unless: "-d -t"},
	},
}, {
	Names: "rm|grm|srm|safe-rm", Abbreviates: true, Distinctive: true,
	OtherOptions: []Option{{Names: "-r|-R|--recursive -f|--force"}},
	Operands:     []Operand{{Is: DeleteTree, Repeats: true, If: "-r"}, {Is: Delete, Repeats: true}}, Unlisted: Text,
}, {
	Names: "rmdir|grmdir unlink|gunlink", Operands: []Operand{{Is: Delete, Repeats: true}}, Unlisted: Text,
}, {
	Names: "rimraf|del-cli|premove", Distinctive: true, DryRun: "--dry-run",
	OtherOptions: []Option{{Names: "--cwd", Value: Directory}},
	Operands:     []Operand{{Is: DeleteTree, Repeats: true}}, Unlisted: Text,
}, {
	Names:    "trash|trash-put|trash-cli|rmtrash|gvfs-trash",
	Operands: []Operand{{Is: DeleteTree, Repeats: true}}, Unlisted: Text,
}, {
	Names: "gio",
	Subcommands: []*Program{
		{Names: "trash remove", Operands: []Operand{{Is: DeleteTree, Repeats: true}}, Unlisted: Text},
		{Names: "move", Operands: movedFiles},
		{Names: "copy", Operands: copiedFiles},
	},
}, {
	Names: "shred|gshred", Abbreviates: true, Distinctive: true,
	OtherOptions: []Option{{Names: "-n|--iterations -s|--size --random-source", Value: Text}},
	Operands:     []Operand{{Is: Delete, Repeats: true}}, Unlisted: Text,
}, {
	Names: "dd|gdd|dcfldd|dc3dd", Style: NoOptions, Distinctive: true, Traits: readsData,
	Operands: anyText, Refine: readBlockCopy,
}, {
	Names: "ddrescue|gddrescue|dd_rescue",
	OtherOptions: []Option{
		{Names: "-b|--sector-size -c|--cluster-size -i|--input-position -o|--output-position", Value: Text},
		{Names: "-r|--retry-passes -s|--size", Value: Text},
		{Names: "-f|--force -d|--idirect -n|--no-scrape -v|--verbose"},
	},
	Operands: []Operand{{Is: Read}, {Is: Write, Repeats: true}},
}, {
	Names: "find|gfind|bfs", Style: NoOptions, Distinctive: true, Routine: true, Here: Enter,
	Operands: anyText, Refine: readFind,
}}

func needsTwoOperands(r *reading) { r.routineIf(len(r.operands) > 1) }

func readBlockCopy(r *reading) {
	for _, w := range r.words {
		switch setting, _ := w.AsAssignment(); setting.Name {
		case "if":
			r.addEffect(facts.Effect{Access: facts.Read, Path: setting.Value})
		case "of":
			r.addEffect(facts.Effect{Access: facts.Write, Path: setting.Value})
		}
	}
}
