package check

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard"
)

const listing = `{"id":"ls","tool":"Bash","input":{"command":"ls"},"cwd":"/src/app","home":"/home/me"}`

func answers(t *testing.T, input string) (all []Answer) {
	t.Helper()
	var out bytes.Buffer
	if err := Batch(strings.NewReader(input), &out, guard.Environment{}, nil); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var answer Answer
		if err := json.Unmarshal(line, &answer); err != nil {
			t.Fatal(err)
		}
		all = append(all, answer)
	}
	return all
}

func TestBadLineIsDeniedAndTheRestGoOn(t *testing.T) {
	for _, tc := range []struct{ line, id, cause string }{
		{`{"id":7,"tool":`, "7", "not JSON"},
		{`[]`, "null", "array"},
		{`{"tool":"Bash","id":7}`, "7", "required"},
		{`{"id":7,"tool":5,"input":{}}`, "7", "tool cannot be"},
		{`{"id":7,"tool":"Bash","input":{"command":"ls"},"level":"lax"}`, "7", `"lax"`},
		{`{"id":7,"input":"` + strings.Repeat("x", maxLine) + `"}`, "7", "64 MiB"},
	} {
		got := answers(t, tc.line+"\n"+listing)
		if len(got) != 2 || got[0].Verdict != guard.Deny || string(got[0].ID) != tc.id ||
			!strings.Contains(got[0].Error, tc.cause) || got[1].Verdict != guard.Allow {
			t.Errorf("%.60s: %+v", tc.line, got)
		}
	}
}

func TestFileAsSavedOnWindows(t *testing.T) {
	got := answers(t, "\ufeff"+listing+"\r\n\r\n"+listing+"\r\n")
	if len(got) != 2 || got[0].Verdict != guard.Allow || got[1].Verdict != guard.Allow {
		t.Errorf("%+v", got)
	}
}

func TestLargeWrite(t *testing.T) {
	got := answers(t, `{"tool":"Write","cwd":"/src/app","input":{"file_path":"/src/app/a.txt",`+
		`"content":"`+strings.Repeat("x", 5<<20)+`"}}`)
	if got[0].Verdict != guard.Allow {
		t.Errorf("%+v", got)
	}
}

func TestNothingIsClearedWithoutCwd(t *testing.T) {
	got := answers(t, listing+"\n"+`{"tool":"Bash","input":{"command":"ls"}}`)
	if !got[0].Cleared || got[1].Cleared || got[1].Verdict != guard.Allow {
		t.Errorf("%+v", got)
	}
}

func TestAnswersBeforeTheNextLine(t *testing.T) {
	in, feed := io.Pipe()
	replies, out := io.Pipe()
	go func() { _ = out.CloseWithError(Batch(in, out, guard.Environment{}, nil)) }()
	defer func() { _ = feed.Close() }()
	if _, err := io.WriteString(feed, listing+"\n"); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(replies).ReadString('\n'); err != nil || !strings.HasPrefix(line, `{"id":"ls"`) {
		t.Errorf("got %q, %v", line, err)
	}
}
