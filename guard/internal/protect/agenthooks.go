package protect

import (
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/guard/internal/rules"
	"github.com/interlock-dev/interlock/internal/agents"
)

// hookRuleFor returns the rule that forbids a change to an agent's hooks or to the binary that they run, or nil.
// A change that only may reach them is left to the rule on settings, which asks.
func hookRuleFor(x *rules.Context, ch change) *rules.Rule {
	if agentImpact(x, ch) == changesHooks || changesBinary(x, ch) {
		return &rules.HookRegistration
	}
	return nil
}

// impact is what a change does to the agents' own files, from the least to the worst.
type impact uint8

const (
	leavesAgentsAlone impact = iota
	changesSettings
	changesHooks
)

// agentDir is a directory from the table of agents, with the files in it that may not be changed freely.
type agentDir struct {
	agents.Dir
	inProject bool
	files     []agentFile
}

type agentFile struct {
	// name is relative to the directory, and is empty for the directory itself.
	name  string
	isDir bool
	// impact is that of changing the file.
	impact impact
}

var agentDirs = sync.OnceValue(func() (dirs []agentDir) {
	add := func(dir agentDir) {
		for _, name := range dir.Hooks {
			dir.files = append(dir.files, newAgentFile(name, changesHooks))
		}
		for _, name := range dir.Settings {
			dir.files = append(dir.files, newAgentFile(name, changesSettings))
		}
		if len(dir.files) > 0 {
			dirs = append(dirs, dir)
		}
	}
	for _, agent := range agents.All() {
		for _, dir := range agent.UserDirs {
			add(agentDir{Dir: dir})
		}
		for _, dir := range agent.ProjectDirs {
			add(agentDir{Dir: dir, inProject: true})
		}
	}
	return dirs
})

// agentInitials holds the first character of each protected path below home or a project's root.
var agentInitials = sync.OnceValue(func() (initials string) {
	for _, dir := range agentDirs() {
		for _, file := range dir.files {
			if initial := strings.ToLower((dir.Path + file.name)[:1]); !strings.Contains(initials, initial) {
				initials += initial
			}
		}
	}
	return initials
})

func newAgentFile(name string, i impact) agentFile {
	if name == agents.WholeDir {
		return agentFile{isDir: true, impact: i}
	}
	name, isDir := strings.CutSuffix(name, "/")
	return agentFile{name: name, isDir: isDir, impact: i}
}
