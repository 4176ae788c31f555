package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// variables proves the variables that a command sets or inherits from the call.
func (p *proof) variables(c *facts.Command) bool {
	for _, a := range c.Env {
		harmless := p.isHarmless(a) || c.Program == "" && isLocalVariable(a.Name)
		if !harmless || !p.certain(a.Value) || p.namesSecret(a.Value.Text) {
			return false
		}
	}
	return all(c.Exported, func(a facts.Assignment) bool { return p.isHarmless(a) || p.isSetByActivation(a) })
}

// isSetByActivation reports whether the script that activates the project's Python environment exports this, and
// the call does not. Such a script is the only one that is routine to source.
func (p *proof) isSetByActivation(a facts.Assignment) bool {
	if !wordlist.Has("PATH PS1 VIRTUAL_ENV VIRTUAL_ENV_PROMPT", a.Name) || strings.Contains(p.x.Call.Source, a.Name) {
		return false
	}
	return (a.Name != "PATH" || strings.Contains(a.Value.Text, "venv/bin:")) &&
		slices.ContainsFunc(
			p.x.Call.Commands,
			func(c *facts.Command) bool { return c.Program == "source" && c.Routine },
		)
}

// cacheVariables name a directory that a tool fills by itself.
const cacheVariables = `GOCACHE GOTMPDIR GOLANGCI_LINT_CACHE CARGO_TARGET_DIR UV_CACHE_DIR RUFF_CACHE_DIR MYPY_CACHE_DIR
	PYTHONPYCACHEPREFIX`

func (p *proof) isHarmless(a facts.Assignment) bool {
	value := a.Value.Text
	switch {
	case wordlist.Has(cacheVariables, a.Name):
		return p.certain(a.Value) && wordlist.AnyWithin("cache target build tmp", value) &&
			(p.operand(value, facts.MakeDir) || p.operand(value, facts.Build))
	case a.Name == "PYTHONPATH":
		return all(strings.Split(value, ":"), func(dir string) bool {
			return wordlist.Has(". src lib app test tests backend", strings.TrimPrefix(dir, "./")) || dir == p.dir ||
				dir == p.dir+"/src"
		})
	}
	return isHarmlessVariable(a.Name, value)
}

const plainSettings = `CI VERBOSE NO_COLOR FORCE_COLOR CLICOLOR COLUMNS TERM TZ CGO_ENABLED GOOS GOARCH GOARM
	GOAMD64 GOMAXPROCS GOTRACEBACK RUST_BACKTRACE RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL
	PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED NODE_NO_WARNINGS DOTNET_NOLOGO LOG_LEVEL LINES
	CLICOLOR_FORCE
	GO111MODULE GOEXPERIMENT GOGC GOMEMLIMIT RUST_MIN_STACK CARGO_BUILD_JOBS CARGO_NET_OFFLINE SQLX_OFFLINE PYTHONUTF8
	PYTHONIOENCODING PYTHONFAULTHANDLER PYTEST_DISABLE_PLUGIN_AUTOLOAD PY_COLORS UV_NO_SYNC UV_FROZEN UV_OFFLINE
	UV_NO_PROGRESS OMP_NUM_THREADS CUDA_VISIBLE_DEVICES MPLBACKEND QT_QPA_PLATFORM GIT_TERMINAL_PROMPT
	GIT_OPTIONAL_LOCKS GH_PROMPT_DISABLED GH_NO_UPDATE_NOTIFIER DO_NOT_TRACK NEXT_TELEMETRY_DISABLED
	TURBO_TELEMETRY_DISABLED DOTNET_CLI_TELEMETRY_OPTOUT NX_DAEMON XDEBUG_MODE DISABLE_SPRING COVERAGE
	CARGO_TERM_PROGRESS_WHEN PYTHONDEVMODE TOKENIZERS_PARALLELISM ASTRO_TELEMETRY_DISABLED NUXT_TELEMETRY_DISABLED`

// isHarmlessVariable reports whether a setting neither picks code to run nor moves a tool's work elsewhere.
func isHarmlessVariable(name, value string) bool {
	switch name {
	case "NODE_ENV":
		return wordlist.Has("test development production", value)
	case "RAILS_ENV", "RACK_ENV", "MIX_ENV", "APP_ENV":
		return value == "test" || value == "testing"
	case "PAGER", "GIT_PAGER", "GH_PAGER":
		return value == "cat" || value == ""
	case "GIT_EDITOR":
		return value == "true"
	case "PYTHONWARNINGS":
		return wordlist.Has("ignore error default", value)
	case "GOTOOLCHAIN", "GOWORK", "GOPROXY":
		return wordlist.Has("local auto off", value)
	case "GOFLAGS":
		return onlyHolds(value, "-mod=readonly -mod=vendor -buildvcs=false -trimpath -race -v", "-count= -p= -tags=")
	case "NODE_OPTIONS":
		return onlyHolds(value, "--experimental-vm-modules --no-warnings --no-deprecation --enable-source-maps",
			"--max-old-space-size= --max_old_space_size=")
	case "RUSTFLAGS", "RUSTDOCFLAGS":
		return wordlist.Has("-Dwarnings -Awarnings", strings.Replace(value, " ", "", 1))
	case "JAVA_OPTS", "MAVEN_OPTS", "GRADLE_OPTS":
		return onlyHolds(value, "", "-Xmx -Xms -Xss")
	case "RUST_LOG", "DEBUG":
		// These select what is logged, as in "app=debug" and "app:*".
		return facts.IsPlainName(strings.ReplaceAll(strings.ReplaceAll(value, "=", ""), "*", ""))
	case "DJANGO_SETTINGS_MODULE":
		return !strings.Contains(value, "/") && wordlist.Has("test tests testing test_settings settings_test",
			value[strings.LastIndexByte(value, '.')+1:])
	case "LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE":
		return facts.IsPlainName(strings.TrimSuffix(value, ".UTF-8"))
	}
	return facts.IsPlainName(value) && wordlist.Has(plainSettings, name)
}

// onlyHolds reports whether each flag is one of the switches, or has one of the starts and then a plain name.
func onlyHolds(flags, switches, starts string) bool {
	return all(strings.Fields(flags), func(flag string) bool {
		return wordlist.Has(switches, flag) || slices.ContainsFunc(strings.Fields(starts), func(start string) bool {
			value, found := strings.CutPrefix(flag, start)
			return found && facts.IsPlainName(value)
		})
	})
}

// isLocalVariable reports whether a name is of the kind that scripts keep to
// themselves. zsh ties a few lower-case names to its search paths, and proxies
// and npm are configured by others.
func isLocalVariable(name string) bool {
	return name == strings.ToLower(name) && !wordlist.AnyWithin("path proxy config prompt", name) &&
		!wordlist.Has("commands functions aliases galiases saliases options nameddirs histchars argv", name)
}
