package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	customFamily = "custom"

	maxNameLength   = 64
	maxReasonLength = 256
	maxTests        = 2048
)

// Rulebook is a named set of custom rules.
type Rulebook struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Rules   []CustomRule   `json:"rules"`
	Tests   []RulebookTest `json:"tests"`

	source string
}

// CustomRule is one rule of a rulebook.
type CustomRule struct {
	// ID is "custom.RULEBOOK/RULE".
	ID      string `json:"id"`
	Command string `json:"command"`
	Reason  string `json:"reason"`
	Intent  Intent `json:"intent"`
	// Off says that rule.json turns the rule off.
	Off bool `json:"off,omitempty"`
	Place

	pattern pattern
}

// RulebookTest is a command, and what its rulebook should make of it.
type RulebookTest struct {
	Command string `json:"command"`
	// Rule is the id of the rule that should block it, or empty if none should.
	Rule string `json:"rule,omitempty"`
	Line int    `json:"line"`
}

// ParseRulebook reads a rulebook of version 1 or 2. The rulebook is nil when a
// problem makes it unusable.
func ParseRulebook(doc Document) (*Rulebook, []Problem) { return parseRulebook(doc, FromUser) }

func parseRulebook(doc Document, origin Origin) (*Rulebook, []Problem) {
	r := reader{source: doc.Name, origin: origin, whole: "the whole rulebook"}
	root := r.open(doc, r.whole)
	if root == nil {
		return nil, r.problems
	}
	top := r.object(root, "rulebook_version", "name", "version", "description", "author", "migrated_from",
		"allowed_commands", "rules", "tests")
	r.require(root, top, "rulebook_version", "name", "version", "allowed_commands", "rules")
	format := r.integer(top["rulebook_version"], 2)
	book := &Rulebook{Name: r.name(top["name"]), Version: r.text(top["version"]), source: doc.Name}
	var commands []string
	for _, n := range r.list(top["allowed_commands"], maxListItems) {
		commands = append(commands, r.program(n))
	}
	if r.refused {
		return nil, r.problems
	}
	for _, n := range r.list(top["rules"], maxListItems) {
		rule := r.customRule(n, book, format)
		if rule.Command != "" && !slices.Contains(commands, rule.Command) {
			r.refuse(n, "has a rule for "+quote(rule.Command)+", which allowed_commands does not list", "add it there")
		}
		book.Rules = append(book.Rules, rule)
	}
	for _, n := range r.list(top["tests"], maxTests) {
		book.Tests = append(book.Tests, r.rulebookTest(n, book))
	}
	if r.refused {
		return nil, r.problems
	}
	return book, r.problems
}

func (r *reader) customRule(n *node, book *Rulebook, format int) CustomRule {
	keys := []string{"name", "command", "reason", "intent", "description", "match", "subcommand", "block_args"}
	fields := r.object(n, keys...)
	r.require(n, fields, "name", "command", "reason")
	name := r.name(fields["name"])
	rule := CustomRule{
		ID:      customID(book.Name, name),
		Command: r.program(fields["command"]),
		Reason:  r.reason(fields["reason"]),
		Intent:  cmp.Or(r.intent(fields["intent"]), ManualOnly),
		Place:   r.place(n),
	}
	if name != "" && findRule(book.Rules, rule.ID) != nil {
		r.refuse(fields["name"], "repeats "+quote(name), "give each rule a name of its own")
	}
	if format == 1 {
		rule.pattern = r.loosePattern(n, fields)
	} else {
		rule.pattern = r.exactPattern(n, fields)
	}
	return rule
}

func (r *reader) loosePattern(n *node, fields map[string]*node) pattern {
	if match := fields["match"]; match != nil {
		r.refuse(match, "needs rulebook_version 2", "raise the version, or use subcommand and block_args")
	}
	r.require(n, fields, "block_args")
	p := pattern{loose: true, anyArgs: r.tokens(fields["block_args"])}
	if subcommand := r.text(fields["subcommand"]); subcommand != "" {
		p.path = []string{subcommand}
	}
	return p
}

