package launch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/relay"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

const (
	opencodeInline = "OPENCODE_CONFIG_CONTENT"
	openAIBaseURL  = "OPENAI_BASE_URL"
)

// These are the places of opencode's directories in the table of agents.
const (
	opencodeConfigDir = iota
	opencodeExtraConfigDir
	opencodeDataDir
)

// opencodeSDKs are the packages whose own default is known to be an API that
// the module reads, each with any variable that moves it.
var opencodeSDKs = map[string]struct{ variable, baseURL string }{
	"@ai-sdk/anthropic": {claudeBaseURL, relay.Anthropic + "/v1"},
	"@ai-sdk/google":    {"", geminiAPI + "/v1beta"},
	"@ai-sdk/openai":    {openAIBaseURL, openAI},
}

// opencodeUnroutable are parts of the names of packages that speak other APIs,
// sign their requests, or work out their own address.
var opencodeUnroutable = []string{"google-vertex", "bedrock", "cohere", "@ai-sdk/gateway"}

type opencodeConfig struct {
	Model    string                      `json:"model"`
	Provider map[string]opencodeProvider `json:"provider"`
}

// opencodeProvider is as opencode prints it: with the key and the values of the headers masked.
type opencodeProvider struct {
	KeyVariables []string `json:"env"`
	Options      struct {
		BaseURL string          `json:"baseURL"`
		Key     json.RawMessage `json:"apiKey"`
		Headers json.RawMessage `json:"headers"`
	} `json:"options"`
}

type opencodeModel struct {
	ID       string `json:"id"`
	Provider string `json:"providerID"`
	API      struct {
		ID      string `json:"id"`
		URL     string `json:"url"`
		Package string `json:"npm"`
	} `json:"api"`
}

// planOpencode gives every provider a route, since the user can change model
// at any time. opencode itself says what they are: it merges many sources.
func planOpencode(ctx context.Context, r Request) (Plan, error) {
	config, models, err := askOpencode(ctx, r.Command[0])
	if err != nil {
		return Plan{}, err
	}
	flag, _ := lastOption(r.Command, "--model", "-m")
	chosen, _, _ := strings.Cut(cmp.Or(flag.value, config.Model), "/")
	if r.Upstream != nil && models[chosen] == nil {
		return Plan{}, errors.New("--upstream needs to know which of opencode's providers it is for: " +
			"pass --model PROVIDER/MODEL to opencode")
	}
	inline, err := jsonedit.Parse([]byte(os.Getenv(opencodeInline)))
	if err != nil {
		return Plan{}, fmt.Errorf("%s: %w", opencodeInline, err)
	}
	plan := Plan{Command: r.Command, Env: bypassProxy(os.Getenv)}
	upstreams := map[string]*url.URL{}
	for _, provider := range slices.Sorted(maps.Keys(models)) {
		baseURL := config.Provider[provider].Options.BaseURL
		if provider == chosen && r.Upstream != nil {
			baseURL = r.Upstream.String()
		}
		upstream, err := relay.ParseUpstream(opencodeBaseURL(baseURL, models[provider]))
		if err != nil {
			why := fmt.Sprintf("opencode's provider %q has no single base URL that Interlock can stand in for",
				provider)
			if provider == chosen {
				return Plan{}, useHook("opencode", why)
			}
			plan.Unguarded = append(plan.Unguarded, why)
			continue
		}
		route := Route{Prefix: "/" + strconv.Itoa(len(plan.Routes)), Upstream: upstream}
		key := []string{"provider", provider, "options", "baseURL"}
		if err := inline.Set(key, jsonedit.Quote(r.Gateway+route.Prefix)); err != nil {
			return Plan{}, fmt.Errorf("%s: %w", opencodeInline, err)
		}
		plan.Routes, upstreams[provider] = append(plan.Routes, route), upstream
	}
	plan.Env[opencodeInline] = string(inline.Bytes())
	if r.Judge != "" {
		providers := opencodeProviders{config: config, models: models, upstreams: upstreams}
		plan.Judge, err = providers.judge(r, chosen)
	}
	return plan, err
}

// opencodeBaseURL is empty unless one URL serves all the models that can be routed.
func opencodeBaseURL(configured string, models []opencodeModel) string {
	var urls []string
	for _, model := range models {
		sdk := opencodeSDKs[model.API.Package]
		routable := !slices.ContainsFunc(opencodeUnroutable, func(part string) bool {
			return strings.Contains(model.API.Package, part)
		})
		if routable {
			urls = append(urls, cmp.Or(configured, model.API.URL, os.Getenv(sdk.variable), sdk.baseURL))
		}
	}
	if urls = slices.Compact(urls); len(urls) != 1 || strings.Contains(urls[0], "${") {
		return ""
	}
	return urls[0]
}

func askOpencode(
	ctx context.Context, program string,
) (config opencodeConfig, byProvider map[string][]opencodeModel, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	configs, err := printedObjects[opencodeConfig](ctx, program, "debug", "config")
	if err != nil {
		return config, nil, err
	}
	models, err := printedObjects[opencodeModel](ctx, program, "models", "--verbose")
	byProvider = map[string][]opencodeModel{}
	for _, model := range models {
		byProvider[model.Provider] = append(byProvider[model.Provider], model)
	}
	return configs[0], byProvider, err
}

// printedObjects runs a command, and decodes the JSON objects, one at least,
// that start a line of its output.
func printedObjects[T any](ctx context.Context, program string, args ...string) ([]T, error) {
	output, err := exec.CommandContext(ctx, program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	var objects []T
	for err == nil && len(output) > 0 {
		if output[0] != '{' {
			_, output, _ = bytes.Cut(output, []byte("\n"))
			continue
		}
		var object T
		decoder := json.NewDecoder(bytes.NewReader(output))
		err = decoder.Decode(&object)
		objects, output = append(objects, object), output[decoder.InputOffset():]
	}
	if err == nil && len(objects) == 0 {
		err = errors.New("it listed nothing")
	}
	if err != nil {
		return nil, fmt.Errorf("`%s %s`: %w", program, strings.Join(args, " "), err)
	}
	return objects, nil
}
