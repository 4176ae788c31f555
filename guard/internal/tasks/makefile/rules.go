package makefile

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// rules are what the makefiles say of targets.
type rules struct {
	targets  map[string]*target
	patterns []*patternRule
	// patternScopes hold the variables of the targets that match a pattern.
	patternScopes []patternScope
}

type target struct {
	// rules has one entry, except for a target with "::".
	rules       []rule
	doubleColon bool
	phony       bool
	// variables is nil unless it has some of its own.
	variables *scope
}

type rule struct {
	prerequisites, orderOnly []string
	// deferred are prerequisites that are expanded again, under .SECONDEXPANSION.
	deferred string
	recipe   *recipe
	stem     string
}

type patternRule struct {
	pattern string
	rule
	// inUse keeps a chain of rules from using one twice.
	inUse bool
}

type patternScope struct {
	pattern   string
	variables *scope
}

type recipe struct {
	lines []recipeLine
	// objects counts the compiled files that it was run for.
	objects int
}

type recipeLine struct {
	text string
	at   facts.Place
}

// ruleLine is a rule whose recipe is still being read.
type ruleLine struct {
	targets []string
	// pattern is that of a static pattern rule.
	pattern     string
	doubleColon bool
	rule
}

// readRule is given a line as it was written, and without its comment and continuations.
func (r *reader) readRule(raw, line string) {
	head, command, hasCommand := line, "", false
	semicolon, comment := indexOutside(raw, ';'), indexOutside(raw, '#')
	if semicolon >= 0 && (comment < 0 || semicolon < comment) {
		head, command, hasCommand = joinContinued(raw[:semicolon]), raw[semicolon+1:], true
	}
	var targets, rest string
	if colon := r.indexColon(head); colon >= 0 {
		targets, rest = r.expand(head[:colon]), head[colon+1:]
		if a, ok := cutDefinition(strings.TrimPrefix(rest, ":")); ok && strings.HasSuffix(a.operator, "=") {
			if hasCommand {
				a.value += ";" + joinContinued(command)
			}
			r.assignFor(targets, a)
			return
		}
		rest = r.expand(rest)
	} else {
		head = r.expand(head)
		if colon = r.indexColon(head); colon < 0 {
			if !isBlankOrUnknown(head) {
				r.notUnderstood()
			}
			return
		}
		targets, rest = head[:colon], head[colon+1:]
	}
	if semicolon = indexOutside(rest, ';'); semicolon >= 0 && !hasCommand {
		rest, command, hasCommand = rest[:semicolon], rest[semicolon+1:], true
	}
	r.startRule(targets, rest)
	if hasCommand {
		r.addRecipeLine(command)
	}
}

// indexColon finds the colon of a rule, which that of a drive is not.
func (m *pass) indexColon(text string) int {
	for from := 0; m.spend(len(text) - from); {
		i := indexOutside(text[from:], ':')
		if i < 0 {
			break
		}
		i += from
		if !m.Paths.Windows || i == 0 || i > 1 && !isSpace(text[i-2]) || !strings.HasPrefix(text[i:], ":/") {
			return i
		}
		from = i + 1
	}
	return -1
}

func (r *reader) startRule(targets, rest string) {
	line := &ruleLine{targets: r.names(strings.TrimSuffix(targets, "&"))}
	rest, line.doubleColon = strings.CutPrefix(rest, ":")
	if colon := r.indexColon(rest); colon >= 0 && strings.Contains(rest[:colon], "%") {
		line.pattern, rest = targetName(trimSpace(rest[:colon])), rest[colon+1:]
	}
	if strings.Contains(rest, "$") && r.targets[".SECONDEXPANSION"] != nil {
		line.deferred = rest
	} else {
		line.prerequisites, line.orderOnly = r.splitPrerequisites(rest)
	}
	r.rule = line
	for _, name := range line.targets {
		if name[0] == '.' && !strings.Contains(name, "/") || strings.Contains(name, "%") {
			continue
		}
		if goal, _ := r.find(".DEFAULT_GOAL", r.global); goal != nil && goal.text() == "" {
			goal.parts = []string{name}
		}
		break
	}
}

func (m *pass) splitPrerequisites(text string) (normal, orderOnly []string) {
	before, after, _ := strings.Cut(text, "|")
	return m.names(before), m.names(after)
}

// names splits a list of targets, and expands its wildcards.
func (m *pass) names(text string) []string {
	var names []string
	for word, rest := cutWord(text); word != "" && m.spend(len(word)); word, rest = cutWord(rest) {
		word = targetName(strings.ReplaceAll(word, `\:`, ":"))
		if paths.HasWildcard(word) {
			if matches, _ := m.glob(word); len(matches) > 0 {
				names = append(names, matches...)
				continue
			}
		}
		if word != ".WAIT" {
			names = append(names, asItem(word))
		}
	}
	return names
}

