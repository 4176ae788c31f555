package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// opencodeOptions are a provider's, as the config files have them.
type opencodeOptions struct {
	baseURL, key string
	headers      map[string]string
}

// readOpencodeOptions finds a provider's key and headers in opencode's config files. They must agree with
// what opencode has printed. Otherwise a source that we do not read has a say, and the key may not be the one
// for that address.
func readOpencodeOptions(r Request, name string, printed opencodeProvider) (opencodeOptions, error) {
	own := opencodeOptions{headers: map[string]string{}}
	printsKey, printedHeaders := rawjson.Value(printed.Options.Key).Text() != "", 0
	rawjson.Value(printed.Options.Headers).Members(func([]byte, rawjson.Value) { printedHeaders++ })
	if !printsKey && printedHeaders == 0 {
		return own, nil
	}
	for _, path := range opencodeConfigFiles(r) {
		// A file that cannot be read shows as a disagreement, if it matters.
		if document, err := readJSON(path); err == nil {
			own.overlay(document.Get("provider", name, "options"), r.Home, filepath.Dir(path))
		}
	}
	if inline, err := jsonedit.Parse([]byte(os.Getenv(opencodeInline))); err == nil {
		own.overlay(inline.Get("provider", name, "options"), r.Home, r.Dir)
	}
	if own.baseURL != printed.Options.BaseURL || (own.key != "") != printsKey || len(own.headers) != printedHeaders {
		return own, cannotJudge(fmt.Sprintf(
			"the key or address of opencode's provider %q is empty, or set where Interlock does not read it", name))
	}
	return own, nil
}

// opencodeConfigFiles are in rising order of precedence.
func opencodeConfigFiles(r Request) []string {
	in := func(dirs ...string) (paths []string) {
		for _, dir := range dirs {
			paths = append(paths, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
		}
		return paths
	}
	var project, dotDirs []string
	for dir := r.Dir; policyfiles.Holds(r.Project, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		project, dotDirs = slices.Insert(project, 0, dir), append(dotDirs, filepath.Join(dir, ".opencode"))
	}
	if isOff := os.Getenv("OPENCODE_DISABLE_PROJECT_CONFIG"); isOff == "1" || strings.EqualFold(isOff, "true") {
		project, dotDirs = nil, nil
	}
	userDir, lastDir := r.userDir("opencode", opencodeConfigDir), r.userDir("opencode", opencodeExtraConfigDir)
	return slices.Concat([]string{filepath.Join(userDir, "config.json")}, in(userDir),
		[]string{os.Getenv("OPENCODE_CONFIG")}, in(project...), in(dotDirs...), in(lastDir))
}

func (o *opencodeOptions) overlay(options *jsonedit.Node, home, dir string) {
	expand := func(value *jsonedit.Node) string { return expandOpencode(value.Text(), home, dir) }
	o.baseURL = cmp.Or(expand(options.Member("baseURL")), o.baseURL)
	o.key = cmp.Or(expand(options.Member("apiKey")), o.key)
	for _, name := range options.Member("headers").Keys() {
		o.headers[name] = expand(options.Member("headers").Member(name))
	}
}

// expandOpencode fills in {env:NAME} and {file:PATH}, for a config file in dir.
func expandOpencode(text, home, dir string) string {
	// It is compiled here, since the hook is the same program and must start quickly.
	return regexp.MustCompile(`\{(env|file):[^}]+\}`).ReplaceAllStringFunc(text, func(reference string) string {
		kind, name, _ := strings.Cut(reference[1:len(reference)-1], ":")
		if kind == "env" {
			return os.Getenv(name)
		}
		if below, inHome := strings.CutPrefix(name, "~/"); inHome {
			name = filepath.Join(home, below)
		} else if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		data, _ := policyfiles.ReadFile(name) // opencode has already refused to start without it.
		return strings.TrimSpace(string(data))
	})
}
