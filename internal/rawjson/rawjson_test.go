package rawjson

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestGetReadsAsJavaScriptDoes(t *testing.T) {
	for _, c := range []struct{ document, want string }{
		{`{"k":1,"k":2}`, `2`},
		{`{"k":1,"\u006b":2}`, `2`},
		{`{"k":1,"K":2}`, `1`},
		{`{"\ud800":0,"k":"v"}`, `"v"`},
		{`{ "a" : {"k":"}"} , "k" : [ "]", {} ] }`, `[ "]", {} ]`},
		{`{"a":"\\","k":null}`, `null`},
		{`{"a":"\",\"k\":1"}`, ``},
		{`["k"]`, ``},
	} {
		if got := Value(c.document).Get("k"); string(got) != c.want {
			t.Errorf("Get(k) of %s = %s, want %s", c.document, got, c.want)
		}
	}
}

func TestMembersNoticesAnIncompleteObject(t *testing.T) {
	for _, document := range []string{
		``, `{`, `{"a"`, `{"a":`, `{"a":1`, `{"a":"x}`, `{"a":1,}`, `{"a":1}x`, `{"a":1 "b":2}`, `[]`,
	} {
		if Value(document).Members(func([]byte, Value) {}) {
			t.Errorf("%q passed as a whole object", document)
		}
	}
}

func TestSplicesLeaveTheRestAlone(t *testing.T) {
	dropOnes := func(_ int, item Value) Value {
		if string(item) == "1" {
			return nil
		}
		return item
	}
	for want, got := range map[string]Value{
		`{ "a" : 2 , "b":1.0 }`: Value(`{ "a" : 1 , "b":1.0 }`).With("a", Value("2")),
		`{"a":3,"a":3}`:         Value(`{"a":1,"a":2}`).With("a", Value("3")),
		`{"a":1,"b":2 }`:        Value(`{"a":1 }`).With("b", Value("2")),
		`{"b":"\"" }`:           Value(`{ }`).WithText("b", `"`),
		`[2, 3 ]`:               Value(`[1, 2, 1, 3 ]`).EditItems(dropOnes),
		`[]`:                    Value(`[1,1]`).EditItems(dropOnes),
	} {
		if string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestUnescapeAgreesWithEncodingJSON(t *testing.T) {
	atoms := []string{`a`, `é`, `\\`, `\"`, `\n`, `\/`, `\u003b`, `\ud83d`, `\ude00`, `u`, strings.Repeat("x", 29)}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		quoted := `"`
		for range random.IntN(12) {
			quoted += atoms[random.IntN(len(atoms))]
		}
		quoted += `"`
		var want string
		if err := json.Unmarshal([]byte(quoted), &want); err != nil {
			t.Fatal(err)
		}
		padded := `{"k":` + quoted + `,"after":"` + strings.Repeat("y", 40) + `"}`
		if got := Value(padded).Get("k").Text(); got != want {
			t.Fatalf("%s read as %q, want %q", quoted, got, want)
		}
	}
}

// leaves reads every value that is not a container.
type leaves struct {
	found   []string
	current []byte
}

func (l *leaves) Begin(_ int, key []byte, first byte) Action {
	if first == '{' || first == '[' {
		return Enter
	}
	l.current = append(slices.Clone(key), '=')
	return Read
}

func (l *leaves) Piece(data []byte, last bool) {
	if l.current = append(l.current, data...); last {
		l.found = append(l.found, string(l.current))
	}
}

func (*leaves) End(int) {}

func scan(document []byte, size int) (found []string, done bool) {
	visitor := new(leaves)
	scanner := Scanner{Visitor: visitor}
	for chunk := range slices.Chunk(document, size) {
		scanner.Feed(chunk)
	}
	return visitor.found, scanner.Done()
}

func TestScannerIgnoresChunking(t *testing.T) {
	document := []byte(` {"a\u0062" : [1, "x\\", {}, [], "\"}"], "c":{"d":null}} `)
	want := []string{`=1`, `="x\\"`, `="\"}"`, `d=null`}
	for size := 1; size <= len(document); size++ {
		if got, done := scan(document, size); !done || !slices.Equal(got, want) {
			t.Fatalf("in chunks of %d: %q, done %v", size, got, done)
		}
	}
}

func FuzzObject(f *testing.F) {
	f.Add([]byte(`{"a":[1,{"b":"c\\\""}],"\u0061":null}`), uint8(3))
	f.Fuzz(func(t *testing.T, document []byte, size uint8) {
		got := map[string]Value{}
		whole := Trim(document).Members(func(key []byte, member Value) { got[string(bytes.Runes(key))] = member })
		_, done := scan(document, int(size)+1)
		var want map[string]json.RawMessage
		if json.Unmarshal(document, &want) != nil || want == nil {
			return
		}
		if !whole || !done || len(got) != len(want) {
			t.Fatalf("whole %v, done %v, %d members of %d", whole, done, len(got), len(want))
		}
		for key, member := range want {
			if !bytes.Equal(got[key], member) {
				t.Fatalf("%q is %s, want %s", key, got[key], member)
			}
		}
	})
}

func TestBothSearchesFindTheSameClosingQuote(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		text := make([]byte, random.IntN(200))
		for i := range text {
			text[i] = `\\\\"#ab`[random.IntN(8)]
			if i > 0 && text[i] == '"' && random.IntN(8) > 0 {
				text[i-1] = '\\'
			}
		}
		if got, want := closingQuoteByWords(text), closingQuote(text); got != want {
			t.Fatalf("%q closes at %d, want %d", text, got, want)
		}
	}
}

func TestMeasureAgreesWithUnescape(t *testing.T) {
	escaped := []byte(`a\n\\\"é\u00e9\ud83d\ude00\ud83dx\q\u12` + strings.Repeat("plain", 20) + `\/`)
	for limit := range len(escaped) + 1 {
		raw, text := Measure(escaped, limit, len(escaped))
		if raw < limit || len(Unescape(escaped[:raw])) != text ||
			string(Unescape(escaped[:raw]))+string(Unescape(escaped[raw:])) != string(Unescape(escaped)) {
			t.Errorf("up to %d bytes: got %d and %d", limit, raw, text)
		}
		if again, _ := Measure(escaped, len(escaped), text); again != raw {
			t.Errorf("%d bytes of text end at %d, want %d", text, again, raw)
		}
	}
}
