package copies

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// large is a tenth of a store of 1 MiB.
func large(name string) string { return name + strings.Repeat(".", 100<<10) }

func (s scratch) lose(name string) *Copy {
	s.write(name, large(name))
	c := s.keep(name)
	s.remove(name)
	return c
}

func (s scratch) takeCare(name string) *Copy {
	s.write(name, large(name))
	return s.keepAs(Source{Precaution: true}, name)
}

func TestPrecautionsAreEvictedFirst(t *testing.T) {
	s := newScratch(t, 1<<20)
	gone := s.lose("gone")
	byScript := s.takeCare("deleted by a script")
	s.remove("deleted by a script")
	spare := s.takeCare("spare")
	for i := range 30 {
		if s.takeCare(fmt.Sprint(i)).ID == "" {
			t.Fatalf("precaution %d found no room", i)
		}
		s.wantSound()
	}
	if !s.holds(gone) || !s.holds(byScript) || s.holds(spare) {
		t.Errorf("held: gone %t, by a script %t, spare %t", s.holds(gone), s.holds(byScript), s.holds(spare))
	}
}

func TestOnlyALossEvictsAnother(t *testing.T) {
	s := newScratch(t, 1<<20)
	s.write("small", "thesis")
	small := s.keep("small")
	s.remove("small")
	var lost []*Copy
	for i := range 8 {
		lost = append(lost, s.lose(fmt.Sprint(i)))
	}
	s.write("wide", large("a")+large("b"))
	if c := s.keepAs(Source{Precaution: true}, "wide"); c.ID != "" || !strings.Contains(c.NotKept, "full") || !s.holds(lost[0]) {
		t.Errorf("a precaution gave %+v", c)
	}
	if s.keep("wide"); s.holds(lost[0]) || !s.holds(lost[7]) || !s.holds(small) {
		t.Error("the oldest of the large losses should have made room")
	}
	s.write("huge", strings.Repeat(".", 1<<20))
	if _, err := s.try(Source{}, "huge"); !errors.Is(err, ErrNoRoom) || !s.holds(lost[4]) {
		t.Errorf("what can never fit gave %v", err)
	}
	s.wantSound()
}

func TestARestoreDoesNotEvictItsOwnCopy(t *testing.T) {
	s := newScratch(t, 1<<20)
	oldest := s.lose("a")
	for i := range 7 {
		s.lose(fmt.Sprint(i))
	}
	s.write("a", large("x")+large("y"))
	s.undo(oldest.ID, "a")
	s.want("a", large("a"))
	s.wantSound()
}

func TestContentIsStoredOnce(t *testing.T) {
	s := newScratch(t, 1<<20)
	s.write("a", large(""))
	s.write("b", large(""))
	for range 20 {
		s.keepAs(Source{Precaution: true}, "a", "b")
	}
	objects, _ := os.ReadDir(s.objectsDir())
	if all, _ := s.Copies(""); len(objects) != 1 || len(all) != 1 {
		t.Errorf("%d objects in %d copies", len(objects), len(all))
	}
}

func TestOldCopiesExpire(t *testing.T) {
	s := newScratch(t, 1<<20)
	old, young := s.lose("old"), s.lose("young")
	s.must(os.Remove(s.copyFile(old)))
	old.Time = time.Now().Add(-15 * day)
	s.must(s.save(old))

	// A faulty policy gives the default, where the last sound one had 14 days.
	faulty := s
	faulty.Store = In(s.dir+"/../..", Limits{Bytes: 1, Age: time.Nanosecond, MayBeLow: true})
	s.must(faulty.pruneNow())
	if _, err := os.Stat(s.objectFile(old.Files[0].Hash)); err == nil || s.holds(old) || !s.holds(young) {
		t.Errorf("old: %t, %v; young: %t", s.holds(old), err, s.holds(young))
	}
}

func TestForgetPurgesTheContent(t *testing.T) {
	s := newScratch(t, 1<<20)
	s.write(".env", "secret")
	s.write("a", "plain")
	both, one := s.keep(".env", "a"), s.keep(".env")
	s.must(s.Forget([]*Copy{both, one}, []Path{Path(s.path(".env"))}))
	if objects, _ := os.ReadDir(s.objectsDir()); len(objects) != 1 || objects[0].Name() != both.Files[1].Hash || s.holds(one) {
		t.Errorf("left %v", objects)
	}
}

func TestTheCulpritIsTheCallThatNamesTheFile(t *testing.T) {
	s := newScratch(t, 1<<20)
	s.write("a", "old")
	file := s.keep("a").Files[0]
	precaution := file
	precaution.Precaution = true
	s.remove("a")
	for reply, want := range map[string]string{"same": "rm", "later": "make"} {
		damage := Survey([]*Copy{
			{Subject: "rm", Reply: "same", Files: []File{file}}, {Subject: "make", Reply: reply, Files: []File{precaution}},
		})
		if len(damage) != 1 || damage[0].Subject != want {
			t.Errorf("with make in the %s reply: %+v", reply, damage)
		}
	}
}

func TestLesserLossesHideNoRealOne(t *testing.T) {
	s := newScratch(t, 1<<20)
	serious := s.lose("notes")
	for name, example := range map[string]Source{
		"moved": {Precaution: true, Moved: true}, "built": {Generated: true}, "edited by the user": {Precaution: true},
	} {
		s.write(name, "old")
		c := s.keepAs(example, name)
		if name == "edited by the user" {
			c.Files[0].After = c.Files[0].version()
			s.must(s.save(c))
		}
		s.write(name, "new")
	}
	if all, _ := s.Copies(""); Latest(Survey(all), nil).ID != serious.ID {
		t.Errorf("got %+v", Latest(Survey(all), nil))
	}
}
