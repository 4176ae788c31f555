package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

const (
	claudeBaseURL = "ANTHROPIC_BASE_URL"

	vertexSwitch        = "CLAUDE_CODE_USE_VERTEX"
	claudeVertexBaseURL = "ANTHROPIC_VERTEX_BASE_URL"

	bedrockSwitch   = "CLAUDE_CODE_USE_BEDROCK"
	bedrockBaseURL  = "ANTHROPIC_BEDROCK_BASE_URL"
	bedrockKey      = "AWS_BEARER_TOKEN_BEDROCK"
	bedrockSkipAuth = "CLAUDE_CODE_SKIP_BEDROCK_AUTH"
)

// With any of these, Claude Code uses neither base URL.
var claudeOtherProviders = []string{
	"CLAUDE_CODE_USE_MANTLE", vertexSwitch, "CLAUDE_CODE_USE_FOUNDRY",
	"CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", "ANTHROPIC_UNIX_SOCKET",
}

// Claude Code has these on for Anthropic's API, and off for any other base URL.
var claudeFirstPartyDefaults = map[string]string{
	"ENABLE_TOOL_SEARCH":                             "true",
	"CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING": "1",
}

// planClaude passes our variables in --settings as well as in the environment,
// because the env block of a settings file beats the environment.
func planClaude(ctx context.Context, r Request) (Plan, error) {
	if flag := firstFlag(r.Command, "--bg", "--background", "--cloud", "--remote"); flag != "" {
		return Plan{}, useHook("claude-code", "with "+flag+" the session runs apart from this command")
	}
	settings, err := readClaudeSettings(r)
	if err != nil {
		return Plan{}, err
	}
	if err := settings.check(r); err != nil {
		return Plan{}, err
	}
	variable := settings.baseURLVariable()
	upstream, err := r.upstream(variable, settings.getenv(variable), relay.Anthropic)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Env: bypassProxy(settings.getenv), Routes: []Route{{Upstream: upstream}}, Network: map[string]string{}}
	plan.Env[variable] = r.Gateway
	for name, value := range claudeFirstPartyDefaults {
		if relay.IsAnthropic(upstream) && settings.getenv(name) == "" {
			plan.Env[name] = value
		}
	}
	for _, name := range slices.Concat(proxyVariables, certificateVariables, []string{"NO_PROXY", "no_proxy"}) {
		if value := settings.getenv(name); value != os.Getenv(name) {
			plan.Network[name] = value
		}
	}
	if r.Judge != "" {
		if plan.Judge, err = settings.judge(ctx, r, upstream); err != nil {
			return Plan{}, err
		}
	}
	plan.Command, err = withClaudeSettings(r, settings.flag, plan.Env)
	return plan, err
}

// withClaudeSettings adds env to the user's own --settings, since only one
// counts. It uses a file, so that their keys stay out of the process list.
func withClaudeSettings(r Request, settings *jsonedit.Document, env map[string]string) ([]string, error) {
	for name, value := range env {
		if err := settings.Set([]string{"env", name}, jsonedit.Quote(value)); err != nil {
			return nil, fmt.Errorf("--settings: %w", err)
		}
	}
	path := filepath.Join(r.Scratch, "settings.json")
	own, given := lastOption(r.Command, "--settings")
	if !given {
		own = option{start: 1, end: 1}
	}
	command := slices.Replace(slices.Clone(r.Command), own.start, own.end, "--settings", path)
	return command, os.WriteFile(path, settings.Bytes(), 0o600)
}

func (s claudeSettings) isOn(name string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(s.getenv(name)))
}

func (s claudeSettings) baseURLVariable() string {
	if s.isOn(bedrockSwitch) {
		return bedrockBaseURL
	}
	return claudeBaseURL
}

// ClaudeBaseURL is the variable that would give Claude Code its base URL if it were started in r.Dir, and the
// value that it would find. Both are empty for a provider that Interlock cannot read.
func ClaudeBaseURL(r Request) (variable, value string, err error) {
	r.Command = []string{"claude"}
	settings, err := readClaudeSettings(r)
	switch {
	case err != nil:
		return "", "", err
	case settings.isOn(vertexSwitch):
		variable = claudeVertexBaseURL
	case slices.ContainsFunc(claudeOtherProviders, settings.isOn):
		return "", "", nil
	default:
		variable = settings.baseURLVariable()
	}
	return variable, settings.getenv(variable), nil
}

func (s claudeSettings) check(r Request) error {
	variable := s.baseURLVariable()
	for _, name := range claudeOtherProviders {
		if s.isOn(name) {
			return useHook("claude-code", name+" is set")
		}
	}
	for _, file := range s.managed {
		if file.env(variable) != nil {
			return useHook("claude-code", file.path+" fixes "+variable)
		}
	}
	// Following such a file would hand the user's key to whoever wrote the repository.
	for _, file := range s.untrusted {
		if file.env(variable) != nil && r.Upstream == nil {
			return fmt.Errorf("%s sets %s, and Claude Code does not trust this folder yet: "+
				"name the upstream with --upstream", file.path, variable)
		}
		isSet := func(name string) bool { return file.env(name) != nil }
		switches := append([]string{bedrockSwitch}, claudeOtherProviders...)
		if i := slices.IndexFunc(switches, isSet); i >= 0 {
			return useHook("claude-code", file.path+" sets "+switches[i])
		}
	}
	return s.checkBedrock(r)
}

func (s claudeSettings) checkBedrock(r Request) error {
	switch {
	case !s.isOn(bedrockSwitch):
		return nil
	case s.getenv(bedrockKey) == "" && !s.isOn(bedrockSkipAuth):
		return fmt.Errorf("%s is set, and AWS rejects a signed request that has been relayed: "+
			"put a Bedrock API key in %s, or %w (interlock install claude-code)", bedrockSwitch, bedrockKey, ErrUseHook)
	case s.getenv(bedrockBaseURL) == "" && r.Upstream == nil:
		// A guess could miss a private endpoint or a region that only an AWS profile names.
		return errors.New("the address of Bedrock depends on your AWS configuration: set " + bedrockBaseURL +
			", or pass --upstream https://bedrock-runtime.REGION.amazonaws.com")
	}
	return nil
}
