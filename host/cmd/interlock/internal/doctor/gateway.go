package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/launch"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/loopback"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

const (
	gatewayTimeout = 5 * time.Second
	// maxAnswer is far more than the module says, and bounds what another server can send.
	maxAnswer = 1 << 20
)

// gateways asks only an address that the user named, or one on this machine. A check is OK only for an
// Interlock that stops calls.
func (o Options) gateways(ctx context.Context) []Check {
	if o.Gateway != "" {
		// The user takes this address for a protection, so anything less is a failure.
		check := probe(ctx, "--gateway", o.Gateway)
		if check.Status != OK {
			check.Status = Failed
		}
		return []Check{check}
	}
	var checks []Check
	here := launch.Request{Dir: o.Dir, Project: o.Place.Project, Home: o.Place.Home}
	inUse, claudesBase, err := launch.ClaudeBaseURL(here)
	for _, variable := range launch.BaseURLVariables() {
		base := os.Getenv(variable)
		// Claude Code skips settings that cannot be read, and the environment then stands.
		if strings.HasPrefix(variable, "ANTHROPIC_") && err == nil {
			if base != "" && (variable != inUse || base != claudesBase) {
				checks = append(checks, note("gateway",
					variable+" is in the environment, but Claude Code would not use it here",
					`see "env" in its settings, and the CLAUDE_CODE_USE_* variables`))
			}
			if base = ""; variable == inUse {
				base = claudesBase
			}
		}
		if isLoopback(base) {
			checks = append(checks, probe(ctx, variable, base))
		} else if base != "" {
			checks = append(checks, note("gateway", variable+" names another machine, which was not asked",
				"to test it, give --gateway URL"))
		}
	}
	return checks
}

func isLoopback(base string) bool {
	parsed, err := url.Parse(base)
	return err == nil && loopback.IsHost(parsed.Hostname())
}

const askWithHeaders = "ask it with your agent's headers: curl -H '" + enforcement.ProbeHeader + ": 1' -H ... URL"

func adviceOnSilence(base string) string {
	if isLoopback(base) {
		return "start that server; for Interlock, `interlock serve --local`"
	}
	return "check the address, and that the gateway is running and can be reached from here"
}

// probe sends a GET that the module answers itself, and then a HEAD that it relays. Neither carries a key
// or costs tokens, whoever gets them.
func probe(ctx context.Context, origin, base string) Check {
	target, err := url.Parse(base)
	if err != nil || target.Host == "" {
		return failure("gateway", origin+" is not a URL", "write it like http://127.0.0.1:8787")
	}
	where := fmt.Sprintf("%s://%s (%s)", target.Scheme, target.Host, origin)
	answer, err := ask(ctx, http.MethodGet, base)
	if err != nil {
		return failure("gateway", fmt.Sprintf("%s does not answer: %v", where, err), adviceOnSilence(base))
	}
	status, isInterlock := enforcement.FromAnswer(answer.body)
	switch {
	case answer.isOutage():
		return failure("gateway", fmt.Sprintf("%s answers %s", where, answer.status), "check its upstream")
	case !isInterlock && answer.wantsLogin():
		return note("gateway", fmt.Sprintf("%s answers %s: it is not Interlock, or takes no probe without a login",
			where, answer.status), askWithHeaders)
	case !isInterlock:
		// Another proxy is no fault: a hook may protect the agent that uses it.
		return note("gateway", fmt.Sprintf("%s answers %s, but is not Interlock, or is one too old to say so",
			where, answer.status), "load the module on this route, or put `interlock serve --upstream URL` in front of it")
	case status.ModeVaries:
		// Its agents may be given a profile by a login that this request lacks.
		return warning("gateway", fmt.Sprintf("%s is Interlock, and enforces only for some profiles; with none: %s",
			where, status), askWithHeaders)
	case status.Guard != enforcement.On:
		return warning("gateway", fmt.Sprintf("%s is Interlock, and stops nothing: %s", where, status),
			"give its config a guard section with `mode: enforce`")
	case status.StopsNoCommand():
		return warning("gateway", fmt.Sprintf("%s is Interlock, and lets destructive commands run: %s", where, status),
			turnOnAgain)
	}
	if relayed, err := ask(ctx, http.MethodHead, base); err != nil || relayed.isOutage() {
		cause := relayed.status
		if err != nil {
			cause = err.Error()
		}
		return failure("gateway", fmt.Sprintf("%s is Interlock, but a request through it fails: %s", where, cause),
			"check its upstream")
	}
	return Check{Name: "gateway", Status: OK, Detail: fmt.Sprintf("%s is Interlock: %s", where, status)}
}

// reply is what a server at a base URL sent.
type reply struct {
	code   int
	status string
	body   []byte
}

func (r reply) isOutage() bool { return r.code >= http.StatusBadGateway }

func (r reply) wantsLogin() bool {
	return r.code == http.StatusUnauthorized || r.code == http.StatusForbidden
}

// ask follows no redirect, which could lead to another machine. A GET is sent as a probe.
func ask(ctx context.Context, method, base string) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, base, nil)
	if err != nil {
		return reply{}, err
	}
	if method == http.MethodGet {
		request.Header.Set(enforcement.ProbeHeader, "1")
	}
	client := http.Client{
		Timeout:       gatewayTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return reply{}, errors.Unwrap(err) // The whole error has the URL, which may hold a key.
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // A broken body is not Interlock's answer.
	return reply{code: response.StatusCode, status: response.Status, body: body}, nil
}
