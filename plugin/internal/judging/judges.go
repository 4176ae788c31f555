// Package judging puts the calls that the guard left open to the configured models.
package judging

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/evaluator"
	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/redact"
	"github.com/interlock-dev/interlock/plugin/config"
)

// Answer is a judge's verdict on one action.
type Answer struct {
	Verdict  evaluator.Verdict
	TimedOut bool
}

var noAnswer = Answer{Verdict: evaluator.Indeterminate}

// Judges holds the judges of one config. All its exchanges share it.
type Judges struct {
	deciding, advising *judge
}

// judge is one model, which is left alone for a while if it keeps failing.
type judge struct {
	*config.Judge
	timeout time.Duration
	breaker breaker
}

// client calls a judge for one exchange. With no judge, it gives no answers.
type client struct {
	*judge
	host platform.Host
}

// New checks the judges' settings now, so that a mistake does not wait for the first request.
func New(safety *config.ActionSafety, getenv func(name string) string) (*Judges, error) {
	judges, err := safety.Judges(getenv)
	if err != nil {
		return nil, err
	}
	var ready [2]*judge
	for i, j := range []*config.Judge{judges.Deciding, judges.Advising} {
		if j == nil {
			continue
		}
		if j.Endpoint.Cluster == "" {
			return nil, errors.New("safeguards.action_safety." + string(j.Kind) +
				".cluster is needed: it is the gateway's name for the judge")
		}
		ready[i] = &judge{Judge: j, timeout: safety.Deadline()}
	}
	return &Judges{deciding: ready[0], advising: ready[1]}, nil
}

// Ask sends all the actions at once. It calls done once, perhaps before it returns.
func (j *Judges) Ask(host platform.Host, actions []evaluator.Action, done func([]Answer)) {
	var decided, advised []Answer
	finish := after(2, func() {
		j.compare(host, decided, advised)
		done(decided)
	})
	client{judge: j.deciding, host: host}.ask(actions, func(answers []Answer) { decided = answers; finish() })
	client{judge: j.advising, host: host}.ask(actions, func(answers []Answer) { advised = answers; finish() })
}

// after makes a function whose nth call runs then.
func after(n int, then func()) func() {
	return func() {
		if n--; n == 0 {
			then()
		}
	}
}

func (j *Judges) compare(host platform.Host, decided, advised []Answer) {
	if j.advising == nil {
		return
	}
	for i, advice := range advised {
		if verdict := decided[i].Verdict; verdict != advice.Verdict {
			host.Count("safeguards_action_safety_advisory_total.chat=" + string(verdict) +
				".systemone=" + string(advice.Verdict))
		}
	}
}

func (c client) ask(actions []evaluator.Action, done func([]Answer)) {
	answers := make([]Answer, len(actions))
	for i := range answers {
		answers[i] = noAnswer
	}
	if c.judge == nil {
		done(answers)
		return
	}
	started := c.host.Now()
	admitted := c.breaker.admits(started)
	var sent, answered bool
	finish := after(len(actions)+1, func() {
		if sent && c.breaker.record(answered, c.host.Now()) {
			c.warn("keeps failing, and is left alone for " + restPeriod.String())
		}
		done(answers)
	})
	for i, action := range actions {
		request, ok := c.request(action, admitted)
		if !ok {
			finish()
			continue
		}
		sent = true
		receive := func(status int, body []byte) {
			answers[i] = c.read(status, body, c.host.Now().Sub(started))
			answered = answered || isHealthy(status)
			finish()
		}
		if err := c.host.Call(c.callout(request), receive); err != nil {
			c.warn("cannot be called through cluster " + strconv.Quote(c.Endpoint.Cluster) + ": " + err.Error())
			receive(0, nil)
		}
	}
	finish()
}

func (c client) request(action evaluator.Action, admitted bool) (evaluator.Request, bool) {
	if !admitted {
		c.count("skipped")
		return evaluator.Request{}, false
	}
	request, err := c.Request(action)
	if err != nil {
		c.count("skipped")
		c.debug(evaluator.Result{Verdict: evaluator.Indeterminate, Reason: err.Error()})
	}
	return request, err == nil
}

func (c client) callout(request evaluator.Request) platform.Callout {
	headers := append([][2]string{
		{":method", "POST"}, {":scheme", request.Scheme}, {":authority", request.Authority}, {":path", request.Path},
	}, request.Headers...)
	return platform.Callout{
		Cluster: c.Endpoint.Cluster,
		Headers: headers,
		Body:    request.Body,
		Timeout: c.timeout,
		// One byte more shows that an answer is too large.
		MaxAnswer: evaluator.MaxReplyBytes + 1,
	}
}

// isHealthy reports whether a status shows that the judge works. A refusal that is about one request
// shows that too.
func isHealthy(status int) bool {
	return status/100 == 2 || status == 400 || status == 413 || status == 422
}

func (c client) read(status int, body []byte, elapsed time.Duration) Answer {
	c.host.Observe("interlock_judge_milliseconds.judge="+string(c.Kind), elapsed)
	// Envoy answers for a judge that it cannot reach: 503, or 504 at the deadline.
	timedOut := status == 504 || status == 408 || status == 0 && elapsed >= c.timeout*9/10
	result := evaluator.TransportFailure()
	if status != 0 && status != 503 && status != 504 {
		result = c.Result(status, body)
	}
	outcome := string(result.Verdict)
	switch {
	case timedOut:
		outcome = "timeout"
		c.warn("did not answer within " + c.timeout.String())
	case status == 0:
		outcome = "error"
		c.warn("gave no reply")
	case status/100 != 2:
		outcome = "error"
		c.warn("failed with status " + strconv.Itoa(status))
	case result.Failed:
		outcome = "error"
	}
	c.count(outcome)
	c.debug(result)
	return Answer{Verdict: result.Verdict, TimedOut: timedOut}
}

func (c client) count(outcome string) {
	c.host.Count("interlock_judge_total.judge=" + string(c.Kind) + ".outcome=" + outcome)
}

// debug logs a judge's reason. That may quote the call, so it is logged at no higher level.
func (c client) debug(result evaluator.Result) {
	c.host.Log(platform.Debug, "judge "+string(c.Kind)+": "+string(result.Verdict)+": "+strconv.Quote(result.Reason))
}

func (c client) warn(what string) {
	// The query is left out because it may hold a key.
	address, _, _ := strings.Cut(c.Endpoint.URL, "?")
	c.host.Log(platform.Warn, "judge "+string(c.Kind)+" at "+redact.Text(address)+" "+what)
}
