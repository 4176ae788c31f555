package toolentry

import (
	"slices"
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
	if !ok {
		return c, "is not one simple command",
			"give each command an entry, close each quote, and leave out redirections and variables"
	}
	if _, assigns := facts.Lit(words[0]).AsAssignment(); assigns {
		return c, "starts with a variable", "start with the program"
	}
	if effect == Clear && strings.Trim(words[0], "*") == "" {
		return c, "names no program", "start with the program"
	}
	c.words = wordStart + strings.Join(words, wordStart)
	return c, "", ""
}

// splitWords removes quotes. It keeps a backslash, which is mostly part of a Windows path or a search.
func splitWords(text string) (words []string, ok bool) {
	var word []byte
	var quote byte
	inWord := false
	for _, c := range []byte(text + " ") {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && strings.IndexByte(shellSyntax, c) >= 0:
			return nil, false
		case quote != 0 || c != ' ' && c != '\t':
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), word[:0], false
		}
	}
	return words, quote == 0 && len(words) > 0
}

func (c Command) hasWildcard() bool { return strings.Contains(c.line, "*") }

// FitsLine matches a whole line. A wildcard speaks for no second command, and for no path that climbs.
func (c Command) FitsLine(line string) bool {
	if paths.HasMark(line) || c.hasWildcard() && (strings.ContainsAny(line, shellSyntax) || climbs(line)) {
		return false
	}
	return fits(c.line, hideStars(line), " *")
}

// Words are those of one simple command, in the form in which patterns compare with them.
type Words string

// WordsAt gives the words of the first of some commands. Those of a wrapper go on with the command that it
// runs, so it also says how many of the commands they cover.
func WordsAt(commands []*facts.Command) (words Words, covered int) {
	for i, c := range commands {
		words += spell(c.Name.Text, c.Args)
		if !c.Wraps || i+1 == len(commands) || len(commands[i+1].Via) <= len(c.Via) ||
			commands[i+1].Followed() != c.Followed() {
			return words, i + 1
		}
	}
	return "", 0
}

// Spellings gives WordsAt and what else means the same to someone who forbids a command: the program without
// its directory, and a subcommand without the options before it.
func Spellings(commands []*facts.Command) []Words {
	c := commands[0]
	words, _ := WordsAt(commands)
	all := []Words{words}
	rest := words[len(spell(c.Name.Text, nil)):]
	if c.Called != c.Name.Text {
		all = append(all, spell(paths.Base(c.Name.Text), nil)+rest, spell(c.Called, nil)+rest)
	}
	if i := slices.Index(facts.Texts(c.Args), c.Subcommand); i > 0 && c.Subcommand != "" {
		all = append(all, spell(c.Called, c.Args[i:])+words[len(spell(c.Name.Text, c.Args)):])
	}
	return all
}

func spell(name string, args []facts.Word) Words {
	if len(args) > 0 {
		name += wordStart + facts.Join(args, wordStart)
	}
	return Words(wordStart + hideStars(name))
}

// FitsWords matches one simple command. home is what "~" stands for.
func (e *Entry) FitsWords(words Words, home string) bool {
	pattern := strings.ReplaceAll(e.Command.words, wordStart+"~/", wordStart+home+"/")
	if start, ok := strings.CutSuffix(pattern, ":*"); ok && e.Effect.Stops() &&
		fits(start+wordStart+"*", string(words), wordStart+"*") {
		// This is how Claude Code's rules say " *", and a ban that was copied from there must not miss.
		return true
	}
	if pattern == "" || !fits(pattern, string(words), wordStart+"*") {
		return false
	}
	// "scripts/*" does not mean a path that leaves that directory.
	return e.Effect.Stops() || !strings.Contains(pattern, "/*") || !climbs(string(words))
}

// fits lets a pattern that ends in anyMore also fit where nothing more follows.
func fits(pattern, text, anyMore string) bool {
	_, ok := wordlist.Match(pattern, text)
	if start, isOpen := strings.CutSuffix(pattern, anyMore); isOpen && !ok {
		_, ok = wordlist.Match(start, text)
	}
	return ok
}

func hideStars(text string) string { return strings.ReplaceAll(text, "*", plainStar) }
