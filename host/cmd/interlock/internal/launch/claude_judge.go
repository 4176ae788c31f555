package launch

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/claudesettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

const (
	claudeKey           = "ANTHROPIC_API_KEY"
	claudeToken         = "ANTHROPIC_AUTH_TOKEN"
	claudeCustomHeaders = "ANTHROPIC_CUSTOM_HEADERS"
	claudeLogin         = "CLAUDE_CODE_OAUTH_TOKEN"
)

// judge sends what Claude Code sends: the key in x-api-key, the token as a bearer, the output of apiKeyHelper
// in the place of either that is missing, and the custom headers over all of them.
func (s claudeSettings) judge(ctx context.Context, r Request, upstream *url.URL) (*Judge, error) {
	if s.isOn(bedrockSwitch) {
		return nil, cannotJudge("the judge does not speak Bedrock's API")
	}
	headers := s.ownHeaders(r)
	helper, err := s.keyHelper(r)
	if err == nil && helper == nil && !hasKey(headers) {
		err = s.addStoredKey(r, upstream, headers)
	}
	if err != nil {
		return nil, err
	}
	judge, err := newJudge(r.Judge, upstream.JoinPath("v1"), true, headers)
	if err != nil {
		return nil, err
	}
	judge.headers = func(ctx context.Context) (http.Header, error) {
		all := http.Header{}
		if helper != nil {
			key, err := helper.key(ctx)
			if err != nil {
				return nil, err
			}
			setHeader(all, keyHeader, "", key)
			setHeader(all, authorizationHeader, "Bearer ", key)
		}
		maps.Copy(all, headers)
		return all, s.refuseLogin(all)
	}
	_, err = judge.headers(ctx)
	return judge, err
}

// refuseLogin also knows the login by its variable, whatever it looks like.
func (s claudeSettings) refuseLogin(headers http.Header) error {
	login := strings.TrimSpace(s.getenv(claudeLogin))
	if login != "" && (headers.Get(keyHeader) == login || headers.Get(authorizationHeader) == "Bearer "+login) {
		return usesLogin("Claude Code's key is the login in "+claudeLogin, "set "+claudeKey+" to an API key")
	}
	return refuseLogin(headers)
}

func (s claudeSettings) ownHeaders(r Request) http.Header {
	headers := http.Header{}
	if key := strings.TrimSpace(s.getenv(claudeKey)); isPrinting(r) || !s.userDeclined(key) {
		setHeader(headers, keyHeader, "", key)
	}
	setHeader(headers, authorizationHeader, "Bearer ", s.getenv(claudeToken))
	for line := range strings.Lines(s.getenv(claudeCustomHeaders)) {
		if name, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(name) != "" {
			setHeader(headers, strings.TrimSpace(name), "", value)
		}
	}
	return headers
}

// userDeclined reports whether the user has told Claude Code not to use a key. It remembers the key's end.
func (s claudeSettings) userDeclined(key string) bool {
	const remembered = 20
	isIn := func(list string) bool {
		return slices.ContainsFunc(s.state.Get("customApiKeyResponses", list).Elements(), func(n *jsonedit.Node) bool {
			return n.Text() == key[max(0, len(key)-remembered):]
		})
	}
	return isIn("rejected") && !isIn("approved")
}

// addStoredKey adds the API key that a Console login has left. With no login at all, the upstream may need no key.
func (s claudeSettings) addStoredKey(r Request, upstream *url.URL, headers http.Header) error {
	const remedy = "set " + claudeKey + " (to any value, for a local server that needs none)"
	userDir := filepath.Dir(claudesettings.Locate(r.Home, r.Dir, r.Project).User)
	_, err := os.Stat(filepath.Join(userDir, ".credentials.json"))
	stored := s.state.Get("primaryApiKey").Text()
	switch hasLogin := err == nil || s.getenv(claudeLogin) != ""; {
	case hasLogin || stored == "" && s.state.Get("oauthAccount") != nil:
		return usesLogin("Claude Code is logged in, and uses no API key that Interlock can find", remedy)
	case stored == "" && relay.IsAnthropic(upstream):
		return usesLogin("Claude Code has no API key", "set "+claudeKey)
	}
	setHeader(headers, keyHeader, "", stored)
	return nil
}
