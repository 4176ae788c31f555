package keeping

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/copies"
	"github.com/interlock-dev/interlock/internal/generated"
)

// A precaution is taken before most calls, and so must stay cheap.
const (
	maxInGroup = 2000
	// smallFile is the most for an ignored file, and largeFile for any other that the call does not name.
	smallFile = 4 << 20
	largeFile = 16 << 20
)

func (s *search) precautionBudget() budget {
	return budget{files: 5000, bytes: min(64<<20, s.storeBytes/16)}
}

// group is the files of one entry of a status, which are kept side by side.
type group struct {
	unsaved
	sources []copies.Source
	bytes   int64
}

// rank puts one small file of any kind, such as .env, before a directory that may use up the budget.
func (g group) rank() kind {
	if len(g.sources) == 1 && g.bytes < smallFile/16 {
		return min(g.kind, submodule)
	}
	return g.kind
}

// addPrecautions adds what a call may change and Git has no copy of. What a person has worked on comes
// first, and the smaller before the larger, so that one directory of data crowds out nothing.
func (s *search) addPrecautions(found *selection, targets []target) {
	wasIncomplete, room := s.isIncomplete, s.precautionBudget()
	var queue []unsaved
	for _, t := range targets {
		switch {
		case !t.Precaution:
		case t.Info.IsDir():
			for _, u := range s.partsOf(t.path()) {
				u.isMoved = t.Moved
				queue = append(queue, u)
			}
		case isGenerated(s.baseOf(t.path()), t.path(), t.Info, generated.NotIgnored):
		case !found.add(t.Source, &room):
			found.skip(s.name(t.path()), "too large")
		}
	}
	var groups []group
	seen := map[string]bool{}
	for i := 0; i < len(queue); i++ {
		if u := queue[i]; !seen[u.path] {
			seen[u.path] = true
			g, repositories := s.collect(u, found)
			for _, dir := range repositories {
				queue = append(queue, s.partsOf(dir)...)
			}
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.bytes, b.bytes))
	})
	for _, g := range groups {
		s.take(found, g, &room)
	}
	if s.isIncomplete && !wasIncomplete {
		found.skip(unreached, tooMany)
	}
}

func (s *search) take(found *selection, g group, room *budget) {
	fitsAll := true
	for _, source := range g.sources {
		fitsAll = found.add(source, room) && fitsAll
	}
	if !fitsAll {
		found.skip(s.name(g.path), fmt.Sprintf("past %v in all", s.precautionBudget()))
	}
}

// partsOf lists what is unsaved in a directory. Outside a repository that is each thing in it.
func (s *search) partsOf(dir string) []unsaved {
	parts := s.unsavedAt(dir, true)
	if len(parts) != 1 || parts[0].path != dir || parts[0].kind != outside {
		return parts
	}
	whole, parts := parts[0], nil
	for _, name := range s.list(dir) {
		parts = append(parts, unsaved{path: filepath.Join(dir, name), kind: outside, base: whole.base})
	}
	return parts
}

// collect reads one entry. It returns the repositories in it, about which Git must be asked in their turn.
func (s *search) collect(u unsaved, found *selection) (g group, repositories []string) {
	g.unsaved = u
	maxSize, visited := int64(largeFile), 0
	if u.kind == ignored {
		maxSize = smallFile
	}
	isWhole := s.walk(u.path, func(path string, info fs.FileInfo) nextStep {
		switch visited++; {
		case visited > maxInGroup:
			return stop
		case filepath.Base(path) == ".git", u.isGenerated(path, info):
			return skipDir
		case info.IsDir() && hasEntry(path, ".git") && u.kind == ignored:
			// It is most likely the worktree of another agent, which keeps its own copies.
			return skipDir
		case info.IsDir() && s.isOwnRepository(path):
			repositories = append(repositories, path)
			return skipDir
		case info.IsDir():
		case info.Size() > maxSize:
			found.skip(s.name(path), "over "+megabytes(maxSize))
		default:
			source := copies.Source{Path: copies.Path(path), Info: info, Precaution: true, Moved: u.isMoved}
			g.sources, g.bytes = append(g.sources, source), g.bytes+info.Size()
		}
		return descend
	})
	if !isWhole {
		found.skip(s.name(u.path), fmt.Sprintf("over %d files", maxInGroup))
		return group{unsaved: u}, nil
	}
	return g, repositories
}

// shrinkToPrecaution is for a loss that is too large. The user may let the call run all the same, so its
// smallest files are kept. As a precaution, they push no other copy out of the store.
func (s *search) shrinkToPrecaution(found *selection) {
	sources, room := found.sources, s.precautionBudget()
	found.sources, found.at = nil, map[copies.Path]int{}
	slices.SortStableFunc(sources, func(a, b copies.Source) int { return cmp.Compare(a.Info.Size(), b.Info.Size()) })
	room.files = maxInGroup / 2
	for _, source := range sources {
		source.Precaution, source.IsDeleted, source.Text = true, false, nil
		found.add(source, &room)
	}
}
