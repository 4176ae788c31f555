package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/protect"
	"github.com/interlock-dev/interlock/internal/redact"
)

// What a decision quotes from a followed file goes to a model, a judge and a log. This file keeps secrets out of it.

func (in *inspection) isSecret(abs string) bool {
	// A policy that lets the agent read a file has not thereby sent it to a judge or a log.
	byDefault, byPolicy := in.context, in.context
	byDefault.Policy, byPolicy.Policy = nil, in.snapshot
	return protect.MayBeSecret(&byDefault, abs) || protect.MayBeSecret(&byPolicy, abs)
}

// excerpt is for text that may have been expanded with the values of a secret file.
func (in *inspection) excerpt(text string) string { return excerpt(in.withoutSecrets(text)) }

// withoutSecrets hides the values in each secret file that was read. A script that loads an env file,
// or a Makefile that includes one, carries them into its commands under any name.
func (in *inspection) withoutSecrets(text string) string {
	if len(in.files.known) == 0 {
		return text
	}
	if in.files.hider == nil {
		in.files.hider = in.newHider()
	}
	return in.files.hider.Replace(text)
}

func (in *inspection) newHider() *strings.Replacer {
	var values []string
	for _, file := range in.files.known {
		if !file.HasText() || !in.isSecret(file.Path) {
			continue
		}
		for line := range strings.Lines(file.Text) {
			values = append(values, secretsIn(line)...)
		}
	}
	// Where one value starts with another, the longer must be tried first.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pairs := make([]string, 0, 2*len(values))
	for _, value := range values {
		pairs = append(pairs, value, redact.Mask)
	}
	return strings.NewReplacer(pairs...)
}

// secretsIn gives the value on a line of a secret file, and its pieces. The shell and make each take quotes,
// escapes and further settings on the line in their own way, and a script may cut a password out of a URL.
func secretsIn(line string) []string {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
		return nil
	}
	if _, value, isSetting := strings.Cut(line, "="); isSetting {
		line = value
	}
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, "\t#")
	line = strings.Trim(line, " \t\"'")
	split := func(separators string) []string {
		return strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(separators, c) })
	}
	const wordEnds = " \t\"'\\$;=#"
	values := append(split(wordEnds), line, strings.ReplaceAll(line, `\`, ""))
	for _, piece := range split(wordEnds + ":/@?&,") {
		// Without a digit, a piece of a URL is mostly a word such as "postgres".
		if strings.ContainsAny(piece, "0123456789") {
			values = append(values, piece)
		}
	}
	// A shorter value, such as "true" or "3000", would hide ordinary words.
	const shortestSecret = 6
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return len(value) < shortestSecret })
}
