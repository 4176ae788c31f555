//go:build unix

package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/internal/build"
)

// benchProject is a real repository in a home of its own. The calls are judged and never run.
type benchProject struct {
	binary, home string
	// subdirs is how many directories each of the 50 at the top has.
	subdirs int
}

func (p benchProject) dir() string { return filepath.Join(p.home, "project") }

func (p benchProject) write(b *testing.B, dir string, count int, text string) {
	for i := range count {
		file := filepath.Join(p.dir(), dir, fmt.Sprint(i%50), fmt.Sprint(i/50%p.subdirs), fmt.Sprint(i, ".txt"))
		content := strings.Repeat(fmt.Sprintln(text, i), 200)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			b.Fatal(err)
		}
	}
}

func (p benchProject) run(b *testing.B, input string, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin = p.dir(), strings.NewReader(input)
	cmd.Env = []string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v: %s", program, err, output)
	}
	return string(output)
}

func newBenchProject(b *testing.B, files, subdirs int) benchProject {
	p := benchProject{binary: filepath.Join(b.TempDir(), "interlock"), home: b.TempDir(), subdirs: subdirs}
	if _, err := build.Go(nil, "build", "-o", p.binary, build.CLI); err != nil {
		b.Fatal(err)
	}
	p.write(b, "src", files, "committed")
	// Git reads again each file that is as new as its index, so the index is written a second later.
	time.Sleep(time.Second)
	p.run(b, "", "sh", "-c", "git init -q && git add . && git -c user.name=T -c user.email=t@example.com -c gc.auto=0 commit -qm T")
	p.write(b, "src", 50, "changed")
	p.run(b, "", "sh", "-c", "printf '.env\\ndist\\n' > .gitignore; mkdir dist; echo x | tee .env dist/app.js notes.md")
	return p
}

// time runs the whole hook for a command, with edited files changed anew before each run, and wants it to say something.
func (p benchProject) time(b *testing.B, name, command string, edited int, says string) {
	b.Run(name, func(b *testing.B) {
		payload := fmt.Sprintf(`{"tool_name":"Bash","tool_input":{"command":%q},"cwd":%q}`, command, p.dir())
		var times []time.Duration
		for b.Loop() {
			b.StopTimer()
			p.write(b, "src", edited, time.Now().String())
			b.StartTimer()
			start := time.Now()
			output := p.run(b, payload, p.binary, "hook", "claude-code")
			if times = append(times, time.Since(start)); !strings.Contains(output, says) || says == "" && output != "" {
				b.Fatalf("the hook said %q", output)
			}
		}
		slices.Sort(times)
		for unit, percent := range map[string]int{"p50-ms": 50, "p95-ms": 95, "max-ms": 100} {
			b.ReportMetric(times[(len(times)-1)*percent/100].Seconds()*1000, unit)
		}
	})
}

func BenchmarkHookWithCopies(b *testing.B) {
	p := newBenchProject(b, 5000, 20)
	p.time(b, "read-only", "git status", 0, "")
	p.time(b, "overwrite", "echo x > src/0/0/0.txt", 1, "")
	p.time(b, "delete 100 files", "rm -rf src/0", 1, "")
	p.time(b, "unknown effects", "npm test", 1, "")
	p.time(b, "unknown effects, all 50 new", "npm test", 50, "")
	p.time(b, "stopped discard", "git reset --hard", 0, "50 modified files")
	p.time(b, "passed discard", "git restore src/0/1", 1, "")
	// Most of the time is Git's, and goes by the number of directories.
	newBenchProject(b, 5000, 1).time(b, "unknown effects, 100 directories", "npm test", 1, "")
}

func BenchmarkHookPastTheLimits(b *testing.B) {
	p := newBenchProject(b, 100_000, 20)
	p.time(b, "100,000 tracked/unknown effects", "npm test", 1, "")
	p.time(b, "100,000 tracked/discard", "git reset --hard", 1, "50 modified files")
	p.time(b, "100,000 tracked/delete", "rm -rf src", 1, "")
	p.write(b, "crowd", 100_000, "untracked")
	p.time(b, "100,000 untracked/unknown effects", "npm test", 1, "not kept for undo: crowd")
	p.time(b, "100,000 untracked/delete", "rm -rf crowd", 1, "undo.too-large")
	// The files are sparse, so they take no room.
	p.run(b, "", "sh", "-c", "rm -r crowd; mkdir data; for n in $(seq 1000); do "+
		"echo $n > data/$n; dd if=/dev/zero of=data/$n bs=1048576 seek=10 count=0 2> /dev/null; done")
	p.time(b, "10 GB untracked/unknown effects", "npm test", 1, "not kept for undo: data")
	p.time(b, "10 GB untracked/delete", "rm -rf data", 1, "undo.too-large")
}
