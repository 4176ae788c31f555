package policy_test

import (
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

const exactBook = `{"rulebook_version": 2, "name": "ops", "version": "1.0.0", "allowed_commands": ["aws", "mailctl"],
"rules": [
 {"name": "no-purge", "command": "mailctl", "reason": "Mail is lost.", "match": {"command_path": ["queue", "purge"], "any_args": ["-a"], "exclude_args": ["--plan"]}},
 {"name": "no-stop", "command": "aws", "reason": "It is live.", "intent": "hard_stop", "match": {"command_path": ["ec2", "stop-instances"]}}],
"tests": [{"command": "mailctl queue purge -a", "expect": "blocked", "rule": "no-purge"}, {"command": "mailctl queue list", "expect": "allowed"}]}`

const looseBook = `{"rulebook_version": 1, "name": "old", "version": "1", "allowed_commands": ["git", "npm"], "rules": [
 {"name": "add-all", "command": "git", "subcommand": "add", "block_args": ["-A", "."], "reason": "Name the files."},
 {"name": "global", "command": "npm", "block_args": ["--global"], "reason": "Install locally."}]}`

func shelf(list string, books ...string) policy.Scope {
	scope := policy.Scope{Rules: doc("rule.json", list)}
	for _, book := range books {
		scope.Rulebooks = append(scope.Rulebooks, doc("inline", book))
	}
	return scope
}

func matched(command string, s *policy.Snapshot) string {
	words := strings.Fields(command)
	rule, _ := s.MatchCustom(words[0], words[1:])
	return rule.ID
}

func TestMatchCustom(t *testing.T) {
	s := policy.Load(policy.Sources{User: shelf("", exactBook, looseBook)})
	equal(t, "problems", s.Problems(), nil)
	for command, want := range map[string]string{
		"mailctl -v queue purge -a":             "custom.ops/no-purge",
		"mailctl queue purge -a --plan":         "",
		"mailctl queue purge -av":               "",
		"mailctl show queue purge -a":           "",
		"aws --profile live ec2 stop-instances": "custom.ops/no-stop",
		"aws ec2":                               "",
		"git add -vA":                           "custom.old/add-all",
		"git -C add status .":                   "",
		"git -C web --no-pager add .":           "custom.old/add-all",
		"git --new-option value add .":          "custom.old/add-all",
		"git log add .":                         "",
		"npm i --global x":                      "custom.old/global",
		"npm i --global-style":                  "",
	} {
		equal(t, command, matched(command, s), want)
	}
}

func TestRuleList(t *testing.T) {
	s := policy.Load(policy.Sources{User: shelf(`{"version": 1, "rules": ["old", "team/rules#release/2/ops"], "transparent_wrappers": ["RTK"],
		"overrides": {"old/global": "off", "ops/no-stop": {"reason": "Ask Ops.", "intent": "scope_down"}}}`, exactBook, looseBook)})
	equal(t, "problems", s.Problems(), nil)
	equal(t, "off", matched("npm i --global x", s), "")
	rule, _ := s.MatchCustom("aws", []string{"ec2", "stop-instances"})
	equal(t, "override", rule.Reason+string(rule.Intent), "Ask Ops.scope_down")
	equal(t, "wrapper", s.TransparentWrapper("rtk"), true)
	equal(t, "order", s.Report().Rulebooks[0].Name, "old")
}

func TestProjectCannotTouchUserRules(t *testing.T) {
	for want, project := range map[string]policy.Scope{
		"cannot change": shelf(`{"overrides": {"ops/no-purge": "off"}}`),
		"is taken":      shelf("", strings.Replace(looseBook, `"old"`, `"Ops"`, 1)),
	} {
		s := policy.Load(policy.Sources{User: shelf("", exactBook), Project: project})
		oneProblem(t, s.Problems(), want)
		equal(t, want, matched("mailctl queue purge -a", s), "custom.ops/no-purge")
	}
}

func TestRuleListProblems(t *testing.T) {
	onDisk := func(list, dir, book string) policy.Scope {
		scope := shelf(list)
		scope.Rulebooks = []policy.Document{doc("/p/rules/"+dir+"/rulebook.json", book)}
		return scope
	}
	for want, scope := range map[string]policy.Scope{
		"rules/ops/rulebook.json": shelf(`{"rules": ["ops"], "overrides": {"ops/no-purge": "off"}}`),
		"rule update":             shelf(`{"rules": ["a/b#main/ops"]}`),
		"neither":                 shelf(`{"rules": ["../ops"]}`),
		"listed twice":            shelf(`{"rules": ["ops", "ops"]}`, exactBook),
		"does not list it":        shelf(`{}`, exactBook),
		"every rulebook":          shelf(`{"rules": ["ops"]`, exactBook),
		`write "ops/no-purge"`:    shelf(`{"rules": ["ops"], "overrides": {"ops/no_purge": "off"}}`, exactBook),
		"ends too early":          onDisk(`{"rules": ["ops"]}`, "ops", "{"),
		"its directory":           onDisk(`{"rules": ["dev"]}`, "dev", exactBook),
	} {
		t.Run(want, func(t *testing.T) { oneProblem(t, policy.Load(policy.Sources{User: scope}).Problems(), want) })
	}
	equal(t, "an unused rulebook", policy.Load(policy.Sources{User: onDisk("{}", "ops", "{")}).Problems(), nil)
}

func TestBadRulebookDropsOnlyItself(t *testing.T) {
	for want, edit := range map[string][2]string{
		"1 to 2":                {`"rulebook_version": 2`, `"rulebook_version": 3`},
		"allowed_commands":      {`["aws", "mailctl"]`, `["mailctl"]`},
		"repeats":               {`"no-stop"`, `"No-Purge"`},
		"256":                   {"It is live.", strings.Repeat("é", 257)},
		`lacks the key "reason`: {`"reason": "It is live.",`, ""},
		"rulebook_version 1":    {`"intent": "hard_stop"`, `"block_args": ["x"]`},
		"is empty":              {`["-a"]`, `[]`},
		"not a rule":            {`"rule": "no-purge"`, `"rule": "purge"`},
	} {
		t.Run(want, func(t *testing.T) {
			s := policy.Load(policy.Sources{
				User: shelf("", strings.Replace(exactBook, edit[0], edit[1], 1), looseBook),
			})
			oneProblem(t, s.Problems(), want, "the whole rulebook")
			equal(t, "active", []bool{s.HasCustomRules("mailctl"), s.HasCustomRules("git")}, []bool{false, true})
		})
	}
}

func TestMisspeltKeyKeepsTheRulebook(t *testing.T) {
	s := policy.Load(policy.Sources{User: shelf("", strings.Replace(exactBook, "exclude_args", "exclude_arg", 1))})
	oneProblem(t, s.Problems(), "inline:3", `write "exclude_args"`)
	equal(t, "active", s.HasCustomRules("mailctl"), true)
}

func TestRunTests(t *testing.T) {
	book, _ := policy.ParseRulebook(doc("b", exactBook))
	equal(t, "failures", book.RunTests(matched), nil)
	book, _ = policy.ParseRulebook(doc("b", strings.Replace(exactBook, `["-a"]`, `["--all"]`, 1)))
	oneProblem(t, book.RunTests(matched), "b:5", "should be blocked by custom.ops/no-purge, but is allowed")
}
