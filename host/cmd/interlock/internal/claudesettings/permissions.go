package claudesettings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/rawjson"
)

// Limits are what the settings keep from being approved. Those of every file count, whichever file wins.
type Limits struct {
	// Rules are the deny and ask rules, such as "Bash(git push:*)".
	Rules []string
	// AutoModeDenies says that auto mode has been told, in prose, of things to refuse.
	AutoModeDenies bool
	// AutoModeJudgesShell says that auto mode must see every shell command.
	AutoModeJudgesShell bool
}

// ReadLimits reads the managed settings, the user's, and the shared and local ones in each of dirs. An error
// says why nothing may be approved.
func ReadLimits(home string, dirs ...string) (Limits, error) {
	var limits Limits
	// Locate passes over a directory that it cannot list.
	if _, err := os.ReadDir(filepath.Join(ManagedDir, dropInDir)); err != nil && !isAbsent(err) {
		return limits, err
	}
	files := Locate(home, home, home)
	if !filepath.IsAbs(files.User) {
		return limits, errors.New("the user's settings cannot be found: HOME or CLAUDE_CONFIG_DIR is no absolute path")
	}
	// Claude Code keeps a copy of the settings that an organization's server imposes.
	remote := filepath.Join(filepath.Dir(files.User), "remote-settings.json")
	paths := slices.Concat(files.Managed, []string{remote, files.User})
	for _, dir := range dirs {
		paths = append(paths,
			filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json"))
	}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			continue
		}
		data, err := policyfiles.ReadFile(path)
		if isAbsent(err) {
			continue
		}
		if err != nil {
			return limits, err
		}
		if err := limits.add(data); err != nil {
			return limits, fmt.Errorf("%s: %w", path, err)
		}
	}
	return limits, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (l *Limits) add(data []byte) error {
	settings := rawjson.Trim(bytes.TrimPrefix(data, []byte("\ufeff")))
	if len(settings) > 0 && (!settings.IsObject() || !rawjson.Valid(settings)) {
		_, cause := jsonedit.Parse(data) // It is slower, and names the fault.
		return cmp.Or(cause, errors.New("it has comments or a trailing comma, for which Claude Code skips it"))
	}
	if settings.Get("allowManagedPermissionRulesOnly").IsTrue() {
		return errors.New("allowManagedPermissionRulesOnly lets only an administrator say what runs unasked")
	}
	rules, rulesErr := lists(settings, "permissions", "deny", "ask")
	prose, proseErr := lists(settings, "autoMode", "hard_deny", "soft_deny")
	for _, rule := range rules {
		l.Rules = append(l.Rules, rule)
		// A rule that was pasted from a web page may have a no-break space where a plain one was meant.
		if plain := strings.Join(strings.Fields(rule), " "); plain != rule {
			l.Rules = append(l.Rules, plain)
		}
	}
	l.AutoModeDenies = l.AutoModeDenies || slices.ContainsFunc(prose, func(s string) bool { return s != "$defaults" })
	l.AutoModeJudgesShell = l.AutoModeJudgesShell || settings.Get("autoMode").Get("classifyAllShell").IsTrue()
	return cmp.Or(rulesErr, proseErr)
}

// lists joins lists of strings. A value of another shape is an error, since the user meant something by it.
func lists(settings rawjson.Value, sectionName string, keys ...string) (texts []string, err error) {
	section := settings.Get(sectionName)
	if section.Present() && !section.IsObject() {
		return nil, fmt.Errorf("%s is not an object", sectionName)
	}
	for _, key := range keys {
		var list []string
		if value := section.Get(key); value.Present() && json.Unmarshal(value, &list) != nil {
			return nil, fmt.Errorf("%s.%s is not a list of strings", sectionName, key)
		}
		texts = append(texts, list...)
	}
	return texts, nil
}
