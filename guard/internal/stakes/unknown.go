package stakes

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// confined programs change no file but those that their words name, whatever their options.
	confined = `cd pushd popd chdir pwd echo printf true false : test [ [[ set unset export local declare read shift return
		exit wait sleep trap alias type which command hash date seq env printenv whoami id uname hostname man
		ls tree du df stat file realpath readlink basename dirname cat head tail less more nl wc sort uniq cut tr
		grep egrep fgrep rg ag find fd diff cmp comm jq column od xxd hexdump strings md5sum sha1sum sha256sum shasum
		mkdir mktemp touch chmod chown rm rmdir unlink cp mv ln tee truncate sed
		ps pgrep top lsof ss netstat free uptime kill pkill dig nslookup host ping interlock`
	// passesOn are the wrappers that do nothing but run a command, which is listed by itself.
	passesOn = "sh bash zsh dash sudo time timeout nice nohup exec xargs"
	// confinedInGit are the subcommands of Git that change no file of the work tree which their effects do not name.
	confinedInGit = `status diff show log grep blame shortlog rev-parse rev-list diff-tree ls-files ls-tree ls-remote
		describe name-rev merge-base show-ref cherry check-ignore count-objects cat-file for-each-ref reflog
		branch tag remote config fetch add mv`
)

// HasUnknownEffects reports whether a command may change files that none of its effects names.
func HasUnknownEffects(c *facts.Command) bool {
	switch {
	case c.Remote || c.Program == "" || c.ShowsHelp:
		return false
	case c.Program == "git":
		return !wordlist.Has(confinedInGit, c.Subcommand) && !c.StartsWith("stash", "list show") &&
			!c.StartsWith("worktree", "list")
	case len(c.Tasks) > 0 || slices.ContainsFunc(c.Effects, isToolsWork):
		return true
	case c.Wraps && wordlist.Has(passesOn, c.Program):
		return slices.ContainsFunc(c.Runs, func(r facts.Run) bool { return r.Kind == facts.RunFile })
	}
	return !c.Routine && (!wordlist.Has(confined, c.Program) || c.Name.Text != c.Called && c.Name.Text[0] != '/')
}

func isToolsWork(e facts.Effect) bool { return e.Access == facts.Build || e.Access == facts.Reformat }

// unknownCommand puts at stake the place where a command works, and whatever its words may name.
func (f *finder) unknownCommand(c *facts.Command, dir string) {
	f.anythingIn(f.Paths.Abs(dir, c.RunsIn.Text))
	for _, w := range c.Unknown {
		f.guess(dir, w)
	}
	if c.Code != nil {
		for _, text := range c.Code.Strings {
			f.guess(dir, facts.Lit(text))
		}
	}
	if c.Program == "git" && c.StartsWith("worktree", "remove") {
		// Even without --force, the ignored files go.
		f.guess(dir, c.Operands[len(c.Operands)-1].Word)
	}
	f.lastWrite = len(f.stakes)
}

// anythingIn puts the workspace at stake, and the repository of dir if that is another.
func (f *finder) anythingIn(dir string) {
	f.addRoot(f.Paths.Workspace)
	if !paths.HasMark(dir) && !f.roots[dir] {
		if repository, ok := f.Disk.Repository(dir); ok && f.Paths.Class(repository.Root) != paths.Home {
			f.addRoot(repository.Root)
		} else if f.isPersonal(dir) && f.Paths.Class(dir) != paths.Inside {
			f.addRoot(dir)
		}
	}
	f.lastWrite = len(f.stakes)
}

func (f *finder) addRoot(dir string) {
	if f.roots == nil {
		f.roots = map[string]bool{}
	}
	if !f.roots[dir] {
		f.roots[dir] = true
		f.add(Stake{Path: dir})
	}
}

// maxGuesses bounds the words that are looked up on the disk.
const maxGuesses = 256

// guess tries a word, or the value in one such as --out=FILE, as a path.
func (f *finder) guess(dir string, w facts.Word) {
	const longestPath = 1024
	text := w.Text[strings.IndexByte(w.Text, '=')+1:]
	if text == "" || text[0] == '-' || len(text) > longestPath || w.Dynamic() || f.guesses == maxGuesses {
		return
	}
	f.guesses++
	abs := f.Paths.Abs(dir, text)
	if (f.Disk.Exists(abs) || w.Glob) && f.isPersonal(abs) && !f.roots[abs] {
		f.add(Stake{Path: abs, IsPattern: w.Glob})
	}
}

// isPersonal rules out the system's files and the whole of home, which many programs are shown and few change.
func (f *finder) isPersonal(abs string) bool {
	rel, inHome := f.Paths.HomeRel(abs)
	return f.Paths.Class(abs) == paths.Inside || inHome && rel != "" || paths.Volume(abs) != ""
}
