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
	"github.com/interlock-dev/interlock/internal/retryafter"
	"github.com/interlock-dev/interlock/plugin/config"
)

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
	finish := countdown(2, func() {
		j.compare(host, decided, advised)
		done(decided)
	})
	client{judge: j.deciding, host: host}.ask(actions, func(answers []Answer) { decided = answers; finish() })
	client{judge: j.advising, host: host}.ask(actions, func(answers []Answer) { advised = answers; finish() })
}

// countdown returns a function that calls atZero when it is itself called for the nth time.
func countdown(n int, atZero func()) func() {
	return func() {
		if n--; n == 0 {
			atZero()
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
	if c.judge == nil {
		for i := range answers {
			answers[i] = Skipped(advisory)
		}
		done(answers)
		return
	}
	started := c.host.Now()
	skipCause := c.breaker.skipCause(started)
	var answered, wasDown bool
	finish := countdown(len(actions)+1, func() {
		if (answered || wasDown) && c.breaker.record(answered, c.host.Now()) {
			c.warn("keeps failing, and is left alone for " + restPeriod.String())
		}
		done(answers)
	})
	for i, action := range actions {
		request, cause := c.request(action, skipCause)
		if cause != "" {
			answers[i] = Skipped(cause)
			c.count(answers[i].Outcome)
			finish()
			continue
		}
		receive := func(reply platform.Answer) {
			answers[i] = c.read(reply, started)
			c.count(answers[i].Outcome)
			answered = answered || isHealthy(reply.Status)
			// A judge that says when to come back is taken at its word, and not rested for longer.
			wasDown = wasDown || !isHealthy(reply.Status) && answers[i].Cause != busy
			finish()
		}
		if err := c.host.Call(c.callout(request), receive); err != nil {
			c.warn("cannot be called through cluster " + strconv.Quote(c.Endpoint.Cluster) + ": " + err.Error())
			receive(platform.Answer{})
		}
	}
	finish()
}

// request frames an action, or says why it is not sent.
func (c client) request(action evaluator.Action, skipCause Cause) (evaluator.Request, Cause) {
	if skipCause != "" {
		return evaluator.Request{}, skipCause
	}
	request, err := c.Request(action)
	if err != nil {
		// The gate has seen that the input is JSON, so only its size can be at fault.
		c.debug(evaluator.Result{Verdict: evaluator.Indeterminate, Reason: err.Error()})
		return evaluator.Request{}, tooLarge
	}
	return request, ""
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

func (c client) read(reply platform.Answer, started time.Time) Answer {
	status, now := reply.Status, c.host.Now()
	elapsed := now.Sub(started)
	c.host.Observe("interlock_judge_milliseconds.judge="+string(c.Kind), elapsed)
	delay, isBusy := retryafter.Delay(status, reply.Header, now)
	// Envoy answers for a judge that it cannot reach: 503, or 504 at the deadline.
	result := evaluator.TransportFailure()
	if status != 0 && status != 503 && status != 504 || isBusy {
		result = c.Result(status, reply.Body)
	}
	c.debug(result)
	answer := Answer{Verdict: result.Verdict, Outcome: "error", Cause: failed, Reason: result.Reason}
	switch {
	case status == 504 || status == 408 || status == 0 && elapsed >= c.timeout*9/10:
		answer.Outcome, answer.Cause, answer.Reason = "timeout", late, ""
		c.warn("did not answer within " + c.timeout.String())
	case status == 0:
		c.warn("gave no reply")
	case isBusy:
		// Nothing here can wait, so this call goes without a verdict, as do those that come too soon.
		answer.Cause = busy
		if c.breaker.noteBusy(now, now.Add(delay)) {
			c.warn("is busy (status " + strconv.Itoa(status) + "), and is left alone for " +
				delay.Round(time.Millisecond).String())
		}
	case status == 503:
		c.warn("could not be reached, or failed with status 503")
	case status == 400 && c.Kind == config.EvaluatorChat:
		c.warn("failed with status 400. If the model rejects a field of the request, change it in chat.extra_body")
	case status/100 != 2:
		c.warn("failed with status " + strconv.Itoa(status))
	case result.Failed:
	case result.Verdict == evaluator.Indeterminate:
		answer.Outcome, answer.Cause = string(result.Verdict), unsure
	default:
		answer.Outcome, answer.Cause = string(result.Verdict), ""
	}
	return answer
}

func (c client) count(outcome string) {
	c.host.Count("interlock_judge_total.judge=" + string(c.Kind) + ".outcome=" + outcome)
}

// debug logs the whole reason of any judge. A record has the start of the deciding one's.
func (c client) debug(result evaluator.Result) {
	c.host.Log(platform.Debug, "judge "+string(c.Kind)+": "+string(result.Verdict)+": "+strconv.Quote(result.Reason))
}

func (c client) warn(what string) {
	// The query is left out because it may hold a key.
	address, _, _ := strings.Cut(c.Endpoint.URL, "?")
	c.host.Log(platform.Warn, "judge "+string(c.Kind)+" at "+redact.Text(address)+" "+what)
}
