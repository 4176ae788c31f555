package rawjson

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/valyala/fastjson"
)

func deeplyNested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

var validityCases = []string{
	``, ` `, `{}`, ` [1, -0.5e+3, true, null] `, `{"a":"b"} x`, `{"a":1,}`, `[01]`, `[1.]`, `nul`, `]`, `][[]`,
	`"plain text that is longer than a word"`, `"\u00e9\ud83d\ude00\ud800\/"`, `"\u+123"`, `"\u12"`, `"\x41"`, `"\`,
	`"open`, `"\\"`, `"\\\"`, `{"[":"]"}`, `""""`, "\"\x7f\xa2\xdc\x80\xff are no quotes\"", "\ufeff{}", "\f{}",
	// fastjson alone accepts these three.
	"\"a\nb\\n\"", "{\"a\x00\\t\":1}", "[\"a longer\ttext with \\u0041\"]",
	deeplyNested(maxRecursion), deeplyNested(maxRecursion + 1), deeplyNested(10_000), deeplyNested(10_001),
}

// wantSameAsStandard compares Valid, and Unescape too if the document is a string, with encoding/json.
func wantSameAsStandard(t *testing.T, document []byte) (valid bool) {
	t.Helper()
	if valid = json.Valid(document); Valid(document) != valid {
		t.Fatalf("Valid(%.200q) is %v", document, !valid)
	}
	var text string
	if value := Trim(document); value.IsString() && utf8.Valid(value) && json.Unmarshal(value, &text) == nil {
		if got := value.Text(); got != text {
			t.Fatalf("the text of %q is %q, want %q", value, got, text)
		}
	}
	return valid
}

func FuzzValid(f *testing.F) {
	for _, document := range validityCases {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, document []byte) { wantSameAsStandard(t, document) })
}

func TestValidAgreesWithTheStandardLibraryOnDamagedDocuments(t *testing.T) {
	const rounds, damage = 200_000, "\"\\\\u/nd8{}[],: \t\n\x00\x1f\x7f\x80\xa2\xdc01-+.eE"
	random := rand.New(rand.NewPCG(1, 2))
	documents := []string{
		`{"command":"echo \"caf\u00e9\"\n\tdone \\","list":[0,-1.5e3,true,false,null,{}],"k\t":[[""]]}`,
		`"a text\nof several\twords, \"quoted\" and \ud83d\ude00 with \\ in it"`,
	}
	valid := 0
	for round := range rounds {
		document := []byte(documents[round%len(documents)])
		for range 1 + random.IntN(3) {
			document[random.IntN(len(document))] = damage[random.IntN(len(damage))]
		}
		if wantSameAsStandard(t, document) {
			valid++
		}
	}
	if valid < rounds/10 || valid > rounds*9/10 {
		t.Errorf("%d of %d documents were valid, so one answer was hardly tried", valid, rounds)
	}
}

func TestValidSurvivesAnyDepth(t *testing.T) {
	if Valid([]byte(deeplyNested(8 << 20))) {
		t.Error("it was accepted")
	}
}

func BenchmarkValid(b *testing.B) {
	const line = "\trow := db.QueryRow(\"select name from users where id = $1\", id)\n\tif err != nil {\n"
	write := Value(nil).WithText("file_path", "/src/store.go").WithText("content", strings.Repeat(line, 1e6/len(line)))
	event := Value(`{"type":"content_block_delta","index":1}`).
		With("delta", Value(`{"type":"input_json_delta"}`).WithText("partial_json", line))
	for _, document := range []struct {
		name string
		text []byte
	}{{"write", write}, {"event", event}} {
		for _, validator := range []struct {
			name  string
			valid func([]byte) bool
		}{
			{"rawjson", Valid},
			{"fastjson", func(text []byte) bool { return fastjson.ValidateBytes(text) == nil }},
			{"standard", json.Valid},
		} {
			b.Run(document.name+"/"+validator.name, func(b *testing.B) {
				b.SetBytes(int64(len(document.text)))
				for b.Loop() {
					if !validator.valid(document.text) {
						b.Fatal("it was refused")
					}
				}
			})
		}
	}
}
