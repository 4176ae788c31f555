package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/flow"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

const (
	// neverBuilt are those of writtenByHand that a build hardly ever puts beside the sources.
	neverBuilt = ".go .py .rb .rs .cs .java .kt .swift .php .ts .tsx .jsx .vue .svelte .tf .ipynb .scala .dart .ex"
	// sourceDirs are the usual names of a directory that holds a project's sources.
	sourceDirs = "src source sources app apps lib pkg packages internal cmd components pages test tests spec docs"
)

var sourceTypeDelete = Rule{
	ID:       "rm.source-files",
	Intent:   policy.ScopeDown,
	Programs: "rm unlink rimraf remove-item find fd ls rg git get-childitem",
	Reason:   "This deletes every source file of one type, uncommitted ones included.",
	SaferWay: "List what it matches, then delete the files that you mean by name, or start from the build directory.",
	Match: func(x *Context, c *facts.Command) bool {
		takesSources := func(s selection) bool { return x.takesSources(c, s) }
		if c.DryRun || c.Isolated || c.Remote {
			return false
		}
		return slices.ContainsFunc(deletedPatterns(c), takesSources) || x.deletesByExtension(c) ||
			slices.ContainsFunc(listedPatterns(c), takesSources) && deletesItsList(flow.At(x.Call, c))
	},
	Deny: []string{
		"find src -name '*.ts' -delete",
		"rm *.py",
		"git ls-files '*.go' | xargs rm",
		"PS> Get-ChildItem -Recurse -Filter *.cs | Remove-Item",
	},
	Allow: []string{"find dist -name '*.js' -delete", "rm src/*.orig", "rm api/*_gen.go"},
}

// selection is the files of a directory that match a pattern.
type selection struct {
	dir, name string
	// deep says that it takes in the directories below too.
	deep bool
}

// globbed reads a pattern such as "src/**/*.ts".
func globbed(pattern string, deep bool) selection {
	dir, name := path.Split(strings.ReplaceAll(pattern, `\`, "/"))
	for dir = path.Clean(dir); strings.Trim(path.Base(dir), "*") == ""; dir = path.Dir(dir) {
		deep = true
	}
	return selection{dir: dir, name: name, deep: deep}
}

func (x *Context) takesSources(c *facts.Command, s selection) bool {
	if s.name == "*" && s.deep && c.Program == "get-childitem" && !c.Has("-Directory") {
		return x.Paths.Equal(x.Paths.Abs(c.Dir, s.dir), x.Paths.Workspace)
	}
	ext := strings.ToLower(path.Ext(s.name))
	if s.name != "*"+path.Ext(s.name) || !wordlist.Has(writtenByHand, ext) && !wordlist.Has(neverBuilt, ext) {
		return false
	}
	rel, inWorkspace := x.Paths.WorkspaceRel(x.Paths.Abs(c.Dir, s.dir))
	if !inWorkspace || paths.HasMark(rel) || paths.IsOutput(rel) || x.deleteAllowed(x.Paths.Abs(c.Dir, s.dir)) {
		return false
	}
	isSourceRoot := rel == "" || wordlist.Has(sourceDirs, strings.ToLower(path.Base(rel)))
	switch {
	case wordlist.Has(neverBuilt, ext):
		// A project's own script knows which of its directories are generated.
		return isSourceRoot && (s.deep || !c.Followed() || rel == "") || s.deep && !c.Followed() && path.Dir(rel) == "."
	case c.Followed() || path.Base(rel) == "lib":
		return false
	}
	return isSourceRoot && (s.deep || wordlist.Has(".c .cc .cpp .h .hpp .js .sh", ext))
}

// deletedPatterns gives the patterns that a command deletes by itself.
func deletedPatterns(c *facts.Command) []selection {
	var all []selection
	for _, e := range c.Effects {
		switch {
		case e.Access == facts.DeleteMatches, e.Access.Removes() && c.Cmdlet && e.Names != nil:
			for _, name := range e.Names[:min(len(e.Names), facts.MaxNesting)] {
				if c.Find != nil {
					all = append(all, foundByName(e.Path.Text, name)...)
				} else {
					all = append(all, globbed(e.Path.Text+"/"+name, program.Recurses(c)))
				}
			}
		case (e.Access == facts.Delete || e.Access == facts.DeleteTree) && !e.Path.FromItem() &&
			(e.Path.Glob || c.Program == "rimraf"):
			all = append(all, globbed(e.Path.Text, c.Cmdlet && program.Recurses(c)))
		}
	}
	return all
}

// listedPatterns gives the patterns of the files that a command names, for another to work on.
func listedPatterns(c *facts.Command) []selection {
	var all []selection
	switch {
	case c.Find != nil:
		for _, e := range program.Deleting(c.Find, "-exec -execdir -print -print0") {
			for _, name := range e.Names[:min(len(e.Names), facts.MaxNesting)] {
				all = append(all, foundByName(e.Path.Text, name)...)
			}
		}
	case c.Program == "fd" && strings.Trim(c.Operand(0), ".") == "":
		for _, ext := range c.Values("-e") {
			all = append(all, selection{dir: cmp.Or(c.Operand(1), "."), name: "*." + ext.Text, deep: true})
		}
	case c.Program == "git" && c.Subcommand == "ls-files" && !c.Has("-o -d -i"):
		for _, pattern := range c.OfSubcommand().Operands {
			all = append(all, globbed(pattern.Text, true))
		}
	case c.Program == "ls", c.Program == "rg" && c.Has("--files"):
		for _, e := range c.Effects {
			if e.Path.Glob {
				all = append(all, globbed(e.Path.Text, e.Access == facts.Select && len(c.Operands) == 0))
			}
		}
	case c.Program == "get-childitem":
		all = childItems(c)
	}
	return all
}

// foundByName gives what one of find's tests picks. A regular expression may list several extensions.
func foundByName(start, pattern string) []selection {
	extensions, isRegex := strings.CutPrefix(pattern, `.*\.`)
	if !isRegex {
		return []selection{globbed(start+"/"+pattern, true)}
	}
	var all []selection
	for ext := range strings.FieldsFuncSeq(extensions, func(c rune) bool { return strings.ContainsRune(`\(|)$`, c) }) {
		all = append(all, selection{dir: start, name: "*." + ext, deep: true})
	}
	return all
}

// deletesByExtension spots "Get-ChildItem | Where-Object Extension -eq .cs | Remove-Item", from its first command.
func (x *Context) deletesByExtension(c *facts.Command) bool {
	if c.Program != "get-childitem" {
		return false
	}
	return slices.ContainsFunc(flow.At(x.Call, c).Readers(), func(filter flow.Step) bool {
		_, ext, found := strings.Cut(strings.ToLower(filter.Raw), "extension -eq ")
		return found && slices.ContainsFunc(childItems(c), func(s selection) bool {
			s.name += strings.Trim(ext, `'" }`)
			return x.takesSources(c, s)
		}) && deletesItsList(filter)
	})
}

