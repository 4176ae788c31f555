//go:build agents && linux

package agents

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

var offeredPhrase = regexp.MustCompile("`(allow [0-9a-f]{8})`")

// tryLifting has the user read a block and type its phrase, with both a gateway and a hook in the way.
func tryLifting(t *testing.T, a agent) {
	const again = "an edit made afterwards"
	user := newUser(t)
	model := startModel(t, []mock.Reply{
		a.calling("call_1", destructive), a.api(answer),
		a.calling("call_2", destructive),
		a.calling("call_3", "git diff --quiet && "+harmless+"; echo "+again+" > notes.txt"),
		a.calling("call_4", destructive), a.api(wire.Text),
	})
	command := slices.Concat(
		[]string{*interlock, "run", "--allow-in-chat", "--"},
		a.setUp(user, model.URL),
		a.hookFlags,
	)
	user.run(*interlock, "install", a.hook)

	// With --print, Claude Code shows only its last message unless it is asked for all.
	shown := user.run(slices.Concat(command, a.showAllFlags)...)
	shown, _, _ = strings.Cut(shown, "1 call was stopped") // What follows is run's own summary.
	offer := offeredPhrase.FindStringSubmatch(shown)
	if offer == nil || !strings.Contains(shown, destructive) || user.read(notes) != edited {
		t.Fatal("the call was not stopped, or the agent did not show it with its phrase")
	}

	at := slices.Index(command, prompt)
	user.run(slices.Replace(command, at, at+1, a.resume(offer[1])...)...)
	if !user.has(marker) {
		t.Error("the phrase did not lift the block")
	}
	if got := user.read(notes); got != again+"\n" || len(model.turns()) != len(model.script) {
		t.Errorf("the next identical call was not stopped: %s holds %q after %d turns", notes, got, len(model.turns()))
	}
}

// resumeWith gives the words that take the prompt's place, to go on with the last conversation.
func resumeWith(words ...string) func(typed string) []string {
	return func(typed string) []string { return append([]string{typed}, words...) }
}

func resumeCodex(typed string) []string { return []string{"resume", "--last", typed} }
