package config

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/evaluator"
)

const chatJudge = `"chat":{"cluster":"c","url":"http://127.0.0.1:1/v1","model":"m"}`

func safety(fields string) string { return `{"safeguards":{"action_safety":{` + fields + `}}}` }

func withExtraBody(value string) string {
	return safety(`"evaluator":"chat","chat":{"url":"http://j","model":"m","extra_body":` + value + `}`)
}

func TestFaultsAreNamed(t *testing.T) {
	for config, want := range map[string]string{
		`{"guards":{}}`:                                  `unknown key "guards"`,
		safety(`"chat":{"models":"m"}`):                  `unknown key "safeguards.action_safety.chat.models"`,
		`{"secrets":{"mask":"v2"}}`:                      `secrets.mask: expected true, false or the name of a set, and got "v2"`,
		`{"secrets":{"patterns":{"pin":"("}}}`:           `secrets.patterns: "pin": error parsing regexp`,
		`{"secrets":{"exempt":"one"}}`:                   `secrets.exempt: expected a list`,
		`{"guard":{"mode":"enforce","Mode":""}}`:         `"guard.Mode" is given twice`,
		`{"guard":{"mode":"block"}}`:                     `guard.mode: "block" is not one of enforce, monitor`,
		`{"guard":{"monitor_rules":["git","gti"]}}`:      `"gti" is neither`,
		`{"guard":{"monitor_rules":["call.malformed"]}}`: `cannot only log`,

		`{"guard":null}`:                    `guard has no value`,
		`{"secrets":true}`:                  `secrets: expected keys and values; the keys here are mask,`,
		`[]`:                                `config: expected keys and values; the keys here are guard,`,
		`{"guard":true}`:                    `guard: expected keys and values`,
		`{"guard":{"monitor_rules":"git"}}`: `guard.monitor_rules: expected a list`,
		`{"guard":{"policy":{"version":1,"x":1}}}`:    `guard.policy`,
		`{"log":{"identity_header":"Authorization"}}`: `log.identity_header`,
		"{\n\"guard\":{},\n}":                         `line 3`,

		safety(`"timeout":3`):                 `timeout: expected a duration`,
		safety(`"timeout":"1h"`):              `timeout must be`,
		safety(`"max_actions_per_request":0`): `max_actions_per_request`,
		safety(`"evaluator":"chat"`):          `action_safety.chat is needed`,
		safety(chatJudge):                     `evaluator must say`,
		safety(`"evaluator":"chat","enforce_denials":true,` + chatJudge): `enforce_denials needs a guard`,
		safety(`"evaluator":"chat","chat":{"url":"judge","model":"m"}`):  `action_safety.chat: `,
		safety(`"evaluator":"systemone",` +
			`"systemone":{"url":"http://j","model":"m","deny_threshold":2}`): `action_safety.systemone: `,
		strings.Repeat(" ", MaxSize+1): `larger than`,

		safety(`"evaluator":"chat","fail_closed":true,` + chatJudge): `fail_closed needs enforce_denials`,
		`{"guard":{},` + safety(`"evaluator":"systemone","enforce_denials":true,"fail_closed":true,` +
			`"systemone":{"url":"http://j","model":"m"}`)[1:]: `no judge decides`,

		withExtraBody(`[1]`):                                          `action_safety.chat: extra_body must be keys and values`,
		withExtraBody(`"seed: 1"`):                                    `extra_body must be keys and values`,
		withExtraBody(`{"seed":1,"seed":2}`):                          `extra_body has a key that is given twice`,
		withExtraBody(`{"stream":true}`):                              `extra_body cannot change "stream"`,
		withExtraBody(`{"Messages":null}`):                            `extra_body cannot change "Messages"`,
		withExtraBody(`{"user":"` + strings.Repeat("x", 5000) + `"}`): `extra_body is larger than 4 KiB`,
	} {
		if _, err := Parse([]byte(config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %s", config, err, want)
		}
	}
}

func TestSavedFormsReadTheSame(t *testing.T) {
	for config, want := range map[string]*Config{
		"":       {},
		" \r\n ": {},
		"\uFEFF{\r\n\"Guard\": {\"mode\": \"Monitor\", \"monitor_rules\": null}}\r\n": {Guard: &Guard{Mode: Monitor}},
	} {
		if got, err := Parse([]byte(config)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", config, got, err)
		}
	}
}

func TestSurvivesMarshalling(t *testing.T) {
	first, err := Parse([]byte(`{"guard":{"policy":"{\"version\":1}","allow_once":{"grants":[{"id":"a",` +
		`"fingerprint":"f","expires":"2030-01-01T00:00:00Z"}]}},` +
		safety(`"evaluator":"chat","timeout":"1.5s","skip_cleared":false,` + chatJudge)[1:]))
	if err != nil {
		t.Fatal(err)
	}
	data, _ := json.Marshal(first)
	if second, err := Parse(data); err != nil || !reflect.DeepEqual(first, second) {
		t.Errorf("%s came back as %+v, %v", data, second, err)
	}
}

func TestDegradedPolicyStartsOnlyWhenAllowed(t *testing.T) {
	c, err := Parse([]byte(`{"guard":{"policy":"{broken","allow_degraded":true}}`))
	if err != nil || len(c.Guard.Snapshot().Problems()) != 1 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestMissingKeyIsRefusedWithoutEchoingIt(t *testing.T) {
	c, err := Parse(
		[]byte(safety(`"evaluator":"chat","chat":{"url":"http://j/v1","model":"m","api_key_env":"pasted-key"}`)),
	)
	if err != nil {
		t.Fatal(err)
	}
	_, err = c.Safeguards.ActionSafety.Judges(func(string) string { return "" })
	if err == nil || !strings.Contains(err.Error(), "chat.api_key_env") || strings.Contains(err.Error(), "pasted-key") {
		t.Errorf("got %v", err)
	}
}

// serve writes the config out again for the module, and a null must survive that.
func TestExtraBodyReachesTheRequest(t *testing.T) {
	for _, value := range []string{`{"temperature":null,"seed":7}`, `"{\"temperature\": null, \"seed\": 7}\n"`} {
		first, err := Parse([]byte(withExtraBody(value)))
		if err != nil {
			t.Fatal(err)
		}
		data, _ := json.Marshal(first)
		second, err := Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		judges, _ := second.Safeguards.ActionSafety.Judges(nil)
		request, err := judges.Deciding.Request(evaluator.Action{})
		if body := string(request.Body); !strings.Contains(body, `"seed":7`) || strings.Contains(body, "temperature") {
			t.Errorf("%s: sent %s, %v", value, body, err)
		}
	}
}
