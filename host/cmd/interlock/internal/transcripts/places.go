package transcripts

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/interlock-dev/interlock/internal/agents"
)

// UsualPlaces lists where Claude Code, Codex and opencode keep their histories, whether or not those exist.
func UsualPlaces(home string, getenv func(name string) string) []string {
	var places []string
	dir := func(name string, index int) string {
		agent, _ := agents.Named(name)
		return agent.UserDirs[index].Locate(home, getenv)
	}
	if claude := dir(ClaudeCode, 0); claude != "" {
		places = append(places, filepath.Join(claude, "projects"))
	}
	if codex := dir(Codex, 0); codex != "" {
		places = append(places, filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions"))
	}
	const opencodeData = 2
	if data := dir(Opencode, opencodeData); data != "" {
		places = append(places, opencodePlaces(data)...)
	}
	return places
}

// opencodePlaces names the databases one by one, since whole repositories lie beside them.
func opencodePlaces(dir string) []string {
	places := []string{filepath.Join(dir, "opencode.db")}
	entries, _ := os.ReadDir(dir) // A missing directory holds no databases.
	for _, entry := range entries {
		// A release channel other than the stable one has a database of its own.
		if name := entry.Name(); strings.HasPrefix(name, "opencode-") && strings.HasSuffix(name, ".db") {
			places = append(places, filepath.Join(dir, name))
		}
	}
	return append(places, filepath.Join(dir, "storage", "part"))
}
