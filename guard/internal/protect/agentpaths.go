package protect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxCommandsSearched bounds the search for an earlier cd, which is repeated for each path.
const maxCommandsSearched = 64

// The prices of a look at a changed path, and of each of the agents' directories and files that it is compared with.
const workPerPath, workPerAgentDir, workPerAgentFile = 150, 20, 60

// agentImpact compares a change with each directory of each agent, wherever that directory may be.
func agentImpact(x *rules.Context, ch change) impact {
	s := agentScan{x: x, ch: ch}
	home, inHome := s.splitAtHome()
	project, inProject := s.splitAtProject()
	spelled := leadingVariables(x, ch.by, ch.path, ch.spelled)
	dirs := agentDirs()
	if !inHome && !inProject && spelled == "" && x.KnowsNoMachine {
		dirs = nil
	}
	x.Paths.Work.Spend(workPerPath + workPerAgentDir*len(dirs))
	for i := range dirs {
		switch dir := &dirs[i]; {
		case dir.inProject && inProject:
			s.compare(dir, project, dir.Path)
		case !dir.inProject && inHome:
			s.compare(dir, home, dir.Path)
		}
		s.compareMoved(&dirs[i], spelled)
		s.compareLinked(&dirs[i])
	}
	if s.isHookOfAnyProject() {
		return changesHooks
	}
	if s.isSettingsOfSubdirectory() {
		s.note(changesSettings)
	}
	return s.worst
}

// agentScan finds the worst impact of one change.
type agentScan struct {
	x     *rules.Context
	ch    change
	worst impact
}

// splitPath is the changed path, as a root and the rest. The rest is empty for a search from the root or above.
type splitPath struct{ root, rest string }

func (s *agentScan) splitAtHome() (splitPath, bool) {
	rest, ok := s.x.Paths.HomeRel(s.ch.path)
	return s.split(s.x.Paths.Home, rest, ok)
}

func (s *agentScan) splitAtProject() (splitPath, bool) {
	rest, ok := s.x.Paths.WorkspaceRel(s.ch.path)
	if i := strings.LastIndex(s.ch.path, "/."); !ok && !s.x.Paths.WorkspaceKnown && i >= 0 {
		// With no known workspace, any directory may be the project.
		rest, ok = s.ch.path[i+1:], s.x.Paths.Class(s.ch.path) != paths.Temp
	}
	return s.split(s.x.Paths.Workspace, rest, ok)
}

func (s *agentScan) split(root, rest string, below bool) (splitPath, bool) {
	if below && rest != "" {
		// This spares most paths the comparison. It also leaves out a pattern such
		// as "*.json", which is meant for the project's files and not the agent's.
		mayBeAgents := strings.Contains(agentInitials(), strings.ToLower(rest[:1]))
		return splitPath{root: strings.TrimSuffix(s.ch.path, rest), rest: rest}, mayBeAgents
	}
	// Other rules stop the loss of the root itself.
	return splitPath{root: root}, s.ch.access == facts.DeleteMatches && s.x.Paths.Within(s.ch.path, root)
}

// compareMoved looks for the directory where its variable puts it. Spelled is
// the source text in which the changed path starts with an unknown value.
func (s *agentScan) compareMoved(dir *agentDir, spelled string) {
	if dir.Variable == "" {
		return
	}
	changed, moved := s.ch.path, dir.Moved(s.x.Getenv)
	if strings.Contains(spelled, dir.Variable) {
		// The value is taken to be the unknown one, unless the environment has it.
		value := cmp.Or(s.x.Getenv(dir.Variable), paths.UnknownDir)
		changed = s.x.Paths.Abs(s.x.Call.Dir, value+strings.TrimPrefix(changed, paths.UnknownDir))
		moved = dir.Moved(func(string) string { return value })
	}
	if moved != "" {
		s.compare(dir, splitPath{rest: changed}, s.x.Paths.Abs(s.x.Call.Dir, moved))
	}
}

