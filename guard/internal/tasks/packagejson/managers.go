package packagejson

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/tasks/walk"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Each manager's own commands win over a script of the same name. Those that some versions
// leave to the script, such as `yarn check` and `pnpm deploy`, are not listed.
const (
	commonCommands = "add audit create exec info init install link outdated patch publish remove unlink why "
	pnpmCommands   = commonCommands + `bin config dedupe dlx env fetch i import licenses list ls pack prune rm root
		store un uninstall up update upgrade version`
	yarnCommands = commonCommands + "bin cache config dlx global list node npm pack plugin set up upgrade version"
	bunCommands  = commonCommands + "a build ci i pm repl rm test update upgrade x"
)

const (
	pnpmValued = `-C --dir --prefix -F --filter --filter-prod --workspace-concurrency --reporter --loglevel
		--resume-from --test-pattern --changed-files-ignore-pattern --registry --tag --access --store-dir`
	yarnValued = `--cwd --workspace --mutex --registry --network-timeout --cache-folder --modules-folder --use-yarnrc
		--include --exclude --from -j --jobs --tag --access --mode`
	bunValued = "--cwd -F --filter --env-file -r --preload -c --config --shell --elide-lines -e --eval -p --print"
)

func (p *planner) pnpm(words []facts.Word) {
	var a arguments
	name, args := a.takeOperand(words, pnpmValued)
	recursive := wordlist.Has("recursive multi m", name)
	if recursive {
		name, args = a.takeOperand(args, pnpmValued)
	}
	events := ""
	switch {
	case name == "run" || name == "run-script":
		name, args = a.takeOperand(args, pnpmValued)
	case name == "t" || name == "tst":
		name = "test"
	case wordlist.Has(pnpmCommands, name):
		if events = p.ownCommand(&a, name, args, pnpmValued); events == "" {
			return
		}
		name = ""
	}
	dir, filters := p.dirFrom(a.value("-C --dir --prefix")), a.values("-F --filter --filter-prod")
	var picked []*manifest
	switch {
	case recursive || filters != nil || a.on("-r --recursive --parallel"):
		w := p.workspaceOf(dir)
		if w.patterns == nil {
			w.patterns = []string{"**"}
		}
		picked = p.filtered(w, dir, filters)
		alone := filters == nil && len(picked) == 0 && !p.isRunning(w.root, name)
		if alone || a.on("-w --workspace-root --include-workspace-root") ||
			filters == nil && p.setting(w.dir, "include-workspace-root") == "true" && !p.isRunning(w.root, name) {
			picked = append(picked, w.root)
		}
	case a.on("-w --workspace-root"):
		picked = append(picked, p.workspaceOf(dir).root)
	case events == installEvents:
		picked = p.installed(dir)
	default:
		picked = append(picked, p.nearest(dir))
	}
	p.runInPnpm(picked, events, name, facts.WithoutDashDash(args))
}

func (p *planner) runInPnpm(picked []*manifest, events, name string, args []facts.Word) {
	pattern := p.scriptPattern(name)
	for _, m := range picked {
		if m == nil {
			continue
		}
		p.events(m, events)
		// Versions and settings differ on whether hooks run, so they are taken to.
		p.runOrDefault(m, name, args, true)
		for _, script := range m.order {
			matches := pattern != nil && p.spend(len(name)*len(script)) && pattern.MatchString(script)
			if matches && !p.isRunning(m, script) {
				p.run(m, script, args, true)
			}
		}
	}
}

// scriptPattern reads a name of the form /pattern/, and returns nil for any other.
func (p *planner) scriptPattern(name string) *regexp.Regexp {
	const longest = 256
	if len(name) < len("/x/") || name[0] != '/' || name[len(name)-1] != '/' {
		return nil
	}
	if len(name) <= longest {
		if pattern, err := regexp.Compile(name[1 : len(name)-1]); err == nil {
			return pattern
		}
	}
	p.Incomplete = true
	return nil
}

// ownCommand reads the rest of one of a manager's own commands, and returns the lifecycle scripts that it runs.
func (p *planner) ownCommand(a *arguments, command string, words []facts.Word, valued string) string {
	rest := parse(words, valued)
	a.options = append(a.options, rest.options...)
	hasOperands := len(rest.operands) > 0 || command == "version" && rest.on("--major --minor --patch --new-version")
	events := lifecycle(command, hasOperands)
	if command == "add" && p.Command.Program != "pnpm" {
		events = installEvents
	}
	if events == "" || a.on("-g --global --lockfile-only -v --version") || a.value("--mode") != "" ||
		p.ignoresScripts(a, p.dirFrom(a.value("-C --dir --cwd"))) {
		return ""
	}
	return events
}

