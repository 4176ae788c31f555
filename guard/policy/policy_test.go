package policy_test

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

func doc(name, text string) policy.Document {
	if text == "" {
		return policy.Document{Name: name}
	}
	return policy.Document{Name: name, Data: []byte(text)}
}

func load(user, project string) *policy.Snapshot {
	return policy.Load(policy.Sources{
		User:    policy.Scope{Policy: doc("user.json", user)},
		Project: policy.Scope{Policy: doc("project.json", project)},
		Home:    "/home/ada",
	})
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func oneProblem(t *testing.T, problems []policy.Problem, parts ...string) {
	t.Helper()
	if len(problems) != 1 {
		t.Fatalf("want one problem, got %v", problems)
	}
	for _, part := range parts {
		if !strings.Contains(problems[0].String(), part) {
			t.Errorf("%q does not say %q", problems[0], part)
		}
	}
}

const everyField = `{
"$schema": "policy.schema.json",
"version": 1,
"safety": {"level": "strict", "overrides": {"paranoid_rm": true}},
"workflow": {"worktree_mode": true},
"destructive_command_protection": {"enabled": true, "overrides": {"git.stash-drop": "off"}, "allow_paths": ["~/tmp/"]},
"secret_protection": {"overrides": {"secret.ext.pem": "off"}, "deny_paths": ["./billing"], "allow_paths": ["$HOME/demo/.env"]},
"audit": {"retention_days": 7}
}`

func TestEveryField(t *testing.T) {
	s := load(everyField, "")
	equal(t, "problems", s.Problems(), nil)
	equal(t, "safety", s.Safety("", nil), policy.Safety{
		Level:        policy.Custom,
		FailClosed:   true,
		ParanoidRM:   true,
		WorktreeMode: true,
	})
	equal(t, "stash-drop", s.CommandRuleOn("git.stash-drop", true), false)
	equal(t, "reset-hard", s.CommandRuleOn("git.reset-hard", true), true)
	equal(t, "pem", s.SecretRuleOn("secret.ext.pem", true), false)
	equal(t, "paths", slices.Concat(s.DeleteAllowPaths(), s.SecretDenyPaths(), s.SecretAllowPaths()),
		[]string{"~/tmp", "billing", "~/demo/.env"})
	equal(t, "retention", s.RetentionDays(), 7)
	equal(t, "first field", s.Report().Fields[0], policy.Field{
		Name:  "safety.level",
		Value: "strict",
		Place: policy.Place{Origin: policy.FromUser, Source: "user.json", Line: 4},
	})
}

func TestNilIsTheDefault(t *testing.T) {
	var s *policy.Snapshot
	equal(t, "report", s.Report(), load("{}", "").Report())
	equal(t, "safety", s.Safety("", nil), policy.Safety{Level: policy.Standard})
	equal(t, "on", []bool{
		s.CommandRuleOn("a.b", true), s.SecretRuleOn("a.b", true), s.SecretsProtected(),
	}, []bool{true, true, true})
	if out, err := json.Marshal(s.Report()); err != nil || strings.Contains(string(out), "null") {
		t.Errorf("report is %s, %v", out, err)
	}
}

func TestSavedAnotherWay(t *testing.T) {
	want := load(everyField, "").Report()
	for name, text := range map[string]string{
		"BOM":         "\uFEFF" + everyField,
		"CRLF":        strings.ReplaceAll(everyField, "\n", "\r\n"),
		"blank lines": everyField + "\n\n",
		"letter case": strings.NewReplacer("strict", "STRICT", "safety", "Safety", "off", "Off", "git.",
			"Git.").Replace(everyField),
		"YAML's off":  strings.ReplaceAll(everyField, `"off"`, "false"),
		"backslashes": strings.ReplaceAll(everyField, "~/tmp/", `~\\tmp`),
		"7.0":         strings.ReplaceAll(everyField, ": 7", ": 7.0"),
	} {
		equal(t, name, load(text, "").Report(), want)
	}
}

func TestProblemsNameTheirCause(t *testing.T) {
	paths := func(section, list, path string) string {
		return `{"` + section + `":{"` + list + `":["` + path + `"]}}`
	}
	for text, want := range map[string][]string{
		" \n":                                  {"empty"},
		"\xff\xfe{\x00}\x00":                   {"UTF-16", "save it as UTF-8"},
		"{\n// note\n}":                        {"user.json:2", "comments"},
		"{\"version\": 1,\n}":                  {"user.json:1", "comma"},
		"{“version”: 1}":                       {"straight"},
		"{\u00a0}":                             {"U+00A0"},
		"{\n\"safety\": {":                     {"user.json:2", "ends too early"},
		`{"a": "C:\Users"}`:                    {"backslash"},
		"[]":                                   {"not a JSON object"},
		`{"version": 2}`:                       {"must be 1"},
		"{\n\n\"safetty\": {}}":                {"user.json:3", `write "safety"`},
		`{"safety":{"level":"strikt"}}`:        {"safety.level", `write "strict"`},
		`{"safety":"strict"}`:                  {"not an object"},
		`{"workflow":{"worktree_mode":"yes"}}`: {"not a boolean"},
		`{"audit":{"retention_days":366}}`:     {"1 to 365"},
		"{\"audit\":{},\n\"Audit\":{}}":        {"again on line 2"},
		`{"\u001b[2J": 1}`:                     {`\x1b[2J`},
		`{"secret_protection":{"overrides":{"git.rm-force":"off"}}}`:      {"destructive_command_protection.overrides"},
		`{"secret_protection":{"overrides":{"ops/no-uninstall":"off"}}}`:  {"rule.json"},
		paths("destructive_command_protection", "allow_paths", "build"):   {"relative"},
		paths("destructive_command_protection", "allow_paths", "/home/"):  {"home directory"},
		paths("destructive_command_protection", "allow_paths", "~/a/.."):  {"home directory"},
		paths("destructive_command_protection", "allow_paths", "~/../x"):  {"leads out"},
		paths("secret_protection", "deny_paths", "/"):                     {"home directory"},
		paths("secret_protection", "allow_paths", "*.pem"):                {"pattern"},
		paths("secret_protection", "allow_paths", "/home/ada/.interlock"): {"own configuration"},
		`{"a":` + strings.Repeat("[", 40) + strings.Repeat("]", 40) + "}": {"nested"},
		"{}" + strings.Repeat(" ", policy.MaxDocumentBytes):               {"1 MiB"},
	} {
		t.Run(want[0], func(t *testing.T) {
			s := load(text, "")
			oneProblem(t, s.Problems(), want...)
			equal(t, "state", s.State(), policy.Degraded)
			equal(t, "paths", slices.Concat(s.DeleteAllowPaths(), s.SecretAllowPaths(), s.SecretDenyPaths()), nil)
		})
	}
}

func TestUnreadableFile(t *testing.T) {
	s := policy.Load(policy.Sources{
		User: policy.Scope{Policy: policy.Document{Name: "p", Err: errors.New("permission denied")}},
	})
	oneProblem(t, s.Problems(), "permission denied")
}

func TestBadFieldKeepsTheRest(t *testing.T) {
	s := load(`{"safety":{"level":"strict"},"audit":{"retention_days":0}}`,
		`{"safety":{"level":"lax"},"audit":{"retention_days":1}}`)
	equal(t, "problems", len(s.Problems()), 3)
	equal(t, "level", s.Safety("", nil).Level, policy.Strict)
	equal(t, "retention", s.RetentionDays(), 30)
}

const relaxing = `{
"safety": {"level": "standard", "overrides": {"fail_closed": false}},
"workflow": {"worktree_mode": true},
"destructive_command_protection": {"enabled": false, "overrides": {"git": "off", "rm.x": "off"}, "allow_paths": ["/srv"]},
"secret_protection": {"enabled": false, "overrides": {"secret.ext.pem": "off"}, "allow_paths": [".env"], "deny_paths": ["hr"]}
}`

func TestProjectRelaxes(t *testing.T) {
	s := load(`{"safety":{"level":"strict"}}`, relaxing)
	equal(t, "state", s.State(), policy.Ready)
	equal(t, "relaxations", len(s.Relaxations()), 10)
	equal(t, "first", s.Relaxations()[0].String(),
		`project.json:2: the project changes "safety.level" from strict to standard`)
	equal(t, "level", s.Safety("", nil).Level, policy.Standard)
	equal(t, "a project that repeats the user", load(relaxing, relaxing).Relaxations(), nil)
}

func TestTightenOnly(t *testing.T) {
	for name, user := range map[string]string{
		"asked for":        `{"project_policy":{"tighten_only":true}}`,
		"asked for, badly": `{"project_policy":{"tighten_only":"true"}}`,
		"user's file lost": `{"project_policy":{"tighten_only":true},}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := load(user, relaxing)
			equal(t, "safety", s.Safety(policy.Strict, nil), policy.Safety{Level: policy.Strict, FailClosed: true})
			equal(t, "on", []bool{
				s.CommandRuleOn("git.a", true), s.CommandRuleOn("rm.x", true), s.SecretRuleOn("secret.ext.pem", true),
			}, []bool{true, true, true})
			equal(t, "paths", slices.Concat(s.DeleteAllowPaths(), s.SecretAllowPaths(), s.SecretDenyPaths()),
				[]string{"hr"})
			equal(t, "relaxations", len(s.Relaxations()), 9)
			equal(t, "some accepted",
				slices.ContainsFunc(s.Relaxations(), func(r policy.Relaxation) bool { return !r.Refused }), false)
		})
	}
	s := load(`{"project_policy":{"tighten_only":true}}`,
		`{"project_policy":{"tighten_only":false},"safety":{"level":"paranoid"}}`)
	oneProblem(t, s.Problems(), "user's policy only")
	equal(t, "a tighter level", s.Safety("", nil).Level, policy.Paranoid)
}

func TestFamilyOverride(t *testing.T) {
	s := load(`{"destructive_command_protection":{"overrides":{"sql":"off","sql.drop":"on","rm":"on"}}}`, "")
	equal(t, "sql.truncate", s.CommandRuleOn("sql.truncate", true), false)
	equal(t, "sql.drop", s.CommandRuleOn("sql.drop", true), true)
	equal(t, "a rule of a higher level", s.CommandRuleOn("rm.paranoid", false), false)
}

func TestEnvironment(t *testing.T) {
	for variable, want := range map[string]policy.Level{
		"INTERLOCK_LEVEL=Paranoid":     policy.Paranoid,
		"CC_SAFETY_NET_LEVEL=standard": policy.Strict,
		"CC_SAFETY_NET_PARANOID=1":     policy.Paranoid,
		"SAFETY_NET_PARANOID_RM=TRUE":  policy.Custom,
		"CC_SAFETY_NET_PARANOID=0":     policy.Strict,
	} {
		name, value, _ := strings.Cut(variable, "=")
		getenv := func(asked string) string { return map[string]string{name: value}[asked] }
		equal(t, variable, load(`{"safety":{"level":"strict"}}`, "").Safety("", getenv).Level, want)
	}
}

func TestVerify(t *testing.T) {
	catalogue := maps.All(map[string]bool{"git.stash-drop": false, "rm.root": true, "rm.other": false})
	verify := func(overrides string) []policy.Problem {
		s := load(`{"destructive_command_protection":{"overrides":{`+overrides+`}}}`, "")
		defer func() { equal(t, "the original", s.State(), policy.Ready) }()
		return s.Verify(catalogue).Problems()
	}
	equal(t, "known", verify(`"git.stash-drop":"off","rm":"off","rm.root":"on"`), nil)
	oneProblem(t, verify(`"git.stash_drop":"off"`), "user.json:1", `write "git.stash-drop"`)
	oneProblem(t, verify(`"rm.root":"off"`), "cannot be turned off")
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		everyField, relaxing, exactBook, looseBook, `{"rules":["ops","a/b#c/old"],"overrides":{"ops/no-purge":"off"}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d := doc("fuzzed", text)
		s := policy.Load(policy.Sources{
			User: policy.Scope{
				Policy:    doc("user", `{"safety":{"level":"paranoid"},"project_policy":{"tighten_only":true}}`),
				Rulebooks: []policy.Document{d},
			},
			Project: policy.Scope{Policy: d, Rules: d, Rulebooks: []policy.Document{doc("ops", exactBook)}},
		})
		weakened := s.Safety("", nil) != policy.Safety{
			Level:                policy.Paranoid,
			FailClosed:           true,
			ParanoidRM:           true,
			ParanoidInterpreters: true,
		} ||
			!s.CommandRuleOn("git.stash-drop", true) || !s.SecretRuleOn("secret.ext.pem", true) ||
			len(s.DeleteAllowPaths())+len(s.SecretAllowPaths()) > 0
		if weakened {
			t.Errorf("a project weakened a tighten-only policy: %+v", s.Report())
		}
		for _, p := range s.Problems() {
			if p.Cause == "" || p.Inactive == "" || p.Repair == "" || strings.ContainsAny(p.String(), "\n\x1b") {
				t.Errorf("unhelpful problem %q", p)
			}
		}
	})
}
