package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
)

const maxRulebooks = 64

// RulebookSource is an entry of the list in rule.json: NAME, or
// OWNER/REPO#REF/NAME. Either way the file is rules/NAME/rulebook.json.
type RulebookSource struct {
	Spec, Name string
	// Repository and Ref are empty for a local rulebook.
	Repository, Ref string

	line int
}

// ParseRulebookSource splits one entry. Its Name is safe as a directory name.
func ParseRulebookSource(spec string) (RulebookSource, error) {
	source := RulebookSource{Spec: spec, Name: spec}
	if repository, rest, remote := strings.Cut(spec, "#"); remote {
		ref, name := path.Split(rest)
		source.Repository, source.Ref, source.Name = repository, strings.TrimSuffix(ref, "/"), name
		if !strings.ContainsAny(repository, "/:") || source.Ref == "" {
			source.Name = ""
		}
	}
	if !validName(source.Name) {
		return RulebookSource{}, errors.New(quote(spec) + " is neither a rulebook's name nor OWNER/REPO#REF/NAME")
	}
	return source, nil
}

// ListedRulebooks tells a caller which rulebooks to read for a rule.json. Load
// reports what is wrong with the file.
func ListedRulebooks(rules Document) []RulebookSource {
	var r reader
	return r.rulebookSources(r.ruleList(rules)["rules"])
}

func (r *reader) ruleList(doc Document) map[string]*node {
	if !doc.exists() {
		return nil
	}
	root := r.open(doc, "every rulebook and wrapper that it lists")
	fields := r.object(root, "version", "rules", "overrides", "transparent_wrappers")
	r.integer(fields["version"], 1)
	return fields
}

func (r *reader) rulebookSources(list *node) []RulebookSource {
	var sources []RulebookSource
	for _, n := range r.list(list, maxRulebooks) {
		spec := r.text(n)
		source, err := ParseRulebookSource(spec)
		switch {
		case spec == "":
		case err != nil:
			r.note(n.line, err.Error(), "this entry", "correct it")
		case slices.ContainsFunc(sources,
			func(s RulebookSource) bool { return strings.EqualFold(s.Name, source.Name) }):
			r.note(n.line, "the rulebook "+quote(source.Name)+" is listed twice", "the later entry", "remove one")
		default:
			source.line = n.line
			sources = append(sources, source)
		}
	}
	return sources
}

// rulebookLoader loads the rulebooks of one scope.
type rulebookLoader struct {
	reader
	snapshot *Snapshot
	// lost are the rulebooks whose absence has already been explained.
	lost []string
}

func (s *Snapshot) loadCustomRules(scope Scope, origin Origin) {
	l := rulebookLoader{reader: reader{source: cmp.Or(scope.Rules.Name, "rulebooks"), origin: origin}, snapshot: s}
	first := len(s.rulebooks)
	fields := l.ruleList(scope.Rules)
	switch {
	case len(scope.Rulebooks) > maxRulebooks:
		l.note(0, "there are more than 64 rulebooks", "all of them", "merge or remove some")
	case !scope.Rules.exists():
		for _, doc := range scope.Rulebooks {
			l.add(l.read(doc), "")
		}
	case len(fields) > 0 || !l.refused:
		l.addListed(l.rulebookSources(fields["rules"]), scope.Rulebooks)
	}
	for _, n := range l.members(fields["overrides"]) {
		l.override(n)
	}
	for _, n := range l.list(fields["transparent_wrappers"], maxListItems) {
		if program := l.program(n); program != "" && !holds(s.wrappers, program) {
			s.wrappers = append(s.wrappers, setting[string]{program, l.place(n)})
		}
	}
	for _, book := range s.rulebooks[first:] {
		s.activate(book.Rules)
	}
	s.problems = append(s.problems, l.problems...)
}

func (l *rulebookLoader) read(doc Document) *Rulebook {
	if !doc.exists() {
		return nil
	}
	book, problems := parseRulebook(doc, l.origin)
	if dir := directoryOf(doc); book == nil {
		l.lost = append(l.lost, fold(dir))
	} else if dir != "" && !strings.EqualFold(dir, book.Name) {
		problems = append(problems, Problem{
			Source:   doc.Name,
			Cause:    "the rulebook is named " + quote(book.Name) + ", but its directory is " + quote(dir),
			Inactive: "the whole rulebook",
			Repair:   "give both the same name",
		})
		l.lost, book = append(l.lost, fold(dir)), nil
	}
	l.snapshot.problems = append(l.snapshot.problems, problems...)
	return book
}

