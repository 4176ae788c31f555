package loss_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
	"github.com/interlock-dev/interlock/guard/internal/guardtest"
	"github.com/interlock-dev/interlock/guard/policy"
)

// atStake words a decision as testdata/cases.txt does.
func atStake(d guard.Decision) string {
	_, counts, found := strings.Cut(d.Reason, "At stake: ")
	switch {
	case d.Verdict == guard.Allow:
		return "none"
	case !found:
		return "unknown"
	}
	counts, _, _ = strings.Cut(counts, ".")
	return counts
}

func TestWhatIsAtStake(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	start := newHome(t)
	for _, section := range strings.Split(string(data), "\n== ")[1:] {
		setup, calls, _ := strings.Cut(strings.TrimSpace(section), "\n")
		t.Run("", func(t *testing.T) {
			h := start.copy(t)
			out, err := h.run("set -e\n" + setup)
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 77 {
				t.Skip("this Git is too old for", setup)
			} else if err != nil {
				t.Fatal(setup, err, out)
			}
			for line := range strings.SplitSeq(calls, "\n") {
				call, want, _ := strings.Cut(line, " => ")
				d := guard.Check(guardtest.Call(call), h.env(), nil)
				if got := atStake(d); got != want || d.Cleared && want != "none" {
					t.Errorf("after %s:\n%s: got %s (%s), want %s", setup, call, got, d.Rule, want)
				}
			}
		})
	}
}

func TestOnlyTheStandardLevelLifts(t *testing.T) {
	env := newHome(t).env()
	guardtest.Expect(t, "open", "git reset --hard", env, nil)
	env.Level = policy.Strict
	guardtest.Expect(t, "git.reset-hard", "git reset --hard", env, nil)
}

// noGit fails the test that asks it anything.
type noGit struct {
	disk.OS
	t *testing.T
}

func (d noGit) Git(_ string, args ...string) ([]byte, error) {
	d.t.Errorf("Git was asked %q", args)
	return nil, errors.ErrUnsupported
}

func TestGitIsAskedOnlyAboutDiscards(t *testing.T) {
	env := newHome(t).env()
	env.Disk = noGit{t: t}
	for _, line := range []string{"git status", "git show HEAD 2> /dev/null", "git show HEAD:a.txt > ../a", "git branch -d x"} {
		guardtest.Expect(t, "allow", line, env, nil)
	}
}

func TestWhatAFetchBringsIsLeftToTheCopy(t *testing.T) {
	env := newHome(t).env()
	env.KeepsCopies = false
	guardtest.Expect(t, "git.reset-hard", "git fetch && git reset --hard origin/main", env, nil)
	guardtest.Expect(t, "git.clean-force", "git pull && git clean -fd", env, nil)
}

func TestEarlierCallsOfTheReply(t *testing.T) {
	h := newHome(t)
	after := func(earlier string) guard.Environment {
		env := h.env()
		env.History = guard.NewHistory(nil, env)
		env.History.AddPending(guardtest.Call(earlier), nil)
		return env
	}
	for earlier, want := range map[string]string{
		`Edit {"file_path":"a.txt","old_string":"a","new_string":"b"}`: "git.reset-hard",
		`Write {"file_path":"new.txt","content":"b"}`:                  "open",
		`Read {"file_path":"a.txt"}`:                                   "open",
		`TodoWrite {"todos":[]}`:                                       "open",
		`mcp__ide__format {"all":true}`:                                "git.reset-hard",
		"sed -i s/a/b/ a.txt":                                          "git.reset-hard",
		"make generate":                                                "git.reset-hard",
		"git status":                                                   "open",
	} {
		t.Run(earlier, func(t *testing.T) { guardtest.Expect(t, want, "git reset --hard", after(earlier), nil) })
	}
	guardtest.Expect(t, "git.clean-force", "git clean -f", after(`Write {"file_path":"new.txt","content":"b"}`), nil)
	// The user may refuse an earlier call, so it saves nothing.
	h.must(t, "put a.txt edited")
	guardtest.Expect(t, "git.reset-hard", "git reset --hard", after("git stash"), nil)
}

func TestSavedDiscardsPassIfThePolicySaysSo(t *testing.T) {
	h, snapshot := newHome(t), guardtest.Policy(t, `{"undo":{"allow_discards":true}}`)
	h.must(t, "put a.txt one; commit; put a.txt two; put src/b.txt one; git add src; put src/b.txt two")
	env := h.env()
	env.KeepsCopies = false
	guardtest.Expect(t, "git.restore", "git restore a.txt", env, snapshot)
	env.KeepsCopies = true
	d := guard.Check(guard.ShellCall("git restore a.txt"), env, snapshot)
	if d.Verdict != guard.Allow || d.AtStake[0].Path != h.project()+"/a.txt" || d.AtStake[0].Change == guard.MayChange {
		t.Errorf("got %+v", d)
	}
	for _, unsaved := range []string{"git checkout HEAD -- src", "git reset --hard HEAD~1", "echo x > a.txt; git restore ."} {
		guardtest.Expect(t, "git.", unsaved, env, snapshot)
	}
	off := guardtest.Policy(t, `{"undo":{"allow_discards":true,"enabled":false}}`)
	guardtest.Expect(t, "git.restore", "git restore a.txt", env, off)
}

func TestAskingRunsNothingAndWritesNothing(t *testing.T) {
	h := newHome(t)
	h.must(t, `git -c protocol.file.allow=always submodule add -q -b main "$HOME/origin.git" lib
		echo '* filter=Odd.name diff=odd' > .gitattributes; cp .gitattributes lib; commit
		printf '#!/bin/sh\necho "$0" >> ~/ran; cat\n' | sed "s|~|$HOME|" > ../tell; chmod +x ../tell
		mkdir ../hooks; cp ../tell ../hooks/post-index-change
		for repository in . lib; do
			for key in core.fsmonitor filter.Odd.name.clean filter.Odd.name.smudge diff.odd.textconv core.pager; do
				git -C $repository config $key "$HOME/tell"
			done
			git -C $repository config filter.Odd.name.required true
			git -C $repository config core.hooksPath "$HOME/hooks"
		done
		touch -t 203001010000 a.txt lib/a.txt; echo 'TEXT OF src/b.txt' > src/b.txt`)
	const metadata = `find .git -type f | sort | xargs cksum`
	before := h.must(t, metadata)
	for call, want := range map[string]string{"git reset --hard": "1 modified file", "git clean -fd": "none"} {
		if got := atStake(guard.Check(guard.ShellCall(call), h.env(), nil)); got != want {
			t.Errorf("%s: got %s, want %s", call, got, want)
		}
	}
	if ran, err := os.ReadFile(string(h) + "/ran"); err == nil {
		t.Errorf("the question ran %s", ran)
	}
	if h.must(t, metadata) != before {
		t.Error("the question changed .git")
	}
	h.must(t, "git status < /dev/null; test -s ../ran") // A plain status does run them.
}
