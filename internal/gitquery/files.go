package gitquery

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Change is a path that is not as HEAD has it.
type Change struct {
	// Path ends in a slash if it stands for a whole directory.
	Path string
	// Staged says that the index has content which HEAD lacks, and Unstaged that the file has content
	// which the index lacks. A deletion is neither.
	Staged, Unstaged bool
	// Deleted says that a tracked file is missing.
	Deleted bool
	// BlocksStash says that git stash refuses to run, as it does for a conflict or after git add -N.
	BlocksStash        bool
	Untracked, Ignored bool
}

// Others says whether a status lists what Git does not track.
type Others bool

// With OtherFiles, each untracked file is listed, and an ignored directory as a whole.
const (
	NoOthers   Others = false
	OtherFiles Others = true
)

// Status lists the changes. It does not look into submodules, whose own filters Git would run.
func (r Repository) Status(others Others, pathspecs []string) ([]Change, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all"}
	if others == OtherFiles {
		args = append(args, "--untracked-files=all", "--ignored=matching")
	} else {
		args = append(args, "--untracked-files=no")
	}
	records, err := r.records(pathspecs, args...)
	changes := make([]Change, 0, len(records))
	for _, record := range records {
		// git-status(1) gives the fields, under "Porcelain Format Version 2".
		switch record[0] {
		case '?', '!':
			changes = append(changes, Change{Path: record[2:], Untracked: record[0] == '?', Ignored: record[0] == '!'})
		case 'u':
			changes = append(changes, Change{Path: lastField(record, 11), Unstaged: true, BlocksStash: true})
		case '1':
			index, file := record[2], record[3]
			changes = append(changes, Change{
				Path:   lastField(record, 9),
				Staged: index != '.' && index != 'D', Unstaged: file != '.' && file != 'D',
				Deleted: index == 'D' || file == 'D', BlocksStash: file == 'A',
			})
		}
	}
	return changes, err
}

func lastField(record string, count int) string {
	fields := strings.SplitN(record, " ", count)
	return fields[len(fields)-1]
}

// Tracked is a path in the index.
type Tracked struct {
	Path string
	// Unwatched says that a status shows no change to it: it is marked assume-unchanged or skip-worktree.
	Unwatched   bool
	IsSubmodule bool
}

// Index lists the tracked paths.
func (r Repository) Index(pathspecs []string) ([]Tracked, error) {
	tracked, _, err := r.list(pathspecs)
	return tracked, err
}

// IndexAndOthers is Index for the whole tree, and also lists what is untracked or ignored. There a directory
// with no tracked file is one entry, and is not entered.
func (r Repository) IndexAndOthers() ([]Tracked, []Change, error) {
	tracked, others, err := r.list(nil, "--others", "--directory")
	if err != nil || len(others) == 0 {
		return tracked, nil, err
	}
	// Naming them spares Git a second walk through the whole tree.
	var named []string
	if r.Dir = r.Root; len(others) <= mostNamed {
		named = literally(others)
	}
	ignored, err := r.records(named, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	slices.Sort(ignored)
	changes := make([]Change, len(others))
	for i, other := range others {
		_, isIgnored := slices.BinarySearch(ignored, other)
		changes[i] = Change{Path: other, Untracked: !isIgnored, Ignored: isIgnored}
	}
	return tracked, changes, err
}

func (r Repository) list(pathspecs []string, options ...string) (tracked []Tracked, others []string, err error) {
	records, err := r.records(pathspecs, append([]string{"ls-files", "-z", "-v", "--stage", "--full-name"}, options...)...)
	tracked = make([]Tracked, 0, len(records))
	for _, record := range records {
		if other, isOther := strings.CutPrefix(record, "? "); isOther {
			others = append(others, other)
			continue
		}
		_, name, _ := strings.Cut(record, "\t")
		tracked = append(tracked, Tracked{
			Path: name, Unwatched: record[0] == 'S' || record[0] >= 'a',
			IsSubmodule: strings.HasPrefix(record[1:], " 160000"),
		})
	}
	return tracked, others, err
}

// mostNamed keeps a command line within what Windows allows.
const mostNamed = 200

func literally(paths []string) []string {
	pathspecs := make([]string, len(paths))
	for i, p := range paths {
		pathspecs[i] = ":(literal)" + p
	}
	return pathspecs
}

// Arriving lists the files that a commit has and the index lacks.
func (r Repository) Arriving(commit string, pathspecs []string) ([]string, error) {
	return r.records(pathspecs, "diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=D", commit)
}

// Between lists the files that differ between two commits.
func (r Repository) Between(from, to string, pathspecs []string) ([]string, error) {
	return r.records(pathspecs, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to)
}

// Unlike returns those of some existing files whose bytes are not what a commit or a tree has at their path.
// Of very many files it returns all.
func (r Repository) Unlike(tree string, files []string) ([]string, error) {
	if len(files) == 0 || len(files) > mostNamed {
		return files, nil
	}
	r.Dir = r.Root
	entries, err := r.records(literally(files), "ls-tree", "-z", tree)
	if err != nil {
		return nil, err
	}
	stored := map[string]string{}
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		stored[name] = lastField(about, 3)
	}
	out, err := r.line(append([]string{"hash-object", "--no-filters", "--"}, files...)...)
	ids := strings.Fields(out)
	if err != nil || len(ids) != len(files) {
		return nil, ErrUnknown
	}
	var unlike []string
	for i, file := range files {
		if stored[file] != ids[i] {
			unlike = append(unlike, file)
		}
	}
	return unlike, nil
}

// Cleanable lists what git clean would remove, given these options. A directory has no slash at its end.
func (r Repository) Cleanable(options, pathspecs []string) ([]string, error) {
	prefix, err := r.line("rev-parse", "--show-prefix")
	if err != nil {
		return nil, err
	}
	out, err := r.line(slices.Concat([]string{"clean", "--dry-run"}, options, []string{"--"}, pathspecs)...)
	var names []string
	for line := range strings.Lines(out) {
		name, removes := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if !removes {
			continue
		}
		if strings.HasPrefix(name, `"`) {
			if name, err = strconv.Unquote(name); err != nil {
				return nil, err
			}
		}
		names = append(names, path.Join(prefix, name))
	}
	return names, err
}
