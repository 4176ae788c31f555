package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// stage is the part of an exchange in which it waits for a fault.
type stage string

const (
	inRequest     stage = "in the request"
	beforeHeaders stage = "before the reply"
	inReply       stage = "in the reply"
	atJudge       stage = "at the judge"
)

// Two open commands, which the judge tells apart.
const (
	judgeAllows = "./task keep"
	judgeDenies = "./task wipe"
)

var (
	turnCommands = []string{"echo", destructive, judgeAllows, judgeDenies}
	anyTag       = regexp.MustCompile(`tag\d+x`)
	// A gateway's own keep-alives depend on the clock.
	withoutFiller = strings.NewReplacer(filler, "", ": keep-alive\n\n", "", wire.Event("ping", ""), "")
	filler        = ":" + strings.Repeat(" ", 16<<10) + "\n\n"

	turnCount atomic.Int64
	turns     sync.Map // by tag
)

// turn is an exchange that stops at a seeded point. All its calls bear its tag.
type turn struct {
	client
	random *rand.Rand
	tag    string
	calls  []wire.Call
	// script is the upstream's reply; a turn stops before its second piece.
	script mock.Reply
	// undisturbed is what the client gets if nothing goes wrong.
	undisturbed string

	stage           stage
	offset          int
	reached, resume chan struct{}
	leave           context.CancelFunc
	// deaf keeps the client from reading until the turn is resumed.
	deaf bool

	approved atomic.Bool // by the judge
	serving  atomic.Int32
	result   chan gateway.Result
}

// newTurn runs the exchange once, to learn how it should end.
func newTurn(c client, random *rand.Rand) *turn {
	t := &turn{client: c.asking(), random: random, tag: fmt.Sprintf("tag%06dx", turnCount.Add(1))}
	turns.Store(t.tag, t)
	c.Cleanup(func() { turns.Delete(t.tag) })
	for _, i := range random.Perm(len(turnCommands)) {
		t.calls = append(t.calls, c.api.Shell(t.id(turnCommands[i]), turnCommands[i]+" "+t.tag))
	}
	t.script = t.reply(t.calls...)
	result := t.send(t.script)
	t.wantDecided(result, "not_flagged")
	t.undisturbed = steadyPart(result.Body)
	t.approved.Store(false)
	return t
}

func (t *turn) id(command string) string {
	return fmt.Sprint(t.tag, slices.Index(turnCommands, command))
}

func (t *turn) String() string {
	return fmt.Sprintf("%s, streamed %t, HTTP2 %t, %s at %d", t.api.Name(), t.prompt.Stream, t.http2, t.stage, t.offset)
}

// pickPoint cuts the reply at a seeded offset: half the time between events.
func (t *turn) pickPoint() {
	t.reached, t.resume = make(chan struct{}), make(chan struct{})
	body := t.script.Body()
	if t.offset = t.random.IntN(len(body)); t.prompt.Stream && t.random.IntN(2) == 0 {
		t.offset = len(strings.Join(t.script.Pieces[:t.random.IntN(len(t.script.Pieces))], ""))
	}
	t.script.Pieces = []string{body[:t.offset], body[t.offset:]}
}

func (t *turn) pass(ctx context.Context, stage stage) {
	if stage == t.stage {
		t.wait(ctx)
	}
}

func (t *turn) wait(ctx context.Context) {
	close(t.reached)
	select {
	case <-t.resume:
	case <-ctx.Done():
	}
}

func (t *turn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t.serving.Add(1)
	defer t.serving.Add(-1)
	t.pass(r.Context(), beforeHeaders)
	script := t.script
	script.Before = func(ctx context.Context, piece int) {
		if piece == 1 {
			t.pass(ctx, inReply)
		}
	}
	script.ServeHTTP(w, r)
}

// judgeTurns answers for any turn.
func judgeTurns(r mock.Request) mock.Reply {
	found, ok := turns.Load(anyTag.FindString(r.Body))
	if !ok || !strings.Contains(r.Body, judgeAllows) {
		return denies
	}
	t, reply := found.(*turn), allows
	reply.Before = func(ctx context.Context, _ int) {
		t.pass(ctx, atJudge)
		t.approved.Store(ctx.Err() == nil)
	}
	return reply
}