func (r *reader) exactPattern(n *node, fields map[string]*node) pattern {
	if old := cmp.Or(fields["subcommand"], fields["block_args"]); old != nil {
		r.refuse(old, "belongs to rulebook_version 1", "use match.command_path and match.any_args")
	}
	if r.require(n, fields, "match"); fields["match"] == nil {
		return pattern{}
	}
	match := r.object(fields["match"], "command_path", "any_args", "exclude_args")
	r.require(fields["match"], match, "command_path")
	return pattern{
		path:        r.tokens(match["command_path"]),
		anyArgs:     r.tokens(match["any_args"]),
		excludeArgs: r.tokens(match["exclude_args"]),
	}
}

func (r *reader) rulebookTest(n *node, book *Rulebook) RulebookTest {
	fields := r.object(n, "command", "expect", "rule", "description")
	r.require(n, fields, "command", "expect")
	test := RulebookTest{Command: r.text(fields["command"]), Line: n.line}
	if r.choice(fields["expect"], "blocked", "allowed") != "blocked" {
		return test
	}
	r.require(n, fields, "rule")
	name := r.text(fields["rule"])
	if rule := findRule(book.Rules, customID(book.Name, name)); rule != nil {
		test.Rule = rule.ID
	} else if name != "" {
		r.refuse(fields["rule"], "names "+quote(name)+", which is not a rule of this rulebook", "correct the name")
	}
	return test
}

// RunTests lists the rulebook's tests that fail. judge gives the id of the rule
// that stops a command, if any, under a policy that holds only this rulebook.
func (b *Rulebook) RunTests(judge func(command string, only *Snapshot) (rule string)) []Problem {
	off := protection{enabled: setting[bool]{false, Place{Origin: FromUser}}}
	only := &Snapshot{commands: off, secrets: off}
	only.activate(b.Rules)
	outcome := func(rule string) string {
		if rule == "" {
			return "allowed"
		}
		return "blocked by " + rule
	}
	var failures []Problem
	for _, test := range b.Tests {
		got := judge(test.Command, only)
		if !strings.HasPrefix(got, customFamily+".") {
			got = ""
		}
		if got != test.Rule {
			cause := quote(test.Command) + " should be " + outcome(test.Rule) + ", but is " + outcome(got)
			failures = append(failures, Problem{
				Source:   b.source,
				Line:     test.Line,
				Cause:    cause,
				Inactive: "the whole rulebook",
				Repair:   "correct the rule or the test",
			})
		}
	}
	return failures
}

func customID(book, rule string) string { return customFamily + "." + book + "/" + rule }

func findRule(rules []CustomRule, id string) *CustomRule {
	for i := range rules {
		if len(rules[i].ID) == len(id) && strings.EqualFold(rules[i].ID, id) {
			return &rules[i]
		}
	}
	return nil
}

func (r *reader) tokens(n *node) []string {
	var tokens []string
	for _, item := range r.list(n, maxListItems) {
		tokens = append(tokens, r.text(item))
	}
	if n != nil && len(tokens) == 0 && !r.refused {
		r.refuse(n, "is empty", "list at least one word")
	}
	return tokens
}

func (r *reader) name(n *node) string {
	name := r.text(n)
	if name != "" && !validName(name) {
		r.refuse(n, "cannot be "+quote(name), "use a letter and then letters, digits, _ or -, 64 at most")
		return ""
	}
	return name
}

func (r *reader) program(n *node) string { return strings.ToLower(r.name(n)) }

func validName(name string) bool {
	for i, c := range []byte(name) {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || strings.IndexByte("0123456789_-", c) < 0) {
			return false
		}
	}
	return name != "" && len(name) <= maxNameLength
}

func (r *reader) reason(n *node) string {
	reason := r.text(n)
	if utf8.RuneCountInString(reason) > maxReasonLength {
		r.refuse(n, "is longer than 256 characters", "shorten it")
		return ""
	}
	return reason
}

func (r *reader) intent(n *node) Intent {
	return Intent(r.choice(n, string(HardStop), string(UseAlternative), string(ScopeDown), string(ManualOnly),
		string(StopAndExplain)))
}
