package switches

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/geminisettings"
)

const geminiTrustVariable = "GEMINI_CLI_TRUST_WORKSPACE"

// checkGeminiTrust matters for the user's hook too, since Gemini CLI runs none in a folder that it does not trust.
// path is its list of trusted folders.
func (s *search) checkGeminiTrust(all layers, path string) {
	s.checkGeminiVariables()
	all = slices.DeleteFunc(all, func(file settings) bool { return file.onlyStops })
	if os.Getenv(geminiTrustVariable) == "true" || all.get("security", "folderTrust", "enabled").Text() == "false" {
		return
	}
	rules := s.readJSON(path).get()
	longest := geminisettings.TrustRule(rules, func(folder string) bool { return holds(folder, s.Dir) })
	distrusted := slices.DeleteFunc(rules.Keys(), func(rule string) bool {
		return geminisettings.Trusts(rules.Member(rule))
	})
	switch {
	case longest == "":
		s.stop(fmt.Sprintf("%s is not a trusted folder in %s", s.Dir, path), "start gemini there and trust the folder")
	case slices.Contains(distrusted, longest):
		s.stop(fmt.Sprintf("%s marks %s as %s", path, longest, rules.Member(longest).Text()),
			"start gemini there, and trust the folder with /permissions")
	case len(distrusted) > 0 && !s.InProject:
		folders := strings.Join(distrusted, ", ")
		s.warn(fmt.Sprintf("it does not run in the folders that %s distrusts: %s", path, folders),
			"use a gateway there, or trust them")
	}
}

// checkGeminiVariables finds those that make every folder untrusted, in the shell or in the env file that is loaded.
func (s *search) checkGeminiVariables() {
	envFile := s.geminiEnvFile()
	var inFile map[string]string
	if envFile != "" {
		inFile = geminisettings.ParseEnvFile(string(s.read(envFile)))
	}
	for _, v := range []struct{ name, value string }{
		{"GEMINI_RESTRICTED_MODE", "true"}, {geminiTrustVariable, "false"},
	} {
		setting := v.name + "=" + v.value
		switch value, isSet := os.LookupEnv(v.name); {
		case value == v.value:
			s.stop("the variable "+setting+" makes every folder untrusted", "unset that variable")
		case !isSet && inFile[v.name] == v.value:
			s.stop(fmt.Sprintf("%s in %s makes the folder untrusted", setting, envFile), "remove that line")
		}
	}
}

// geminiEnvFile is the nearest env file from the starting directory upwards, or else the user's.
func (s *search) geminiEnvFile() string {
	for _, dir := range append(geminisettings.Upwards(s.Dir), filepath.Dir(s.UserDir)) {
		for _, name := range []string{".gemini/.env", ".env"} {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				return path
			}
		}
	}
	return ""
}
