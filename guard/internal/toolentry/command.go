package toolentry

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// LiteralStar is how a command's pattern spells a star that is no wildcard.
	LiteralStar = "[*]"
	// plainStar stands for such a star while a pattern is matched. No valid text holds it.
	plainStar = "\xff"
	// wordStart comes before each word, so that "a b" in quotes is not taken for two words.
	wordStart = "\x00"
	// shellSyntax makes a line more than one plain command.
	shellSyntax = ";&|<>`$()\n\r"
)

// Command is the pattern of a shell command. The zero value stands for none.
type Command struct {
	// Text is as it was written.
	Text string
	// line is Text with its literal stars hidden, and words is the same as a shell would split it.
	line, words string
	// start is how each command starts that fits words. It spares most comparisons.
	start string
}

// ParseCommand reads the pattern of an entry. If that could match no call, it says why, and what to write.
func ParseCommand(text string, effect Effect) (c Command, cause, repair string) {
	c = Command{Text: text, line: strings.ReplaceAll(text, LiteralStar, plainStar)}
	if effect == Allow {
		if c.hasWildcard() && strings.ContainsAny(text, shellSyntax) {
			return c, "has a wildcard, and is not one plain command",
				"spell out the whole line, with " + LiteralStar + " for a literal star"
		}
		return c, "", ""
	}
	words, ok := splitWords(c.line)
	program, _, _ := strings.Cut(strings.TrimPrefix(words, wordStart), wordStart)
	switch {
	case !ok:
		return c, "is not one simple command",
			"give each command an entry, close each quote, and leave out redirections and variables"
	case strings.ContainsAny(text, "\x00\x1b\u00a0\u202f"):
		return c, "has a control character or a no-break space", "type it again, with plain spaces"
	case strings.Contains(program, "="):
		return c, "starts with a variable", "start with the program"
	case effect == Clear && strings.Trim(program, "*") == "":
		return c, "names no program", "start with the program"
	}
	c.words, c.start = words, words
	if i := strings.IndexAny(words, "*~:"); i >= 0 {
		c.start = strings.TrimSuffix(words[:i], wordStart)
	}
	return c, "", ""
}

// splitWords removes quotes. It keeps a backslash, which is mostly part of a Windows path or a search.
func splitWords(text string) (words string, ok bool) {
	var out strings.Builder
	var quote byte
	inWord := false
	for i := range len(text) {
		c := text[i]
		if quote == 0 && (c == ' ' || c == '\t') {
			inWord = false
			continue
		}
		if !inWord {
			inWord = true
			out.WriteString(wordStart)
		}
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && strings.IndexByte(shellSyntax, c) >= 0:
			return "", false
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), quote == 0
}

func (c *Command) hasWildcard() bool { return strings.Contains(c.line, "*") }

// fitsLine matches a whole line. A wildcard speaks for no second command, and for no path that climbs.
func (c *Command) fitsLine(line string) bool {
	if paths.HasMark(line) || !fits(c.line, hideStars(line), " *") {
		return false
	}
	if !c.hasWildcard() {
		return true
	}
	// Shells differ on whether a backslash takes the meaning from a quote, so both readings must fit.
	return !strings.ContainsAny(line, shellSyntax) && fitsAsWords(c.line, line) &&
		fitsAsWords(withoutEscapedQuotes(c.line), withoutEscapedQuotes(line))
}

// wordsAt gives the words of the first of some commands, in the form in which patterns compare with them. Those
// of a wrapper go on with the command that it runs, so it also says how many of the commands they cover.
func wordsAt(commands []*facts.Command) (words string, covered int) {
	for i, c := range commands {
		words, covered = words+spell(c.Name.Text, c.Args), i+1
		if !c.Wraps || covered == len(commands) || len(commands[covered].Via) <= len(c.Via) ||
			commands[covered].Followed() != c.Followed() {
			break
		}
	}
	return words, covered
}

// spellings gives wordsAt and what else means the same to someone who forbids a command: the program without
// its directory, and a subcommand without the options before it.
func spellings(commands []*facts.Command) [3]string {
	c := commands[0]
	words, _ := wordsAt(commands)
	wrapped, fromSubcommand := words[len(spell(c.Name.Text, c.Args)):], c.Args
	for i := len(c.Args) - 1; i >= 0 && c.Subcommand != ""; i-- {
		if c.Args[i].Text == c.Subcommand {
			fromSubcommand = c.Args[i:]
		}
	}
	return [...]string{
		words,
		spell(paths.Base(c.Name.Text), c.Args) + wrapped,
		spell(c.Called, fromSubcommand) + wrapped,
	}
}

func spell(name string, args []facts.Word) string {
	if len(args) > 0 {
		name += wordStart + facts.Join(args, wordStart)
	}
	return wordStart + hideStars(name)
}

// Listing finds the entry that lists the first of some commands, or nil. That entry covers the command, the one
// that it wraps, and their scripts and tasks.
func Listing(entries []*Entry, commands []*facts.Command, r *paths.Resolver) (entry *Entry, covered int) {
	first := commands[0]
	if first.Followed() || first.Remote || first.Feeder != nil || first.Program == "" {
		return nil, 0
	}
	words, covered := wordsAt(commands)
	for _, c := range commands[covered:] {
		// "pnpm lint" may run a program of that name, which is then listed with the same source text.
		if !c.Followed() && (c.Raw != first.Raw || len(c.Via) <= len(first.Via)) {
			break
		}
		covered++
	}
	for _, e := range entries {
		if e.fitsWords(words, r) && !paths.HasMark(words) {
			return e, covered
		}
	}
	return nil, 0
}

// fitsWords matches one simple command.
func (e *Entry) fitsWords(words string, r *paths.Resolver) bool {
	if r.Work.Spend(workPerEntry); !strings.HasPrefix(words, e.Command.start) {
		return false
	}
	r.Work.Spend(workPerComparison + len(words)/4)
	pattern := strings.ReplaceAll(e.Command.words, wordStart+"~/", wordStart+r.Home+"/")
	if start, ok := strings.CutSuffix(pattern, ":*"); ok && e.Effect.Stops() &&
		fits(start+wordStart+"*", words, wordStart+"*") {
		// This is how Claude Code's rules say " *", and a ban that was copied from there must not miss.
		return true
	}
	if pattern == "" || !fits(pattern, words, wordStart+"*") {
		return false
	}
	// "scripts/*" does not mean a path that leaves that directory.
	return e.Effect.Stops() || fitsWordByWord(pattern, words) && (!strings.Contains(pattern, "/*") || !anyClimbs(words))
}

// fits lets a pattern that ends in anyMore also fit where nothing more follows.
func fits(pattern, text, anyMore string) bool {
	start, isOpen := strings.CutSuffix(pattern, anyMore)
	return wordlist.Match(pattern, text) || isOpen && wordlist.Match(start, text)
}

func hideStars(text string) string { return strings.ReplaceAll(text, "*", plainStar) }
