package program

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// A tool's settings can load code. So a file of them is routine only under a name whose edits are never cleared.
const (
	settingsNames = `pyproject.toml setup.cfg tox.ini pytest.ini mypy.ini ruff.toml biome.json phpunit.xml
		phpunit.xml.dist phpstan.neon`
	settingsDotfiles = `eslintrc prettierrc stylelintrc mocharc markdownlint markdownlint-cli2 golangci rubocop
		swiftlint yamllint flake8 pylintrc coveragerc vale`
)

func isSettingsFile(file string) bool {
	name := path.Base(file)
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	isScript := strings.Contains(name, ".config.") && wordlist.Has(".js .mjs .cjs .ts .mts .cts", path.Ext(name))
	return staysBelow(file) && !strings.Contains(file, "node_modules") &&
		(isScript || wordlist.Has(settingsNames, name) || name[0] == '.' && wordlist.Has(settingsDotfiles, stem))
}

// staysBelow reports whether a path is spelled so that it lies below the working directory.
func staysBelow(file string) bool {
	return isSpelledWith(file, "-./") && file[0] != '/' && !strings.Contains(file, "..")
}
