package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
)

func (r *reading) addRun(run facts.Run) {
	r.Runs = append(r.Runs, run)
	r.RunsRemotely = r.RunsRemotely || r.row.Remote
}

// applyInner records the command that the program runs, and takes its words out of Args.
func (r *reading) applyInner() {
	if r.inner.Is == 0 {
		if r.row.OpensShell && len(r.Runs) == 0 {
			r.openShell()
		}
		return
	}
	words := r.words[r.innerAt:]
	r.Wraps, r.Args = true, r.words[:r.innerAt:r.innerAt]
	r.checkValue(Command, words[0].Text, r.inner.OneOf, r.inner.Accepts)
	if r.row.RunsPackages {
		words = withoutVersion(words)
	}
	if r.inner.Is == ShellLine || len(words) == 1 && !r.inner.Exact && strings.Contains(words[0].Text, " ") {
		r.Routine = false
		language := facts.ShellSource
		if r.Interprets == facts.PowerShellSource || r.Interprets == facts.CmdSource {
			language = r.Interprets
		}
		r.addRun(facts.Run{Kind: facts.RunSource, Language: language, Words: joined(words)})
		return
	}
	r.addRun(facts.Run{Words: words, Env: r.env})
}

func (r *reading) openShell() {
	r.Routine = false
	r.addRun(facts.Run{Words: []facts.Word{facts.Lit("sh")}, NeedsInput: true})
}

func joined(words []facts.Word) []facts.Word { return []facts.Word{{Text: facts.Join(words, " ")}} }

// withoutVersion turns the package "prisma@6" into its program.
func withoutVersion(words []facts.Word) []facts.Word {
	if at := strings.LastIndexByte(words[0].Text, '@'); at > 0 {
		words = slices.Clone(words)
		words[0].Text = words[0].Text[:at]
	}
	return words
}

// quoted gives shell source that stands for exactly these words.
func quoted(words []facts.Word) string {
	var source strings.Builder
	for _, w := range words {
		source.WriteString(" " + facts.Quote(w.Text))
	}
	return source.String()
}

// collectUnknown puts the unknown words in their order. After an unknown
// option no operand is surely in its place, so all of them are unknown too.
func (r *reading) collectUnknown() {
	if r.unknownOption {
		for _, o := range slices.Concat(r.earlier, r.operands) {
			r.unknown = append(r.unknown, o.placedWord)
		}
		// A command whose program has a row accounts for its own words, unless it seems to run on another machine,
		// where this machine's files are not looked for.
		doubtful := r.inner.Is != 0 &&
			(r.row.Remote || lookup(facts.ProgramName(r.words[r.innerAt].Text)).row == &unknownProgram)
		for i := r.innerAt; doubtful && i < len(r.words); i++ {
			r.unknown = append(r.unknown, placedWord{r.words[i], i})
		}
		r.RunsIsolated = false
	}
	if len(r.unknown) == 0 {
		return
	}
	slices.SortStableFunc(r.unknown, func(a, b placedWord) int { return cmp.Compare(a.at, b.at) })
	r.unknown = slices.Compact(r.unknown)
	r.Unknown = make([]facts.Word, len(r.unknown))
	for i, w := range r.unknown {
		r.Unknown[i] = w.Word
	}
}

// deepestGuess keeps a long line of program names from running into the limit on wrappers.
const deepestGuess = 3

// guessCommands looks among the words that no row accounts for, for a command that the program may run.
func (r *reading) guessCommands() {
	if !r.Unaccounted || r.Guessed && len(r.Via) >= deepestGuess {
		return
	}
	starts := make([]int, 0, 3)
	if i := slices.IndexFunc(r.unknown, func(w placedWord) bool { return isDistinctive(w.Text) }); i >= 0 {
		starts = append(starts, r.unknown[i].at)
	}
	afterDashDash := func(w placedWord) bool { return w.at > 0 && r.words[w.at-1].Text == "--" }
	if i := slices.IndexFunc(r.unknown, afterDashDash); i >= 0 && !looksLikeOption(r.unknown[i].Text) {
		starts = append(starts, r.unknown[i].at)
	}
	if shifted, ok := r.commandIfValuesWereTaken(); ok {
		starts = append(starts, shifted)
	}
	for i, at := range starts {
		if at < len(r.words)-1 && !slices.Contains(starts[:i], at) && (r.inner.Is == 0 || at != r.innerAt) {
			r.addRun(facts.Run{Words: r.words[at:], Guessed: true})
		}
	}
}

// commandIfValuesWereTaken gives the start of a wrapper's command if its unlisted options have values.
func (r *reading) commandIfValuesWereTaken() (at int, ok bool) {
	if r.inner.Is == 0 || !r.unknownOption || isDistinctive(r.words[r.innerAt].Text) {
		return 0, false
	}
	at = r.innerAt
	for _, o := range r.operands {
		if o.mayBeValue {
			at++
		}
	}
	if last := &r.Options[len(r.Options)-1]; last.ValueGuessed && last.Value == r.words[r.innerAt] {
		at++
	}
	for at < len(r.words) && looksLikeOption(r.words[at].Text) {
		at++
	}
	return at, true
}

// isDistinctive reports whether a word is likely to be a program, wherever it stands.
func isDistinctive(text string) bool {
	if text == "" || text[0] == '-' || strings.Contains(text, " ") {
		return false
	}
	dir := text[:strings.LastIndexByte(text, '/')+1]
	mayHoldPrograms := dir == "" || dir == "./" || dir[0] == '/' || strings.HasSuffix(dir, "bin/")
	return mayHoldPrograms && lookup(facts.ProgramName(text)).row.Distinctive
}

// maxCandidates bounds the ordinary words that are tried as the command of a declared wrapper.
const maxCandidates = 4

// DeclaredRuns gives what a program may run if a policy declares it a wrapper: a command from each of its first
// operands, up to the first that is surely a program. isProgram names further such programs.
func DeclaredRuns(words []facts.Word, isProgram func(name string) bool) []facts.Run {
	var runs []facts.Run
	for i, w := range words {
		if looksLikeOption(w.Text) {
			continue
		}
		sure := isDistinctive(w.Text) || isProgram(facts.ProgramName(w.Text))
		if sure || len(runs) < maxCandidates {
			runs = append(runs, facts.Run{Words: words[i:]})
		}
		if sure {
			break
		}
	}
	return runs
}

// Interprets returns the language of the shell or interpreter with this facts.ProgramName, or "".
func Interprets(called string) facts.Language { return lookup(called).row.Interprets }
