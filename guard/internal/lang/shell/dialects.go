package shell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/powershell"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/toolcall"
)

// PowerShell and cmd.exe have a reader of their own. This file decides when to use it, and takes in what it finds.

// readEitherDialect reads source that looks like PowerShell as that too. A tool
// whose shell depends on the machine may run PowerShell, so for it source that is only valid
// there leaves no gap.
func (r *Reader) readEitherDialect(script toolcall.Script) {
	if script.Sniff && r.Paths.Windows || powershell.Recognize(script.Source) {
		if script.Sniff && (quotesOperator(script.Source) || namesCmdVariable(script.Source)) {
			r.Unsure()
		}
		r.subshell(func() {
			r.readForeign(facts.PowerShell, script.Source)
			r.call.NextDirs = union(r.call.NextDirs, r.dirs)
		})
		if script.Sniff {
			if _, err := r.parse(script.Source); err != nil && !isTooDeep(err) {
				r.Unsure()
				r.scan(script.Source)
				return
			}
		}
	}
	r.readSource(script.Source)
	r.runTraps()
}

// quotesOperator reports whether single quotes hide an operator. The shell may be cmd.exe, to which they are no quotes.
func quotesOperator(source string) bool {
	for i, part := range strings.Split(source, "'") {
		if i%2 == 1 && strings.ContainsAny(part, "&|<>") {
			return true
		}
	}
	return false
}

// namesCmdVariable spots "%NAME%", which cmd.exe expands even in quotes. A short name is mostly a format, as in "%h%n".
func namesCmdVariable(source string) bool {
	const shortestName = 3
	parts := strings.Split(source, "%")
	for i := 1; i < len(parts)-1; i++ {
		if name, _, _ := strings.Cut(parts[i], ":"); len(name) >= shortestName && facts.LeadingName(name) == name {
			return true
		}
	}
	return false
}

func (r *Reader) readForeign(dialect facts.Dialect, source string) {
	if r.derivedText && !r.spendBytes(len(source)) {
		return
	}
	const workPerForeignByte = 150
	if !r.pay(workPerForeignByte * len(source)) {
		return
	}
	if dir := powershell.Read(source, dialect, r.dir(), r.Paths, r); dir != "" {
		r.dirs = []string{dir}
	}
}

// Script implements facts.Sink.
func (r *Reader) Script(source, dir string) {
	r.subshell(func() {
		r.dirs = []string{dir}
		r.within("invoke-expression", func() { r.readForeign(facts.PowerShell, source) })
	})
}

// runForeign follows a command of another dialect, which keeps its own directory and input.
func (r *Reader) runForeign(c *facts.Command) {
	if !r.placeForeign(c) {
		return
	}
	outer := r.stdin
	r.subshell(func() {
		if c.Dir != "" {
			r.dirs = []string{c.Dir}
		}
		r.stdin = input{connected: c.Stdin.Known || c.Stdin.From != nil, text: c.Stdin.Text, from: c.Stdin.From}
		if from := c.Stdin.From; from != nil && !c.Stdin.Known {
			if r.stdin.text = paths.Output; from.Fetches {
				r.stdin.text = paths.Fetched
			}
		}
		if r.spend(1 + len(c.Args)); r.list(c) {
			r.follow(c)
		}
	})
	r.stdin = outer
}

// readPowerShellFile follows the statements at the top of a script. The reader of that language does not
// know which branches and functions a run reaches, so it leaves out every block.
func (r *Reader) readPowerShellFile(source string) {
	r.derivedText, r.stdin = true, input{}
	r.powerShellTop, r.source = r.depth+1, source
	r.readForeign(facts.PowerShell, source)
}

// placeForeign finds the line of a command in a PowerShell script, and reports whether it is to be followed.
func (r *Reader) placeForeign(c *facts.Command) bool {
	if !r.followed() || r.firstLine == 0 || r.powerShellTop == 0 {
		return true
	}
	if r.depth > r.powerShellTop || !r.spendBytes(len(r.source)/64) {
		r.call.Unfollowed = true
		return false
	}
	if at := strings.Index(r.source, c.Raw); at >= 0 {
		r.at.Line = r.firstLine + strings.Count(r.source[:at], "\n")
	}
	return true
}
