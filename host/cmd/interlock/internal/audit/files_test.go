package audit

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/interlock-dev/interlock/guard/record"
)

var morning = time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)

func filesOf(paths ...string) Files { return Files{Paths: paths, OnGap: func(Gap) {}} }

// strictFiles fails the test if anything cannot be read.
func strictFiles(tb testing.TB, paths ...string) Files {
	return Files{Paths: paths, OnGap: func(gap Gap) { tb.Error(gap) }}
}

// logAt has a record for each second, with that number as its subject.
func logAt(seconds ...int) string {
	var text strings.Builder
	for _, second := range seconds {
		r := denial(strconv.Itoa(second))
		r.Version, r.Time = record.Version, morning.Add(time.Duration(second)*time.Second)
		text.WriteString("[warning][wasm] " + r.LogLine() + "\n")
	}
	return text.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Name = "envoy.log"
	_, _ = w.Write([]byte(text))
	w.Close()
	return packed.String()
}

// saved writes each content to a file whose name says nothing of it.
func saved(tb testing.TB, contents ...string) (paths []string) {
	dir := tb.TempDir()
	for i, content := range contents {
		paths = append(paths, filepath.Join(dir, strconv.Itoa(i)))
		if err := os.WriteFile(paths[i], []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return paths
}

func TestSeveralFiles(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(logAt(1, 3))
	inCRI := criLines("stderr", strings.TrimSpace(logAt(2)), 50)
	for name, row := range map[string]struct {
		files []string
		want  string
	}{
		"replicas":             {[]string{logAt(2, 5), logAt(1, 4), logAt(3)}, "1 2 3 4 5"},
		"one pod after others": {[]string{logAt(2, 4, 1, 3)}, "1 2 3 4"},
		"gzip members":         {[]string{gzipped(logAt(1)) + gzipped("") + gzipped(logAt(3)), logAt(2)}, "1 2 3"},
		"UTF-16":               {[]string{utf16, logAt(2)}, "1 2 3"},
		"UTF-16 in gzip":       {[]string{gzipped(utf16)}, "1 3"},
		"empty":                {[]string{"", gzipped(""), logAt(1)}, "1"},
		"a rotated copy":       {[]string{logAt(2, 3), gzipped(logAt(1, 2)), logAt(1, 2, 3)}, "1 2 3"},
		"a copy, reformatted":  {[]string{logAt(1, 2), inCRI}, "1 2"},
		"equal calls":          {[]string{logAt(1), logAt(1, 1, 2), logAt(1, 1)}, "1 1 2"},
	} {
		t.Run(name, func(t *testing.T) {
			files, want := strictFiles(t, saved(t, row.files...)...), strings.Fields(row.want)
			for _, n := range []int{1, 2, 50} {
				last, err := files.Read(Filter{}).Last(t.Context(), n)
				if err != nil {
					t.Fatal(err)
				}
				var got []string
				for _, r := range last {
					got = append(got, r.Subject)
				}
				expect(t, got, want[max(0, len(want)-n):]...)
			}
		})
	}
}

func TestAQuotedPatternMeansWhatItDoesToAShell(t *testing.T) {
	paths := saved(t, "", "", "")
	expect(t, filesOf(filepath.Join(filepath.Dir(paths[0]), "[!1]")).Names(), paths[0], paths[2])
}

func TestACutGzipFileGivesWhatItHolds(t *testing.T) {
	first := gzipped(logAt(1))
	whole := first + gzipped(logAt(2, 3))
	for size := len(gzipMagic); size < len(whole); size++ {
		var gaps []Gap
		files := Files{Paths: saved(t, whole[:size], logAt(9)), OnGap: func(gap Gap) { gaps = append(gaps, gap) }}
		got := next(t, files.Read(Filter{}))
		isReported := len(gaps) == 1 && strings.Contains(gaps[0].Cause, "cut short")
		if isReported == (size == len(first)) || !slices.Contains(got, "9") ||
			size >= len(first) && got[0] != "1" || size >= len(whole)-8 && len(got) != 4 {
			t.Errorf("%d of %d bytes gave %q and %v", size, len(whole), got, gaps)
		}
	}
}

func TestGaps(t *testing.T) {
	badSum := []byte(gzipped(logAt(1)))
	badSum[len(badSum)-6]++
	cut := logAt(2)[:80] + "\n"
	for _, row := range []struct{ content, says string }{
		{string(badSum), "corrupt (gzip: invalid checksum)"},
		{gzipped(logAt(1)) + logAt(2), "corrupt (gzip: invalid header)"},
		{logAt(1) + gzipped(logAt(2)), "gzip data follows its text"},
		{strings.ReplaceAll(logAt(1, 2), "\n", "\r"), "skipped 1 line"},
		{cut + logAt(1) + cut, "skipped 2 lines"},
		{logAt(1) + strings.Repeat(strings.TrimSpace(logAt(2)), 2000)[:maxLineBytes] + "\n", "skipped 1 line"},
		{criLines("stderr", logAt(2)[:80], 30) + "\n" + logAt(1), "skipped 1 line"},
	} {
		var gaps []Gap
		cursor := Files{Paths: saved(t, row.content), OnGap: func(gap Gap) { gaps = append(gaps, gap) }}.Read(Filter{})
		expect(t, next(t, cursor), "1")
		expect(t, next(t, cursor))
		if len(gaps) != 1 || !strings.Contains(gaps[0].Cause, row.says) {
			t.Errorf("got %v, want %q", gaps, row.says)
		}
	}
}

func TestOtherFormatsAreRefusedByName(t *testing.T) {
	tar := strings.Repeat("\x00", 257) + "ustar\x0000"
	for content, says := range map[string]string{
		"\x28\xb5\x2f\xfd\x04\x58": "zstd", "\xfd7zXZ\x00\x00": "xz", "BZh91AY&SY": "bzip2", "PK\x03\x04": "zip",
		tar: "tar", gzipped(tar): "tar", gzipped(gzipped(logAt(1))): "gzipped twice",
	} {
		paths := saved(t, logAt(1), content)
		fromFile := filesOf(paths...).Check()
		piped := Files{Paths: []string{Stdin}, Stdin: strings.NewReader(content)}
		_, fromPipe := piped.Read(Filter{}).Last(t.Context(), 1)
		if !strings.Contains(fmt.Sprint(fromFile), paths[1]) {
			t.Errorf("%v does not name the file", fromFile)
		}
		for _, err := range []error{fromFile, fromPipe} {
			if !strings.Contains(fmt.Sprint(err), says) {
				t.Errorf("got %v, want %q", err, says)
			}
		}
	}
}

func TestFollowALogAndItsRotatedCopy(t *testing.T) {
	paths := saved(t, logAt(2), gzipped(logAt(1)))
	cursor := strictFiles(t, paths...).Read(Filter{})
	expect(t, next(t, cursor), "2", "1")
	// The line that came just before the rotation is now only in the copy.
	if err := errors.Join(os.Remove(paths[1]), os.Truncate(paths[0], 0)); err != nil {
		t.Fatal(err)
	}
	appendRaw(t, paths[1], gzipped(logAt(2, 3)))
	expect(t, next(t, cursor), "3")
	appendRaw(t, paths[0], logAt(5))
	appendRaw(t, paths[1], gzipped(logAt(4)))
	expect(t, next(t, cursor), "5", "4")
	expect(t, next(t, cursor))
}

func TestAReadingThatWasBrokenOffGoesOn(t *testing.T) {
	cursor := strictFiles(t, saved(t, gzipped(logAt(1, 2, 3)))...).Read(Filter{})
	stop := errors.New("stop")
	if err := cursor.Next(t.Context(), func(record.Record) error { return stop }); !errors.Is(err, stop) {
		t.Fatal(err)
	}
	expect(t, next(t, cursor), "2", "3")
}

func TestTimelineSortsAcrossRuns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, runLength, 2*runLength + 5} {
		var timeline Timeline
		var want, got []record.Record
		for i := range count {
			r := record.Record{Time: morning.Add(time.Duration(random.IntN(500))), Secrets: i}
			if i%2 == 0 {
				r.Identity = "ana"
			}
			want = append(want, r)
			if err := timeline.Add(r); err != nil {
				t.Fatal(err)
			}
		}
		sortByTime(want)
		err := timeline.Each(func(r record.Record) error {
			got = append(got, r)
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%d records came back as %d, or out of order: %v", count, len(got), err)
		}
	}
}

func BenchmarkGzippedFiles(b *testing.B) {
	const replicas, each = 4, 10_000
	var contents []string
	for replica := range replicas {
		var seconds []int
		for i := range each {
			seconds = append(seconds, i*replicas+replica)
		}
		contents = append(contents, gzipped(logAt(seconds...)))
	}
	files := strictFiles(b, saved(b, contents...)...)
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			if err := files.Read(Filter{}).Next(b.Context(), NewSummariser().Add); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("in order", func(b *testing.B) {
		for b.Loop() {
			var timeline Timeline
			err := files.Read(Filter{}).Next(b.Context(), timeline.Add)
			if err := errors.Join(err, timeline.Each(func(record.Record) error { return nil })); err != nil {
				b.Fatal(err)
			}
		}
	})
}
