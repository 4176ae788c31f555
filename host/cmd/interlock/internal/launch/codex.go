package launch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
)

const (
	openAI       = "https://api.openai.com/v1"
	chatGPTCodex = "https://chatgpt.com/backend-api/codex"

	codexCompression = "enable_request_compression"
)

var codexSystemConfig = "/etc/codex/config.toml"

// codexConfig is the part of config.toml that says where requests go, and with what key.
type codexConfig struct {
	Provider      string                   `toml:"model_provider"`
	OpenAIBaseURL string                   `toml:"openai_base_url"`
	Providers     map[string]codexProvider `toml:"model_providers"`
	// LoginStore is "file" or empty if the login is in auth.json.
	LoginStore string `toml:"cli_auth_credentials_store"`
}

type codexProvider struct {
	BaseURL    string            `toml:"base_url"`
	Query      map[string]string `toml:"query_params"`
	KeyEnv     string            `toml:"env_key"`
	Key        string            `toml:"experimental_bearer_token"`
	Headers    map[string]string `toml:"http_headers"`
	EnvHeaders map[string]string `toml:"env_http_headers"`
	UsesLogin  *bool             `toml:"requires_openai_auth"`
	Auth       struct {
		Command string `toml:"command"`
	} `toml:"auth"`
}

func planCodex(_ context.Context, r Request) (Plan, error) {
	if flag := firstFlag(r.Command, "--remote", "--cloud", "--oss"); flag != "" {
		return Plan{}, useHook("codex", "with "+flag+" Codex does not use its configured provider")
	}
	layers, err := readCodexConfig(r)
	if err != nil {
		return Plan{}, err
	}
	provider := cmp.Or(layers.last(func(c codexConfig) string { return c.Provider }), "openai")
	key, baseURL := "openai_base_url", layers.last(func(c codexConfig) string { return c.OpenAIBaseURL })
	if provider != "openai" {
		key = "model_providers." + provider + ".base_url"
		baseURL = layers.last(func(c codexConfig) string { return c.Providers[provider].BaseURL })
		defined := slices.ContainsFunc(layers, func(c codexConfig) bool { _, ok := c.Providers[provider]; return ok })
		if !defined || strings.Contains(provider, ".") {
			why := fmt.Sprintf("the base URL of the provider %q cannot be set with -c", provider)
			return Plan{}, useHook("codex", why)
		}
	}
	upstream, err := r.upstream(key, baseURL, openAI)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Env: bypassProxy(os.Getenv), Routes: []Route{{Upstream: upstream}}}
	if baseURL == "" && r.Upstream == nil {
		// The default depends on how the user logged in. A request's header shows that, so no credential is read.
		chatGPT, _ := relay.ParseUpstream(chatGPTCodex)
		plan.Routes = slices.Insert(plan.Routes, 0, Route{Header: "ChatGPT-Account-Id", Upstream: chatGPT})
	}
	if r.Judge != "" {
		if plan.Judge, err = layers.judge(r, provider, upstream); err != nil {
			return Plan{}, err
		}
	}
	for _, enabled := range options(r.Command, "--enable") {
		if enabled.value == codexCompression { // This flag beats any -c.
			plan.Compresses = "leave out --enable " + codexCompression
		}
	}
	plan.Command = withCodexOverrides(r.Command,
		"-c", "model_provider="+strconv.Quote(provider),
		"-c", key+"="+strconv.Quote(r.Gateway),
		// The guard finds the workspace in the request, and cannot read zstd.
		"-c", "features."+codexCompression+"=false")
	return plan, nil
}

// withCodexOverrides puts ours right after the user's: the last one wins, and
// a subcommand's -c may discard those that came before the subcommand.
func withCodexOverrides(command []string, overrides ...string) []string {
	last, _ := lastOption(command, "--config", "-c")
	return slices.Insert(slices.Clone(command), max(1, last.end), overrides...)
}

// codexLayers is in rising order of precedence.
type codexLayers []codexConfig

func (layers codexLayers) last(get func(codexConfig) string) (value string) {
	for _, layer := range layers {
		value = cmp.Or(get(layer), value)
	}
	return value
}

// readCodexConfig leaves out the project's file, which may not choose a provider.
func readCodexConfig(r Request) (codexLayers, error) {
	home := r.userDir("codex", 0)
	paths := []string{codexSystemConfig}
	if firstFlag(r.Command, "--ignore-user-config") == "" {
		paths = append(paths, filepath.Join(home, "config.toml"))
	}
	if profile, given := lastOption(r.Command, "--profile", "-p"); given {
		paths = append(paths, filepath.Join(home, profile.value+".config.toml"))
	}
	layers := make(codexLayers, len(paths))
	for i, path := range paths {
		data, err := readOptional(path)
		if err != nil {
			return nil, err
		}
		if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &layers[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for _, override := range options(r.Command, "--config", "-c") {
		var layer codexConfig
		if toml.Unmarshal([]byte(override.value), &layer) != nil { // Codex then takes the value as text.
			key, value, _ := strings.Cut(override.value, "=")
			quoted := key + "=" + strconv.Quote(strings.TrimSpace(value))
			_ = toml.Unmarshal([]byte(quoted), &layer) // Codex reports a bad key.
		}
		layers = append(layers, layer)
	}
	return layers, nil
}
