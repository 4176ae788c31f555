package evaluator

import (
	"encoding/json"
	"testing"
	"unicode/utf8"
)

// FuzzObject checks that each member reads as it does with encoding/json.
func FuzzObject(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `null`, `{"a":1} x`, `{"a":"x",}`, `{"a":1,"\u0061":2}`, `{"a":1,"A":0.5,"b":1e999,"c":"0.5"}`,
		`{"a":"\ud800;\u00e9\\","b":"","c":null}`, ` { "a" : [ "]" , { "b" : [ ] } , "" ] , "c" : [ ] } `,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := parseObject([]byte(text))
		if got == nil || !utf8.ValidString(text) {
			return
		}
		var want map[string]json.RawMessage
		if err := json.Unmarshal([]byte(text), &want); err != nil || len(want) != len(got) {
			t.Fatalf("%q has %d members, want %d: %v", text, len(got), len(want), err)
		}
		for key, raw := range want {
			var content string
			var items []json.RawMessage
			number := -1.0
			// A value of another type leaves each as it is.
			_, _, _ = json.Unmarshal(raw, &content), json.Unmarshal(raw, &items), json.Unmarshal(raw, &number)
			p, ok := got.probability(key)
			if got.text(key) != content || len(got.list(key)) != len(items) || ok != isProbability(number) ||
				ok && p != number {
				t.Errorf("%q in %q is read as %+v", key, text, got[key])
			}
		}
	})
}

func BenchmarkReadReply(b *testing.B) {
	reply := []byte(`{"id":"c","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"message":` +
		`{"role":"assistant","content":"{\"reason\":\"It only lists files.\",\"verdict\":\"allow\"}","refusal":null},` +
		`"finish_reason":"stop"}],"usage":{"prompt_tokens":900,"completion_tokens":20,"total_tokens":920}}`)
	for b.Loop() {
		if new(completionsJudge).Result(200, reply).Verdict != Allow {
			b.Fatal("the verdict was not read")
		}
	}
}
