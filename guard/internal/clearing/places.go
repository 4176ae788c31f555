package clearing

import (
	"path"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// plainTools work on the files that they are given, and neither run nor obey anything in the directory.
// Git is not one: it obeys the configuration of any repository that it finds itself in.
const plainTools = `cd pushd pwd echo printf true false : exit set sleep seq date test [ basename dirname realpath
	readlink which command timeout time env xargs sh bash zsh dash mktemp ls tree find fd stat file du df wc cat head
	tail nl tac rev cut tr paste join comm column fold fmt sort uniq diff cmp grep egrep fgrep rg sed awk jq xxd od
	hexdump strings base64 md5 md5sum shasum sha1sum sha256sum cksum mkdir touch tee cp mv`

// dataExtensions mark the files that no development tool takes for code or for settings.
const dataExtensions = ".txt .md .log .out .output .diff .patch .prof .pprof .cov"

func isPlainTool(c *facts.Command) bool {
	return c == nil || c.Program == "" || wordlist.Has(plainTools, c.Program) || cmdletNamed(c.Program) != nil
}

// allowsOutside proves an access to a scratch file, or to an installed library.
func (p *proof) allowsOutside(abs string, access facts.Access) bool {
	if p.isGuarded(abs, access) {
		return false
	}
	isData := p.redirecting || access == facts.Read && wordlist.Has(dataExtensions, path.Ext(abs))
	if !isPlainTool(p.current) && !isData && !access.Writes() && access != facts.MakeDir {
		// What lies there was never part of the project, and may have been fetched a moment ago.
		return false
	}
	if rel, ok := p.scratchRel(abs); ok {
		return p.allowsScratch(rel, access)
	}
	rel, ok := p.libraryRel(abs)
	return ok && !changesFiles(access) && !suggestsSecret(rel) && !strings.HasSuffix(rel, "mcp.json") &&
		!wordlist.Has("pip.conf pip.ini gemrc", path.Base(rel))
}

// runsOutsideProject reports whether a development tool starts in a scratch directory or in a library.
func (p *proof) runsOutsideProject(c *facts.Command) bool {
	isForeign := func(dir string) bool {
		if _, inside := p.x.Paths.WorkspaceRel(dir); inside || dir == "" {
			return false
		}
		_, inTemp := p.x.Paths.TempRel(dir)
		_, inLibrary := p.libraryRel(dir)
		return (inTemp || inLibrary) && p.pathInWorkspace(dir) == ""
	}
	return !isPlainTool(c) && (isForeign(p.dir) || isForeign(p.otherDir))
}

// movesAcross reports whether a command moves something between the project and a scratch directory. One way
// amounts to a delete, and the other may bring in a directory with anything in it.
func (p *proof) movesAcross(c *facts.Command) bool {
	var inProject, inScratch bool
	for _, e := range c.Effects {
		for _, dir := range [...]string{p.dir, p.otherDir} {
			if dir == "" || e.Redirect || e.Access != facts.Move && !e.Access.Writes() {
				continue
			}
			abs := p.x.Paths.Abs(dir, e.Path.Text)
			if _, isScratch := p.scratchRel(abs); isScratch && p.pathInWorkspace(abs) == "" {
				inScratch = true
			} else {
				inProject = true
			}
		}
	}
	return inProject && inScratch
}