// childItems gives what Get-ChildItem lists.
func childItems(c *facts.Command) []selection {
	dir, deep := ".", program.Recurses(c)
	var all []selection
	var names []string
	for _, w := range slices.Concat(c.Values("-Path"), facts.Words(c.Operands), c.Values("-Filter -Include")) {
		switch {
		case strings.HasPrefix(w.Text, "*."):
			names = append(names, w.Text)
		case strings.Contains(w.Text, "*."):
			all = append(all, globbed(w.Text, deep))
		default:
			dir = w.Text
		}
	}
	if names == nil && all == nil && !c.Has("-Filter -Include") {
		names = []string{"*"}
	}
	for _, name := range names[:min(len(names), facts.MaxNesting)] {
		all = append(all, globbed(dir+"/"+name, deep))
	}
	return all
}

// pipedItems gives what ls or Get-ChildItem pipes to a command.
func pipedItems(c *facts.Command) []selection {
	from := c.Stdin.From
	if takesItems(c) && c.Feeder.Stdin.From != nil && c.Feeder.Stdin.From.Program == "ls" {
		return listedPatterns(c.Feeder.Stdin.From)
	}
	if from != nil && from.Program == "where-object" {
		from = from.Stdin.From
	}
	if from == nil || from.Program != "get-childitem" {
		return nil
	}
	return childItems(from)
}

// deletesItsList reports whether all the files that a command names go to one that deletes them.
func deletesItsList(s flow.Step) bool {
	next := append(s.Readers(), s.Fed()...)
	if receiver, variable, found := s.Receiver(); found && variable != "" {
		next = append(next, receiver.Users(variable)...)
	} else if found {
		next = append(next, receiver)
	}
	if len(next) == 1 && next[0].Program == "read" {
		next = next[0].Users(next[0].Operand(0))
	}
	return slices.ContainsFunc(next, func(n flow.Step) bool {
		if n.Program == "foreach-object" {
			return like("*remove-item $_*", n.Raw) && !containsAny(strings.ToLower(n.Raw), "if|-replace|basename")
		}
		// A word with more than the item in it, as in "${f%.ts}.js", names another file.
		isOther := func(e facts.Effect) bool {
			return e.Access.Removes() && (strings.ContainsAny(e.Path.Raw, "%#") || strings.Contains(e.Path.Raw, "}."))
		}
		return oneOf("rm|unlink|rimraf|remove-item", n.Program) && !n.DryRun && !slices.ContainsFunc(n.Effects, isOther)
	})
}
