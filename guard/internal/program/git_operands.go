package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

func isBranchName(text string) bool {
	return !looksLikeOption(text) && !paths.HasWildcard(text)
}

// isRemoteName rules out an address and a path, so that what is left is a remote of the repository.
func isRemoteName(text string) bool { return isSpelledWith(text, "-") }

// isFetchedRef rules out a refspec that forces an update or names a ref to write.
func isFetchedRef(text string) bool {
	return isSpelledWith(text, "-./") && text[0] != '.' && text[0] != '/'
}

func isStashName(text string) bool { return strings.HasPrefix(text, "stash@{") }

// applyPathspec reads "HEAD~1", "main...topic", "HEAD:src/a.go", ":(top)a.go", "1,9:a.go" and plain paths.
// Given a path outside the repository, git diff compares plain files.
func (r *reading) applyPathspec(access facts.Access, w facts.Word) {
	for _, suffix := range [...]string{"@{u}", "@{upstream}", "@{push}"} {
		// These braces belong to a revision, and no shell expands them.
		w.Text = strings.Replace(w.Text, suffix+"..", "@..", 1)
		w.Text = strings.Replace(w.Text, ".."+suffix, "..@", 1)
	}
	typed := w.Text
	if strings.Contains(typed, ":") && !paths.IsAbs(typed) {
		r.routineIf(!strings.Contains(typed, "../"))
		w.Text = strings.TrimLeft(typed[strings.LastIndexAny(typed, ":)")+1:], "!^")
		if w.Text == "" {
			return
		}
	}
	if strings.HasPrefix(typed, ":!") || strings.HasPrefix(typed, ":^") || strings.HasPrefix(typed, ":(exclude") {
		access = facts.Query
	}
	r.addEffect(facts.Effect{Access: access, Path: w, Maybe: true})
}

func listsTrackedFiles(r *reading) {
	if r.Subcommand != "ls-files" || r.GlobalOptions > 0 {
		return
	}
	r.Lists = []facts.Word{facts.Lit(".")}
	for _, o := range r.operands {
		r.Lists = append(r.Lists, o.Word)
	}
}

// listsOrMakesRef tells the two routine uses of git branch and git tag from each other.
func listsOrMakesRef(r *reading, mayMake bool) {
	const filters = "-l --contains --no-contains --merged --no-merged --points-at"
	if len(r.operands) == 0 || r.Has(filters) {
		return
	}
	r.routineIf(mayMake && len(r.operands) <= len(branchAndStart) &&
		!slices.ContainsFunc(r.operands, func(o operand) bool { return !isBranchName(o.Text) }))
	r.addImplied(facts.Build)
}

// readCheckout takes an operand for a branch only where it can be nothing else.
func readCheckout(r *reading) {
	switch {
	case r.DashDash >= 0:
		before := len(r.operands) - (len(r.Operands) - r.DashDash)
		r.putsBack(r.operands[max(before, 0):])
	case r.Has("-b -B --orphan"):
		r.routineIf(len(r.operands) == 0 || len(r.operands) == 1 && isBranchName(r.operands[0].Text))
	case len(r.operands) != 1 || !wordlist.Has("main master develop -", r.operands[0].Text):
		r.putsBack(r.operands)
	}
}

// putsBack records that git may replace these paths with an earlier version.
func (r *reading) putsBack(operands []operand) {
	r.Routine = false
	for _, o := range operands {
		r.apply(AnyPath, o.placedWord)
		r.applyPathspec(facts.WriteInto, o.Word)
	}
}

// readGitSettings lists what the call itself configures, and follows an alias that it defines.
func readGitSettings(r *reading) {
	if len(r.Env)+len(r.Exported)+r.GlobalOptions == 0 {
		return
	}
	r.Settings = settingsFromVariables(r.Command)
	for _, o := range r.Global().Options {
		key, value, _ := strings.Cut(o.Value.Text, "=")
		if o.Name == "--config-env" {
			value = valueOf(r.Command, value)
		}
		if o.Name == "-c" || o.Name == "--config-env" {
			r.Settings = append(r.Settings, facts.Setting{Key: strings.ToLower(key), Value: value})
		}
	}
	alias, ok := r.Setting("alias." + r.Subcommand)
	if !ok || strings.HasPrefix(alias, "!") || strings.HasPrefix(alias+" ", r.Subcommand+" ") {
		return
	}
	at := slices.Index(r.words, r.Operands[r.GlobalOperands].Word)
	source := "git" + quoted(r.words[:at]) + " " + alias + quoted(r.words[at+1:])
	r.Routine = false
	r.addRun(facts.Run{Kind: facts.RunSource, Language: facts.ShellSource, Words: []facts.Word{{Text: source}}})
}

func valueOf(c *facts.Command, variable string) string {
	if value, ok := c.Getenv(variable); ok {
		return value.Text
	}
	return paths.Variable
}

func settingsFromVariables(c *facts.Command) []facts.Setting {
	var settings []facts.Setting
	if _, ok := c.Getenv("GIT_CONFIG_COUNT"); ok {
		const maxSettings = 64
		for i := range maxSettings {
			key, ok := c.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
			if !ok {
				break
			}
			value := valueOf(c, "GIT_CONFIG_VALUE_"+strconv.Itoa(i))
			settings = append(settings, facts.Setting{Key: strings.ToLower(key.Text), Value: value})
		}
	}
	if parameters, ok := c.Getenv("GIT_CONFIG_PARAMETERS"); ok {
		// Git writes each as 'key=value' or as 'key'='value'.
		for entry := range strings.SplitSeq(parameters.Text, "' '") {
			key, value, _ := strings.Cut(strings.ReplaceAll(entry, "'", ""), "=")
			settings = append(settings, facts.Setting{Key: strings.ToLower(strings.TrimSpace(key)), Value: value})
		}
	}
	return settings
}