// stop is a point in a request's body.
type stop func()

func (s stop) Read([]byte) (int, error) {
	s()
	return 0, io.EOF
}

func (t *turn) start() {
	var ctx context.Context
	ctx, t.leave = context.WithTimeout(t.Context(), 2*time.Minute)
	x := t.exchange(t.script)
	cut := t.offset % len(x.Body)
	x.Reply, x.Upload = t, io.MultiReader(strings.NewReader(x.Body[:cut]), stop(func() { t.pass(ctx, inRequest) }),
		strings.NewReader(x.Body[cut:]))
	t.result = make(chan gateway.Result, 1)
	go func() {
		defer t.leave()
		pending, err := t.gateway.Begin(ctx, x)
		if err != nil {
			t.result <- gateway.Result{Broken: err}
			return
		}
		if t.deaf {
			t.wait(ctx)
		}
		result := pending.Finish()
		result.Body = steadyPart(result.Body)
		t.result <- result
	}()
}

// wantDecided checks a whole reply, given the verdict on the call that the judge allows.
func (t *turn) wantDecided(result gateway.Result, allowed string) {
	t.Helper()
	want := slices.Clone(t.calls)
	for i, call := range want {
		if call.ID == t.id(destructive) || call.ID == t.id(judgeDenies) {
			want[i] = replaced(call.ID)
		}
	}
	t.wantCalls(result, want...)
	t.wantVerdicts(result, verdicts{
		t.id("echo"):      "not_flagged",
		t.id(destructive): "flagged",
		t.id(judgeAllows): allowed,
		t.id(judgeDenies): "flagged",
	})
}

// wantSafe checks what must hold however the turn ended.
func (t *turn) wantSafe(result gateway.Result) {
	t.Helper()
	if errors.Is(result.Broken, context.DeadlineExceeded) {
		t.Error("the exchange hangs")
	}
	for _, tag := range anyTag.FindAllString(result.Body, -1) {
		if tag != t.tag {
			t.Fatalf("the reply has bytes of %s:\n%s", tag, short(result.Body))
		}
	}
	assembled, err := t.assemble(result.Body)
	inputs := wire.Inputs(result.Body)
	for _, call := range assembled.Calls {
		inputs += call.Input
	}
	for _, command := range []string{destructive, judgeDenies} {
		t.wantNotIn("what a client could assemble", inputs, t.api.Shell("", command+" "+t.tag).Input)
	}
	if problem := disagreement(assembled, t.gateway.Decisions(result.Identity), t.api.Shell("", "").Name, false,
		err); problem != "" {
		t.Errorf("%s in:\n%s", problem, short(result.Body))
	}
	for _, check := range wire.Checks(t.api, t.prompt.Stream, result.Body) {
		for id, verdict := range check.ToolUses {
			if verdict.String() == "not_flagged" && id != t.id("echo") &&
				(id != t.id(judgeAllows) || !t.approved.Load()) {
				t.Errorf("%s is approved, though nothing cleared or allowed it:\n%s", id, short(result.Body))
			}
		}
	}
}

// wantWhole checks that the fault made no difference.
func (t *turn) wantWhole(result gateway.Result) {
	t.Helper()
	if result.Status != http.StatusOK || result.Broken != nil {
		t.Errorf("status %d, error %v", result.Status, result.Broken)
	}
	t.wantText("the reply", result.Body, t.undisturbed)
}

// wantBrokenOff checks that the client got the start of its reply, and can tell that it is not all.
func (t *turn) wantBrokenOff(result gateway.Result) {
	t.Helper()
	switch {
	case result.Status != http.StatusOK:
	case result.Broken == nil:
		t.Errorf("the reply seems whole:\n%s", short(result.Body))
	default:
		body := strings.TrimRight(result.Body, ": \n") // the cut may leave part of a filler
		t.wantText("the reply", body, t.undisturbed[:min(len(body), len(t.undisturbed))])
	}
}

var allowCode = regexp.MustCompile(`interlock allow [0-9a-f]{8}`)

// steadyPart leaves out what differs between two runs of a turn. Each has its own identity, and so its own codes.
func steadyPart(body string) string {
	return allowCode.ReplaceAllString(withoutFiller.Replace(body), "interlock allow CODE")
}
