package enforcement_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/enforcement"
	"github.com/interlock-dev/interlock/plugin/config"
)

const (
	chat      = `"chat":{"url":"http://127.0.0.1:9/private","model":"private","api_key_env":"PRIVATE"}`
	systemOne = `"systemone":{"url":"http://127.0.0.1:9/private","model":"private"}`
)

func judged(section, safety string) string {
	return `{"guard":{` + section + `},"safeguards":{"action_safety":{` + safety + `}}}`
}

func statusOf(t *testing.T, text string, snapshot *policy.Snapshot) enforcement.Status {
	t.Helper()
	c, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return enforcement.Of(c, snapshot, nil)
}

func TestTheLineAndTheAnswer(t *testing.T) {
	const enforced = `"evaluator":"chat","enforce_denials":true,` + chat
	for _, c := range []struct {
		config, want string
		warns        bool
	}{
		{``, "guard off; safeguards check not answered here; no judge", true},
		{`{"guard":{}}`, "guard on; level standard; safeguards check not answered here; no judge", false},
		{`{"guard":{"mode":"monitor","level":"strict"}}`, "guard only monitors; level strict; safeguards", true},
		{
			`{"guard":{"monitor_rules":["git","custom.a\nb\u001b"],"unreadable":"pass"}}`,
			`only logged: git, "custom.a\nb\x1b"; unreadable traffic passes`, false,
		},
		{judged("", `"evaluator":"guard",`+chat), "safeguards check answered here; no judge", false},
		{judged("", `"evaluator":"chat",`+chat), "judge chat, asked only for Claude Code in auto or plan mode", false},
		{judged("", enforced), "judge chat, asked for every agent, and a call with no verdict is left to the agent", false},
		{judged("", enforced+`,"fail_closed":true`), "a call with no verdict is stopped", false},
		{judged(`"mode":"monitor"`, enforced+`,"fail_closed":true`), "judge chat, asked for every agent\n", true},
		{judged("", `"evaluator":"systemone",`+systemOne), "judge systemone (only advises)", false},
		{judged("", `"evaluator":"systemone",`+systemOne+","+chat), "judge chat (systemone advises)", false},
	} {
		status := statusOf(t, c.config, nil)
		if line := status.String(); !strings.Contains(line+"\n", c.want) || (status.Warning() != "") != c.warns {
			t.Errorf("%s: got %q and the warning %q, want %q", c.config, line, status.Warning(), c.want)
		}
		answer := status.Answer()
		if again, ok := enforcement.FromAnswer(answer); !ok || !reflect.DeepEqual(again, status) ||
			strings.Contains(strings.ToLower(string(answer)), "private") {
			t.Errorf("%s: the answer is %s", c.config, answer)
		}
	}
}

func TestAPolicyThatTurnsOffASectionIsTold(t *testing.T) {
	snapshot := guard.LoadPolicy(policy.Sources{User: policy.Scope{Policy: policy.Document{
		Data: []byte(`{"version":1,"destructive_command_protection":{"enabled":false},"undo":{"enabled":false}}`),
	}}})
	if line := statusOf(t, `{"guard":{}}`, snapshot).String(); !strings.Contains(line,
		"the policy turns off destructive_command_protection;") {
		t.Errorf("got %q", line)
	}
}

func TestTheWarningNamesWhereTheModeIsSet(t *testing.T) {
	const inPolicy = `"policy":{"mode":"monitor"}`
	for text, want := range map[string]string{
		`{"guard":{"mode":"monitor"}}`:                  "guard.mode is monitor, so calls are logged",
		`{"guard":{` + inPolicy + `}}`:                  "the policy's mode is monitor, so calls are logged",
		`{"guard":{"machine":{` + inPolicy + `}}}`:      "the policy's mode is monitor, so calls are logged",
		judged(inPolicy, `"evaluator":"chat",`+chat):    "the policy's mode is monitor, so calls are logged",
		`{"guard":{` + inPolicy + `,"mode":"enforce"}}`: "",

		`{"guard":{` + inPolicy + `,"profile_header":"x","profiles":{"a":{"mode":"enforce"}}}}`: "the policy's mode " +
			"is monitor, so calls are stopped only in the profiles",
	} {
		c, err := config.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got := enforcement.Of(c, guard.LoadPolicy(c.Guard.Sources()), nil).Warning()
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnotherServersReplyIsNoAnswer(t *testing.T) {
	for _, body := range []string{"", "LiteLLM: RUNNING", `{}`, `{"guard":"on"}`, `{"interlock":"1"}`, `[]`} {
		if status, ok := enforcement.FromAnswer([]byte(body)); ok {
			t.Errorf("%q reads as %+v", body, status)
		}
	}
}

func TestAnyInlinePolicyIsNamedAsTheConfigs(t *testing.T) {
	for section, want := range map[string]string{
		``: enforcement.DefaultPolicy, `"policy":{}`: "it", `"project":{"policy":{}}`: "it", `"machine":{"policy":{}}`: "it",
	} {
		c, err := config.Parse([]byte(`{"guard":{` + section + `}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := enforcement.ConfigPolicy(c.Guard, "it"); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %q, want %q", section, got, want)
		}
	}
}
