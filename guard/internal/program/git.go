package program

var (
	pathspecs     = []Operand{{Is: Pathspec, Repeats: true}}
	pathspecNames = []Operand{{Is: PathspecName, Repeats: true}}
	// branchAndStart is a new name for some commit, and that commit.
	branchAndStart = []Operand{{Is: Text, Accepts: isBranchName}, {Is: Text, Accepts: isBranchName}}
)

var gitTools = []Program{{
	Names: "git", Abbreviates: true, LocalOptions: true, Distinctive: true, Version: "--version", Traits: readsText,
	RoutineOptions: []Option{
		{Names: "-P|--no-pager --no-optional-locks"}, {Names: "-C", Value: Directory},
		{Names: "-c", Value: Text, OneOf: gitDisplaySettings},
	},
	OtherOptions: []Option{
		{Names: "--git-dir --work-tree", Value: Use},
		{Names: "--config-env --namespace --super-prefix --attr-source", Value: Text},
		{Names: "--exec-path", Value: Text, Optional: true},
		{Names: `-p|--paginate --bare --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs
			--no-replace-objects --no-lazy-fetch --no-advice`},
	},
	Subcommands: gitSubcommands,
	Refine:      readGitSettings,
}}

var gitHistoryOptions = Program{
	RoutineOptions: []Option{
		{Names: `-NUM -a -b|--ignore-space-change -c -e -g -i|--regexp-ignore-case -E -F -m -M -C -D -p|-u|--patch -R -r
			-s|--no-patch -t -w|--ignore-all-space -W|--function-context -z --numstat --shortstat --summary
			--compact-summary --name-only --name-status --raw --cached|--staged --check --quiet --exit-code --no-color
			--color-words --no-renames --binary --ignore-blank-lines --ignore-space-at-eol --minimal --patience
			--histogram --no-ext-diff --no-textconv --no-prefix --relative --merge-base --oneline --graph --no-decorate
			--all --branches --tags --remotes --abbrev-commit --merges --no-merges --first-parent --follow --reverse
			--left-right --cherry-pick --topo-order --date-order --full-history --count --parents --no-commit-id --root
			--all-match --invert-grep --simplify-by-decoration --ancestry-path --no-walk --no-index --left-only
			--right-only
			--cherry --cherry-mark --boundary --source --no-abbrev --full-index --full-diff --find-copies-harder
			--ignore-cr-at-eol --text --pickaxe-regex --pickaxe-all --extended-regexp --fixed-strings --perl-regexp
			--author-date-order --no-notes --relative-date --walk-reflogs --not --simplify-merges --children
			--cc --patch-with-stat --no-show-signature --objects --no-indent-heuristic`},
		{
			Names: "-n|--max-count --diff-filter --skip --diff-algorithm --stat-width --min-parents --max-parents",
			Value: Name,
		},
		{Names: "--stat --dirstat --color --color-moved --word-diff -U|--unified --find-renames --decorate --abbrev",
			Value: Name, Optional: true},
		{Names: "-S -G --format --date --author --committer --grep --since --until --after --before", Value: Text},
		{Names: "--pretty", Value: Text, Optional: true},
		{Names: "--exclude --word-diff-regex", Value: Text},
		{Names: "--inter-hunk-context --color-moved-ws --diff-merges", Value: Name},
		{Names: "--submodule --ignore-submodules --find-copies", Value: Name, Optional: true},
		{Names: "-L", Value: Pathspec},
	},
	OtherOptions: []Option{{Names: "--output", Value: Write}},
}

var gitRefFilters = Program{
	RoutineOptions: []Option{
		{Names: "--contains --no-contains --merged --no-merged --points-at -l|--list --no-color --no-column"},
		{Names: "--sort --format", Value: Text},
		{Names: "--color", Value: Name, Optional: true},
	},
}

// gitPathOptions are those of the subcommands that put files back.
var gitPathOptions = Program{
	OtherOptions: []Option{
		{Names: "--conflict -U|--unified --inter-hunk-context", Value: Text},
		{Names: "--pathspec-from-file", Value: AnyPath},
		{Names: "-p|--patch -2|--ours -3|--theirs -q|--quiet -m|--merge"},
	},
}

// showsPatches are the options with which git log prints content.
const showsPatches = `-p -U -c --cc -L --word-diff --color-words --binary -W --patch-with-stat --diff-merges
	--word-diff-regex`

