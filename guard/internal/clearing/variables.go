package clearing

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// variables proves the variables that a command sets or inherits from the call.
func (p *proof) variables(c *facts.Command) bool {
	for _, a := range c.Env {
		harmless := isHarmlessVariable(a.Name, a.Value.Text) || c.Program == "" && isLocalVariable(a.Name)
		if !harmless || !p.certain(a.Value) || p.namesSecret(a.Value.Text) {
			return false
		}
	}
	return all(c.Exported, func(a facts.Assignment) bool { return isHarmlessVariable(a.Name, a.Value.Text) })
}

const plainSettings = `CI DEBUG VERBOSE NO_COLOR FORCE_COLOR CLICOLOR COLUMNS TERM TZ CGO_ENABLED GOOS GOARCH GOARM
	GOAMD64 GOMAXPROCS GOTRACEBACK RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL
	PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED NODE_NO_WARNINGS DOTNET_NOLOGO LOG_LEVEL`

// isHarmlessVariable reports whether a setting neither picks code to run nor moves a tool's work elsewhere.
func isHarmlessVariable(name, value string) bool {
	switch name {
	case "NODE_ENV":
		return wordlist.Has("test development production", value)
	case "RAILS_ENV", "RACK_ENV", "MIX_ENV", "APP_ENV":
		return value == "test" || value == "testing"
	case "PYTHONPATH":
		return value == "." || value == "src"
	case "PAGER", "GIT_PAGER":
		return value == "cat"
	case "LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE":
		return facts.IsPlainName(strings.TrimSuffix(value, ".UTF-8"))
	}
	return facts.IsPlainName(value) && wordlist.Has(plainSettings, name)
}

// isLocalVariable reports whether a name is of the kind that scripts keep to
// themselves. zsh ties a few lower-case names to its search paths, and proxies
// and npm are configured by others.
func isLocalVariable(name string) bool {
	return name == strings.ToLower(name) && !wordlist.AnyWithin("path proxy config prompt", name) &&
		!wordlist.Has("commands functions aliases galiases saliases options nameddirs histchars argv", name)
}
