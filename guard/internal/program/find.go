package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// The words of find's expression, by what follows them.
const (
	nameTests = "-name -iname -path -ipath -wholename -iwholename -regex -iregex"
	// routineTests and otherTests take one value.
	routineTests = `-regextype -type -maxdepth -mindepth -size -mtime -mmin -ctime -cmin -atime -amin -newermt -perm
		-user -group -links -xtype`
	otherTests = `-anewer -Bmin -Bnewer -Btime -cnewer -context -files0-from -flags -fstype -gid -ilname -inum
		-lname -mnewer -samefile -uid -used`
	routineBareWords = `-a -and -prune -empty -ls -quit -executable -readable -xdev -depth -writable -true -false
		-daystart`
	savingActions = "-fprint -fprint0 -fprintf -fls"
)

// findGroup is the state of one level of parentheses.
type findGroup struct {
	// names narrows the current branch; earlier holds those of the branches before it.
	names, earlier []string
	// open says that an earlier branch lets any file through.
	open, negated bool
}

func (g *findGroup) nextBranch() {
	g.open = g.open || g.names == nil
	g.earlier, g.names = append(g.earlier, g.names...), nil
}

// findExpression reads the words of find, which are a small language and not options.
type findExpression struct {
	*reading
	rest    []facts.Word
	groups  []findGroup
	negated bool
}

// readFind never fails: what find would refuse is read as far as it goes.
func readFind(r *reading) {
	r.Find = &facts.Find{SparesGit: sparesGit(r.words)}
	e := findExpression{reading: r, rest: r.words, groups: make([]findGroup, 1, 4)}
	e.readStarts()
	r.Lists = r.Find.Starts
	for len(e.rest) > 0 {
		word := e.take()
		if word.Text == "!" || word.Text == "-not" {
			e.negated = !e.negated
			continue
		}
		if !e.readOperator(word.Text) && !e.readAction(word.Text) {
			e.readTest(word)
		}
		e.negated = false
	}
	if top := &e.groups[0]; r.Find.Actions == nil {
		r.Find.Actions = []facts.FindAction{{Name: "-print"}}
		if top.nextBranch(); !top.open {
			r.Find.Actions[0].Names = top.earlier
		}
	}
	for _, start := range r.Find.Starts {
		r.addEffect(facts.Effect{Access: facts.List, Path: start})
	}
	r.Effects = append(r.Effects, Deleting(r.Find, "-delete")...)
}

func (e *findExpression) take() facts.Word {
	if len(e.rest) == 0 {
		e.Routine = false
		return facts.Word{}
	}
	word := e.rest[0]
	e.rest = e.rest[1:]
	return word
}

func (e *findExpression) takeValue() facts.Word {
	value := e.take()
	e.routineIf(!value.Glob)
	return value
}

func (e *findExpression) readStarts() {
	for len(e.rest) > 0 && isFindOption(e.rest[0].Text) {
		e.Find.FollowsLinks = e.take().Text == "-L" || e.Find.FollowsLinks
		e.Routine = false
	}
	n := slices.IndexFunc(e.rest, func(w facts.Word) bool {
		return strings.HasPrefix(w.Text, "-") || w.Text == "(" || w.Text == "!"
	})
	if n < 0 {
		n = len(e.rest)
	}
	if e.Find.Starts, e.rest = e.rest[:n:n], e.rest[n:]; n == 0 {
		e.Find.Starts = []facts.Word{facts.Lit(".")}
	}
}

func isFindOption(text string) bool {
	return wordlist.Has("-H -L -P -E -X -d -s -x -f --", text) || strings.HasPrefix(text, "-O")
}

func (e *findExpression) readOperator(word string) bool {
	switch group := &e.groups[len(e.groups)-1]; {
	case word == "(":
		e.groups = append(e.groups, findGroup{negated: e.negated})
	case word == ")" && len(e.groups) > 1:
		group.nextBranch()
		if e.groups = e.groups[:len(e.groups)-1]; !group.open && !group.negated {
			e.groups[len(e.groups)-1].names = group.earlier
		}
	case word == "-o" || word == "-or" || word == ",":
		group.nextBranch()
	default:
		return false
	}
	return true
}