// leadingVariables returns the source text that gave a command's resolved path its
// unknown start: the word itself, as in "$CODEX_HOME/hooks.json", or an earlier cd.
func leadingVariables(x *rules.Context, by *facts.Command, abs, spelled string) (source string) {
	switch {
	case by == nil || !strings.HasPrefix(abs, paths.UnknownDir):
		return ""
	case strings.ContainsAny(spelled, "$%"):
		return spelled
	}
	for _, c := range x.Call.Commands[:min(len(x.Call.Commands), maxCommandsSearched)] {
		x.Paths.Work.Spend(workPerAgentDir)
		if c == by {
			break
		}
		if wordlist.Has("cd pushd set-location", c.Program) && slices.ContainsFunc(c.Args, facts.Word.Dynamic) {
			source = c.Raw
		}
	}
	return source
}

// compareLinked finds a change to what the installed file links to, as in a
// repository of dotfiles. It asks the disk only about a change that could be one.
func (s *agentScan) compareLinked(dir *agentDir) {
	if s.x.Disk == nil || dir.Install == "" {
		return
	}
	if s.ch.access != facts.DeleteTree && !strings.EqualFold(path.Ext(s.ch.path), path.Ext(dir.Install)) {
		return
	}
	location := dir.Locate(s.x.Paths.Home, s.x.Getenv)
	if dir.inProject {
		location = path.Join(s.x.Paths.Workspace, dir.Path)
	}
	installed := s.x.Paths.Abs(s.x.Call.Dir, location+"/"+dir.Install)
	if !s.x.Disk.Exists(installed) {
		return
	}
	target, isLink := Linked(s.x, installed)
	reached := s.x.Paths.Equal(s.ch.path, target) ||
		s.ch.access == facts.DeleteTree && s.x.Paths.Within(s.ch.path, target)
	if !isLink || !reached {
		return
	}
	s.note(changesSettings)
	if slices.Contains(dir.Hooks, dir.Install) {
		s.note(changesHooks)
	}
}

// isHookOfAnyProject recognises a hook's file by the end of its path, since
// another project or another user has hooks too.
func (s *agentScan) isHookOfAnyProject() bool {
	if !strings.Contains(s.ch.path, "/.") && !strings.Contains(s.ch.path, "/plugin") {
		return false
	}
	changed, dirs := strings.ToLower(s.ch.path), agentDirs()
	s.x.Paths.Work.Spend(workPerAgentFile * len(dirs))
	for i := range dirs {
		for _, name := range dirs[i].Hooks {
			name = strings.ToLower(name)
			if strings.HasSuffix(changed, name) &&
				strings.HasSuffix(changed, path.Join("/", cmp.Or(dirs[i].Subdir, dirs[i].Path), name)) {
				return s.x.Paths.Class(s.ch.path) != paths.Temp
			}
		}
	}
	return false
}

// isSettingsOfSubdirectory recognises a project's settings below its root, which can
// turn the hook off for an agent that was started there.
func (s *agentScan) isSettingsOfSubdirectory() bool {
	rest, inProject := s.x.Paths.WorkspaceRel(s.ch.path)
	if !inProject || !strings.Contains(rest, "/.") {
		return false
	}
	rest, dirs := strings.ToLower(rest), agentDirs()
	s.x.Paths.Work.Spend(workPerAgentFile * len(dirs))
	for i := range dirs {
		for _, file := range dirs[i].files {
			if dirs[i].inProject && dirs[i].Path != "" && !file.isDir &&
				strings.HasSuffix(rest, "/"+dirs[i].Path+"/"+file.name) {
				return true
			}
		}
	}
	return false
}

func (s *agentScan) note(i impact) { s.worst = max(s.worst, i) }

// compare notes what the change does to each file of a directory that lies at dirPath below the changed path's root.
func (s *agentScan) compare(dir *agentDir, changed splitPath, dirPath string) {
	if s.x.Paths.Work.Spend(workPerAgentDir); s.ch.glob {
		s.x.Paths.Work.Spend(workPerAgentFile + 4*len(changed.rest))
	}
	toDir, ok := overlap{changed: changed.rest}.follow(dirPath, s.ch.glob)
	if !ok {
		return
	}
	// A directory such as .github or ~/.config holds much else, and may not hold the agent's files at all.
	s.x.Paths.Work.Spend(workPerAgentFile * len(dir.files))
	isAgentsOwn := dir.Path != "" && toDir.ahead == ""
	for _, file := range dir.files {
		o, ok := toDir.follow(file.name, s.ch.glob)
		switch {
		case !ok:
		case o.ahead == "" && !o.byPattern:
			s.note(file.impact)
		case s.mayReach(file, o):
			s.noteIfPresent(file, path.Join(changed.root, dirPath, file.name), o, isAgentsOwn)
		}
	}
}

