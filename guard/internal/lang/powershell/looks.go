package powershell

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// Looks reports whether a command line of unknown dialect is PowerShell: one of
// its statements starts with a cmdlet, or with an assignment to a variable.
func Looks(source string) bool {
	statements := strings.FieldsFuncSeq(withoutQuotes(source), func(c rune) bool { return strings.ContainsRune(";\n|&({", c) })
	for statement := range statements {
		name, rest, _ := strings.Cut(strings.ToLower(strings.TrimSpace(statement)), " ")
		verb, noun, _ := strings.Cut(name, "-")
		switch {
		case wordlist.Has("get set add remove copy move rename new clear invoke write out select where foreach test start stop format", verb) &&
			wordlist.Has("item content childitem location expression webrequest restmethod host output file string object path process computer volume disk", noun),
			wordlist.Has("iex irm iwr gci", name), strings.Contains(statement, "$env:"),
			strings.HasPrefix(name, "$") && strings.HasPrefix(rest, "= "),
			name == "ri", strings.Contains(" "+rest, " -recurse") && cmdletName(name) == "remove-item":
			return true
		}
	}
	return false
}

// withoutQuotes drops quoted text, and all that follows the start of a heredoc.
func withoutQuotes(source string) string {
	source, _, _ = strings.Cut(source, "<<")
	var b strings.Builder
	for {
		i := strings.IndexAny(source, `'"`)
		if i < 0 {
			return b.String() + source
		}
		b.WriteString(source[:i])
		_, source, _ = strings.Cut(source[i+1:], source[i:i+1])
	}
}
