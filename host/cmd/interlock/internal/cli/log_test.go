package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
)

func TestLogOfGzippedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	r := stoppedReset
	r.Time, r.Outcome, r.Identity = time.Now(), record.Monitored, "ana"
	_, _ = w.Write([]byte(r.LogLine() + "\n"))
	w.Close()
	for name, content := range map[string][]byte{
		"whole": packed.Bytes(), "cut": packed.Bytes()[:packed.Len()-4], "old": []byte("BZh91AY&SY"),
	} {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, row := range []struct {
		args  string
		has   []string
		fails bool
	}{
		{"--file whole", []string{"git reset"}, false},
		{"--file - -f", []string{"git reset"}, false},
		{"--summary --file whole -", []string{"stop 1 call of 1 person."}, false},
		{"--file cut -n 0", []string{"git reset", "cut: the gzip data is cut short", "incomplete"}, true},
		{"--summary --file cut whole", []string{"stop 1 call of", "Incomplete: cut: "}, true},
		{"--summary --json --file cut", []string{`"file": "cut"`}, true},
		{"--file whole old", []string{"old: it is compressed with bzip2"}, true},
	} {
		got := transcriptOf(logCommand(), packed.String(), strings.Fields(row.args)...)
		for _, text := range row.has {
			if !strings.Contains(got, text) || strings.Contains(got, "Error:") != row.fails {
				t.Errorf("log %s should say %q:\n%s", row.args, text, got)
			}
		}
	}
}

func TestLogSummaryIsInert(t *testing.T) {
	r := stoppedReset
	r.Rule, r.Subject = "a\x1b[2J\tb", "c\u202e\nd"+strings.Repeat("é", 100)
	got := transcriptOf(logCommand(), r.LogLine(), "--summary", "--file", "-")
	if strings.ContainsAny(got, "\x1b\t\u202e") || !strings.Contains(got, `c\u202e\ndé`) ||
		!strings.Contains(got, "é…") {
		t.Errorf("got %q", got)
	}
}

func TestAllowNamesTheIdentity(t *testing.T) {
	t.Chdir(t.TempDir())
	r := stoppedReset
	r.Source, r.Identity, r.Profile, r.Conversation, r.Model = "gateway", "ana", "payments", "c-12", "opus"
	withAuditLog(t, r)
	got := transcriptOf(allowAtATerminal(true), "\n") + transcriptOf(allowAtATerminal(false), "y\n")
	for _, want := range []string{
		"Profile: payments  Model: opus  Conversation: c-12", "for everyone under this policy, not only for ana.",
		"Let this call run once for ana?", "Allowed once for ana, until",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q:\n%s", want, got)
		}
	}
	got = transcriptOf(logCommand(), "", "--outcome", "granted", "--json")
	if !strings.Contains(got, `"identity":"ana","profile":"payments","conversation":"c-12"`) {
		t.Errorf("the grant was logged as %s", got)
	}
}
