package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// maxItems bounds the known items that are put into a template one by one.
const maxItems = 64

var unknownItem = facts.Word{Text: paths.Item, Raw: "{}"}

// feeds follows a program that runs a command for each of many items, and reports whether c is one.
func (r *Reader) feeds(c *facts.Command) bool {
	var template []facts.Word
	if c.Wraps && len(c.Runs) > 0 {
		template = c.Runs[0].Words
	}
	switch {
	case c.Find != nil:
		r.find(c)
	case c.Program == "parallel":
		r.parallel(c, template)
	case c.Program == "xargs" && template != nil:
		r.xargs(c, template)
	case c.Program == "fd" && template != nil:
		r.fd(c, template)
	default:
		return false
	}
	return true
}

// feed reads the command that c runs for its items.
func (r *Reader) feed(c *facts.Command, read func()) {
	r.inChild(c.Called, func() {
		r.feeder, r.stdin, r.derivedText = c, input{}, true
		read()
	})
}

// filled returns the template with an item wherever it has the placeholder.
func (r *Reader) filled(template []facts.Word, placeholder string, item facts.Word) []facts.Word {
	words := slices.Clone(template)
	r.derive(len(words))
	for i, w := range words {
		if n := strings.Count(w.Text, placeholder); n > 0 && r.spendBytes(len(w.Text)+n*len(item.Text)) {
			words[i].Text, words[i].Glob = strings.ReplaceAll(w.Text, placeholder, item.Text), w.Glob || item.Glob
		}
	}
	return words
}

func (r *Reader) xargs(c *facts.Command, template []facts.Word) {
	placeholder, _ := c.Value("-I -J -i")
	if placeholder.Text == "" && c.Has("-i") {
		placeholder.Text = "{}"
	}
	if !slices.ContainsFunc(template, func(w facts.Word) bool { return strings.Contains(w.Text, placeholder.Text) }) {
		// The template never uses the placeholder, so the items are taken to go at its end.
		placeholder.Text = ""
	}
	run := func(items ...facts.Word) {
		if placeholder.Text == "" {
			r.feed(c, func() { r.runInner(c, slices.Concat(template, items), nil) })
			return
		}
		for _, item := range items {
			r.feed(c, func() { r.runInner(c, r.filled(template, placeholder.Text, item), nil) })
		}
	}
	run(unknownItem)
	// What the input seems to be is checked as well, not instead: xargs has its own rules for quotes.
	if items := r.knownItems(c, placeholder.Text != ""); len(items) > 0 && !c.Has("-a") {
		r.capture(func() { run(items...) })
	}
}

func (r *Reader) knownItems(c *facts.Command, byLine bool) []facts.Word {
	var items []facts.Word
	separates := func(c rune) bool { return c == '\n' || !byLine && (c == ' ' || c == '\t') }
	for item := range strings.FieldsFuncSeq(c.Stdin.Text, separates) {
		if len(items) == maxItems || !r.derive(1) {
			break
		}
		items = append(items, facts.Lit(strings.Trim(item, `"' `)))
	}
	return items
}

func (r *Reader) find(c *facts.Command) {
	r.print(paths.Output)
	for _, action := range c.Find.Actions {
		for i := 0; len(action.Body) > 0 && i < len(c.Find.Starts) && !r.stopped(); i++ {
			item := foundBelow(c.Find.Starts[i], action.Names)
			r.feed(c, func() { r.runInner(c, r.filled(action.Body, "{}", item), nil) })
		}
	}
}

// foundBelow stands for any file that find may come across.
func foundBelow(start facts.Word, names []string) facts.Word {
	item := facts.Word{Text: strings.TrimSuffix(start.Text, "/") + "/" + paths.Item, Glob: start.Glob}
	if len(names) == 1 && names[0] != "" {
		item.Text += "/" + paths.Base(names[0])
		item.Glob = item.Glob || paths.HasWildcard(names[0])
	}
	return item
}

func (r *Reader) fd(c *facts.Command, template []facts.Word) {
	start := cmp.Or(c.Operand(1), ".")
	item := facts.Word{Text: start + "/" + paths.Output}
	if strings.Trim(c.Operand(0), ".*") == "" && !c.Has("-e") {
		item = facts.Word{Text: start + "/*", Glob: true}
	}
	r.Unsure()
	r.feed(c, func() { r.runInner(c, r.withItems(template, []facts.Word{item}), nil) })
}

