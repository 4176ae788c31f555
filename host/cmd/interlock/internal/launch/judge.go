package launch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
)

// Judge is a model at the agent's own upstream. The agent's key is added to a request as it leaves, so it is in
// no config, environment or log.
type Judge struct {
	Model string
	// URL is that of the endpoint itself.
	URL *url.URL
	// Messages selects Anthropic's Messages API instead of Chat Completions.
	Messages bool
	// headers gives the agent's key and its custom headers.
	headers func(context.Context) (http.Header, error)
}

const (
	authorizationHeader = "Authorization"
	keyHeader           = "X-Api-Key"
)

// newJudge takes a base URL that ends in the API's version, such as /v1.
func newJudge(model string, base *url.URL, messages bool, headers http.Header) (*Judge, error) {
	if err := refuseLogin(headers); err != nil {
		return nil, err
	}
	j := &Judge{Model: model, URL: base.JoinPath("chat/completions"), Messages: messages}
	if messages {
		j.URL = base.JoinPath("messages")
	}
	j.URL.Path = "/" + strings.TrimPrefix(j.URL.Path, "/") // JoinPath leaves the slash out if the base has no path.
	j.headers = func(context.Context) (http.Header, error) { return headers, nil }
	return j, nil
}

// String leaves out the query, which may hold a key.
func (j *Judge) String() string { return j.Model + " at " + relay.Describe(j.URL) }

// Signing sends requests with the agent's key, and refuses any that is not for the judge's endpoint.
func (j *Judge) Signing(next http.RoundTripper) http.RoundTripper {
	return signingTransport{judge: j, next: next}
}

type signingTransport struct {
	judge *Judge
	next  http.RoundTripper
}

func (t signingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if relay.Describe(request.URL) != relay.Describe(t.judge.URL) {
		return nil, errors.New("the agent's key goes only to the agent's own upstream")
	}
	headers, err := t.judge.headers(request.Context())
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	maps.Copy(request.Header, headers)
	return t.next.RoundTrip(request)
}

// setHeader leaves out a header with no value, and the newline that a key read from a file often has.
func setHeader(headers http.Header, name, prefix, value string) {
	if value = strings.TrimSpace(value); value != "" {
		headers.Set(name, prefix+value)
	}
}

func hasKey(headers http.Header) bool {
	return headers.Get(authorizationHeader) != "" || headers.Get(keyHeader) != ""
}

// refuseLogin finds Claude's, ChatGPT's or Google's login where a key should be.
func refuseLogin(headers http.Header) error {
	isLogin := func(value string) bool {
		token := strings.TrimPrefix(value, "Bearer ")
		return strings.Contains(value, "sk-ant-oat") || strings.HasPrefix(token, "ya29.")
	}
	for name, values := range headers {
		if slices.ContainsFunc(values, isLogin) || strings.EqualFold(name, "ChatGPT-Account-Id") {
			return usesLogin("the agent's "+name+" header holds a login, not an API key", "give the agent an API key")
		}
	}
	return nil
}

const ownJudge = "set up a judge of your own with --config"

func usesLogin(what, remedy string) error {
	return fmt.Errorf("--judge: %s, and a judge never uses a subscription's login: %s, or %s", what, remedy, ownJudge)
}

func cannotJudge(why string) error { return fmt.Errorf("--judge: %s: %s", why, ownJudge) }
