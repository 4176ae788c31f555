package launch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

const (
	geminiAPI = "https://generativelanguage.googleapis.com"

	geminiBaseURL = "GOOGLE_GEMINI_BASE_URL"
	vertexBaseURL = "GOOGLE_VERTEX_BASE_URL"
	loginBaseURL  = "CODE_ASSIST_ENDPOINT"
	// geminiAuth stands in for the way of logging in that the user's settings select.
	geminiAuth = "GEMINI_CLI_AUTH_OVERRIDE"
)

var geminiBaseURLs = []string{geminiBaseURL, vertexBaseURL, loginBaseURL}

// planGemini gives each way of logging in a route, since the user can change it
// at any time. Our variables hold, because the environment beats a .env file.
func planGemini(_ context.Context, r Request) (Plan, error) {
	settings, err := readGeminiSettings(r)
	if err != nil {
		return Plan{}, err
	}
	// A container is not even told the address for the Google login, and would go straight to Google.
	if source := settings.sandbox(r.Command); source != "" {
		return Plan{}, useHook("gemini-cli", source+" starts Gemini CLI in a sandbox with its own way to the network")
	}
	if err := settings.checkUntrustedBaseURL(r); err != nil {
		return Plan{}, err
	}
	// A proxy may yet come from a .env file that Gemini CLI loads later, so this does not wait for one.
	plan := Plan{Command: r.Command, Env: exemptLoopback(settings.getenv), Network: settings.network()}
	for name := range plan.Network {
		if _, ours := plan.Env[name]; !ours {
			plan.Env[name] = settings.getenv(name) // The commands that it runs keep the user's own.
		}
	}
	for _, api := range []struct{ variable, prefix, standard string }{
		{geminiBaseURL, "/gemini", geminiAPI},
		{vertexBaseURL, "/vertex", settings.vertexURL()},
		{loginBaseURL, "/login", "https://cloudcode-pa.googleapis.com"},
	} {
		upstream, err := r.upstream(api.variable, settings.getenv(api.variable), api.standard)
		if err != nil {
			return Plan{}, err
		}
		plan.Routes = append(plan.Routes, Route{Prefix: api.prefix, Upstream: upstream})
		plan.Env[api.variable] = r.Gateway + api.prefix
	}
	// If this starts with "http://", Gemini CLI sends its request for a Google token to a proxy without TLS.
	plan.Env[vertexBaseURL] = strings.Replace(plan.Env[vertexBaseURL], "http://", "HTTP://", 1)
	if settings.onlyHasKey() {
		plan.Env[geminiAuth] = "gemini-api-key"
	}
	if flag := firstFlag(r.Command, "--acp", "--experimental-acp"); flag != "" {
		plan.Unguarded = []string{"with " + flag + ", a session for which the editor names a gateway of its own"}
	}
	return plan, nil
}

// onlyHasKey is whether Gemini CLI would choose the API key just for finding
// one. Given a base URL it chooses "gateway" instead, which it then rejects.
func (s geminiSettings) onlyHasKey() bool {
	otherWays := []string{
		"GOOGLE_GENAI_USE_GCA", "GOOGLE_GENAI_USE_VERTEXAI", "CLOUD_SHELL", "GEMINI_CLI_USE_COMPUTE_ADC",
	}
	return s.getenv("GEMINI_API_KEY") != "" &&
		cmp.Or(s.get("security", "auth", "selectedType").Text(), s.getenv(geminiAuth), s.getenv(geminiBaseURL)) == "" &&
		!slices.ContainsFunc(otherWays, func(name string) bool { return s.getenv(name) == "true" })
}

var regionName = regexp.MustCompile(`^[a-z0-9-]+$`)

// vertexURL keeps to Google's hosts, since even a folder that is not trusted may name the region.
func (s geminiSettings) vertexURL() string {
	switch region := s.getenv("GOOGLE_CLOUD_LOCATION"); {
	case region == "us" || region == "eu":
		return "https://aiplatform." + region + ".rep.googleapis.com"
	case region == "global" || !regionName.MatchString(region) || s.getenv("GOOGLE_API_KEY") != "":
		return "https://aiplatform.googleapis.com"
	default:
		return "https://" + region + "-aiplatform.googleapis.com"
	}
}

// network spells Gemini CLI's choice for net/http: the first proxy that is set serves both schemes.
func (s geminiSettings) network() map[string]string {
	network := map[string]string{}
	i := slices.IndexFunc(proxyVariables, func(name string) bool { return s.getenv(name) != "" })
	if i < 0 {
		return network
	}
	network["HTTPS_PROXY"], network["HTTP_PROXY"] = s.getenv(proxyVariables[i]), s.getenv(proxyVariables[i])
	network["NO_PROXY"] = cmp.Or(s.getenv("NO_PROXY"), s.getenv("no_proxy"))
	maps.DeleteFunc(network, func(name, value string) bool { return value == os.Getenv(name) })
	return network
}

// sandboxFlag also matches -s in a bundle of switches, such as -ys.
var sandboxFlag = regexp.MustCompile(`^(--sandbox|-[dyl]*s[a-z]*)(=true)?$`)

// sandbox names what turns the sandbox on, if anything does.
func (s geminiSettings) sandbox(command []string) string {
	isOn := func(value string) bool { return !slices.Contains([]string{"", "0", "false", "null"}, value) }
	flags := flagsOf(command)
	if os.Getenv("SANDBOX") != "" { // We are in it too.
		return ""
	}
	if i := slices.IndexFunc(flags, sandboxFlag.MatchString); i >= 0 {
		return flags[i]
	}
	variable := s.onceTrusted("GEMINI_SANDBOX")
	if variable = strings.ToLower(strings.TrimSpace(variable)); isOn(variable) {
		return "GEMINI_SANDBOX"
	}
	if variable != "" || slices.Contains(flags, "--no-sandbox") || slices.Contains(flags, "--sandbox=false") {
		return ""
	}
	for _, file := range slices.Backward(s.files) {
		setting := file.Get("tools", "sandbox")
		value := cmp.Or(setting.Text(), setting.Member("enabled").Text())
		if isOn(value) {
			return "tools.sandbox in " + file.path
		}
		if value != "" && !file.pending {
			break
		}
	}
	return ""
}

// checkUntrustedBaseURL refuses a base URL from a folder that is not trusted yet. Following it would hand the
// user's key to whoever wrote the repository, and ignoring it to a provider that the user may not have meant.
func (s geminiSettings) checkUntrustedBaseURL(r Request) error {
	for _, name := range geminiBaseURLs {
		if s.onceTrusted(name) != s.getenv(name) && r.Upstream == nil {
			return fmt.Errorf("%s sets %s, and Gemini CLI does not trust this folder yet: "+
				"name the upstream with --upstream", s.env.path, name)
		}
	}
	return nil
}
