package secrets_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"go/build"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/interlock-dev/interlock/internal/secrets"
	"github.com/interlock-dev/interlock/internal/secrets/secretstest"
)

var builtIn = new(secrets.Finder)

func apply(text string, found []secrets.Secret) string {
	var masked strings.Builder
	copied := 0
	for _, s := range found {
		masked.WriteString(text[copied:s.Start] + secrets.Mask(s.Kind))
		copied = s.End
	}
	return masked.String() + text[copied:]
}

func mask(f *secrets.Finder, text string) string { return apply(text, f.Find([]byte(text))) }

type row struct{ text, want string }

var (
	randomPart = regexp.MustCompile(`\{(62|hex|64|32):(\d+)\}`)
	maskedPart = regexp.MustCompile(`(?s)«(\S+) (.*?)»`)
	spelled    = strings.NewReplacer("⏎", "\n", "␉", "\t", "␛", "\x1b", "⌀", "\x00", "{PK}", "PRIVATE KEY")
)

func rows(t testing.TB) (rows []row) {
	data, err := os.ReadFile("testdata/masked.txt")
	if err != nil {
		t.Fatal(err)
	}
	const base62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567abcdefghijklmnopqrstuvwxyz0189"
	alphabets := map[string]string{"62": base62, "64": base62 + "+/", "32": base62[:32], "hex": "0123456789abcdef"}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimRight(line, "\r\n"); line == "" || line[0] == '#' {
			continue
		}
		random := rand.NewChaCha8(sha256.Sum256([]byte(line)))
		line = randomPart.ReplaceAllStringFunc(spelled.Replace(line), func(part string) string {
			name, size, _ := strings.Cut(strings.Trim(part, "{}"), ":")
			n, _ := strconv.Atoi(size)
			text := make([]byte, n)
			for i := range text {
				text[i] = alphabets[name][random.Uint64()%uint64(len(alphabets[name]))]
			}
			return string(text)
		})
		rows = append(rows, row{maskedPart.ReplaceAllString(line, "$2"),
			maskedPart.ReplaceAllString(line, secrets.Mask("$1"))})
	}
	return rows
}

func TestWhatIsMasked(t *testing.T) {
	for _, r := range rows(t) {
		if got := mask(builtIn, r.text); got != r.want {
			t.Errorf("%.400q\n got %.400q\nwant %.400q", r.text, got, r.want)
		}
		if again := mask(builtIn, r.want); again != r.want {
			t.Errorf("a second gateway changed %.400q to %.400q", r.want, again)
		}
	}
}

func TestGeneratedSecretsAreMaskedWhole(t *testing.T) {
	const count, fragment = 5000, 8
	leaked := 0
	for _, sample := range secretstest.Samples(1, count) {
		masked, around := mask(builtIn, sample.Text), strings.ReplaceAll(sample.Text, sample.Secret, "")
		for i := range len(sample.Secret) - fragment + 1 {
			piece := sample.Secret[i : i+fragment]
			if strings.Contains(masked, piece) && !strings.Contains(around, piece) {
				leaked++
				t.Logf("%.300q", masked)
				break
			}
		}
	}
	if t.Logf("%d of %d secrets showed, whole or in part", leaked, count); leaked*100 > count {
		t.Error("that is more than 1%")
	}
}

// A conversation's cache and its thinking signatures cover the masked text. If this fails, undo the change, and
// make it in a new set.
func TestTheFirstSetNeverChanges(t *testing.T) {
	sum := sha256.New()
	random := rand.NewPCG(2, 0)
	for _, sample := range secretstest.Samples(2, 4000) {
		fmt.Fprintln(sum, builtIn.Find([]byte(sample.Text)))
		// Damage reaches the cases near the line.
		damaged := []byte(sample.Text)
		for range 4 {
			const signs = " \n\"'=:,;()[]{}<>$_-./\\aZ0"
			damaged[random.Uint64()%uint64(len(damaged))] = signs[random.Uint64()%uint64(len(signs))]
		}
		fmt.Fprintln(sum, builtIn.Find(damaged))
	}
	fmt.Fprintln(sum, secrets.Mask("kind"), secrets.Tables())
	const want = "0b6a0f113ad5c20b56238cfbe4fc6fc631dc57dcf302d0a0250060d2be952826"
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != want {
		t.Errorf("the set's results have the hash %s, want %s", got, want)
	}
}

