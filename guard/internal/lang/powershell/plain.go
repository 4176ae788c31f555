package powershell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// isPlain reports whether source stays within the part of PowerShell that is read exactly: commands with literal
// words, joined by pipes, semicolons, "&&" and "||". It has no variable, bracket, comment or escape, and
// redirects only to $null or to another stream.
func isPlain(source string) bool {
	for i := range len(source) {
		// PowerShell gives a meaning to some dashes, quotes and spaces beyond ASCII.
		if c := source[i]; c > '~' || c < ' ' && c != '\t' && c != '\n' {
			return false
		}
	}
	for rest := source; ; {
		var ok bool
		if rest = strings.TrimLeft(rest, " \t\n;"); rest == "" {
			return true
		}
		if text, after := plainWord(rest); text != "" && isQuote(text[0]) {
			// A string by itself is printed.
			if rest = strings.TrimLeft(after, " \t"); rest != "" && rest[0] != ';' && rest[0] != '\n' {
				return false
			}
		} else if rest, ok = plainChain(rest); !ok {
			return false
		}
	}
}

// plainChain reads commands up to the end of a statement.
func plainChain(source string) (rest string, ok bool) {
	for rest = source; ; {
		if rest, ok = plainCommand(strings.TrimLeft(rest, " \t")); !ok {
			return "", false
		}
		switch {
		case strings.HasPrefix(rest, "&&"), strings.HasPrefix(rest, "||"):
			rest = rest[2:]
		case strings.HasPrefix(rest, "|"):
			rest = rest[1:]
		default:
			return rest, rest == "" || rest[0] == ';' || rest[0] == '\n'
		}
	}
}

func plainCommand(source string) (rest string, ok bool) {
	name, rest := plainWord(source)
	if name == "" || name[0] < 'A' || wordlist.Has(keywords+" return exit throw", strings.ToLower(name)) {
		return "", false
	}
	// A program gets a list in ways that differ between versions.
	takesLists := strings.Contains(name, "-") && name[0] <= 'Z' || cmdletName(name) != facts.ProgramName(name)
	for afterWord := false; ; {
		spaced := strings.TrimLeft(rest, " \t")
		switch {
		case spaced == "" || strings.IndexByte(";\n|&", spaced[0]) >= 0:
			return spaced, true
		case spaced[0] == ',' && takesLists && afterWord:
			spaced = strings.TrimLeft(spaced[1:], " \t")
		case spaced == rest:
			return "", false
		default:
			if n := quietRedirect(spaced); n > 0 {
				rest, afterWord = spaced[n:], false
				continue
			}
		}
		var word string
		if word, rest = plainWord(spaced); word == "" {
			return "", false
		}
		afterWord = word[0] != '-'
	}
}

// quietRedirect returns the length of a redirection that opens no file, or 0.
func quietRedirect(source string) int {
	for _, redirect := range [...]string{"2>&1", "*>&1", "2>$null", ">$null", "2> $null", "> $null"} {
		if strings.HasPrefix(source, redirect) {
			return len(redirect)
		}
	}
	return 0
}

// plainWord cuts a bare word, or a string that expands nothing, from the start of source.
func plainWord(source string) (word, rest string) {
	if source != "" && isQuote(source[0]) {
		text, after, closed := strings.Cut(source[1:], source[:1])
		if !closed || source[0] == '"' && strings.ContainsAny(text, "$`") {
			return "", source
		}
		return source[:len(text)+2], after
	}
	end := 0
	for end < len(source) && (facts.IsNameByte(source[end]) || strings.IndexByte(`-./\:=*?~+`, source[end]) >= 0) {
		end++
	}
	return source[:end], source[end:]
}

func isQuote(c byte) bool { return c == '\'' || c == '"' }
