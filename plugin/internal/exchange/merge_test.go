package exchange

import (
	"maps"
	"strings"
	"testing"
)

const enforceJudge = `{"guard":{},"safeguards":{"action_safety":{"evaluator":"chat","enforce_denials":true,` +
	`"chat":{"cluster":"c","url":"http://j/v1","model":"m"}}}}`

// atOneIndex is a chat reply whose two calls some clients would merge.
func atOneIndex(first, second string) string {
	return chunk(`{"index":0,"id":"a",`+function("Bash", bash(first))+`}`) +
		chunk(`{"index":0,"id":"b",`+function("Bash", bash(second))+`}`) + chatEnd
}

func judgeSays(verdict string) []byte {
	answer := `{"verdict":"` + verdict + `","reason":"because"}`
	return []byte(`{"choices":[{"finish_reason":"stop","message":{"content":` + quote(answer) + `}}]}`)
}

func TestACallThatMergesWithADeniedOneIsStoppedAndCountedOnce(t *testing.T) {
	want := map[string]int{
		"interlock_calls_total.api=chat.verdict=deny.family=git":  1,
		"interlock_calls_total.api=chat.verdict=deny.family=call": 1,
		"interlock_requests_total.api=chat.mode=enforce":          1,
	}
	for _, config := range []string{enforce, enforceJudge} {
		for _, reply := range []string{atOneIndex(unknown, destructive), atOneIndex(destructive, unknown)} {
			g := newGateway(t, config)
			got := g.relay(chatPath, reply, 9)
			if !strings.Contains(got, blocked+"call_ambiguous") || strings.Contains(got, `"name":"Bash"`) {
				t.Errorf("%s: got\n%s", config, got)
			}
			if !maps.Equal(g.host.counts, want) || len(g.host.callouts) > 0 {
				t.Errorf("%s: counted %v, and asked the judge %d times", config, g.host.counts, len(g.host.callouts))
			}
		}
	}
}

func TestCallsThatMergeShareTheJudgesDenial(t *testing.T) {
	reply := atOneIndex(unknown, "./publish")
	for _, verdicts := range [][2]string{{"allow", "deny"}, {"deny", "allow"}, {"allow", "allow"}} {
		g := newGateway(t, enforceJudge)
		x := g.open(chatPath)
		got := feed(x, reply, true)
		for i, verdict := range verdicts {
			g.host.callouts[i](200, judgeSays(verdict))
		}
		got += feed(x, "", true)

		released, want := strings.Count(got, `"name":"Bash"`), 0
		if verdicts == [2]string{"allow", "allow"} {
			want = 2
		}
		if released != want || strings.Count(got, blocked) != 2-want {
			t.Errorf("%v: got\n%s", verdicts, got)
		}
	}
}
