package loss

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/stakes"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/internal/gitquery"
)

// past is what the commands before a discard will have changed. Git cannot tell, since they have yet to run.
// A command that may run can add to the loss. Only one that has surely run can save anything.
type past struct {
	commands []*facts.Command

	// written are the paths in the repository that get new content.
	written []string
	// removed says that some file may go, and gone are the places that surely do.
	removed bool
	gone    places
	// These say that files of a kind may have changed in any way.
	unknownTracked, unknownUntracked, unknownIgnored bool
	// These say that a stash, a commit or a backup has what was there: all of a kind, or all in some places.
	savedTracked, savedStaged, savedUntracked, savedIgnored bool
	saved                                                   places
	// mayBeAdded are the places whose files may be in the index, and added those whose files surely are.
	mayBeAdded, added places
	// addedAll says that the index surely has every change, and addedTracked each to a tracked file.
	// unstaged says that staged changes may have left it.
	addedAll, addedTracked, unstaged bool
	// putBack says that Git may have replaced files with the versions of a commit.
	putBack bool
	// sources are those commits, where they are known. unseenSource says that one is yet to be fetched or made.
	sources                   []string
	unseenSource, mayConflict bool

	// heads are all that HEAD may be.
	heads []head
	// made names the new branches, grown those with new commits, and dropped those that were deleted or moved.
	made, grown, dropped []string
	// held are the commits, by id, that a branch or a tag has taken up.
	held                                           []head
	fetched, willFetch, remotesShrink, unknownRefs bool

	stashChanged, mayHaveApplied, madeWorktree bool
	// applied is the stash that the last command has surely applied, or "".
	applied string
}

// places are paths in the repository, each with all that lies below it. "" is the whole of it.
type places []string

func (p places) contain(file string) bool {
	return slices.ContainsFunc(p, func(place string) bool { return place == "" || paths.Under(place, file) })
}

// head is a branch, or "" when detached, and a revision that names its commit today.
type head struct{ branch, tip string }

// maxWritten bounds the files that are followed by name.
const maxWritten = 32

func (d *discard) replay(commands []*facts.Command) {
	current := head{tip: "HEAD"}
	if i := slices.IndexFunc(d.branches, func(b gitquery.Branch) bool { return b.IsCurrent && !b.IsAlias }); i >= 0 {
		current.branch = d.branches[i].Name
	}
	d.past = past{commands: commands, heads: []head{current}}
	for _, abs := range d.Pending.Written {
		d.write(abs)
	}
	if d.Pending.HasUnknownEffects {
		d.past.loseTrackOfFiles()
	}
	for _, c := range commands {
		if c.Remote {
			continue
		}
		d.replayBackup(c)
		d.replayEffects(c)
		if c.Program == "git" {
			d.replayGit(c)
		} else if stakes.HasUnknownEffects(c) {
			d.past.loseTrackOfFiles()
		}
	}
}

// replayBackup is for a copy to outside the repository, and for a patch. A patch lacks the changes to
// binary files, so it counts only beside the copy that is kept in any case.
func (d *discard) replayBackup(c *facts.Command) {
	isPatch := c.Program == "git" && c.Subcommand == "diff" && d.KeepsCopies && len(c.Redirects) == 1
	if c.Program != "cp" && !isPatch || len(c.Operands) == 0 {
		return
	}
	if _, succeeded := d.command.Follows(c); !succeeded {
		return
	}
	if args := c.OfSubcommand(); isPatch {
		there, _ := d.repositoryOf(c, c.Dir)
		isWhole := len(args.Operands) == 0 || len(args.Operands) == 1 && args.Operand(0) == "HEAD"
		isKept := c.Redirects[0].Writes && !strings.HasPrefix(c.Redirects[0].Target.Text, "/dev/")
		if there.Root == d.repository.Root && isWhole && isKept && args.HasOnly("--binary") &&
			(len(args.Operands) == 1 || !d.hasChange(func(c gitquery.Change) bool { return c.Staged })) {
			d.past.savedTracked = true
		}
		return
	}
	sources, destination := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
	to := d.Disk.Resolve(d.Paths.Abs(c.Dir, destination.Text))
	if c.HasOnly("-a -r -p -v -f") && destination.Literal() && !d.Paths.Within(d.repository.Root, to) &&
		!strings.HasPrefix(to, "/dev/") {
		if named, isExact := d.placesOf(c.Dir, sources); isExact && len(sources) > 0 {
			d.past.saved = append(d.past.saved, named...)
		}
	}
}

func (p *past) loseTrackOfFiles() {
	p.unknownTracked, p.unknownUntracked, p.unknownIgnored, p.addedAll, p.applied = true, true, true, false, ""
}

func (d *discard) replayEffects(c *facts.Command) {
	surelyRemoves := false
	if wordlist.Has("rm mv", c.Program) && !c.Has("-i -n -u") {
		_, surelyRemoves = d.command.Follows(c)
	}
	for _, e := range c.Effects {
		abs := d.Paths.Abs(c.Dir, e.Path.Text)
		switch {
		case c.Program == "git" && !e.Redirect:
		case e.Access.Removes():
			d.noteRemoval(abs)
			if place, inside := d.Paths.Rel(d.repository.Root, abs); inside && surelyRemoves && e.Path.Literal() {
				d.past.gone = append(d.past.gone, place)
			}
			d.past.unknownUntracked = d.past.unknownUntracked || path.Base(abs) == ".gitignore"
		case !e.Access.Writes(), e.Access == facts.WriteInto && !e.Fills && d.Disk.IsDir(abs):
			// What a copy brings into a directory has an effect of its own.
		case e.Maybe && e.From != "" && !d.Disk.IsDir(path.Dir(abs)) && len(c.Operands) == 2:
			// The destination itself has been noted.
		case e.Path.Glob || paths.HasWildcard(e.From):
			d.write(abs[:strings.LastIndexByte(abs[:strings.IndexAny(abs+"*", paths.Wildcards)], '/')+1])
		default:
			d.write(abs)
		}
	}
}

func (d *discard) noteRemoval(abs string) {
	d.past.removed, d.past.applied = true, ""
	if d.Paths.Within(d.Disk.Resolve(abs), d.repository.Dir) {
		// A cd to it will fail, and leave the discard somewhere else.
		d.giveUp()
	}
}

func (d *discard) write(abs string) {
	p := &d.past
	if paths.HasMark(abs) {
		p.loseTrackOfFiles()
		return
	}
	abs = d.Disk.Resolve(abs)
	relative, inside := d.Paths.Rel(d.repository.Root, abs)
	switch {
	case d.Paths.Within(abs, d.repository.Root),
		inside && (path.Base(abs) == ".gitignore" || len(p.written) == maxWritten):
		p.loseTrackOfFiles()
	case inside:
		p.written, p.addedAll, p.applied = append(p.written, relative), false, ""
	}
}
