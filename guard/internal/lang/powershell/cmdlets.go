package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/program"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

func cmdletName(name string) string {
	lower := strings.ToLower(name)
	return cmp.Or(program.Cmdlet(lower), facts.ProgramName(lower))
}

// longestDir keeps a chain of cd commands from making every later path longer.
const longestDir = 512

// run lists a command, and follows those that change the directory or run text.
func (p *reader) run(c *facts.Command, input stage) stage {
	c.Called = cmdletName(c.Name.Text)
	if c.Called == "remove-item" && input.command == nil {
		c.Args = append(c.Args, input.value...)
	}
	p.sink.Run(c)
	result := stage{command: c, value: []facts.Word{{Text: paths.Output}}}
	values := operands(c.Args)
	if c.Program != "out-string" && c.Program != "invoke-expression" {
		p.printsSetup = printsSetup(c)
	}
	switch c.Program {
	case "set-location":
		if p.dir = p.paths.Home; len(values) > 0 {
			p.dir = p.paths.Abs(c.Dir, asPath(values[0]).Text)
		}
		if len(p.dir) > longestDir {
			p.dir = paths.UnknownDir
		}
	case "pop-location", "popd":
		p.dir = paths.UnknownDir
	case "write-output", "resolve-path":
		result.value = values
	case "get-location", "pwd":
		result.value[0].Text = p.dir
	case "join-path":
		result.value[0].Text = facts.Join(values, "/")
	case "invoke-expression":
		p.evaluate(c, append(values, input.value...))
	case "start-process":
		p.sink.Script(facts.Join(values, " "), p.dir)
	default:
		if c.Fetches || len(input.value) == 1 && input.value[0].Text == paths.Fetched {
			result.value[0].Text = paths.Fetched
		}
	}
	return result
}

// show lists a lone variable or string as the Write-Output that it amounts to.
func (p *reader) show(s stage) stage {
	if s.command != nil || s.assigned || len(s.value) != 1 || !s.value[0].Dynamic() {
		return s
	}
	if raw := s.value[0].Raw; strings.HasPrefix(raw, "$") || strings.HasPrefix(raw, `"`) {
		s.command = &facts.Command{
			Called: "write-output", Name: facts.Lit("Write-Output"), Args: s.value,
			Dir: p.dir, Dialect: p.dialect, Raw: raw,
		}
		p.sink.Run(s.command)
	}
	return s
}

// environmentCall reads .NET's way to a variable as the "$env:NAME" that would give the same.
func (p *reader) environmentCall(method string, args []facts.Word) (facts.Word, bool) {
	if !strings.HasSuffix(strings.ToLower(method), "environment]::getenvironmentvariable") || len(args) == 0 {
		return facts.Word{}, false
	}
	name := "env:" + args[0].Text
	return facts.Word{Text: p.builtinVariable(strings.ToLower(name)), Raw: "$" + name, Expanded: true}, true
}

// staticCall lists a .NET delete as the Remove-Item that would do the same.
func (p *reader) staticCall(method string, args []facts.Word) {
	name := strings.Replace(strings.ToLower(method), "[system.", "[", 1)
	if !wordlist.Has("[io.directory]::delete [io.file]::delete", name) || len(args) == 0 {
		return
	}
	c := &facts.Command{
		Called: "remove-item", Name: facts.Lit(method), Args: args[:1:1],
		Dir: p.dir, Dialect: p.dialect, Raw: method + "(" + facts.Join(args, ", ") + ")",
	}
	if len(args) > 1 && !strings.EqualFold(args[1].Text, "$false") {
		c.Args = append(c.Args, facts.Lit("-Recurse"))
	}
	p.sink.Run(c)
}

func (p *reader) evaluate(c *facts.Command, values []facts.Word) {
	source := facts.Join(values, " ")
	switch {
	case strings.Contains(source, paths.Fetched) || paths.HasMark(source) && downloads(c):
		p.sink.Gap(facts.Gap{Kind: facts.Download, Text: c.Raw, Command: c})
	case source == paths.Output && (p.printsSetup || strings.EqualFold(values[0].Raw, "$"+p.setupVariable)):
		p.sink.Gap(facts.Gap{Kind: facts.UnseenScript, Command: c})
	case paths.IndexMark(source) == 0:
		p.sink.Gap(facts.Gap{Kind: facts.UnseenSource, Text: c.Raw, Command: c})
	default:
		p.sink.Script(source, p.dir)
	}
}

// printsSetup spots commands such as "starship init powershell", whose output is no more hidden than a script on disk.
func printsSetup(c *facts.Command) bool {
	return !c.Fetches && !c.Cmdlet && !c.Wraps && c.Interprets == "" && c.Name.Literal() && c.Stdin.From == nil &&
		!slices.ContainsFunc(c.Args, facts.Word.Dynamic) && len(c.Args) > 0 &&
		wordlist.Has("init hook env activate completion completions shellenv", c.Args[0].Text)
}

func downloads(c *facts.Command) bool {
	raw := strings.ToLower(c.Raw)
	return strings.Contains(raw, "downloadstring") || strings.Contains(raw, "://")
}

func operands(args []facts.Word) []facts.Word {
	var values []facts.Word
	for _, w := range args {
		if !isParameter(w) {
			values = append(values, w)
		}
	}
	return values
}