var gitSubcommands = []*Program{{
	Names: "diff show diff-tree diff-index diff-files range-diff rev-list", Routine: true, Here: Search,
	Shares: &gitHistoryOptions, Operands: pathspecs, Unlisted: Text,
}, {
	Names: "log", Routine: true, Here: Search, Shares: &gitHistoryOptions, Unlisted: Text,
	Operands: []Operand{{Is: Pathspec, Repeats: true, If: showsPatches}, {Is: PathspecName, Repeats: true}},
}, {
	Names: "grep", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: `-NUM -a -c|--count -E|--extended-regexp -F|--fixed-strings -h -H -i|--ignore-case -I
			-l|--name-only|--files-with-matches -L -n|--line-number -o -P -p -q -v -w|--word-regexp -W --cached
			--untracked --heading --break --and --or --not --full-name --all-match --no-color --invert-match
			--perl-regexp`},
		{Names: "-e", Value: Text, AllowsDash: true},
		{Names: "-A -B -C -m|--max-count --max-depth", Value: Name},
		{Names: "--color", Value: Name, Optional: true},
	},
	OtherOptions: []Option{
		{Names: "-f", Value: Read},
		{Names: "-O|--open-files-in-pager", Value: Script, Optional: true},
	},
	Operands: searchesHere, Unlisted: Text,
}, {
	Names: "status", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: "-s|--short -b|--branch -v -z --long --show-stash --ahead-behind --no-ahead-behind --no-renames"},
		{Names: "-u|--untracked-files --porcelain --ignored --ignore-submodules", Value: Name, Optional: true},
	},
	Operands: pathspecNames, Unlisted: Text,
}, {
	Names: "blame", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: "-c -f -w -M -C -e|--show-email -l -n -p|--porcelain -s -t --line-porcelain"},
		{Names: "-L --date", Value: Text},
	},
	OtherOptions: []Option{{Names: "--contents", Value: Read}},
	Operands:     pathspecs, Unlisted: Text,
}, {
	Names: "shortlog", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: "-NUM -s|--summary -n|--numbered -e|--email --all --no-merges"},
		{Names: "--since --until --after --before --author --format", Value: Text},
	},
	OtherOptions: []Option{{Names: "--output", Value: Write}},
	Operands:     pathspecNames, Unlisted: Text,
}, {
	Names: "rev-parse", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: `-q|--quiet --show-toplevel --show-prefix --git-dir --git-common-dir --verify --is-inside-work-tree
			--symbolic-full-name --symbolic --absolute-git-dir --git-path --show-cdup --is-bare-repository
			--is-shallow-repository --is-inside-git-dir --show-superproject-working-tree --show-object-format`},
		{Names: "--path-format", Value: Name},
		{Names: "--abbrev-ref --short", Value: Name, Optional: true},
	},
	Operands: pathspecNames, Unlisted: Text,
}, {
	Names: "ls-files ls-tree", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: `-c|--cached -d|--deleted -i|--ignored -l|--long -m|--modified -o|--others -r
		-s|--stage -t -u|--unmerged -z --exclude-standard --error-unmatch --full-name --name-only --full-tree -v --eol
		--directory --recurse-submodules --no-empty-directory --deduplicate`}},
	Operands: pathspecNames, Unlisted: Text, Refine: listsTrackedFiles,
}, {
	Names: "describe name-rev", Routine: true, Here: Enter,
	RoutineOptions: []Option{
		{Names: "--tags --always --long --all --contains --exact-match --name-only --first-parent"},
		{Names: "--dirty --abbrev", Value: Name, Optional: true},
		{Names: "--match", Value: Text},
	},
	Operands: pathspecNames, Unlisted: Text,
}, {
	Names:   "merge-base show-ref cherry check-ignore check-attr count-objects show-branch version",
	Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: `-a -n -v|--verbose -q|--quiet -H --is-ancestor --fork-point --all --heads --tags
		--verify --no-index --hash`}},
	Operands: pathspecNames, Unlisted: Text,
}, {
	// It adds objects to the repository, and touches no branch, index or file.
	Names: "merge-tree", Routine: true, Here: Build, Operands: pathspecs, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "--write-tree --name-only --messages --no-messages"}},
}, {
	Names: "lfs", Unlisted: AnyPath,
	Subcommands: []*Program{{Names: "ls-files status version", Routine: true, Here: Enter, Unlisted: AnyPath}},
}, {
	Names: "cat-file", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "-p -t -s -e"}},
	Operands:       pathspecs, Unlisted: Text,
}, {
	Names: "for-each-ref", Routine: true, Here: Enter, Shares: &gitRefFilters,
	RoutineOptions: []Option{{Names: "--count", Value: Name}},
	Operands:       pathspecNames, Unlisted: Text,
}, {
	Names: "branch", Routine: true, Here: Enter, Shares: &gitRefFilters,
	RoutineOptions: []Option{{Names: "-a|--all -r|--remotes -v|--verbose --show-current"}},
	OtherOptions: []Option{
		{Names: "-u|--set-upstream-to", Value: Text},
		{Names: "-d|--delete -D -f|--force -m|--move -M"},
	},
	Operands: anyText, Unlisted: Text,
	Refine: func(r *reading) { listsOrMakesRef(r, len(r.OfSubcommand().Options) == 0) },
}, {
	Names: "tag", Routine: true, Here: Enter, Shares: &gitRefFilters,
	RoutineOptions: []Option{{Names: "-n -NUM -a|--annotate"}, {Names: "-m|--message", Value: Text}},
	OtherOptions: []Option{
		{Names: "-F|--file", Value: Read},
		{Names: "-u|--local-user", Value: Text},
		{Names: "-d|--delete -f|--force"},
	},
	Operands: anyText, Unlisted: Text,
	Refine: func(r *reading) { listsOrMakesRef(r, true) },
}, {
	Names: "stash", Routine: true, Here: Build, LocalOptions: true, Shares: &gitStashOptions,
	Subcommands: []*Program{
		{
			Names: "list show", Routine: true, Here: Search, Shares: &gitHistoryOptions, Operands: pathspecs,
			Unlisted: Text,
		},
		{Names: "push", Routine: true, Here: Build, Shares: &gitStashOptions, Operands: reformatted, Unlisted: AnyPath},
		{
			Names: "apply pop", Routine: true, Here: Build, Shares: &gitStashOptions, Unlisted: Text,
			Operands: []Operand{{Is: Text, Accepts: isStashName}},
		},
		{Names: "drop clear branch save", Unlisted: Text},
	},
	Unlisted: AnyPath,
}, {
	Names: "reflog", Routine: true, Here: Enter, Shares: &gitHistoryOptions, LocalOptions: true,
	Operands: []Operand{{Is: Text, OneOf: "show HEAD"}, {Is: Text, Accepts: isFetchedRef}}, Unlisted: Text,
	Subcommands: []*Program{{
		Names: "expire delete drop", Unlisted: Text,
		OtherOptions: []Option{{Names: "-n|--dry-run"}, {Names: "--expire --expire-unreachable", Value: Text}},
	}},
}, {
	Names: "remote", Routine: true, Here: Enter, RoutineOptions: []Option{{Names: "-v|--verbose"}}, Unlisted: Use,
	Subcommands: []*Program{{
		Names: "get-url", Routine: true, Here: Enter, Operands: []Operand{{Is: Text, Required: true}}, Unlisted: Text,
		RoutineOptions: []Option{{Names: "--push --all"}},
	}, {
		Names: "show", Routine: true, Here: Enter, RoutineOptions: []Option{{Names: "-n"}}, Unlisted: Use,
		Operands: []Operand{{Is: Use, Accepts: isRemoteName}},
	}},
}, {
	// A second operand would move HEAD.
	Names: "symbolic-ref", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "-q|--quiet --short"}},
	Operands:       []Operand{{Is: Text, Required: true, Accepts: isBranchName}}, Unlisted: Text,
}, {
	Names: "worktree", Unlisted: Use,
	OtherOptions: []Option{{Names: "-f|--force"}, {Names: "-b -B", Value: Text}},
	Subcommands: []*Program{{
		Names: "list", Routine: true, Here: Enter, Unlisted: Text,
		RoutineOptions: []Option{{Names: "--porcelain -v|--verbose -z"}},
	}},
}, {
	Names: "submodule bisect", Unlisted: AnyPath,
	Subcommands: []*Program{
		{Names: "status", Routine: true, Here: Enter, RoutineOptions: []Option{{Names: "--recursive"}}, Unlisted: Text},
		{Names: "foreach run", Operands: []Operand{{Is: ShellLine}}, OtherOptions: []Option{{Names: "--recursive -q"}}},
	},
}, {
	// Other keys, and the whole list, can hold credentials.
	Names: "config", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "--get --get-all --global --local --bool --show-origin --show-scope"}},
	OtherOptions:   []Option{{Names: "-f|--file", Value: Use}, {Names: "--type --default", Value: Text}},
	Operands:       []Operand{{Is: Text, Required: true, OneOf: plainGitKeys}}, Unlisted: Text,
	Subcommands: []*Program{{
		Names: "get", Routine: true, Here: Enter, Unlisted: Text,
		Operands: []Operand{{Is: Text, Required: true, OneOf: plainGitKeys}},
	}},
}, {
	Names: "add|stage", Routine: true, Here: Build,
	RoutineOptions: []Option{{Names: "-A|--all -u|--update -v|--verbose -n|--dry-run -N|--intent-to-add"}},
	Operands:       pathspecs, Unlisted: Text,
}, {
	Names: "commit", Routine: true, Here: Build,
	RoutineOptions: []Option{
		{Names: "-a|--all -q|--quiet -s|--signoff -v --allow-empty --dry-run --no-edit -o|--only"},
		{Names: "-m|--message", Value: Text, AllowsDash: true},
		{Names: "--fixup", Value: Name},
		{Names: "--author", Value: Text},
		{Names: "-F|--file", Value: Read},
	},
	OtherOptions: []Option{
		{Names: "--date --trailer -C -c", Value: Text},
		{Names: "-t|--template", Value: Read},
	},
	Operands: pathspecs, Unlisted: Text,
}, {
	Names: "switch", Routine: true, Here: Build,
	RoutineOptions: []Option{
		{Names: "-q|--quiet -t|--track --no-track"}, {Names: "-c|--create", Value: Text, Accepts: isBranchName},
	},
	OtherOptions: []Option{
		{Names: "-C|--force-create --orphan --conflict", Value: Text},
		{Names: "-f|--force --discard-changes"},
	},
	Operands: branchAndStart, Unlisted: Text,
}, {
	Names: "checkout", Routine: true, Here: Build, Shares: &gitPathOptions,
	RoutineOptions: []Option{{Names: "-q|--quiet --no-track"}, {Names: "-b", Value: Text, Accepts: isBranchName}},
	OtherOptions:   []Option{{Names: "-B --orphan", Value: Text}, {Names: "-f|--force -t|--track -d|--detach"}},
	Operands:       anyText, Unlisted: Text, Refine: readCheckout,
}, {
	Names: "restore", Routine: true, Here: Build, Shares: &gitPathOptions,
	RoutineOptions: []Option{{Names: "-S|--staged"}},
	OtherOptions:   []Option{{Names: "-s|--source", Value: Text}, {Names: "-W|--worktree"}},
	Operands:       pathspecNames, Unlisted: Text,
	Refine: func(r *reading) {
		if !r.Has("-S") || r.Has("-W") {
			r.putsBack(r.operands)
		}
	},
}, {
	Names: "mv", Routine: true, Here: Build, DryRun: "-n|--dry-run",
	OtherOptions: []Option{{Names: "-f|--force -k -v|--verbose"}},
	Operands:     movedFiles, Unlisted: Text, Refine: needsTwoOperands,
}, {
	Names: "rm", DryRun: "-n|--dry-run",
	OtherOptions: []Option{{Names: "-f|--force -r --cached"}, {Names: "--pathspec-from-file", Value: AnyPath}},
	Operands: []Operand{
		{Is: Use, Repeats: true, If: "--cached"},
		{Is: DeleteTree, Repeats: true, If: "-r"},
		{Is: Delete, Repeats: true},
	},
	Unlisted: Text,
	Refine: func(r *reading) {
		for i := range r.Effects {
			r.Effects[i].SparesGit = true
		}
	},
}, {
	Names: "clean", Routine: true, Here: Enter,
	RoutineOptions: []Option{{Names: "-n|--dry-run"}, {Names: "-d -x -X"}},
	OtherOptions:   []Option{{Names: "-e|--exclude", Value: Text}, {Names: "-f|--force -q -i"}},
	Unlisted:       AnyPath, Refine: needsASwitch,
}, {
	Names: "push",
	OtherOptions: []Option{
		{Names: "-o|--push-option --repo --receive-pack|--exec", Value: Text},
		{Names: "-f|--force -d|--delete -n|--dry-run"},
	},
	Unlisted: Use,
}, {
	Names:        "merge",
	OtherOptions: []Option{{Names: "-m|--message -s|--strategy -X|--strategy-option", Value: Text}},
	Unlisted:     Use,
}, {
	Names: "rebase",
	OtherOptions: []Option{
		{Names: "-x|--exec", Value: Script},
		{Names: "-s|--strategy -X|--strategy-option --onto", Value: Text},
	},
	Unlisted: Use,
}, {
	Names:        "clone",
	OtherOptions: []Option{{Names: "-b|--branch -o|--origin -c|--config -j|--jobs --depth --filter", Value: Text}},
	Operands:     []Operand{{Is: Use}, {Is: WriteInto}}, Unlisted: Use,
}, {
	Names: "checkout-index", OtherOptions: []Option{{Names: "--prefix", Value: WriteInto}}, Unlisted: AnyPath,
}, {
	// --depth is left out because it cuts history off.
	Names: "fetch", Routine: true, Here: Build, Unlisted: Use,
	RoutineOptions: []Option{
		{Names: "-q|--quiet -v|--verbose -p|--prune -t|--tags --no-tags --all --unshallow --dry-run"},
	},
	Operands: []Operand{{Is: Use, Accepts: isRemoteName}, {Is: Use, Repeats: true, Accepts: isFetchedRef}},
}, {
	Names: "ls-remote", Routine: true, Here: Enter, Unlisted: AnyPath,
	RoutineOptions: []Option{{Names: "-q|--quiet --heads --branches --tags --refs --symref --exit-code"}},
	Operands:       []Operand{{Is: AnyPath, Accepts: isRemoteName}, {Is: Text, Repeats: true}},
}, {
	Names: "pull reset update-index filter-repo", Unlisted: Use,
}, {
	Names: "apply am", Routine: true, Here: Enter, Operands: pathspecs, Unlisted: Text,
	RoutineOptions: []Option{{Names: "--check --stat --numstat --summary"}},
	OtherOptions: []Option{
		{Names: "-R|--reverse"},
		{Names: "--exclude --include", Value: Text},
		{Names: "--directory", Value: AnyPath},
	},
	Refine: func(r *reading) {
		r.Patch = r.Stdin.Text
		r.routineIf(r.Subcommand == "apply")
		needsASwitch(r)
	},
}, {
	Names: "archive format-patch",
	OtherOptions: []Option{
		{Names: "--output", Value: Write},
		{Names: "-o|--output-directory", Value: WriteInto},
		{Names: "--format --prefix --remote", Value: Text},
	},
	Operands: pathspecs, Unlisted: Text,
}, {
	Names: "bundle", Unlisted: AnyPath,
	Subcommands: []*Program{{Names: "create", Operands: []Operand{{Is: Write}}, Unlisted: Text}},
}, {
	Names: "update-ref notes", OtherOptions: []Option{{Names: "-m|--message", Value: Text}}, Unlisted: AnyPath,
}, {
	Names: "prune", OtherOptions: []Option{{Names: "--expire", Value: Text}}, Unlisted: Text,
}, {
	Names:    "cherry-pick revert init gc read-tree filter-branch help",
	Unlisted: AnyPath,
}, {
	Names: "*",
}}

var gitStashOptions = Program{
	RoutineOptions: []Option{
		{Names: "-u|--include-untracked -k|--keep-index -S|--staged -q|--quiet --index"},
		{Names: "-m|--message", Value: Text},
	},
}

// gitDisplaySettings change only how the output looks.
const gitDisplaySettings = `color.ui=false color.ui=never color.ui=always core.quotepath=false core.quotePath=false
	core.quotepath=off core.pager=cat`

const plainGitKeys = `user.name user.email core.autocrlf core.eol core.hooksPath core.editor core.filemode
	core.ignorecase
	core.bare core.sparseCheckout init.defaultBranch remote.origin.url remote.origin.fetch remote.upstream.url
	commit.gpgsign commit.template gpg.format pull.rebase pull.ff push.default push.autoSetupRemote
	core.symlinks core.longpaths core.safecrlf branch.main.remote branch.main.merge`