var (
	sources = flag.String("sources", filepath.Join(build.Default.GOROOT, "src"),
		"the projects for TestSourceCodePasses")
	isTest = regexp.MustCompile(`/(tests?|testdata|__tests__|spec|fixtures?)/|_test\.|\.(test|spec)\.|/test_`)
)

func TestSourceCodePasses(t *testing.T) {
	for _, root := range filepath.SplitList(*sources) {
		files, touched := 0, 0
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || isTest.MatchString("/"+path) {
				return err
			}
			text, err := os.ReadFile(filepath.Join(root, path))
			if bytes.IndexByte(text, 0) < 0 && utf8.Valid(text) {
				if files++; builtIn.Find(text) != nil {
					touched++
					t.Log(path)
				}
			}
			return err
		})
		t.Logf("%s: %d of %d text files were touched", root, touched, files)
		if err != nil || files == 0 || touched*500 > files {
			t.Errorf("want at most 0.2%%; error: %v", err)
		}
	}
}

func TestTheUsersAdditions(t *testing.T) {
	const known, other = "Xk29fjQ0zLmB71pa", "Rt83nvW5yHcD04qe"
	f, err := secrets.New(secrets.Options{
		Patterns: map[string]string{"Ticket": `\b(TCK|REQ)-\d{6}\b` + "\n",
			"pin": `(PIN|code) (?<secret>\d{4})`, "door": `^door=(?P<secret>\d+)$`},
		Exempt: []string{" " + known + "\r\n", "TCK-000000"},
	})
	if err != nil {
		t.Fatal(err)
	}
	text := `{"out":"TOKEN=` + known + `\nTCK-123456 TCK-000000 PIN 4711 TOKEN=` + other + `\r\ndoor=12\r\n"}`
	want := `{"out":"TOKEN=` + known + `\n` + secrets.Mask("ticket") + ` TCK-000000 PIN ` + secrets.Mask("pin") +
		` TOKEN=` + secrets.Mask("token") + `\r\ndoor=` + secrets.Mask("door") + `\r\n"}`
	if got := mask(f, text); got != want {
		t.Errorf("got %s", got)
	}
	long := strings.Repeat("TCK-123456 ", 1000)
	if got := mask(f, long); got != strings.ReplaceAll(long, "TCK-123456", secrets.Mask("ticket")) {
		t.Errorf("a long line gave %s", got)
	}
	for kind, pattern := range map[string]string{
		"a.b": "x", "": "x", "9": "x", "empty": "a*", "open": "(", "yaml": "\bx", "lines": `a\nb`,
		"slashes": "/ab/g", "behind": "(?<=a)b",
	} {
		if _, err := secrets.New(secrets.Options{Patterns: map[string]string{kind: pattern}}); err == nil {
			t.Errorf("%q: %q was taken", kind, pattern)
		}
	}
}

