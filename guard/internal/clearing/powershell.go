package clearing

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// cmdlet lists the routine parameters of cmdlets, in lower case and unabbreviated.
type cmdlet struct {
	names string
	// switches take no value, and texts take one that is no path.
	switches, texts string
	// access is what it does to -Path and to its other operands. Without one, those are text.
	access facts.Access
}

var cmdlets = [...]cmdlet{
	{
		names:    "get-content",
		switches: "-raw",
		texts:    "-totalcount -head -first -tail -last -encoding",
		access:   facts.Read,
	},
	{
		names: "select-string", texts: "-pattern -context -encoding -exclude", access: facts.Read,
		switches: "-simplematch -casesensitive -list -notmatch -allmatches -quiet -raw -noemphasis",
	},
	{
		names: "get-childitem get-item test-path resolve-path", access: facts.List,
		switches: "-recurse -force -file -directory -name -hidden -relative",
		texts:    "-filter -include -exclude -depth -pathtype",
	},
	{names: "set-location", access: facts.Enter},
	{
		names:    "select-object sort-object group-object measure-object format-table format-list out-string out-null",
		switches: "-unique -descending -line -word -character -sum -maximum -minimum -autosize -wrap -stream -noelement",
		texts:    "-first -last -skip -skiplast -index -property -expandproperty -width",
	},
	{names: "where-object", texts: "-property -eq -ne -gt -ge -lt -le -like -notlike -match -notmatch"},
	{names: "convertfrom-json convertto-json", switches: "-compress", texts: "-depth"},
	{names: "write-output write-host", switches: "-nonewline", texts: "-foregroundcolor"},
	{names: "get-location get-date get-command start-sleep", texts: "-format -name -seconds -milliseconds"},
}

//go:noinline
func cmdletNamed(name string) *cmdlet {
	for i := range cmdlets {
		if wordlist.Has(cmdlets[i].names, name) {
			return &cmdlets[i]
		}
	}
	return nil
}

const (
	// sharedTools are the Unix tools whose names mean the same in PowerShell. Its sort, diff and find are others.
	sharedTools = "rg grep head tail wc jq sed fd pwd"
	// realExecutables are never installed as a batch file, whose arguments cmd.exe would read again.
	realExecutables = "git gh go cargo dotnet " + sharedTools
)

// powerShellCommand proves a command of the plain PowerShell that its reader understands.
func (p *proof) powerShellCommand(c *facts.Command) bool {
	if c.Dir != p.x.Call.Dir {
		// A Set-Location that fails does not end the line.
		p.otherDir = p.x.Call.Dir
	}
	if row := cmdletNamed(c.Program); row != nil {
		return !strings.ContainsAny(c.Name.Text, `/\.`) && p.cmdlet(c, row)
	}
	if wordlist.Has(plainTools+" ps type", c.Program) && !wordlist.Has(sharedTools, c.Program) || c.Cmdlet {
		return false
	}
	return all(c.Args, func(w facts.Word) bool { return arrivesUnchanged(c, w) }) && p.programCommand(c)
}

