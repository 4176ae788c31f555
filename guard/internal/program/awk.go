package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// isPlainAwk reports whether an awk program only computes and prints. Where its strings and regular
// expressions cannot be told from its code, the test is on the raw text, and a sign in them fails it too.
func isPlainAwk(program string) bool {
	if wordlist.AnyWithin("system getline ENVIRON ARGV ARGC SYMTAB extension", program) ||
		strings.Contains(program, "\\\n") {
		return false
	}
	code, ok := withoutAwkLiterals(program)
	if !ok {
		return printsPlainly(program)
	}
	// No print goes on past a semicolon or a closing brace.
	return allItems(strings.ReplaceAll(code, "}", ";"), ";", printsPlainly)
}

// printsPlainly looks for a pipe or a redirection, which can only follow a print, and for gawk's "@".
func printsPlainly(code string) bool {
	_, tail, _ := strings.Cut(code, "print")
	return !strings.Contains(code, "@") && !strings.Contains(strings.ReplaceAll(tail, "||", ""), "|") &&
		!strings.Contains(strings.ReplaceAll(tail, ">=", ""), ">")
}

// withoutAwkLiterals puts a zero for each string and regular expression. It gives up at a comment, and at a
// slash that may be a division.
func withoutAwkLiterals(program string) (code string, ok bool) {
	kept, last := make([]byte, 0, len(program)), byte(';')
	for i := 0; i < len(program); i++ {
		c := program[i]
		if c == '#' || c == '\\' || c == '/' && strings.IndexByte("({};,!~&|", last) < 0 {
			return "", false
		}
		if c == '"' || c == '/' {
			length := awkLiteralLength(program[i:])
			if length < 0 {
				return "", false
			}
			i, c = i+length-1, '0'
		}
		if kept = append(kept, c); c != ' ' && c != '\t' && c != '\n' {
			last = c
		}
	}
	return string(kept), true
}

// awkLiteralLength is the length of the literal that s starts with, or -1 if awks may differ on its end.
func awkLiteralLength(s string) int {
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		switch {
		case s[i] == s[0]:
			return i + 1
		case s[i] == '\\':
			i++
		case s[i] == '[' && s[0] == '/':
			n := bracketLength(s[i:])
			if n < 0 || strings.ContainsAny(s[i+1:i+n-1], "/[]\n") || s[i+n-2] == '\\' {
				return -1
			}
			i += n - 1
		}
	}
	return -1
}

// readAwkWrites finds the files that `-i inplace` edits, and those that the program prints to by name.
func readAwkWrites(r *reading) {
	if slices.ContainsFunc(r.Values("-i"), func(w facts.Word) bool { return strings.HasPrefix(w.Text, "inplace") }) {
		for _, effect := range r.Effects {
			r.Effects = append(r.Effects, facts.Effect{Access: facts.Write, Path: effect.Path})
		}
	}
	for _, run := range r.Runs {
		endsStatement := func(c rune) bool { return strings.ContainsRune(";{}\n", c) }
		statements := strings.FieldsFuncSeq(run.Words[0].Text, endsStatement)
		for statement := range statements {
			_, printed, _ := strings.Cut(statement, "print")
			target := strings.TrimSpace(printed[strings.LastIndexByte(printed, '>')+1:])
			if file, err := strconv.Unquote(target); err == nil && strings.Contains(printed, ">") {
				r.addEffect(facts.Effect{Access: facts.Write, Path: facts.Lit(file), Maybe: true})
			}
		}
	}
}
