package clearing

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// takesAnyValue reports whether an unknown argument is harmless whatever it turns out to be.
func takesAnyValue(c *facts.Command, w facts.Word) bool {
	if c.Name.Expanded || w.Glob && !w.Matched {
		return false
	}
	isWritten := func(at int, choices string) bool {
		return !c.Args[at].Expanded && wordlist.Has(choices, c.Args[at].Text)
	}
	switch c.Program {
	case "echo", "basename", "dirname":
		return true
	case "printf":
		return !c.Args[0].Expanded && !c.Args[0].Dynamic()
	case "test", "[":
		// With any other number of words, a value could be read as an operator.
		words := len(c.Args)
		if c.Program == "[" {
			words--
		}
		return !w.Split &&
			(words == 2 && isWritten(0, "-n -z") || words == 3 && isWritten(1, "= != -eq -ne -lt -le -gt -ge"))
	}
	return false
}

// isRevision reports whether an unknown word gives a Git query only commits, as "$(git merge-base a b)..HEAD" does.
// The id is empty if Git fails, so what is left must be neither an option nor a path.
func (p *proof) isRevision(c *facts.Command, w facts.Word) bool {
	if c.Program != "git" || !wordlist.Has("diff diff-tree log show rev-list merge-base", c.Subcommand) ||
		!w.Dynamic() || w.Glob || p.x.Call.HasUnknownText || len(c.Global().Values("-C")) > 0 {
		return false
	}
	from, to, _ := strings.Cut(strings.Replace(w.Text, "...", "..", 1), "..")
	return all([]string{from, to}, func(end string) bool {
		if steps, isID := strings.CutPrefix(end, paths.Output); isID {
			return strings.Trim(steps, paths.Output+"^~0123456789") == ""
		}
		return end == "" || facts.IsNameByte(end[0]) && facts.IsPlainName(strings.ReplaceAll(end, "/", ""))
	})
}

// isPipeOfCommand spots "<(command)". The command has a proof of its own.
func isPipeOfCommand(w facts.Word) bool {
	number, ok := strings.CutPrefix(w.Text, "/dev/fd/")
	return ok && strings.HasPrefix(w.Raw, "<(") && strings.Trim(number, "0123456789") == ""
}

const (
	// scriptWords make up the upper-case names that people give their own variables.
	scriptWords = `FILE FILES DIR DIRS FOLDER SRC DST DEST OUT OUTPUT INPUT LOG LOGS BASE FINAL ROOT REPO SCRATCH SCRATCHPAD
		WORK PKG MOD MODCACHE DOC DOCS PLAN REPORT RESULT RESULTS COUNT TOTAL LINE START END OLD NEW BEFORE AFTER
		BRANCH COMMIT SHA HEAD REV MERGE PR MSG BODY TITLE PATTERN QUERY SKILL ITEM NUM CURRENT LATEST FIRST LAST`
	// shortSettings are the names of two letters that a shell or a build obeys.
	shortSettings = "AR AS CC CI CO CP FC GO LD LN M4 MV NM PC RC RM SH TZ WM"
)

// setsLocals proves a command that only sets variables which no program gets, so that their values do not matter
// here. A variable that the environment already has is passed on without an export.
func (p *proof) setsLocals(c *facts.Command) bool {
	rest := *c
	rest.Env = nil
	return c.Program == "" && !strings.HasPrefix(c.Raw, "export") && p.variables(&rest) &&
		all(c.Env, func(a facts.Assignment) bool {
			return (isLocalVariable(a.Name) || isScriptName(a.Name) && p.x.Getenv(a.Name) == "") &&
				!p.namesSecret(a.Value.Text)
		})
}

func isScriptName(name string) bool {
	if len(name) <= 2 {
		return name == strings.ToUpper(name) && !wordlist.Has(shortSettings, name)
	}
	return all(strings.Split(name, "_"), func(word string) bool {
		return wordlist.Has(scriptWords, strings.TrimRight(word, "0123456789")) || word != name && word == "TMP"
	})
}
