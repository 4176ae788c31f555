package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// readsItems proves a command that `find -exec` or xargs runs. The find, and the
// command that lists files for xargs, each have a proof of their own.
func (p *proof) readsItems(c *facts.Command) bool {
	lister := c.Feeder
	if lister.Find == nil {
		if lister = listerFor(c); lister == nil || p.mayPipeErrorsTo(c.Feeder) {
			return false
		}
	}
	if lister.Find != nil && slices.ContainsFunc(lister.Find.Patterns, p.selectsSecret) {
		return false
	}
	return c.SafeWithItems && c.Name.Text == c.Called && lister.Dir == c.Dir &&
		(len(lister.Lists) > 0 || printsOnlyNames(lister)) &&
		all(lister.Lists, func(dir facts.Word) bool { return p.operand(dir.Text, facts.Search) })
}

// listerFor returns the command whose lines reach xargs, if those between the two pass them on whole.
func listerFor(c *facts.Command) *facts.Command {
	for next := c.Feeder; next.Stdin.Sole; {
		if next = next.Stdin.From; !passesLinesOn(next, c) {
			return next
		}
	}
	return nil
}

// passesLinesOn reports whether a filter prints only whole lines of its input. A pattern could pick out the
// secrets, so unless it only leaves files out, they may just be counted.
func passesLinesOn(filter, reader *facts.Command) bool {
	readsFile := slices.ContainsFunc(filter.Effects, func(e facts.Effect) bool { return e.Path.Text != "/dev/null" })
	if !filter.FiltersLines || readsFile {
		return false
	}
	switch filter.Program {
	case "grep":
		return filter.HasOnly("-v -E -F -i -e -w") && (filter.Has("-v") || reader.Program == "wc")
	case "sort", "uniq":
		return filter.HasOnly("-u -r -V")
	}
	return wordlist.Has("head tail", filter.Program) && filter.HasOnly("-n -NUM")
}

// printsOnlyNames reports whether a search prints the names of the files that it was proved to read, and no more.
func printsOnlyNames(c *facts.Command) bool {
	const picksFiles = "-l -e -E -F -i -w --null "
	switch c.Program {
	case "grep":
		return c.Has("-l") && c.HasOnly(picksFiles+"-r -I --include --exclude --exclude-dir")
	case "rg":
		return c.Has("-l --files") && c.HasOnly(picksFiles+"--files -g -t -T -S")
	}
	return c.Program == "git" && c.Subcommand == "diff" && c.Has("--name-only") &&
		c.HasOnly("--name-only --cached --diff-filter -z")
}

// mayPipeErrorsTo reports whether an error message, which can quote any argument, may be taken for a list of files.
func (p *proof) mayPipeErrorsTo(xargs *facts.Command) bool {
	before := p.x.Call.Source
	if at := strings.LastIndex(before, xargs.Name.Raw); at >= 0 {
		before = before[:at]
	}
	return wordlist.AnyWithin(">& |& /dev/std /dev/fd", before)
}

// isWholeItem reports whether a word is one item, and nothing else.
func isWholeItem(w facts.Word) bool { return w.FromItem() && strings.Trim(w.Raw, `'"`) == "{}" }
