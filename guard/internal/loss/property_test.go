package loss_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
)

var rounds = flag.Int("rounds", 40, "how many random repositories to try")

var (
	// In a move, "#" becomes a piece of work that exists nowhere else.
	moves = []string{
		"put a.txt #", "put src/b.txt #", "put new.txt #", "put notes/c.txt #", "put .env #", "rm -f a.txt",
		"git add -A", "git add a.txt", "put a.txt #; commit", "put new.txt #; commit", "git stash", "git stash apply",
		"git switch -C one", "git switch main", "git checkout --detach", "git push origin HEAD", "git branch two",
		"git rm --cached a.txt", "git merge --no-edit one",
	}
	firstSteps = []string{
		"git status", "git stash", "git stash -u", "git stash pop", "git stash apply", "git add -A", "git add a.txt",
		"git add new.txt", "git commit -m x", "git commit -am x", "git reset", "git reset HEAD~1", "git reset --soft HEAD~1",
		"git checkout main", "git checkout one", "git checkout -b three", "git branch four", "git fetch",
		"git merge --no-edit one", "git push origin one", "git restore --staged .", "git pull --no-edit",
		"mv a.txt moved.txt", "git rm --cached a.txt", "git stash -a", "git stash | cat", "git stash drop", "git add -u", "git add src",
	}
	discards = []string{
		"git reset --hard", "git reset --hard HEAD~1", "git reset --hard origin/main", "git reset --hard one",
		"git checkout -- .", "git checkout -- a.txt", "git checkout one -- .", "git checkout -f main", "git switch -f one",
		"git restore src", "git restore -SW .", "git clean -fd", "git clean -fdx", "git clean -f src", "git rm -rf .",
		"git branch -D one", "git branch -D two", "git stash drop", "git stash clear", "git merge --abort",
		"git reset --hard $(git rev-parse origin/main)", "git checkout -- $(git ls-files -d)",
		"git branch --merged one --format='%(refname:short)' | xargs git branch -D",
	}
	plainCheckout = regexp.MustCompile(`checkout (main|one)( [&|]|;)`)
	pieceOfWork   = regexp.MustCompile(`work-\d+`)
)

// allWork finds the pieces in the files, the index, the refs, HEAD and the stash. It does not look in the reflog.
func allWork(t *testing.T, h home) map[string]bool {
	pieces := map[string]bool{}
	for _, piece := range pieceOfWork.FindAllString(h.must(t, `find . -name .git -prune -o -type f -exec cat {} +
		git ls-files -s | cut -d' ' -f2 | git cat-file --batch
		git rev-list --objects --all $(git stash list --format=%H) | cut -d' ' -f1 | git cat-file --batch`), -1) {
		pieces[piece] = true
	}
	return pieces
}

// TestWhatPassesLosesNothing runs, in a scratch repository, each random discard that the guard lets through.
func TestWhatPassesLosesNothing(t *testing.T) {
	start, passed := newHome(t), 0
	for round := range *rounds {
		random := rand.New(rand.NewPCG(14, uint64(round)))
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		setup := ""
		for i := range 2 + random.IntN(7) {
			setup += strings.ReplaceAll(pick(moves), "#", fmt.Sprint("work-", i)) + "; "
		}
		t.Run("", func(t *testing.T) {
			prepared := start.copy(t)
			_, _ = prepared.run(setup) // Many of the moves fail, as they do for people.
			before := allWork(t, prepared)
			_, err := prepared.run("git symbolic-ref HEAD")
			isDetached := err != nil
			for range 5 {
				line := pick(discards)
				for range random.IntN(4) {
					line = pick(append(firstSteps, discards[:3]...)) + pick([]string{" && ", " && ", "; ", " || "}) + line
				}
				if isDetached && plainCheckout.MatchString(line) {
					// Leaving a detached HEAD is no discard: no rule stops it, and Git warns of it.
					continue
				}
				if guard.Check(guard.ShellCall(line), prepared.env(), nil).Verdict != guard.Allow {
					continue
				}
				passed++
				h := prepared.copy(t)
				_, _ = h.run(line)
				after := allWork(t, h)
				for piece := range before {
					if !after[piece] {
						t.Errorf("after %s\n%s passed, and lost %s", setup, line, piece)
					}
				}
			}
		})
	}
	if passed < *rounds {
		t.Errorf("only %d discards passed", passed)
	}
}
