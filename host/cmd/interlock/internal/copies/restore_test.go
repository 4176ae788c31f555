//go:build unix

package copies

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// tree describes everything in the project: its mode, and its content or target.
func (s scratch) tree() map[string]string {
	all := map[string]string{}
	s.must(filepath.Walk(s.project, func(path string, info fs.FileInfo, err error) error {
		text, linkErr := os.Readlink(path)
		if linkErr != nil {
			data, _ := os.ReadFile(path)
			text = string(data)
		}
		all[path[len(s.project):]] = fmt.Sprint(info.Mode(), text)
		return err
	}))
	return all
}

func TestUndoingInReverseGivesBackEveryFile(t *testing.T) {
	names := []string{"a", "b c", "-rf", "new\nline", "ünï", `q"\`, "*", "d/a", "d/.e", "d/e f/g", "h/i/j/k"}
	if runtime.GOOS == "linux" {
		names = append(names, "latin\xe9")
	}
	for seed := range uint64(60) {
		s, random := newScratch(t, 1<<30), rand.New(rand.NewPCG(14, seed))
		create := func(name string) {
			_ = os.Remove(s.path(name))
			s.write(name, strings.Repeat(fmt.Sprint(random.IntN(4)), random.IntN(3)))
			s.must(os.Chmod(s.path(name), []fs.FileMode{0o644, 0o600, 0o755, 0o444}[random.IntN(4)]))
			if random.IntN(5) == 0 {
				s.remove(name)
				s.must(os.Symlink([]string{"a", "../nowhere", "d"}[random.IntN(3)], s.path(name)))
			}
		}
		for _, name := range names {
			create(name)
		}
		s.must(os.Chmod(s.path("d"), 0o700))
		s.must(os.Mkdir(s.path("d/empty"), 0o750))
		original := s.tree()
		var ids []string
		for range 1 + random.IntN(25) {
			name := names[random.IntN(len(names))]
			deletes := random.IntN(3) == 0
			if dir := filepath.Dir(name); deletes && dir != "." && random.IntN(2) == 0 {
				name = dir
			}
			if _, err := os.Lstat(s.path(name)); err != nil {
				continue
			}
			if ids = append(ids, s.keepAs(Source{IsDeleted: deletes}, name).ID); deletes {
				s.remove(name)
			} else {
				create(name)
			}
		}
		for _, id := range slices.Backward(ids) {
			s.undo(id)
		}
		if now := s.tree(); !maps.Equal(now, original) {
			t.Fatalf("seed %d:\n got %q\nwant %q", seed, now, original)
		}
		s.wantSound()
	}
}

func TestAnUndoCanBeUndone(t *testing.T) {
	s := newScratch(t, 1<<30)
	s.write("a", "old")
	c := s.keep("a")
	s.write("a", "new")
	s.write("added", "stays")
	_, keptAs := s.undo(c.ID)
	s.want("a", "old")
	if all, _ := s.Copies(Path(s.project)); Latest(Survey(all), nil) != nil {
		t.Error("an undo with no ID would go forwards again")
	}
	s.undo(keptAs)
	s.want("a", "new")
	s.want("added", "stays")
}

func TestALaterEditIsLeftAloneUnlessNamed(t *testing.T) {
	for how, destroy := range map[string]func(s scratch) *Copy{
		"the call deletes it":      func(s scratch) *Copy { return s.keepAs(Source{IsDeleted: true}, "a") },
		"the call's text is known": func(s scratch) *Copy { return s.keepAs(Source{Text: new("agent")}, "a") },
		"the next call has seen it": func(s scratch) *Copy {
			c := s.keep("a")
			s.write("a", "agent")
			s.Settle(Path(s.project))
			return c
		},
	} {
		s := newScratch(t, 1<<30)
		s.write("a", "old")
		c := destroy(s)
		s.write("a", "mine")
		if steps, _ := s.undo(c.ID); !errors.Is(steps[0].Err, ErrEditedSince) {
			t.Errorf("%s: got %+v", how, steps)
		}
		s.want("a", "mine")
		s.undo(c.ID, "a")
		s.want("a", "old")
	}
}

func TestALinkNeverLeadsARestoreAway(t *testing.T) {
	s := newScratch(t, 1<<30)
	for _, name := range []string{"dir/deep/a", "file", "hard"} {
		s.write(name, "old")
	}
	s.write("elsewhere/file", "untouched")
	c := s.keep("dir", "file", "hard")
	steps := func() []Step {
		s.remove("dir")
		s.remove("file")
		s.remove("hard")
		s.must(os.Symlink("elsewhere/file", s.path("file")))
		s.must(os.Link(s.path("elsewhere/file"), s.path("hard")))
		return Plan(c, nil)
	}()
	// This link comes only after the plan was made.
	s.must(os.Symlink("elsewhere", s.path("dir")))
	_, err := s.Restore(c, steps)
	s.must(err)
	s.undo(c.ID, "dir/deep/a")
	s.want("file", "old")
	s.want("hard", "old")
	s.want("elsewhere/file", "untouched")
	if entries, _ := os.ReadDir(s.path("elsewhere")); len(entries) != 1 {
		t.Errorf("the restore made %v", entries)
	}
}

func TestALinkToTheSameNameInAnotherCaseIsALinkToo(t *testing.T) {
	s := newScratch(t, 1<<30)
	s.write("notes/deep/a", "old")
	c := s.keep("notes/deep/a")
	s.remove("notes")
	s.write("Notes/deep/b", "")
	if err := os.Symlink("Notes", s.path("notes")); errors.Is(err, fs.ErrExist) {
		t.Skip("this file system ignores letter case")
	}
	steps, _ := s.undo(c.ID)
	if _, err := os.Lstat(s.path("Notes/deep/a")); err == nil || steps[0].Err == nil {
		t.Errorf("the restore followed the link: %+v", steps)
	}
}

func TestEveryNameOfAFileIsRestored(t *testing.T) {
	s := newScratch(t, 1<<30)
	s.write("a", "old")
	s.must(os.Link(s.path("a"), s.path("b")))
	c := s.keep("a")
	s.write("a", "new and longer")
	s.undo(c.ID)
	s.want("b", "old")
}

func TestNothingIsDeletedOrOverwrittenUnseen(t *testing.T) {
	s := newScratch(t, 1<<30)
	for _, name := range []string{"was-file", "was-dir/a", "raced", "damaged"} {
		s.write(name, "old "+name)
	}
	c := s.keep("was-file", "was-dir", "raced", "damaged")
	s.remove(".")
	s.write("was-file/a", "new")
	s.write("was-dir", "new")
	s.write("damaged", "new")
	s.must(os.WriteFile(s.objectFile(c.Files[4].Hash), []byte("old DAMAGED"), 0o600))
	steps := Plan(c, nil)
	s.write("raced", "new")
	_, err := s.Restore(c, steps)
	s.must(err)
	for _, name := range []string{"was-file/a", "was-dir", "raced", "damaged"} {
		s.want(name, "new")
	}
	if i := slices.IndexFunc(steps, func(step Step) bool { return step.Err == nil }); i >= 0 {
		t.Errorf("%s counts as restored", steps[i].Path)
	}
}

// testdata/v1 was written by the first release that had a store.
func TestVersionOneOpens(t *testing.T) {
	s := newScratch(t, 1<<30)
	s.limits.Age = 100 * 365 * day
	s.must(os.CopyFS(s.Dir()+"/v1", os.DirFS("testdata/v1")))
	all, err := s.Copies("/home/dev/project")
	s.must(err)
	var got []string
	for _, f := range all[0].Files {
		var content strings.Builder
		if !f.Mode.IsDir() {
			s.must(s.get(f, &content))
		}
		got = append(got, fmt.Sprintf("%s %v %s %s", f.Path.Name("/home/dev/project"), f.Mode, f.After, content.String()))
	}
	want := []string{"notes drwx------ missing ", "notes/caf\xe9 -rwxr-xr-x missing plan\n", "notes/link L--------- missing ../a"}
	if slices.Sort(got); !slices.Equal(got, want) || all[0].Subject != "rm -rf notes" {
		t.Errorf("got %q of %+v", got, all[0])
	}
}