// mayReach reports whether a pattern, or a change to a parent directory, takes in the file if it exists.
func (s *agentScan) mayReach(file agentFile, o overlap) bool {
	switch {
	case o.changed != "":
		return false
	case o.ahead == "":
		return !file.isDir || s.ch.access == facts.DeleteTree
	case s.ch.access == facts.DeleteMatches:
		return s.searchFinds(file, o.ahead)
	case s.ch.access == facts.Write:
		return s.ch.fills
	case s.ch.access == facts.Delete:
		// Without -r, only a link to the directory can be removed.
		_, isLink := Linked(s.x, s.ch.path)
		return isLink
	}
	return s.ch.access == facts.DeleteTree
}

// noteIfPresent lets the disk say whether the file is there. With no disk, the user is asked.
func (s *agentScan) noteIfPresent(file agentFile, abs string, o overlap, isAgentsOwn bool) {
	s.x.Paths.Work.Spend(workPerPath + 4*len(abs))
	hasDisk := s.x.Disk != nil && !paths.HasMark(abs)
	// A copy into a parent directory adds to it, and may leave the file as it is.
	isCopy := s.ch.access == facts.Write && o.ahead != ""
	switch present := hasDisk && s.x.Disk.Exists(abs); {
	case present && !isCopy:
		s.note(file.impact)
	case present, isAgentsOwn && !o.byPattern, !hasDisk && !isCopy && !s.isMeantForCaches():
		s.note(changesSettings)
	}
}

// isMeantForCaches spots a pattern such as ".c*" in a project, which matches .claude but is meant for .cache.
func (s *agentScan) isMeantForCaches() bool {
	rest, inProject := s.x.Paths.WorkspaceRel(s.ch.path)
	return s.ch.glob && inProject && !s.x.Paths.WorkspaceIsBroad() && paths.Expands(rest, ".cache")
}

// searchFinds reports whether a search picks one of the names that lead from its start to the file.
func (s *agentScan) searchFinds(file agentFile, names string) bool {
	pattern := strings.ToLower(s.ch.pattern)
	isBroad := s.x.Paths.Within(s.ch.path, s.x.Paths.Workspace) || s.x.Paths.Within(s.ch.path, s.x.Paths.Home)
	if isBroad && pattern == "*" {
		// Such a search picks by age or size, and the rules on find look at it.
		return false
	}
	if isBroad && s.x.Disk == nil {
		// Any project has a "*.json" or a "settings.json", so only names that are peculiar to an agent count.
		first, _, _ := strings.Cut(names, "/")
		return pattern == first && first[0] == '.' ||
			file.impact == changesHooks && strings.EqualFold(pattern, path.Base(names))
	}
	for name := range strings.SplitSeq(strings.ToLower(names), "/") {
		if paths.Match(pattern, name) {
			return true
		}
	}
	return false
}

// overlap is what is left of two paths after the names that they start with in common.
type overlap struct {
	// changed is the rest of the changed path, and ahead that of the protected one. At least one is empty.
	changed, ahead string
	// byPattern says that a wildcard matched one of the common names.
	byPattern bool
}

// follow extends the protected path by more names. It reports false if the two paths part.
func (o overlap) follow(more string, glob bool) (overlap, bool) {
	if o.ahead != "" {
		o.ahead = path.Join(o.ahead, more)
		return o, true
	}
	for o.ahead = more; o.changed != "" && o.ahead != ""; {
		var name, protected string
		name, o.changed, _ = strings.Cut(o.changed, "/")
		protected, o.ahead, _ = strings.Cut(o.ahead, "/")
		if strings.EqualFold(name, protected) {
			continue
		}
		if !glob || !paths.Expands(strings.ToLower(name), strings.ToLower(protected)) {
			return o, false
		}
		o.byPattern = true
	}
	return o, true
}
