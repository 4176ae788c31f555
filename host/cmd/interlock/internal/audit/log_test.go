package audit

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/guard/record"
)

func denial(subject string) record.Record {
	return record.Record{
		Source: "hook", Tool: "Bash", Subject: subject, Verdict: "deny", Outcome: record.Stopped,
		Rule: "git.reset-hard",
	}
}

func write(tb testing.TB, l Log, subjects ...string) {
	tb.Helper()
	for _, subject := range subjects {
		if err := l.Append(denial(subject), thirtyDays); err != nil {
			tb.Fatal(err)
		}
	}
}

func next(t *testing.T, c *Cursor) []string {
	t.Helper()
	var subjects []string
	err := c.Next(t.Context(), func(r record.Record) error {
		subjects = append(subjects, r.Subject)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return subjects
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func segmentsOf(t *testing.T, l Log) []segment {
	t.Helper()
	segments, err := l.segments()
	if err != nil {
		t.Fatal(err)
	}
	return segments
}

func appendRaw(t *testing.T, path, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

func TestSecretsDoNotReachTheFile(t *testing.T) {
	l := In(t.TempDir())
	token, key := "ghp_"+strings.Repeat("a1B2", 9), "sk-ant-api03-"+strings.Repeat("Zx9", 20)
	r := denial("git push https://me:hunter2pass@example.com/a.git; curl -H 'Authorization: Bearer " + token +
		"'; PGPASSWORD=s3cr3tvalue dropdb x; echo pipedword | sudo -S ls")
	r.Call = r.Subject
	r.Reason, r.Identity, r.Tool, r.Dir = "it names "+key, key, token, "/tmp/"+token
	if err := l.Append(r, thirtyDays); err != nil {
		t.Fatal(err)
	}
	path := segmentsOf(t, l)[0].path
	stored, _ := os.ReadFile(path)
	for _, secret := range []string{"hunter2pass", token, key, "s3cr3tvalue", "pipedword"} {
		if strings.Contains(string(stored), secret) {
			t.Errorf("%s is in %s", secret, stored)
		}
	}
	if !strings.Contains(string(stored), "dropdb x") || !strings.HasPrefix(string(stored), `{"v":1,`) {
		t.Errorf("stored %s", stored)
	}
	for path, want := range map[string]os.FileMode{path: 0o600, l.dir: 0o700} {
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestTheLongestRecordCanBeRead(t *testing.T) {
	l := In(t.TempDir())
	long := strings.Repeat("\x01", 1<<20)
	r := record.Record{
		Subject: long, Call: long, Reason: long, SaferWay: long, Project: long, Dir: long,
		Agent: long, API: long, RequestID: long, Identity: long, Tool: long, Rule: long,
	}
	if err := l.Append(r, thirtyDays); err != nil {
		t.Fatal(err)
	}
	if got := next(t, l.Read(Filter{})); len(got) != 1 || !strings.HasSuffix(got[0], "…") {
		t.Errorf("read %d records", len(got))
	}
}

func TestAWriteTornAnywhereLosesNoOtherRecord(t *testing.T) {
	const whole = `{"v":1,"ts":"2026-01-02T03:04:05Z","tool":"Bash","subject":"torn {\"v\":1}"}`
	for cut := range len(whole) {
		l := In(t.TempDir())
		write(t, l, "before")
		path := segmentsOf(t, l)[0].path
		appendRaw(t, path, whole[:cut])
		write(t, l, "after")
		// This writer had looked at the file's end before the tear.
		appendRaw(t, path, whole[:cut]+`{"v":1,"subject":"racing"}`+"\n")
		expect(t, next(t, l.Read(Filter{})), "before", "after", "racing")
	}
}

// TestMain doubles as a writer process, which prints each record that it has stored.
func TestMain(m *testing.M) {
	dir := os.Getenv("AUDIT_TEST_WRITER")
	if dir == "" {
		os.Exit(m.Run())
	}
	l := In(dir)
	l.segmentBytes = 64 << 10
	count, _ := strconv.Atoi(os.Args[2])
	for i := range count {
		r := denial(fmt.Sprintf("%s-%d", os.Args[1], i))
		r.Reason = strings.Repeat("long ", 800)
		if l.Append(r, thirtyDays) != nil {
			os.Exit(1)
		}
		fmt.Println(r.Subject)
	}
}

func TestFiftyProcessesSomeKilled(t *testing.T) {
	dir := t.TempDir()
	stored := make(chan []string)
	for i := range 50 {
		doomed, count := i%10 == 0, "10"
		if doomed {
			count = "2000"
		}
		writer := exec.Command(os.Args[0], strconv.Itoa(i), count)
		writer.Env = append(os.Environ(), "AUDIT_TEST_WRITER="+dir)
		out, err := writer.StdoutPipe()
		if err != nil || writer.Start() != nil {
			t.Fatal("cannot start a writer")
		}
		go func() {
			var subjects []string
			for lines := bufio.NewScanner(out); lines.Scan(); {
				if subjects = append(subjects, lines.Text()); doomed && len(subjects) == 10 {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
			stored <- subjects
		}()
	}
	var want []string
	for range 50 {
		want = append(want, <-stored...)
	}
	found := map[string]int{}
	for _, subject := range next(t, In(dir).Read(Filter{})) {
		found[subject]++
	}
	for _, subject := range want {
		if found[subject] != 1 {
			t.Errorf("%s was read %d times", subject, found[subject])
		}
	}
	if len(want) < 500 {
		t.Errorf("only %d records were stored", len(want))
	}
}

func TestBoundedByAge(t *testing.T) {
	l := In(t.TempDir())
	start := time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	for _, days := range []int{0, 1, 30, 31} {
		l.now = func() time.Time { return start.AddDate(0, 0, days) }
		write(t, l, strconv.Itoa(days))
		appendRaw(t, filepath.Join(l.dir, "notes.txt"), "x")
	}
	expect(t, next(t, l.Read(Filter{})), "1", "30", "31")
	expect(t, next(t, l.Read(Filter{Since: start.AddDate(0, 0, 30)})), "30", "31")
	if sizeOf(filepath.Join(l.dir, "notes.txt")) != 4 {
		t.Error("a file that is not the log's was removed")
	}
}

func TestBoundedBySize(t *testing.T) {
	l := In(t.TempDir())
	l.segmentBytes, l.totalBytes = 1000, 5000
	for i := range 300 {
		write(t, l, strconv.Itoa(i))
	}
	var total int64
	for _, s := range segmentsOf(t, l) {
		total += sizeOf(s.path)
	}
	kept := next(t, l.Read(Filter{}))
	if total > 5200 || total < 3000 || kept[len(kept)-1] != "299" || kept[0] != strconv.Itoa(300-len(kept)) {
		t.Errorf("%d bytes hold %v", total, kept)
	}
}

func TestAppendSaysWhenItCannotWrite(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	appendRaw(t, file, "")
	for _, dir := range []string{"", file} {
		if In(dir).Append(denial("x"), thirtyDays) == nil {
			t.Errorf("no error under %q", dir)
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	l := In(b.TempDir())
	for b.Loop() {
		write(b, l, "git reset --hard HEAD~1")
	}
}

func thirtyDays() int { return 30 }