// directoryOf is NAME for rules/NAME/rulebook.json, and empty for an inline document.
func directoryOf(doc Document) string {
	dir, file := path.Split(strings.ReplaceAll(doc.Name, `\`, "/"))
	if file != "rulebook.json" || path.Base(path.Dir(path.Clean(dir))) != "rules" {
		return ""
	}
	return path.Base(dir)
}

func (l *rulebookLoader) addListed(sources []RulebookSource, docs []Document) {
	listed := func(name string) bool {
		return slices.ContainsFunc(sources, func(s RulebookSource) bool { return strings.EqualFold(s.Name, name) })
	}
	books := map[string][]*Rulebook{}
	for _, doc := range docs {
		// A directory may hold rulebooks that are not in use.
		if dir := directoryOf(doc); dir != "" && !listed(dir) {
			continue
		}
		if book := l.read(doc); book != nil && listed(book.Name) {
			books[fold(book.Name)] = append(books[fold(book.Name)], book)
		} else if book != nil {
			l.note(0, "the rulebook "+quote(book.Name)+` is given, but "rules" does not list it`, "that rulebook",
				"list it, or remove it")
		}
	}
	for _, source := range sources {
		name := fold(source.Name)
		for _, book := range books[name] {
			l.add(book, source.Spec)
		}
		if len(books[name]) == 0 && !slices.Contains(l.lost, name) {
			repair := "create rules/" + source.Name + "/rulebook.json, or remove the entry"
			if source.Repository != "" {
				repair = "run `interlock rule update`"
			}
			l.note(source.line, "the rulebook "+quote(source.Name)+" is missing", "that rulebook", repair)
			l.lost = append(l.lost, name)
		}
	}
}

func (l *rulebookLoader) add(book *Rulebook, spec string) {
	if book == nil {
		return
	}
	s := l.snapshot
	for _, active := range s.rulebooks {
		if strings.EqualFold(active.Name, book.Name) {
			s.problems = append(s.problems, Problem{
				Source:   book.source,
				Cause:    "the name " + quote(book.Name) + " is taken by " + active.Source,
				Inactive: "the whole rulebook",
				Repair:   "rename or remove one of them",
			})
			return
		}
	}
	s.rulebooks = append(s.rulebooks, ActiveRulebook{
		Name:    book.Name,
		Version: book.Version,
		Spec:    spec,
		Place:   Place{Origin: l.origin, Source: book.source},
		Rules:   book.Rules,
	})
}

func (l *rulebookLoader) override(n *node) {
	rule := l.overridden(n)
	if rule == nil {
		return
	}
	if n.token != json.Delim('{') {
		on, ok := l.onOff(n)
		rule.Off = ok && !on
		return
	}
	fields := l.object(n, "reason", "intent")
	l.require(n, fields, "reason")
	rule.Reason = cmp.Or(l.reason(fields["reason"]), rule.Reason)
	rule.Intent = cmp.Or(l.intent(fields["intent"]), rule.Intent)
}

// overridden finds the rule that an override may change.
func (l *rulebookLoader) overridden(n *node) *CustomRule {
	key := strings.TrimPrefix(fold(n.key), customFamily+".")
	name, _, _ := strings.Cut(key, "/")
	if len(l.problems) > maxProblems || slices.Contains(l.lost, name) {
		return nil
	}
	var keys []string
	for _, book := range l.snapshot.rulebooks {
		if !strings.EqualFold(book.Name, name) {
			continue
		}
		if book.Origin == FromMachine && l.origin != FromMachine {
			l.refuse(n, "names a rule of the machine's policy, which only its administrator can change", "remove it")
			return nil
		}
		if book.Origin != l.origin {
			l.refuse(n, "names a rule of the user's, which a project cannot change",
				"remove it, or move it to the user's rule.json")
			return nil
		}
		if rule := findRule(book.Rules, customFamily+"."+key); rule != nil {
			return rule
		}
		for _, rule := range book.Rules {
			keys = append(keys, strings.TrimPrefix(rule.ID, customFamily+"."))
		}
	}
	l.refuse(n, "names no rule of a listed rulebook",
		suggest(key, keys, `write "RULEBOOK/RULE"; built-in rules are overridden in policy.json`))
	return nil
}

func (s *Snapshot) activate(rules []CustomRule) {
	if s.custom == nil {
		s.custom = map[string][]CustomRule{}
	}
	for _, rule := range rules {
		if !rule.Off {
			s.custom[rule.Command] = append(s.custom[rule.Command], rule)
		}
	}
}