func (e *findExpression) readAction(word string) bool {
	action := facts.FindAction{Name: word}
	switch word {
	case "-exec", "-execdir", "-ok", "-okdir":
		action.Body = execBody(e.rest)
		e.rest = e.rest[min(len(action.Body)+1, len(e.rest)):]
		e.Wraps = e.Wraps || len(action.Body) > 0
		e.routineIf(word == "-exec" && len(action.Body) > 0)
	case "-printf":
		e.takeValue()
		e.Lists = nil
	case "-delete":
		e.Routine = false
	case "-print", "-print0":
	default:
		return false
	}
	action.Names = e.narrowing()
	e.Find.Actions = append(e.Find.Actions, action)
	return true
}

func (e *findExpression) readTest(word facts.Word) {
	group := &e.groups[len(e.groups)-1]
	switch text := word.Text; {
	case wordlist.Has(nameTests, text):
		pattern := e.takeValue().Text
		e.Find.Patterns = append(e.Find.Patterns, pattern)
		// In "-path '*/build/*' -name '*.js'", the directory says more than the type.
		inOutput := len(group.names) == 1 && strings.HasSuffix(group.names[0], "/*") &&
			paths.IsOutput(group.names[0]) && strings.HasPrefix(pattern, "*.")
		if !e.negated && !inOutput && strings.Trim(pattern, "*?./+") != "" {
			group.names = []string{pattern}
		}
	case text == "-empty" && !e.negated:
		group.names = []string{""}
	case text == "-ls":
		e.Lists = nil
	case wordlist.Has(routineBareWords, text):
	case wordlist.Has(routineTests, text):
		e.takeValue()
	case text == "-newer":
		e.addEffect(facts.Effect{Access: facts.Query, Path: e.take()})
	default:
		e.Routine = false
		e.readRareWord(word)
	}
}

func (e *findExpression) readRareWord(word facts.Word) {
	switch text := word.Text; {
	case wordlist.Has(savingActions, text):
		if e.addEffect(facts.Effect{Access: facts.Write, Path: e.take()}); text == "-fprintf" {
			e.take()
		}
	case wordlist.Has(otherTests, text) || strings.HasPrefix(text, "-newer"):
		e.take()
	case text == "-follow":
		e.Find.FollowsLinks = true
	case word.Dynamic() || !strings.HasPrefix(text, "-"):
		e.Find.Stray = append(e.Find.Stray, word)
	}
}

// narrowing gives the patterns of the innermost group that has any.
func (e *findExpression) narrowing() []string {
	for _, group := range slices.Backward(e.groups[max(0, len(e.groups)-facts.MaxNesting):]) {
		if group.names != nil {
			return group.names
		}
	}
	return nil
}

func sparesGit(words []facts.Word) bool {
	line := facts.Join(words, " ") + " "
	excludes := slices.ContainsFunc(words, func(w facts.Word) bool { return wordlist.Has("! -not -prune", w.Text) })
	return excludes && strings.Contains(line, ".git") || strings.Contains(line, "-type l ") ||
		strings.Contains(line, "-maxdepth 1 ") && strings.Contains(line, "-type f ")
}

// maxMatchPairs bounds the pairs of start point and name. Past it, a search counts as taking everything.
const maxMatchPairs = 1024

// Deleting gives the effects of deleting the files that reach the listed actions of a search.
func Deleting(search *facts.Find, actions string) []facts.Effect {
	var names []string
	for _, action := range search.Actions {
		if !wordlist.Has(actions, action.Name) {
			continue
		}
		if action.Names == nil || (len(names)+len(action.Names))*len(search.Starts) > maxMatchPairs {
			names = append(names, "*")
			break
		}
		names = append(names, action.Names...)
	}
	var effects []facts.Effect
	for i := 0; names != nil && i < len(search.Starts); i++ {
		effects = append(effects, facts.Effect{
			Access: facts.DeleteMatches, Path: search.Starts[i], Names: names, SparesGit: search.SparesGit,
		})
	}
	return effects
}

func execBody(words []facts.Word) []facts.Word {
	for i, w := range words {
		if w.Text == ";" || w.Text == "+" && i > 0 && strings.Contains(words[i-1].Text, "{}") {
			return words[:i:i]
		}
	}
	return words
}
