package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// keyHelper is Claude Code's apiKeyHelper: a command that prints a key, which may soon expire.
type keyHelper struct {
	command, dir string
	env          []string
	lifetime     time.Duration

	mu      sync.Mutex
	last    string
	expires time.Time
}

// keyHelper is nil if the settings have none.
func (s claudeSettings) keyHelper(r Request) (*keyHelper, error) {
	helper := &keyHelper{dir: r.Dir, env: os.Environ(), lifetime: 5 * time.Minute}
	var source settingsFile
	for _, file := range s.active {
		if command := file.Get("apiKeyHelper"); command != nil && file != s.state {
			helper.command, source = command.Text(), file
		}
		for _, name := range file.Get("env").Keys() {
			helper.env = append(helper.env, name+"="+file.env(name).Text())
		}
	}
	if ms, err := strconv.Atoi(s.getenv("CLAUDE_CODE_API_KEY_HELPER_TTL_MS")); err == nil {
		helper.lifetime = time.Duration(ms) * time.Millisecond
	}
	if helper.command == "" {
		return nil, nil
	}
	// A cloned project must not get a command of its choice run, by name or through a variable such as PATH.
	affectsHelper := func(file settingsFile) bool { return file == source || len(file.Get("env").Keys()) > 0 }
	if i := slices.IndexFunc(s.project, affectsHelper); i >= 0 && !userTrusts(r, s.state) {
		return nil, fmt.Errorf("--judge: %s has a say in what apiKeyHelper runs, "+
			"and you have not trusted this folder: start Claude Code here once, and trust it", s.project[i].path)
	}
	return helper, nil
}

func (h *keyHelper) key(ctx context.Context) (string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Now().Before(h.expires) {
		return h.last, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", h.command)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd", "/c", h.command)
	}
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.dir, h.env, time.Second
	output, err := cmd.Output()
	key := strings.TrimSpace(string(output))
	switch {
	case err != nil: // What it printed is left out, since that may be the key.
		return "", fmt.Errorf("--judge: Claude Code's apiKeyHelper failed: %w", err)
	case len(strings.Fields(key)) != 1:
		return "", errors.New("--judge: Claude Code's apiKeyHelper did not print a key alone")
	}
	h.last, h.expires = key, time.Now().Add(h.lifetime)
	return key, nil
}
