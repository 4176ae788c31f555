package clearing

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// foreignPrefixes start the names under which other programs keep sockets, tickets, sessions, and code
	// that they will run.
	foreignPrefixes = `. ssh- krb5 tkt x509up tmux- screen- uscreens zellij gpg- keyring dbus- pulse- xauth serverauth
		systemd- snap- snap. runtime- com.apple. com.google. org.chromium. launch- vscode- hsperfdata sess_ containers
		podman- sudo- op- cups node-compile-cache v8-compile-cache jest_ tsx- claude-shell claude-settings
		shell-snapshot codex-arg0 interlock cc-safety-net cookie`
	foreignExtensions = ".sock .socket .pid .fifo .keytab .ccache .cookie .cookies"
)

// scratchRel returns a path from the temporary directory that holds it, in lower case, if it is free for scratch work.
func (p *proof) scratchRel(abs string) (string, bool) {
	r := p.x.Paths
	rel, _ := r.TempRel(abs)
	root := strings.ToLower(strings.TrimSuffix(abs[:len(abs)-len(rel)], "/"))
	if class := r.Class(abs); class != paths.Temp && class != paths.TempRoot ||
		wordlist.Has("/dev/shm c:/windows/temp", root) ||
		r.Within(r.Home, abs) && !r.Windows && !r.Within(r.TempDir, abs) {
		return "", false
	}
	if strings.HasSuffix(root, "/var/folders") {
		// macOS gives each user a directory "xx/yyyy" there, in which only "T" is temporary.
		names := strings.SplitN(rel+"/", "/", 4)
		if len(names) < 4 || names[2] != "T" || paths.HasWildcard(names[0]+names[1]) {
			return "", false
		}
		rel = strings.TrimSuffix(names[3], "/")
	}
	rel = strings.ToLower(rel)
	top, _, _ := strings.Cut(rel, "/")
	return rel, !mayBeForeign(top) && !wordlist.Has(foreignExtensions, path.Ext(rel))
}

// mayBeForeign takes a name or a pattern at the top of a temporary directory.
func mayBeForeign(top string) bool {
	start := literalPrefix(top)
	mayMatchMore := start != top && !wordlist.Has(dataExtensions, path.Ext(top))
	for prefix := range strings.FieldsSeq(foreignPrefixes) {
		if strings.HasPrefix(start, prefix) || mayMatchMore && strings.HasPrefix(prefix, start) {
			return true
		}
	}
	return strings.ContainsAny(top, "{(")
}

func (p *proof) allowsScratch(rel string, access facts.Access) bool {
	if access == facts.Enter || access == facts.List && rel == "" {
		return true
	}
	top, _, isNested := strings.Cut(rel, "/")
	_, own, isScratchpad := strings.Cut(rel+"/", "/scratchpad/")
	isAgents := top == "claude" || strings.HasPrefix(top, "claude-")
	if !isAgents && !strings.HasPrefix(top, "tmp.xxxxxx") && p.worksInTemp() &&
		(isNested || path.Ext(top) == "" || paths.HasWildcard(top)) {
		// Where the project or home is itself temporary, the directories beside it may be real work too.
		return false
	}
	if isAgents && isScratchpad {
		// Claude Code names the directories above this one after the project's path, dashes and all.
		rel = "scratchpad/" + strings.TrimSuffix(own, "/")
	}
	switch access {
	case facts.Search:
		return rel != "" && (isNested || !isAgents) && !suggestsSecret(rel)
	case facts.Build, facts.Reformat:
		return false
	}
	return p.allowsRelative(rel, access)
}

func (p *proof) worksInTemp() bool {
	_, holdsWorkspace := p.x.Paths.TempRel(p.x.Paths.Workspace)
	_, holdsHome := p.x.Paths.TempRel(p.x.Paths.Home)
	return holdsWorkspace || holdsHome
}

// makesScratchFile proves mktemp, which with no template works in the temporary directory.
func (p *proof) makesScratchFile(c *facts.Command) bool {
	return c.Program == "mktemp" && c.Name.Text == c.Called && !p.readOnly && all(c.Args, func(w facts.Word) bool {
		_, isScratch := p.scratchRel(p.x.Paths.Abs(p.dir, w.Text))
		return w.Text == "-d" || paths.IsAbs(w.Text) && isScratch && p.operand(w.Text, facts.Write)
	})
}
