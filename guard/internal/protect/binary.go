package protect

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// The places where the binary is usually installed. They count whether or not it is there, since a gateway cannot
// know, and the hook of another agent may run another copy.
var (
	binariesInHome = [...]string{
		".local/bin/interlock", "go/bin/interlock", "bin/interlock",
		".local/bin/interlock.exe", "go/bin/interlock.exe", "bin/interlock.exe",
	}
	systemBinaries = [...]string{"/usr/local/bin/interlock", "/usr/bin/interlock", "/opt/homebrew/bin/interlock"}
)

// changesBinary reports whether a change replaces or takes away the program that a hook runs.
// Most agents run every call unchecked once their hook cannot start.
func changesBinary(x *rules.Context, ch change) bool {
	if ch.maybe && ch.by.Code != nil && runsGuard(x) {
		// Any path in an inline program that writes counts as written, but this one names the binary to run it.
		return false
	}
	if looksUpBinary(ch) {
		return true
	}
	// A copy of "dist/*" arrives under the names that the pattern matches there.
	ch.glob = ch.glob || copiesByPattern(ch)
	s := agentScan{x: x, ch: ch}
	if rest, inHome := x.Paths.HomeRel(ch.path); inHome {
		for _, binary := range binariesInHome {
			if s.reachesBinary(splitPath{root: strings.TrimSuffix(ch.path, rest), rest: rest}, binary) {
				return true
			}
		}
	}
	reaches := func(binary string) bool { return s.reachesBinary(splitPath{rest: ch.path}, binary) }
	return slices.ContainsFunc(systemBinaries[:], reaches) || slices.ContainsFunc(runningBinary(x), reaches)
}

func runsGuard(x *rules.Context) bool {
	x.Paths.Work.Spend(workPerAgentDir * len(x.Call.Commands))
	return slices.ContainsFunc(x.Call.Commands, func(c *facts.Command) bool { return isGuard(c.Program) })
}

func copiesByPattern(ch change) bool { return ch.maybe && paths.HasWildcard(paths.Base(ch.from)) }

// runningBinary lists the paths on which the start of the running program depends: the one by which it was
// started, where that entry really lies, and the file that it links to. What a project builds stays its own.
func runningBinary(x *rules.Context) []string {
	if x.Binary == "" {
		return nil
	}
	dir, _ := Linked(x, path.Dir(x.Binary))
	file, _ := Linked(x, x.Binary)
	return slices.DeleteFunc([]string{x.Binary, path.Join(dir, path.Base(x.Binary)), file}, func(abs string) bool {
		return x.Paths.Within(x.Paths.Workspace, abs) && !x.Paths.WorkspaceIsBroad()
	})
}

// reachesBinary reports whether the change takes in a binary that lies below the changed path's root.
func (s *agentScan) reachesBinary(changed splitPath, binary string) bool {
	if s.x.Paths.Work.Spend(workPerAgentDir); s.ch.glob {
		s.x.Paths.Work.Spend(len(changed.rest))
	}
	o, ok := overlap{changed: changed.rest}.follow(binary, s.ch.glob)
	switch {
	case !ok || o.changed != "":
		return false
	case o.ahead == "" && !o.byPattern:
		return true
	case o.ahead != "" && s.ch.access == facts.Write, !s.mayReach(agentFile{}, o):
		// Unpacking into a directory of programs is how others are installed.
		return false
	case o.ahead == "" && strings.HasPrefix(paths.Base(s.ch.path), "interlock"):
		return true
	}
	// Other programs lie there too, so a pattern or a parent directory counts only if the binary is known to be met.
	met := path.Join(changed.root, binary)
	if copiesByPattern(s.ch) {
		met = s.x.Paths.Abs(s.ch.by.Dir, path.Join(path.Dir(s.ch.from), path.Base(binary)))
	}
	s.x.Paths.Work.Spend(workPerPath + 4*len(met))
	return met == s.x.Binary || s.x.Disk != nil && !paths.HasMark(met) && s.x.Disk.Exists(met)
}

// looksUpBinary spots a path that the shell computes, as in "$(which interlock)" and "$GOBIN/interlock".
func looksUpBinary(ch change) bool {
	if !strings.Contains(ch.spelled, "interlock") || !paths.HasMark(ch.path) {
		return false
	}
	if paths.Base(ch.path) == "interlock" {
		return wordlist.AnyWithin("GOBIN GOPATH", ch.spelled) && !strings.Contains(ch.path, "/src/")
	}
	looksUp := false
	for token := range tokens(ch.spelled) {
		if wordlist.Has("which command type", token) {
			looksUp = true
		} else if token[0] != '-' && !wordlist.Has("$ readlink realpath interlock", token) {
			return false
		}
	}
	return looksUp
}

// disablesBinary reports whether a chmod keeps the binary from running, by its own mode or by a directory's.
func disablesBinary(x *rules.Context, c *facts.Command) bool {
	if bitsTakenFromOwner(c)&ownerEnters == 0 {
		return false
	}
	for _, e := range c.Effects {
		if e.Access != facts.Touch {
			continue
		}
		ch := change{path: x.Abs(c, e.Path), access: facts.DeleteTree, glob: e.Path.Glob, spelled: e.Path.Raw, by: c}
		// chmod follows a link, where a delete does not.
		linked := ch
		linked.path, _ = Linked(x, ch.path)
		if changesBinary(x, asSearch(ch)) || linked.path != ch.path && changesBinary(x, linked) {
			return true
		}
	}
	return false
}