func (p *planner) yarn(words []facts.Word) {
	var a arguments
	name, args := a.takeOperand(words, yarnValued)
	asked, every := a.value("--workspace"), false
	switch name {
	case "workspace":
		asked, args = a.takeOperand(args, yarnValued)
		name, args = a.takeOperand(args, yarnValued)
	case "workspaces":
		if name, args = a.takeOperand(args, yarnValued); name == "foreach" {
			name, args = a.takeOperand(args, yarnValued)
		} else if name != "run" {
			return
		}
		every = true
	case "":
		name = "install"
	}
	events := ""
	if name == "run" {
		name, args = a.takeOperand(args, yarnValued)
	} else if wordlist.Has(yarnCommands, name) {
		if events = p.ownCommand(&a, name, args, yarnValued); events == "" {
			return
		}
		name = ""
	}
	dir := p.dirFrom(a.value("--cwd"))
	for _, m := range p.yarnPackages(&a, dir, asked, every, name, events) {
		p.events(m, events)
		hasHooks := m.has("pre"+name) || m.has("post"+name)
		p.run(m, name, facts.WithoutDashDash(args), hasHooks && !p.isModernYarn(m.dir))
	}
}

func (p *planner) yarnPackages(a *arguments, dir, asked string, every bool, name, events string) []*manifest {
	switch {
	case asked != "":
		w := p.workspaceOf(dir)
		others := func(m *manifest) bool { return m == nil || !p.matches(asked, m.name) }
		return slices.DeleteFunc(append(p.packages(w, asked), w.root), others)
	case every:
		return p.everyYarnPackage(a, dir, name)
	case a.on("-T --top-level"):
		return []*manifest{p.workspaceOf(dir).root}
	case events == installEvents:
		return p.installed(dir)
	}
	here := p.nearest(dir)
	if here != nil && !here.has(name) && strings.Contains(name, ":") && p.isModernYarn(dir) {
		// A script with a colon in its name can be run from anywhere, if only one package has it.
		w := p.workspaceOf(dir)
		owners := slices.DeleteFunc(append(p.packages(w), w.root), func(m *manifest) bool { return !m.has(name) })
		if len(owners) == 1 {
			return owners
		}
	}
	return []*manifest{here}
}

func (p *planner) everyYarnPackage(a *arguments, dir, name string) []*manifest {
	w := p.workspaceOf(dir)
	all := p.packages(w)
	isForeach := slices.ContainsFunc(p.Command.Args, func(w facts.Word) bool { return w.Text == "foreach" })
	if isForeach && w.root != nil && !p.isRunning(w.root, name) {
		all = append(all, w.root)
	}
	listedBy := func(patterns []string, m *manifest) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return p.matches(pattern, m.name) || p.matchesPath(w.dir, pattern, m.dir)
		})
	}
	if from := a.values("--from"); from != nil {
		picked := selection{}
		for _, m := range all {
			picked[m] = listedBy(from, m)
		}
		p.addRelated(all, picked, false, picked)
		all = picked.of(all)
	}
	included, excluded := a.values("--include"), a.values("--exclude")
	return slices.DeleteFunc(all, func(m *manifest) bool {
		return included != nil && !listedBy(included, m) || listedBy(excluded, m)
	})
}

// isModernYarn reports whether the disk shows Yarn 2 or later, which runs no hooks.
func (p *planner) isModernYarn(start string) bool {
	for _, dir := range walk.Upwards(start) {
		if m := p.at(dir); m != nil && m.onDisk && p.spend(len(m.json)/4) {
			if version, ok := strings.CutPrefix(text(m.json.Get("packageManager")), "yarn@"); ok {
				return !strings.HasPrefix(version, "1.")
			}
		}
		if p.Files.Read(path.Join(dir, ".yarnrc.yml")).Knowledge == facts.OnDisk && dir != p.Paths.Home {
			return true
		}
		if dir == p.Paths.Workspace {
			break
		}
	}
	return false
}

func (p *planner) bun(words []facts.Word) {
	var a arguments
	name, args := a.takeOperand(words, bunValued)
	events := ""
	switch {
	case name == "run":
		name, args = a.takeOperand(args, bunValued)
	case a.on("-F --filter") && (name == "build" || name == "test"):
		// With a filter these may be scripts too.
	case wordlist.Has(bunCommands, name):
		if events = p.ownCommand(&a, name, args, bunValued); events == "" {
			return
		}
		name = ""
	case name == "" || a.on("-e --eval -p --print"):
		return
	}
	dir, filters := p.dirFrom(a.value("--cwd")), a.values("-F --filter")
	var picked []*manifest
	switch {
	case filters != nil || a.on("--workspaces"):
		picked = p.filtered(p.workspaceOf(dir), dir, filters)
	case events == installEvents:
		picked = p.installed(dir)
	default:
		picked = append(picked, p.nearest(dir))
	}
	for _, m := range picked {
		p.events(m, events)
		p.run(m, name, facts.WithoutDashDash(args), true)
	}
}

func (p *planner) node(words []facts.Word) {
	if name, ok := p.Command.Value("--run"); ok {
		p.run(p.nearest(p.Command.Dir), name.Text, parse(words, "").passed, false)
	}
}
