package guard

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/shell"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rules"
)

func (in *inspection) parse() rules.Finding {
	call, request := &in.facts, &in.request
	call.Work = in.paths.Work
	for _, p := range request.Paths {
		p.Text = in.literal(p.Text)
		dir := call.Dir
		if p.Glob {
			dir = in.paths.Abs(dir, request.SearchRoot)
		}
		p.Abs = in.paths.Abs(dir, p.Text)
		request.Unsure = request.Unsure || paths.HasMark(p.Abs)
		call.Paths = append(call.Paths, p)
	}
	in.context = rules.Context{Call: call, Paths: &in.paths, Getenv: in.env.Getenv, Files: &in.files}
	in.context.PolicyPaths = &in.shared.policyPaths
	if in.env.History != nil {
		in.context.Pending = in.pendingCommands
	}
	in.context.KnowsNoMachine = in.env.Disk == nil && in.env.Getenv == nil
	in.context.KnowsOnlyTheCall = in.context.KnowsNoMachine && in.files.history == nil && !in.shared.textOnly
	if in.env.Getenv == nil {
		in.context.Getenv = func(string) string { return "" }
	}
	if paths.IsAbs(in.env.Binary) {
		in.context.Binary = in.paths.Abs("/", in.env.Binary)
	}
	if in.env.Disk != nil {
		in.context.Disk = disk{Disk: in.env.Disk, paths: &in.paths, resolved: map[string]string{}}
		in.context.ListGenerated = in.listGenerated
	}
	call.Understood, call.Complete = !request.Unsure, !request.Unsure
	if request.Bookkeeping {
		call.Bookkeeping = request.Name
	}
	if len(request.Scripts) > 0 || in.computed != nil {
		in.parseScripts()
	}
	if call.Exceeded == facts.WithinLimits {
		in.payForStages()
	}
	in.traceSegments()
	in.trustUnknownPlaces()
	in.context.Loss = in.newLossFinder()
	return rules.Finding{}
}

func (in *inspection) parseScripts() {
	config := shell.Config{Paths: &in.paths, Disk: in.context.Disk, Policy: in.snapshot, Getenv: in.env.Getenv}
	config.Cache = &in.shared.sources
	if in.files.disk != nil || in.files.history != nil {
		config.Files = &in.files
	}
	reader := shell.NewReader(&in.facts, config)
	sources := make([]string, 0, 1)
	for _, script := range in.request.Scripts {
		in.paths.Work.Spend(workPerDataByte * len(script.Source))
		sources = append(sources, script.Source)
		script.Source, script.Argv = in.literal(script.Source), slices.Clone(script.Argv)
		for i, word := range script.Argv {
			script.Argv[i] = in.literal(word)
		}
		reader.Read(script)
	}
	in.facts.Source = strings.Join(sources, "\n")
	if in.computed != nil {
		in.facts.Source = in.request.JavaScript
		reader.ReadComputed(in.computed)
	}
}

func (in *inspection) pendingCommands() []*facts.Command {
	in.shared.usedKnowledge = true
	return in.env.History.pendingCommands(in.paths.Work)
}

// literal escapes the control bytes in the input that would read as the marks of package paths.
// Only code mode puts a mark there on purpose, for each part of a call that it computes.
func (in *inspection) literal(text string) string {
	if !paths.HasMark(text) {
		return text
	}
	in.request.Unsure, in.facts.Understood, in.facts.Complete = true, false, false
	if !in.nested {
		return paths.EscapeMarks(text)
	}
	parts := strings.Split(text, paths.Variable)
	for i, part := range parts {
		parts[i] = paths.EscapeMarks(part)
	}
	return strings.Join(parts, paths.Variable)
}
