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

// Others says how a status lists what Git does not track. An ignored directory is never entered.
type Others uint8

// The ways to list.
const (
	NoOthers Others = iota
	// OtherDirectories gives one entry for a directory that has no tracked file.
	OtherDirectories
	OtherFiles
)

// Status lists the changes. It does not look into submodules, whose own filters Git would run.
func (r Repository) Status(others Others, pathspecs []string) ([]Change, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all"}
	switch others {
	case NoOthers:
		args = append(args, "--untracked-files=no")
	case OtherDirectories:
		args = append(args, "--untracked-files=normal", "--ignored=matching")
	case OtherFiles:
		args = append(args, "--untracked-files=all", "--ignored=matching")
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
	records, err := r.records(pathspecs, "ls-files", "-z", "-v", "--stage", "--full-name")
	tracked := make([]Tracked, len(records))
	for i, record := range records {
		_, name, _ := strings.Cut(record, "\t")
		tracked[i] = Tracked{
			Path: name, Unwatched: record[0] == 'S' || record[0] >= 'a', IsSubmodule: strings.HasPrefix(record[1:], " 160000"),
		}
	}
	return tracked, err
}

// Arriving lists the files that a commit has and the index lacks.
func (r Repository) Arriving(commit string, pathspecs []string) ([]string, error) {
	return r.records(pathspecs, "diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=D", commit)
}

// Between lists the files that differ between two commits.
func (r Repository) Between(from, to string, pathspecs []string) ([]string, error) {
	return r.records(pathspecs, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to)
}

// mostCompared keeps a command line within what Windows allows.
const mostCompared = 200

// Unlike returns those of some existing files whose bytes are not what a commit or a tree has at their path.
// Of very many files it returns all.
func (r Repository) Unlike(tree string, files []string) ([]string, error) {
	if len(files) == 0 || len(files) > mostCompared {
		return files, nil
	}
	r.Dir = r.Root
	literal := make([]string, len(files))
	for i, file := range files {
		literal[i] = ":(literal)" + file
	}
	entries, err := r.records(literal, "ls-tree", "-z", tree)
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