func isSourceSeparator(w facts.Word) bool { return wordlist.Has("::: :::+ :::: ::::+", w.Text) }

func (r *Reader) parallel(c *facts.Command, template []facts.Word) {
	if c.Has("--dry-run") || len(template) == 0 && c.Has("--version --help -V -h --citation") {
		r.print(paths.Output)
		return
	}
	// Hidden options and Perl expressions change the commands in ways that are not followed.
	runsPerl := slices.ContainsFunc(template, func(w facts.Word) bool { return strings.Contains(w.Text, "{=") })
	if options, _ := c.Getenv("PARALLEL"); options.Text != "" || runsPerl || c.Has("--rpl") {
		r.Gap(facts.Gap{Kind: facts.CommandStream, Command: c})
	}
	var sources []facts.Word
	if i := slices.IndexFunc(template, isSourceSeparator); i >= 0 {
		template, sources = template[:i], template[i:]
	}
	if len(template) == 0 && (len(sources) == 0 || sources[0].Text == "::::") {
		r.Gap(facts.Gap{Kind: facts.CommandStream, Command: c})
		return
	}
	if placeholder, ok := c.Value("-I"); ok && placeholder.Text != "" {
		template = r.filled(template, placeholder.Text, facts.Lit("{}"))
	}
	if c.Has("-C --colsep") {
		sources = nil
	}
	remote := c.Has("-S --sshlogin --sshloginfile")
	dir, moves := c.Value("--workdir --wd")
	for _, items := range jobs(sources, len(template) > 0) {
		r.feed(c, func() {
			if remote {
				r.leaveMachine()
			}
			if moves {
				r.moveTo(r.Paths.Abs(r.dir(), r.filled([]facts.Word{dir}, "{}", items[0])[0].Text))
			}
			r.runJob(c, r.withItems(template, items))
		})
	}
}

// runJob gives the words to a shell, as parallel does, where that makes a difference.
func (r *Reader) runJob(c *facts.Command, words []facts.Word) {
	isOperator := func(w facts.Word) bool { return wordlist.Has("; && || | > >>", w.Text) }
	if len(words) == 0 {
		return
	}
	if strings.Contains(words[0].Text, " ") || slices.ContainsFunc(words, isOperator) && words[0].Text != "find" {
		r.childShell(c, joined(words), nil)
		return
	}
	r.runInner(c, words, nil)
}

// jobs gives each item of each source a turn. It does not form every combination.
func jobs(sources []facts.Word, needsItems bool) [][]facts.Word {
	var lists [][]facts.Word
	longest, fromFile := 0, false
	for _, w := range sources {
		switch {
		case isSourceSeparator(w):
			lists, fromFile = append(lists, nil), strings.HasPrefix(w.Text, "::::")
			continue
		case fromFile || w.Dynamic() && !strings.Contains(w.Text, "/"):
			w = unknownItem
		}
		lists[len(lists)-1] = append(lists[len(lists)-1], w)
		longest = max(longest, len(lists[len(lists)-1]))
	}
	if longest == 0 && (needsItems || sources == nil) {
		return [][]facts.Word{{unknownItem}}
	}
	all := make([][]facts.Word, longest)
	for i := range all {
		for _, list := range lists[:min(len(lists), maxItems)] {
			if len(list) > 0 {
				all[i] = append(all[i], list[min(i, len(list)-1)])
			}
		}
		if all[i] == nil {
			all[i] = []facts.Word{unknownItem}
		}
	}
	return all
}

// withItems fills a template of parallel or fd. With no placeholder, the items go last.
func (r *Reader) withItems(template, items []facts.Word) []facts.Word {
	words, found := template, false
	fill := func(placeholder string, item facts.Word) {
		if slices.ContainsFunc(words, func(w facts.Word) bool { return strings.Contains(w.Text, placeholder) }) {
			words, found = r.filled(words, placeholder, item), true
		}
	}
	fill("{}", items[0])
	for i := range max(len(items), 3) {
		fill("{"+strconv.Itoa(i+1)+"}", items[min(i, len(items)-1)])
	}
	for _, derived := range [...]string{"{.}", "{/}", "{//}", "{/.}"} {
		fill(derived, unknownItem)
	}
	if found || !r.derive(len(template)+len(items)) {
		return words
	}
	return slices.Concat(template, items)
}
