package toolentry

import (
	"strings"
	"unicode"
)

// MaxNameBytes bounds an entry's name, and the part of a tool's name that may be a server's.
const MaxNameBytes = 256

// Names reports whether the entry is about a tool, however the agent spells it: mcp__My-db__list-things,
// My-db_list-things and mcp__My_db__list_things are one. builtIn says that the name is of no server's tool.
func (e *Entry) Names(tool string, builtIn bool) bool {
	pattern, forServer := cutMCP(e.Name)
	name, fromServer := cutMCP(tool)
	wantedServer, wantedTool, hasServer := strings.Cut(pattern, "__")
	switch {
	case !forServer:
		return sameWords(pattern, name)
	case builtIn:
		return false
	case !hasServer:
		return sameWords(pattern, name) && (fromServer || strings.Contains(name, "_"))
	}
	if server, own, ok := strings.Cut(name, "__"); ok {
		return sameWords(wantedServer, server) && sameWords(wantedTool, own)
	}
	// The name does not show where the server's ends. A hyphen is more often part of it, so that counts
	// only where the entry spells out how the tool's name starts.
	separators := "_./:"
	if !strings.HasPrefix(wantedTool, "*") {
		separators += "-"
	}
	for i := range min(len(name), MaxNameBytes) {
		if strings.IndexByte(separators, name[i]) >= 0 &&
			sameWords(wantedServer, name[:i]) && sameWords(wantedTool, name[i+1:]) {
			return true
		}
	}
	return false
}

func cutMCP(name string) (rest string, found bool) {
	for _, prefix := range [...]string{"mcp__", "mcp_", "mcp:"} {
		// A server may itself be called MCP_DOCKER.
		if start := name[:min(len(name), len(prefix))]; start == prefix ||
			prefix != "mcp_" && strings.EqualFold(start, prefix) {
			return name[len(prefix):], true
		}
	}
	return name, false
}

// sameWords ignores letter case, and how the words are joined.
func sameWords(pattern, name string) bool {
	if !strings.Contains(pattern, "*") {
		return squeeze(pattern) == squeeze(name)
	}
	// A capital may start a word, as in dropTable, or not, as in MongoDB.
	return like(joined(pattern, false), joined(name, false)) || like(joined(pattern, true), joined(name, true))
}

// joined puts one "_" between the words of a name.
func joined(name string, atCapitals bool) string {
	var out strings.Builder
	last := '_'
	for _, c := range name {
		if isSeparator(c) {
			c = '_'
		}
		if atCapitals && unicode.IsUpper(c) && unicode.IsLower(last) {
			out.WriteByte('_')
		}
		if c != '_' || last != '_' {
			out.WriteRune(c)
		}
		last = c
	}
	return out.String()
}

func squeeze(name string) string {
	return strings.ToLower(strings.ReplaceAll(joined(name, false), "_", ""))
}

func isSeparator(c rune) bool { return strings.ContainsRune("_-./: ", c) }
