package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/clearing"
	"github.com/interlock-dev/interlock/guard/internal/codemode"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/shell"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/redact"
)

const (
	subjectRunes = 200
	// maxStartDirs bounds how often one call is judged. Any further directory counts as unknown.
	maxStartDirs = 16
)

// judgement is the state of one call on its way through the stages.
type judgement struct {
	env      Environment
	snapshot *policy.Snapshot
	trace    *Trace
	request  toolcall.Request
	paths    paths.Resolver
	// computed holds the literal text of a program in code mode that was not understood.
	computed []string
	// nested says that a program in code mode makes this call.
	nested bool

	stage   *stage
	level   policy.Level
	facts   facts.Call
	context rule.Context
}

func (j *judgement) judge(call Call) (d Decision) {
	env := &j.env
	j.stage = &stages[0]
	defer func() {
		if recover() != nil {
			found := rule.Finding{Rule: internalError}
			j.trace.addStep(j.stage, found)
			d = j.stop(found)
		}
	}()
	config := paths.Config{Workspace: env.Workspace, Home: env.Home, Trusted: env.Trusted, CaseInsensitive: env.CaseInsensitive}
	if env.Getenv != nil {
		config.TempDir = env.Getenv("TMPDIR")
	}
	j.paths = paths.New(config)
	j.request = toolcall.Read(call.Tool, call.Input, env.ShellTools)
	if j.request.JavaScript != "" {
		return j.judgeCodeMode(call.Tool)
	}
	return j.inEachDir(call.Tool)
}

// judgeCodeMode judges each call that the program makes, and then what could not be followed.
func (j *judgement) judgeCodeMode(tool string) Decision {
	program := codemode.Program{Strings: []string{j.request.JavaScript}}
	if !j.nested {
		program = codemode.Read(j.request.JavaScript)
	}
	var worst Decision
	for _, call := range program.Calls {
		inner := judgement{env: j.env, snapshot: j.snapshot, trace: j.trace, nested: true}
		if worst = worse(worst, inner.judge(Call(call))); worst.Verdict == Deny {
			return worst
		}
	}
	if !program.Understood {
		j.computed = append([]string{}, program.Strings...)
	}
	if j.request.Unsure || !program.Understood || len(program.Calls) == 0 {
		j.request.Unsure = true
		worst = worse(worst, j.inEachDir(tool))
	}
	// Each nested call has a shell of its own.
	worst.NextDirs = nil
	return worst
}

func (j *judgement) inEachDir(tool string) Decision {
	var worst Decision
	for _, dir := range j.startDirs() {
		j.level, j.facts = "", facts.Call{Tool: tool, Kind: j.request.Kind, Dir: dir}
		if worst = worse(worst, j.runStages()); worst.Verdict == Deny {
			break
		}
	}
	return worst
}

func (j *judgement) startDirs() []string {
	dirs := make([]string, 0, 2)
	add := func(dir string) {
		if len(dirs) >= maxStartDirs && !slices.Contains(dirs, dir) {
			dir = paths.UnknownDir
		}
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range j.env.Dirs {
		add(j.paths.Abs(j.paths.Workspace, dir))
	}
	if len(dirs) == 0 {
		add(j.paths.Workspace)
	}
	for _, base := range dirs {
		for _, workdir := range j.request.Workdirs {
			add(j.paths.Abs(base, workdir))
		}
	}
	return dirs
}

// worse joins the decisions on two ways in which one call may run. The zero Decision is neither.
func worse(a, b Decision) Decision {
	if a.Verdict == "" || b.Verdict == Deny && a.Verdict != Deny {
		return b
	}
	if a.Verdict == Allow && b.Verdict == Ask {
		a, b = b, a
	}
	a.Cleared = a.Cleared && b.Cleared
	for _, dir := range b.NextDirs {
		if !slices.Contains(a.NextDirs, dir) {
			a.NextDirs = append(a.NextDirs, dir)
		}
	}
	return a
}

func (j *judgement) parse() rule.Finding {
	call, request := &j.facts, &j.request
	for _, p := range request.Paths {
		dir := call.Dir
		if p.Glob {
			dir = j.paths.Abs(dir, request.SearchRoot)
		}
		p.Abs = j.paths.Abs(dir, p.Text)
		request.Unsure = request.Unsure || paths.HasMark(p.Abs)
		call.Paths = append(call.Paths, p)
	}
	j.context = rule.Context{Call: call, Paths: &j.paths, Getenv: j.env.Getenv}
	if j.env.Getenv == nil {
		j.context.Getenv = func(string) string { return "" }
	}
	if j.env.Disk != nil {
		j.context.Disk = disk{j.env.Disk, &j.paths}
	}
	call.Understood = !request.Unsure
	if len(request.Scripts) > 0 || j.computed != nil {
		j.parseScripts()
	}
	j.trace.addSegments(call)
	return rule.Finding{}
}

func (j *judgement) parseScripts() {
	reader := shell.NewReader(&j.facts, shell.Config{Paths: &j.paths, Disk: j.context.Disk, Policy: j.snapshot, Guarded: commandRules()})
	sources := make([]string, 0, 1)
	for _, script := range j.request.Scripts {
		sources = append(sources, script.Source)
		reader.Read(script)
	}
	j.facts.Source = strings.Join(sources, "\n")
	if j.computed != nil {
		j.facts.Source = j.request.JavaScript
		reader.ReadComputed(j.computed)
	}
}

func (j *judgement) locateRepository() rule.Finding {
	gitDir := j.paths.Abs(j.paths.Workspace, ".git")
	j.context.Repository = rule.Repository{Root: j.paths.Workspace, GitDir: gitDir, CommonDir: gitDir}
	if j.context.Disk != nil && !paths.HasMark(j.facts.Dir) {
		if repository, ok := j.context.Disk.Repository(j.facts.Dir); ok {
			j.context.Repository = repository
		}
	}
	return rule.Finding{}
}

func (j *judgement) stop(found rule.Finding) Decision {
	r := found.Rule
	d := Decision{
		Verdict: verdictOf(r), Rule: r.ID, Stage: j.stage.reported, Intent: cmp.Or(r.Intent, policy.ManualOnly),
		Reason: r.Reason, SaferWay: r.SaferWay, Level: j.level, Subject: excerpt(found.Subject),
	}
	if r.Ask {
		d.NextDirs = j.nextDirs()
	}
	return d
}

func (j *judgement) allow() Decision {
	d := Decision{Verdict: Allow, Stage: StageCommandAnalysis, Level: j.level, NextDirs: j.nextDirs()}
	subject := j.facts.Source
	if j.facts.Kind != facts.ShellTool {
		d.Stage = StageNonCommand
		if len(j.facts.Paths) > 0 {
			subject = j.facts.Paths[0].Text
		}
	}
	d.Subject = excerpt(subject)
	d.Cleared = clearing.Cleared(&j.context, clearing.Limits(j.env.Clearing))
	return d
}

// nextDirs is empty when the call leaves the shell where it was.
func (j *judgement) nextDirs() []string {
	if dirs := j.facts.NextDirs; len(dirs) > 1 || len(dirs) == 1 && dirs[0] != j.facts.Dir {
		return slices.Clone(dirs)
	}
	return nil
}

func excerpt(text string) string { return paths.Show(redact.Excerpt(text, subjectRunes)) }
