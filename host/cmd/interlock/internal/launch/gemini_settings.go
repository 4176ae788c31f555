package launch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/geminisettings"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

// geminiUntrustedVariables is all that Gemini CLI takes from a .env file in a folder that it does not trust.
var geminiUntrustedVariables = []string{
	"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION",
}

type geminiSettings struct {
	// files is in rising order of precedence.
	files []geminiFile
	env   geminiEnvFile
}

// A file is pending if it counts only once the user has trusted the folder,
// which Gemini CLI asks after it has started.
type (
	geminiFile struct {
		settingsFile
		pending bool
	}
	geminiEnvFile struct {
		path    string
		values  map[string]string
		pending bool
	}
)

func (s geminiSettings) get(keys ...string) *jsonedit.Node {
	for _, file := range slices.Backward(s.files) {
		if value := file.Get(keys...); value != nil && !file.pending {
			return value
		}
	}
	return nil
}

func (s geminiSettings) getenv(name string) string {
	if s.env.pending && !slices.Contains(geminiUntrustedVariables, name) {
		return os.Getenv(name)
	}
	return s.onceTrusted(name)
}

// onceTrusted is the value that a variable has if the user goes on to trust the folder.
func (s geminiSettings) onceTrusted(name string) string {
	if value, set := os.LookupEnv(name); set {
		return value
	}
	return s.env.values[name]
}

func readGeminiSettings(r Request) (s geminiSettings, err error) {
	read := func(path string) geminiFile {
		document, readErr := readJSON(path)
		err = cmp.Or(err, readErr)
		return geminiFile{settingsFile: settingsFile{path, document}}
	}
	userDir := r.userDir("gemini-cli", 0)
	home, files := filepath.Dir(userDir), geminisettings.Locate(userDir)
	s.files = []geminiFile{read(files.Defaults), read(files.User), read(files.System)}
	if err != nil {
		return s, err
	}
	trust, err := s.trust(r.Dir, files.TrustedFolders)
	if err == nil && trust != distrusted && r.Dir != home {
		project := read(filepath.Join(r.Dir, ".gemini", "settings.json"))
		project.pending = trust == undecided
		s.files = slices.Insert(s.files, len(s.files)-1, project)
	}
	if err != nil {
		return s, err
	}
	if firstFlag(r.Command, "--skip-trust") != "" { // It comes too late for the settings, but not for .env.
		trust = trustedFolder
	}
	s.env = s.readEnvFile(r, home, trust)
	return s, nil
}

// readEnvFile reads the nearest .env file, the only one that Gemini CLI loads.
func (s geminiSettings) readEnvFile(r Request, home string, trust folderTrust) geminiEnvFile {
	ignoreLocal := s.get("advanced", "ignoreLocalEnv").Text() == "true" || firstFlag(r.Command, "--ignore-env") != ""
	dirs := append(geminisettings.Upwards(r.Dir), home)
	for _, dir := range dirs {
		var paths []string
		if trust != distrusted {
			paths = append(paths, filepath.Join(dir, ".gemini", ".env"))
		}
		if !ignoreLocal || dir == home {
			paths = append(paths, filepath.Join(dir, ".env"))
		}
		for _, path := range paths {
			if _, err := os.Stat(path); err == nil {
				return geminiEnvFile{path, s.envValues(path, trust), trust == undecided && dir != home}
			}
		}
	}
	return geminiEnvFile{}
}

func (s geminiSettings) envValues(path string, trust folderTrust) map[string]string {
	data, _ := os.ReadFile(path) // Gemini CLI goes on without one that it cannot read, such as a virtualenv.
	values := geminisettings.ParseEnvFile(string(data))
	for name := range values {
		if trust == distrusted && !slices.Contains(geminiUntrustedVariables, name) {
			delete(values, name)
		}
	}
	if !strings.Contains(path, ".gemini") {
		for _, name := range s.get("advanced", "excludedEnvVars").Elements() {
			delete(values, name.Text())
		}
	}
	return values
}
