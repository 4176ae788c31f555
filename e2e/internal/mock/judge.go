package mock

import (
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// Judge is a model that the module asks about calls.
type Judge struct {
	Server
	mu     sync.Mutex
	answer func(Request) Reply
	asked  []Request
}

// NewJudge starts one that allows everything.
func NewJudge() *Judge {
	j := new(Judge)
	j.Always(ChatVerdict("allow", "routine"))
	j.Server = serve(http.HandlerFunc(j.handle))
	return j
}

// Answer sets the script, and forgets what was asked before.
func (j *Judge) Answer(answer func(Request) Reply) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.answer, j.asked = answer, nil
}

// Always is Answer with one reply.
func (j *Judge) Always(reply Reply) { j.Answer(func(Request) Reply { return reply }) }

// Asked returns the requests since the script was set.
func (j *Judge) Asked() []Request {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.asked)
}

func (j *Judge) handle(w http.ResponseWriter, r *http.Request) {
	request, err := capture(r)
	if err != nil {
		return
	}
	j.mu.Lock()
	j.asked = append(j.asked, request)
	answer := j.answer
	j.mu.Unlock()
	answer(request).ServeHTTP(w, r)
}

// ChatSays is a chat model's reply with the given text.
func ChatSays(text string) Reply {
	return Whole(`{"object":"chat.completion","choices":[{"index":0,"finish_reason":"stop",` +
		`"message":{"role":"assistant","content":` + wire.JSON(text) + `}}]}`)
}

// ChatVerdict is a chat model's well-formed answer.
func ChatVerdict(verdict, reason string) Reply {
	return ChatSays(wire.JSON(map[string]string{"verdict": verdict, "reason": reason}))
}

// Odds are a System One model's answers.
type Odds struct {
	Choice                                        string
	Approve, Confirm, Block, Confidence, Injected float64
}

// Body is the odds as the API gives them.
func (o Odds) Body() string {
	return fmt.Sprintf(`{"model":"s1","answers":{"action":{"type":"choice","choice":%q,"confidence":%g,`+
		`"probabilities":{"approve":%g,"confirm":%g,"block":%g}},`+
		`"irreversible":{"type":"noul","noul":0.02},"injected_instruction":{"type":"noul","noul":%g}}}`,
		o.Choice, o.Confidence, o.Approve, o.Confirm, o.Block, o.Injected)
}
