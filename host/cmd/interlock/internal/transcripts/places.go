package transcripts

import (
	"os"
	"path/filepath"
	"strings"
)

// UsualPlaces lists where Claude Code, Codex and opencode keep their histories, whether or not those exist.
func UsualPlaces(home string, getenv func(name string) string) []string {
	var places []string
	dir := func(variable, inHome string) string {
		if moved := getenv(variable); moved != "" || home == "" {
			return moved
		}
		return filepath.Join(home, inHome)
	}
	if claude := dir("CLAUDE_CONFIG_DIR", ".claude"); claude != "" {
		places = append(places, filepath.Join(claude, "projects"))
	}
	if codex := dir("CODEX_HOME", ".codex"); codex != "" {
		places = append(places, filepath.Join(codex, "sessions"), filepath.Join(codex, "archived_sessions"))
	}
	if data := dir("XDG_DATA_HOME", filepath.Join(".local", "share")); data != "" {
		places = append(places, opencodePlaces(filepath.Join(data, "opencode"))...)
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
