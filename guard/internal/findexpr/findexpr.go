// Package findexpr reads the command line of find.
package findexpr

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Search is one run of find.
type Search struct {
	// Starts is never empty.
	Starts []facts.Word
	// FollowsLinks says that the search may leave its start points.
	FollowsLinks bool
	// Actions holds a -print if none is written.
	Actions []Action
	// Stray are the words of the expression that are neither a primary nor its value.
	Stray []facts.Word
}

// Action is -delete, a kind of -exec, or a kind of -print.
type Action struct {
	Name string
	// Body is the command that it runs.
	Body []facts.Word
	// Names are patterns, one of which each file that gets here matches. With
	// none, any file may get here. The test -empty counts as the pattern "".
	Names []string
}

const (
	// NameTests are the tests whose value is a pattern for a file's name or path.
	NameTests = "-name -iname -path -ipath -wholename -iwholename -regex -iregex"
	oneValue  = "-amin -anewer -atime -Bmin -Bnewer -Btime -cmin -cnewer -context -ctime -files0-from -flags -fls -fprint -fprint0 -fstype -gid -group " +
		"-ilname -inum -links -lname -maxdepth -mindepth -mmin -mnewer -mtime -perm -regextype -samefile -size -type -uid -used -user -xtype"
)

// group is the state of one level of parentheses.
type group struct {
	// names narrows the current branch; earlier holds those of the branches before it.
	names, earlier []string
	// open says that an earlier branch lets any file through.
	open, negated bool
}

func (g *group) nextBranch() {
	g.open = g.open || g.names == nil
	g.earlier, g.names = append(g.earlier, g.names...), nil
}

// Parse never fails: what find would refuse is read as far as it goes.
func Parse(args []facts.Word) Search {
	var s Search
	args = s.readStarts(args)
	groups := make([]group, 1, 4)
	negated := false
	for i := 0; i < len(args); i++ {
		word, g := args[i].Text, &groups[len(groups)-1]
		switch {
		case word == "!" || word == "-not":
			negated = !negated
			continue
		case word == "(":
			groups = append(groups, group{negated: negated})
		case word == ")" && len(groups) > 1:
			g.nextBranch()
			if groups = groups[:len(groups)-1]; !g.open && !g.negated {
				groups[len(groups)-1].names = g.earlier
			}
		case word == "-o" || word == "-or" || word == ",":
			g.nextBranch()
		case wordlist.Has(NameTests, word):
			if i++; i < len(args) && !negated && strings.Trim(args[i].Text, "*?./+") != "" {
				g.names = []string{args[i].Text}
			}
		case word == "-empty" && !negated:
			g.names = []string{""}
		case wordlist.Has("-exec -execdir -ok -okdir", word):
			body := execBody(args[i+1:])
			s.Actions = append(s.Actions, Action{word, body, narrowing(groups)})
			i += len(body) + 1
		case wordlist.Has("-delete -print -print0 -printf", word):
			s.Actions = append(s.Actions, Action{word, nil, narrowing(groups)})
			if word == "-printf" {
				i++
			}
		case word == "-fprintf":
			i += 2
		case wordlist.Has(oneValue, word) || strings.HasPrefix(word, "-newer"):
			i++
		case word == "-follow":
			s.FollowsLinks = true
		case args[i].Dynamic() || !strings.HasPrefix(word, "-"):
			s.Stray = append(s.Stray, args[i])
		}
		negated = false
	}
	if s.Actions == nil {
		s.Actions = []Action{{Name: "-print"}}
		if groups[0].nextBranch(); !groups[0].open {
			s.Actions[0].Names = groups[0].earlier
		}
	}
	return s
}

func (s *Search) readStarts(args []facts.Word) (expression []facts.Word) {
	for len(args) > 0 && (wordlist.Has("-H -L -P -E -X -d -s -x -f --", args[0].Text) || strings.HasPrefix(args[0].Text, "-O")) {
		s.FollowsLinks = s.FollowsLinks || args[0].Text == "-L"
		args = args[1:]
	}
	n := 0
	for n < len(args) && !strings.HasPrefix(args[n].Text, "-") && args[n].Text != "(" && args[n].Text != "!" {
		n++
	}
	if s.Starts = args[:n:n]; n == 0 {
		s.Starts = []facts.Word{facts.Lit(".")}
	}
	return args[n:]
}

func narrowing(groups []group) []string {
	for i := len(groups) - 1; i >= max(0, len(groups)-facts.MaxNesting); i-- {
		if groups[i].names != nil {
			return groups[i].names
		}
	}
	return nil
}

func execBody(words []facts.Word) []facts.Word {
	for i, w := range words {
		if w.Text == ";" || w.Text == "+" && i > 0 && strings.Contains(words[i-1].Text, "{}") {
			return words[:i:i]
		}
	}
	return words
}

// Feeding returns the find whose output reaches c, perhaps through filters that only drop or reorder lines.
func Feeding(c *facts.Command) *facts.Command {
	const longestFilterChain = 8
	from := c.Stdin.From
	for range longestFilterChain {
		if from == nil || !wordlist.Has("grep egrep fgrep sort uniq head tail", from.Program) {
			break
		}
		from = from.Stdin.From
	}
	if from != nil && Is(from.Program) {
		return from
	}
	return nil
}

// Is reports whether program is find.
func Is(program string) bool { return program == "find" || program == "gfind" }
