package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/loopback"
)

const gatewayTimeout = 5 * time.Second

// gateways asks only an address that the user named, or one on this machine.
func (o Options) gateways(ctx context.Context) []Check {
	if o.Gateway != "" {
		return []Check{probe(ctx, "--gateway", o.Gateway)}
	}
	var checks []Check
	for _, variable := range []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"} {
		if base := os.Getenv(variable); isLoopback(base) {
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

// probe sends a HEAD request, which carries no key and costs no tokens.
func probe(ctx context.Context, origin, base string) Check {
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, base, nil)
	if err != nil || request.URL.Host == "" {
		return failure("gateway", origin+" is not a URL", "write it like http://127.0.0.1:8787")
	}
	where := fmt.Sprintf("%s://%s (%s)", request.URL.Scheme, request.URL.Host, origin)
	client := http.Client{
		Timeout:       gatewayTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return failure("gateway", fmt.Sprintf("%s does not answer: %v", where, errors.Unwrap(err)),
			"start it with `interlock serve --local`")
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusBadGateway {
		return failure("gateway", fmt.Sprintf("%s answers %s", where, response.Status), "check its upstream")
	}
	return Check{Name: "gateway", Status: OK, Detail: where + " answers"}
}
