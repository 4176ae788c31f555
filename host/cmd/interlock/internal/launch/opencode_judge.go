package launch

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// opencodeJudgeSDKs are the packages whose API the judge speaks, each with whether that is Messages.
var opencodeJudgeSDKs = map[string]bool{
	"@ai-sdk/anthropic": true, "@ai-sdk/openai": false, "@ai-sdk/openai-compatible": false,
	"@openrouter/ai-sdk-provider": false,
}

// opencodeKeyVariables are those of the common built-in providers. opencode does not print them.
var opencodeKeyVariables = map[string]string{
	"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY", "openrouter": "OPENROUTER_API_KEY",
	"deepseek": "DEEPSEEK_API_KEY", "opencode": "OPENCODE_API_KEY",
}

// opencodeProviders is what opencode has said of its providers, and the upstreams of those that are routed.
type opencodeProviders struct {
	config    opencodeConfig
	models    map[string][]opencodeModel
	upstreams map[string]*url.URL
}

// judge takes PROVIDER/MODEL, as opencode does, or a model of the chosen provider.
func (o opencodeProviders) judge(r Request, chosen string) (*Judge, error) {
	provider, name, hasSlash := strings.Cut(r.Judge, "/")
	if !hasSlash || o.models[provider] == nil {
		provider, name = chosen, r.Judge
	}
	models := o.models[provider]
	if models == nil {
		return nil, fmt.Errorf("--judge needs to know which of opencode's providers has %q: "+
			"write it as PROVIDER/MODEL, as `opencode models` lists them", r.Judge)
	}
	model := models[0]
	if i := slices.IndexFunc(models, func(m opencodeModel) bool { return m.ID == name }); i >= 0 {
		model = models[i]
		name = cmp.Or(model.API.ID, name)
	}
	messages, isSpoken := opencodeJudgeSDKs[model.API.Package]
	if !isSpoken || o.upstreams[provider] == nil {
		return nil, cannotJudge(fmt.Sprintf(
			"opencode's provider %q is not known to speak Chat Completions or Messages at one address", provider))
	}
	headers, err := o.headers(r, provider, messages)
	if err != nil {
		return nil, err
	}
	return newJudge(name, o.upstreams[provider], messages, headers)
}

// headers has the key from the config, or else from `opencode auth login`, or else from the environment.
func (o opencodeProviders) headers(r Request, provider string, messages bool) (http.Header, error) {
	logins, err := readJSON(filepath.Join(r.userDir("opencode", opencodeDataDir), "auth.json"))
	if err != nil {
		return nil, cannotJudge("opencode's auth.json cannot be read") // The error itself may quote a token.
	}
	if login := logins.Get(provider); login != nil && login.Member("type").Text() != "api" {
		return nil, usesLogin(fmt.Sprintf("opencode is logged in to %q", provider),
			"give it an API key with `opencode auth login`")
	}
	printed := o.config.Provider[provider]
	own, err := readOpencodeOptions(r, provider, printed)
	if err != nil {
		return nil, err
	}
	key := cmp.Or(own.key, logins.Get(provider, "key").Text())
	variables := printed.KeyVariables
	if variables == nil {
		variables = []string{opencodeKeyVariables[provider]}
	}
	if len(variables) == 1 { // Of several, opencode takes none for the key.
		key = cmp.Or(key, os.Getenv(variables[0]))
	}
	headers := http.Header{}
	if messages {
		setHeader(headers, keyHeader, "", key)
	} else {
		setHeader(headers, authorizationHeader, "Bearer ", key)
	}
	for name, value := range own.headers {
		setHeader(headers, name, "", value)
	}
	return headers, nil
}
