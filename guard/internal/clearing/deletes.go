package clearing

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// isPlainRemove reports whether a command is rm, with no option but those that choose how much it deletes.
// Each of its deletes still needs a proof.
func isPlainRemove(c *facts.Command) bool {
	return c.Name.Text == "rm" && c.Dialect == facts.POSIX && c.Feeder == nil &&
		len(c.Operands) > 0 && !slices.ContainsFunc(c.Args, func(w facts.Word) bool {
		return strings.HasPrefix(w.Text, "-") && !wordlist.Has("-r -R -f -rf -fr -Rf -fR --recursive --force", w.Text)
	})
}

// deletesGenerated proves that a delete in the project takes only what a tool makes again.
func (p *proof) deletesGenerated(text string) bool {
	text = strings.TrimSuffix(text, "/*")
	// The module never has a disk, and saying so here leaves the rest out of it.
	if runtime.GOARCH == "wasm" || p.x.ListGenerated == nil || p.otherDir != "" ||
		paths.HasWildcard(text) || !p.operand(text, facts.Search) {
		return false
	}
	abs := p.x.Paths.Abs(p.dir, text)
	_, isLink := protect.Linked(p.x, abs)
	rel, inside := p.x.Paths.WorkspaceRel(abs)
	if isLink || p.readOnly || !inside && p.pathInWorkspace(abs) == "" || inside && rel == "" ||
		p.isReservedPath(abs+"/*", facts.DeleteTree) || wordlist.AnyWithin("/.git/ /.claude/", "/"+rel+"/") {
		return false
	}
	files, ok := p.x.ListGenerated(p.current, abs)
	return ok && all(files, func(file string) bool {
		// Packages ship such files as samples. Among a build's output, somebody has put them there.
		file = strings.ToLower(file)
		return wordlist.AnyWithin("node_modules/ site-packages/ .mypy_cache/", file) ||
			!wordlist.Has(databaseExtensions+" .pem .key .jks .keystore .p12 .tfstate .env", path.Ext(file))
	})
}
