//go:build unix

package copies

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// inChild runs the current test in a process of its own, with the scratch directory in a variable.
func inChild(t *testing.T, s scratch) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "COPIES_SCRATCH="+filepath.Dir(s.project), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func TestAKillAtAnyPointHarmsNothing(t *testing.T) {
	const storeBytes = 2 << 20
	if dir := os.Getenv("COPIES_SCRATCH"); dir != "" {
		s := scratchIn(t, dir, storeBytes)
		for i := 0; ; i++ {
			// The precautions fill the store, so that it is pruned often.
			s.takeCare(fmt.Sprint("work/", os.Getpid(), "-", i))
			c := s.keepAs(Source{Generated: true}, "a")
			s.write("next", large("new"))
			s.must(os.Rename(s.path("next"), s.path("a")))
			_, keptAs := s.undo(c.ID, "a")
			undone, _ := s.ByID(keptAs)
			if undone != nil {
				s.must(s.Forget([]*Copy{undone}, nil))
			}
			fmt.Println("round")
		}
	}
	s, random := newScratch(t, storeBytes), rand.New(rand.NewPCG(14, 1))
	earlier := s.lose("earlier")
	for range 40 {
		s.write("a", large("old"))
		child := inChild(t, s)
		output, _ := child.StdoutPipe()
		s.must(child.Start())
		line, _ := bufio.NewReader(output).ReadString('\n')
		time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
		_, _ = child.Process.Kill(), child.Wait()
		if line != "round\n" {
			t.Fatal(line)
		}
		if data, _ := os.ReadFile(s.path("a")); string(data) != large("old") && string(data) != large("new") {
			t.Fatalf("the file holds %d bytes: %.20q", len(data), data)
		}
		s.wantSound()
	}
	s.undo(earlier.ID)
	s.want("earlier", large("earlier"))
}

// A limit on the size of files makes a write fail halfway, as a full disk does.
func TestAFullDiskHarmsNothing(t *testing.T) {
	if dir := os.Getenv("COPIES_SCRATCH"); dir != "" {
		s := scratchIn(t, dir, 1<<30)
		all, _ := s.Copies("")
		for _, most := range []uint64{50 << 10, 200, 0} {
			s.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: most, Max: most}))
			if c, err := s.try(Source{}, "b"); err == nil {
				t.Errorf("with room for %d bytes, got %+v", most, c)
			}
			if steps, _ := s.undo(all[0].ID); steps[0].Err == nil {
				t.Errorf("with room for %d bytes, the file was restored", most)
			}
		}
		return
	}
	s := newScratch(t, 1<<30)
	c := s.lose("a")
	s.write("a", "new")
	s.write("b", large("b"))
	// The child cannot write its coverage either, so only what it says counts.
	if output, _ := inChild(t, s).CombinedOutput(); !strings.HasPrefix(string(output), "PASS") {
		t.Fatalf("%s", output)
	}
	if tree := s.tree(); len(tree) != 3 {
		t.Errorf("the project has %d entries", len(tree))
	}
	s.want("a", "new")
	s.wantSound()
	s.undo(c.ID)
	s.want("a", large("a"))
}

func TestFiftyAtOnceWhileTheStoreIsPruned(t *testing.T) {
	s := newScratch(t, 2<<20)
	var all sync.WaitGroup
	for i := range 50 {
		all.Go(func() {
			name := fmt.Sprint("lost/", i)
			s.write(name, name)
			c := s.keep(name)
			s.remove(name)
			s.takeCare(fmt.Sprint("spare/", i))
			s.undo(c.ID)
			s.want(name, name)
		})
	}
	all.Wait()
	s.wantSound()
}

func TestALockedStoreIsAnErrorInTime(t *testing.T) {
	s := newScratch(t, 1<<20)
	unlock, err := s.lock(time.Now().Add(time.Minute))
	s.must(err)
	if _, err := s.lock(time.Now().Add(10 * time.Millisecond)); err == nil {
		t.Error("it was locked twice")
	}
	unlock()
	s.lose("a") // The waiter that gave up has not kept the lock.
}