// arrivesUnchanged reports whether a program gets a word as it was read. Windows PowerShell drops an empty one,
// does not escape quotes, and splits "-a.b" in two.
func arrivesUnchanged(c *facts.Command, w facts.Word) bool {
	isSplit := strings.HasPrefix(w.Raw, "-") && !strings.HasPrefix(w.Raw, "--") && strings.ContainsAny(w.Raw, ".:")
	return w.Text != "" && !isSplit && !strings.Contains(w.Text, `"`) &&
		(!strings.HasSuffix(w.Text, `\`) || !strings.ContainsAny(w.Text, " \t")) &&
		(wordlist.Has(realExecutables, c.Program) || !strings.ContainsAny(w.Text, "&|<>^%!"))
}

// cmdletWords are the arguments of a cmdlet, sorted by what they are to it.
type cmdletWords struct {
	paths, filters []string
	// literal says that the paths are no patterns.
	literal bool
}

func (row *cmdlet) sort(c *facts.Command) (words cmdletWords, ok bool) {
	needsPattern := c.Program == "select-string" &&
		!slices.ContainsFunc(c.Args, func(w facts.Word) bool { return strings.EqualFold(w.Raw, "-pattern") })
	parameter := ""
	for i, w := range c.Args {
		name := strings.ToLower(w.Raw)
		switch isPath := wordlist.Has("-path -literalpath", parameter); {
		case parameter == "" && wordlist.Has(row.switches, name):
		case parameter == "" && (wordlist.Has(row.texts, name) || wordlist.Has("-erroraction -ea", name) ||
			row.access != facts.Unspecified && wordlist.Has("-path -literalpath", name)):
			parameter, words.literal = name, words.literal || name == "-literalpath"
			continue
		case strings.HasPrefix(name, "-"):
			return words, false
		case wordlist.Has("-filter -include", parameter):
			words.filters = append(words.filters, w.Text)
		case parameter == "" && needsPattern:
			needsPattern = continuesList(c, i)
		case isPath || parameter == "" && row.access != facts.Unspecified:
			words.paths = append(words.paths, strings.ReplaceAll(w.Text, `\`, "/"))
		}
		if !continuesList(c, i) {
			parameter = ""
		}
	}
	return words, true
}

// continuesList reports whether a comma follows an argument, so that the next one goes to the same parameter.
func continuesList(c *facts.Command, at int) bool {
	rest := c.Raw[len(c.Name.Raw):]
	for _, w := range c.Args[:at+1] {
		_, rest, _ = strings.Cut(rest, w.Raw)
	}
	return strings.HasPrefix(strings.TrimLeft(rest, " \t"), ",")
}

func (p *proof) cmdlet(c *facts.Command, row *cmdlet) bool {
	words, ok := row.sort(c)
	switch {
	case !ok:
		return false
	case c.Program == "get-command":
		// Given a path, it looks there, even on another machine.
		return !strings.ContainsAny(facts.Join(c.Args, ""), `/\`)
	case row.access == facts.Unspecified:
		return true
	case c.Program == "select-string":
		return p.cmdletPaths(words, facts.Read) && p.searchesPipedFiles(c)
	case c.Stdin.From != nil:
		// It would take its paths from the pipeline.
		return false
	case row.access == facts.Enter:
		// The reader takes the first word that is no parameter for the directory, as it would "Stop" in "-ea Stop src".
		first := 0
		for first < len(c.Args) && strings.HasPrefix(c.Args[first].Text, "-") {
			first++
		}
		p.locations++
		return p.locations == 1 && len(words.paths) == 1 && !strings.ContainsAny(words.paths[0], paths.Wildcards+"+") &&
			first < len(c.Args) && strings.ReplaceAll(c.Args[first].Text, `\`, "/") == words.paths[0] &&
			p.cmdletPaths(words, facts.Enter)
	}
	return p.cmdletPaths(words.orHere(), row.access)
}

func (w cmdletWords) orHere() cmdletWords {
	if len(w.paths) == 0 {
		w.paths = []string{"."}
	}
	return w
}

// searchesPipedFiles proves what Select-String reads when files, and not lines, come down the pipeline.
func (p *proof) searchesPipedFiles(c *facts.Command) bool {
	// A step on the way may pick out a secret, or put another file in the place of one, as its "Parent" or "Target".
	redirected := false
	for from, stages := c.Stdin.From, 0; from != nil; from, stages = from.Stdin.From, stages+1 {
		switch row := cmdletNamed(from.Program); {
		case stages == maxStages:
			return false
		case from.Program == "select-string":
			// It has a proof of its own, and passes on only lines.
			return true
		case row != nil && row.access == facts.List:
			words, _ := row.sort(from)
			return !redirected && !slices.ContainsFunc(words.filters, p.selectsSecret) &&
				p.cmdletPaths(words.orHere(), facts.Search)
		}
		for _, text := range facts.Texts(from.Args) {
			redirected = redirected || strings.EqualFold(text, "-expandproperty") || p.selectsSecret(text)
		}
	}
	return true
}

func (p *proof) cmdletPaths(words cmdletWords, access facts.Access) bool {
	// A filter may hold a path too.
	leavesDir := func(filter string) bool { return strings.ContainsAny(filter, `/\:`) || strings.Contains(filter, "..") }
	return !slices.ContainsFunc(words.filters, leavesDir) && all(words.paths, func(text string) bool {
		// A colon names a provider such as Env:, and Windows takes "a.key." and "A~1.KEY" for other files.
		afterDrive := text
		if len(text) > 2 && text[1:3] == ":/" {
			afterDrive = text[2:]
		}
		name := text[strings.LastIndexByte(text, '/')+1:]
		isAlias := strings.HasSuffix(name, " ") || strings.HasSuffix(name, ".") && strings.Trim(name, ".") != ""
		return !isAlias && !strings.ContainsAny(strings.TrimPrefix(afterDrive, "~/"), ":~`") &&
			(words.literal || !strings.Contains(text, "[")) && p.operand(text, access)
	})
}

// startsPowerShell proves "pwsh -Command SOURCE". The commands of the source have proofs of their own.
func (p *proof) startsPowerShell(c *facts.Command) bool {
	last := len(c.Args) - 1
	if !wordlist.Has("pwsh pwsh.exe powershell powershell.exe", c.Name.Text) || last < 0 || len(c.Runs) != 1 ||
		len(c.Redirects) > 0 || c.Dir != p.x.Call.Dir || p.otherDir != "" || c.Feeder != nil || p.x.Call.Expands {
		return false
	}
	source := c.Runs[0].Words[0].Text
	// The outer shell would put the names of files into the source.
	hasPattern := paths.HasWildcard(source) && !strings.HasSuffix(c.Raw, " "+facts.Quote(source)) &&
		!strings.HasSuffix(c.Raw, ` "`+source+`"`)
	return c.Wraps && !hasPattern && !strings.HasPrefix(source, "-") &&
		wordlist.Has("-command -c", strings.ToLower(c.Args[last].Text)) && all(c.Args[:last], func(w facts.Word) bool {
		return wordlist.Has("-noprofile -nologo -noninteractive", strings.ToLower(w.Text))
	})
}

// isMissingCmdlet reports whether a POSIX shell would fail to find a command that PowerShell's reading has proved.
func (p *proof) isMissingCmdlet(c *facts.Command) bool {
	return p.provedInPowerShell[c.Raw] && cmdletNamed(strings.ToLower(c.Name.Text)) != nil &&
		len(c.Redirects) == 0 && len(c.Env) == 0
}
