package launch

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// judge uses Chat Completions, which most servers of the Responses API have beside it.
func (layers codexLayers) judge(r Request, name string, upstream *url.URL) (*Judge, error) {
	provider := layers.provider(name)
	key := cmp.Or(os.Getenv(provider.KeyEnv), provider.Key)
	var err error
	switch {
	case strings.EqualFold(upstream.Hostname(), "chatgpt.com"):
		err = usesLogin("Codex's upstream is ChatGPT", codexRemedy)
	case provider.Auth.Command != "":
		err = cannotJudge("Codex gets its token from a command")
	case provider.KeyEnv != "" && key == "":
		err = fmt.Errorf("--judge: the variable that env_key names for Codex's provider %q is not set", name)
	case key == "" && *provider.UsesLogin:
		key, err = layers.storedKey(r, upstream)
	}
	if err != nil {
		return nil, err
	}
	headers := http.Header{}
	for header, value := range provider.Headers {
		setHeader(headers, header, "", value)
	}
	for header, variable := range provider.EnvHeaders {
		setHeader(headers, header, "", os.Getenv(variable))
	}
	setHeader(headers, authorizationHeader, "Bearer ", key)
	base, query := *upstream, upstream.Query()
	for parameter, value := range provider.Query {
		query.Set(parameter, value)
	}
	base.RawQuery = query.Encode()
	return newJudge(r.Judge, &base, false, headers)
}

// provider merges the layers' tables, key by key. Codex ignores a table for its built-in provider.
func (layers codexLayers) provider(name string) codexProvider {
	merged := codexProvider{
		Query: map[string]string{}, Headers: map[string]string{}, EnvHeaders: map[string]string{},
		UsesLogin: new(name == "openai"),
	}
	if name == "openai" {
		merged.EnvHeaders["OpenAI-Organization"] = "OPENAI_ORGANIZATION"
		merged.EnvHeaders["OpenAI-Project"] = "OPENAI_PROJECT"
		return merged
	}
	for _, layer := range layers {
		p := layer.Providers[name]
		merged.KeyEnv, merged.Key = cmp.Or(p.KeyEnv, merged.KeyEnv), cmp.Or(p.Key, merged.Key)
		merged.UsesLogin = cmp.Or(p.UsesLogin, merged.UsesLogin)
		merged.Auth.Command = cmp.Or(p.Auth.Command, merged.Auth.Command)
		maps.Copy(merged.Query, p.Query)
		maps.Copy(merged.Headers, p.Headers)
		maps.Copy(merged.EnvHeaders, p.EnvHeaders)
	}
	return merged
}

const codexRemedy = "run `codex login --with-api-key`"

// storedKey is the key that Codex uses for OpenAI. That is never OPENAI_API_KEY from the environment.
func (layers codexLayers) storedKey(r Request, upstream *url.URL) (string, error) {
	isExec := slices.ContainsFunc(flagsOf(r.Command), func(word string) bool { return word == "exec" || word == "e" })
	if key := os.Getenv("CODEX_API_KEY"); key != "" && isExec {
		return key, nil
	}
	if store := layers.last(func(c codexConfig) string { return c.LoginStore }); store != "" && store != "file" {
		return "", cannotJudge("Codex does not keep its login in auth.json, so Interlock cannot find an API key")
	}
	login, err := readJSON(filepath.Join(r.userDir("codex", 0), "auth.json"))
	if err != nil {
		return "", cannotJudge("Codex's auth.json cannot be read") // The error itself may quote a token.
	}
	text := func(keys ...string) string {
		if value := login.Get(keys...); !value.Is("null") {
			return value.Text()
		}
		return ""
	}
	// A ChatGPT login can leave a key in the file, which Codex then does not use.
	mode, key := text("auth_mode"), text("OPENAI_API_KEY")
	switch {
	case mode != "apikey" && (mode != "" || text("tokens", "access_token") != ""):
		return "", usesLogin("Codex is logged in with ChatGPT", codexRemedy)
	case key == "" && upstream.String() == openAI:
		return "", usesLogin("Codex has no API key", codexRemedy)
	}
	return key, nil
}
