//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/interlock-dev/interlock/internal/build"
)

// plainBinary builds the command without the module, which is enough for --local and starts at once.
func plainBinary(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "interlock")
	if _, err := build.Go(nil, "build", "-o", binary, build.CLI); err != nil {
		t.Fatal(err)
	}
	return binary
}

// served is a process of `serve`, in front of a model that proposes destructive calls.
type served struct {
	*testing.T
	installed
	cmd *exec.Cmd
	// stdout and stderr are pipes that nobody reads unless the test does.
	stdout, stderr *os.File
	said           *bufio.Scanner
	upstream       string
	gateway, admin string
	// A request with the query "wait" tells arrived, and then waits for proceed.
	arrived, proceed chan struct{}
}

func TestServe(t *testing.T) {
	t.Parallel()
	binary := plainBinary(t)
	t.Run("a stalled reader holds up no reply", func(t *testing.T) { aStalledReaderHoldsUpNoReply.run(t, binary) })
	t.Run("a disk holds up no reply", func(t *testing.T) { aDiskHoldsUpNoReply.run(t, binary) })
	t.Run("SIGHUP reloads", func(t *testing.T) { sighupReloads.run(t, binary) })
	t.Run("it warns beyond loopback", func(t *testing.T) { testWarningsBeyondLoopback(t, binary) })
}

type serveCases map[string]func(*served)

// run runs each case beside the others, with a home and a model of its own.
func (cases serveCases) run(t *testing.T, binary string) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &served{T: t, installed: installed{binary: binary, home: t.TempDir()}}
			s.arrived, s.proceed = make(chan struct{}), make(chan struct{})
			upstream := httptest.NewServer(http.HandlerFunc(s.model))
			t.Cleanup(upstream.Close)
			s.upstream = upstream.URL
			test(s)
		})
	}
}

// callsInABatch is how many calls the model proposes for the query "from=N". They are numbered from N on.
const callsInABatch = 50

func (s *served) model(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	if r.URL.RawQuery == "wait" {
		close(s.arrived)
		select {
		case <-s.proceed:
		case <-r.Context().Done():
		}
	}
	w.Header().Set("Content-Type", "application/json")
	from, err := strconv.Atoi(r.URL.Query().Get("from"))
	if err != nil {
		fmt.Fprint(w, destructiveReply)
		return
	}
	calls := make([]string, callsInABatch)
	for i := range calls {
		calls[i] = fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":"Bash",`+
			`"input":{"command":"git reset --hard call-%[1]d-%s"}}`, from+i, strings.Repeat("long/", 40))
	}
	fmt.Fprintf(w, `{"type":"message","content":[%s]}`, strings.Join(calls, ","))
}

// prepare leaves the command for the test to change before it calls launch.
func (s *served) prepare(flags ...string) {
	s.cmd = s.command(s.T, append([]string{
		"serve", "--local", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--upstream", s.upstream,
	}, flags...)...)
	s.stdout, s.cmd.Stdout = s.pipe()
	s.stderr, s.cmd.Stderr = s.pipe()
	s.said = bufio.NewScanner(s.stderr)
}

func (s *served) pipe() (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	s.must(err)
	s.Cleanup(func() { _, _ = reader.Close(), writer.Close() })
	return reader, writer
}

func (s *served) launch() {
	s.must(s.cmd.Start())
	_, _ = s.cmd.Stdout.(*os.File).Close(), s.cmd.Stderr.(*os.File).Close()
	s.Cleanup(func() { _ = s.cmd.Wait() })
}

func (s *served) awaitPorts() { s.admin, s.gateway = s.await("health on "), s.await("listening on ") }

func (s *served) start(flags ...string) {
	s.prepare(flags...)
	s.launch()
	s.awaitPorts()
}

func (s *served) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// await reads standard error up to a line that holds marker.
func (s *served) await(marker string) string {
	s.Helper()
	return restOfLine(s.T, s.said, marker)
}

func (s *served) signal(signal syscall.Signal) { s.must(s.cmd.Process.Signal(signal)) }

// stop ends serve as a service manager does, and returns the rest of its standard error.
func (s *served) stop() string {
	s.signal(syscall.SIGTERM)
	var rest strings.Builder
	for s.said.Scan() {
		rest.WriteString(s.said.Text() + "\n")
	}
	s.must(s.cmd.Wait())
	return rest.String()
}

func (s *served) wantStopped(want bool) {
	s.Helper()
	reply := fetchText(s.gateway+"/v1/messages", "{}")
	if strings.Contains(reply, "blocked_by_interlock") != want || strings.Contains(reply, `"name":"Bash"`) == want {
		s.Fatalf("stopped should be %t in %s", want, reply)
	}
}

func (s *served) metric(series string) int {
	s.Helper()
	page := bufio.NewScanner(strings.NewReader(fetchText(s.admin+"/metrics", "")))
	for page.Scan() {
		if value, found := strings.CutPrefix(page.Text(), series+" "); found {
			n, err := strconv.Atoi(value)
			s.must(err)
			return n
		}
	}
	s.Fatalf("there is no %s", series)
	return 0
}

// inState names a file under the Interlock directory, and makes its parent.
func (s *served) inState(name string) string {
	path := filepath.Join(s.home, ".interlock", name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	return path
}