func (r *reader) addRecipeLine(text string) {
	if r.rule.recipe == nil {
		r.rule.recipe = &recipe{}
	}
	r.rule.recipe.lines = append(r.rule.recipe.lines, recipeLine{text: text, at: r.at})
}

func (r *reader) endRule() {
	line := r.rule
	if r.rule = nil; line == nil {
		return
	}
	for _, name := range line.targets {
		if !r.spendTimes(4+len(line.prerequisites)+len(line.orderOnly), itemCost) {
			return
		}
		switch {
		case name == ".PHONY":
			for _, phony := range line.prerequisites {
				r.target(phony).phony = true
			}
		case line.pattern != "":
			stem, _ := match(line.pattern, name)
			if isBlankOrUnknown(name) {
				stem = name
			}
			r.addRule(name, r.forStem(line.rule, "", stem), line.doubleColon)
		case strings.Contains(name, "%"):
			r.addPattern(name, line.rule)
		default:
			r.addSuffixRule(name, line.rule)
			r.addRule(name, line.rule, line.doubleColon)
		}
	}
}

func (m *pass) target(name string) *target {
	t := m.targets[name]
	if t == nil {
		t = &target{}
		m.targets[name] = t
	}
	return t
}

func (m *pass) addRule(name string, added rule, doubleColon bool) {
	t := m.target(name)
	t.doubleColon = t.doubleColon || doubleColon
	// Unknown names look alike, and are not.
	if len(t.rules) == 0 || doubleColon || paths.HasMark(name) {
		added.prerequisites, added.orderOnly = slices.Clip(added.prerequisites), slices.Clip(added.orderOnly)
		t.rules = append(t.rules, added)
		return
	}
	t.rules[0] = m.merge(t.rules[0], added)
}

// merge joins two rules for one target. The prerequisites of the one with the recipe come first.
func (m *pass) merge(old, added rule) rule {
	if added.recipe != nil {
		m.spendTimes(len(old.prerequisites)+len(old.orderOnly), itemCost)
		added.prerequisites, added.orderOnly = slices.Clip(added.prerequisites), slices.Clip(added.orderOnly)
		old, added = added, old
	}
	old.prerequisites = append(old.prerequisites, added.prerequisites...)
	old.orderOnly = append(old.orderOnly, added.orderOnly...)
	if added.deferred != "" && m.spend(len(old.deferred)+len(added.deferred)) {
		old.deferred += " " + added.deferred
	}
	return old
}

// addPattern replaces an earlier rule with the same patterns. One with no recipe only cancels that.
func (m *pass) addPattern(pattern string, added rule) {
	m.spendTimes(len(m.patterns), 1+len(added.prerequisites))
	m.patterns = slices.DeleteFunc(m.patterns, func(p *patternRule) bool {
		return p.pattern == pattern && p.deferred == added.deferred &&
			slices.Equal(p.prerequisites, added.prerequisites)
	})
	if added.recipe != nil {
		m.patterns = append(m.patterns, &patternRule{pattern: pattern, rule: added})
	}
}

// addSuffixRule reads a target such as ".c.o" as "%.o: %.c".
func (m *pass) addSuffixRule(name string, added rule) {
	if name[0] != '.' || added.recipe == nil || len(added.prerequisites) > 0 {
		return
	}
	from, to := name, ""
	if suffix := path.Ext(name); suffix != name {
		from, to = strings.TrimSuffix(name, suffix), suffix
	}
	declared := m.targets[".SUFFIXES"]
	if wordlist.Has(".c .cc .C .cpp .f .F .m .y .l .s .S .o .sh .el .tex .texi", from) ||
		declared != nil && len(declared.rules) > 0 && m.spend(len(declared.rules[0].prerequisites)) &&
			slices.Contains(declared.rules[0].prerequisites, from) {
		added.prerequisites = []string{"%" + from}
		m.addPattern("%"+to, added)
	}
}

// assignFor sets a variable for some targets only.
func (m *pass) assignFor(targets string, a assignment) {
	outer := m.scope
	for _, name := range m.names(targets) {
		m.spend(16 * itemCost)
		m.scope = &scope{names: map[string]*variable{}, outer: m.global}
		if strings.Contains(name, "%") {
			m.patternScopes = append(m.patternScopes, patternScope{pattern: name, variables: m.scope})
		} else if t := m.target(name); t.variables == nil {
			t.variables = m.scope
		} else {
			m.scope = t.variables
		}
		m.assign(m.scope, a)
	}
	m.scope = outer
}