func TestAFieldsNameCounts(t *testing.T) {
	for _, c := range [][3]string{
		{"password", "Blue otter", "Blue otter"},
		{"password", "hunter22", secrets.Mask("password")},
		{"Authorization", "Bearer Xk29fjQ0zLmB71pa", "Bearer " + secrets.Mask("credential")},
		{"id", "Xk29fjQ0zLmB71pa", "Xk29fjQ0zLmB71pa"},
		{"token", "", ""},
	} {
		stream := secrets.Stream{Finder: builtIn, Field: c[0]}
		if got := apply(c[1], stream.Add([]byte(c[1]), true)); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestALongTextInAnyPieces(t *testing.T) {
	var text, want strings.Builder
	for _, sample := range secretstest.Samples(3, 3000) {
		piece := sample.Text + strings.Repeat("\nÉtat: néant.", 20) + "\n"
		text.WriteString(piece)
		want.WriteString(mask(builtIn, piece))
	}
	for _, size := range []int{1, 4099, 200_000, text.Len()} {
		stream, added := secrets.Stream{Finder: builtIn}, 0
		var found []secrets.Secret
		for piece := range slices.Chunk([]byte(text.String()), size) {
			settled := stream.Settled()
			more := stream.Add(piece, false)
			if added += len(piece); len(more) > 0 && more[0].Start < settled || added-stream.Settled() > 150_000 {
				t.Fatalf("in pieces of %d, %d bytes of %d were settled", size, settled, added)
			}
			found = append(found, more...)
		}
		if apply(text.String(), append(found, stream.Add(nil, true)...)) != want.String() {
			t.Errorf("in pieces of %d, it is not masked as its parts are", size)
		}
	}
}

func TestHoldsMask(t *testing.T) {
	for text, want := range map[string]bool{
		"KEY=" + secrets.Mask("key"):      true,
		secrets.Mask("1password-key"):     true,
		`s/\[interlock-masked:token\]/x/`: true,
		"?k=%5Binterlock-masked%3Akey%5D": true,
		"grep -r interlock-masked: .":     false,
		"[interlock-masked:KIND]":         false,
		"[MASKED:key] [REDACTED]":         false,
	} {
		if secrets.HoldsMask([]byte(text)) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, r := range rows(f) {
		f.Add(r.text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkSpans(t, text) })
}

func checkSpans(t *testing.T, text string) {
	stream, end := secrets.Stream{Finder: builtIn, Field: text[:min(len(text), 8)]}, 0
	found := stream.Add([]byte(text), true)
	for _, s := range found {
		if s.Start < end || s.End <= s.Start || s.End > len(text) {
			t.Fatalf("%q has the secrets %v", text, found)
		}
		end = s.End
	}
	if utf8.ValidString(text) && !utf8.ValidString(apply(text, found)) {
		t.Fatalf("a character of %q was cut", text)
	}
}

func TestALimitThatEndsInsideACharacterOrAnEscape(t *testing.T) {
	for size := 580; size < 600; size++ {
		password := "curl -u a:" + strings.Repeat("x9Q", 200)[:size]
		checkSpans(t, password+strings.Repeat("語", 20))
		checkSpans(t, password+strings.Repeat(`\`, 17)+"n API_KEY=Xk29fjQ0zLmB71pa")
	}
}

// A panic here would fail every later request of a conversation.
func TestEveryCutAndJoinOfTheRows(t *testing.T) {
	all := rows(t)
	random := rand.New(rand.NewPCG(4, 0))
	for _, r := range all {
		for i := range min(len(r.text), 400) {
			other := all[random.IntN(len(all))].text
			other = other[random.IntN(len(other)):]
			checkSpans(t, r.text[:i])
			checkSpans(t, r.text[i:])
			checkSpans(t, r.text[:i]+other[:min(len(other), 200)])
		}
	}
}

// The units after the first are those that could make the scan read text twice.
func BenchmarkFind(b *testing.B) {
	source, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "request.go"))
	if err != nil {
		b.Fatal(err)
	}
	for _, unit := range []string{
		string(source), "key=", "token=a ", `token="`, `name: "token" `, "password: |\n", "a://b:", "curl ", "mysql -p",
		"kind: Secret\ndata: a: ", "cookie: a=", "eyJ.", "sk-", "AKIA.", `\`, `\n`,
		"Xk29fjQ0zLmB71pa+/", "key ", "key.",
		"Xk29fjQ0zLmB71paXk29fjQ0zLmB71paXk29fjQ0z-----END", "password=Xk29fjQ0 ", "@tcp(", "identified ",
		"secrets: ", "password a ", "auth(", `"k":"Xk29fjQ0zLmB71paXk29fjQ0zLmB71paXk29fjQ0z",`,
		"pw=${", "curl -u a", "key>", "token=(",
	} {
		text := bytes.Repeat([]byte(unit), 1<<20/len(unit))
		b.Run(strings.ReplaceAll(fmt.Sprintf("%.20q", unit), "/", "|"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				builtIn.Find(text)
			}
		})
	}
}
