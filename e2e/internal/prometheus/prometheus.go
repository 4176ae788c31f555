// Package prometheus runs a real Prometheus on the files of examples/monitoring.
package prometheus

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
)

const (
	// speedUp makes a minute of the example's a second. The shortest interval is what a busy machine can keep.
	speedUp          = 60
	shortestInterval = 500 * time.Millisecond

	// patience only turns a hang into a failure.
	patience = time.Minute
)

var (
	duration   = regexp.MustCompile(`\b\d+[smh]\b`)
	jobTargets = regexp.MustCompile(`(?s)(job_name: (\S+).*?targets: )\[.*?\]`)
)

// Server is a Prometheus that runs until its test ends.
type Server struct {
	t        *testing.T
	dir, url string
}

// Find returns the path of prometheus or promtool, and skips the test if there is none.
func Find(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("It needs %s on the PATH: install Prometheus, or run .ci/run.", program)
	}
	return path
}

// Start has each job of the example scrape the given addresses, in the place of its own.
func Start(t *testing.T, targets map[string][]string) *Server {
	t.Helper()
	address := freeAddress(t)
	s := &Server{t: t, dir: t.TempDir(), url: "http://" + address}
	s.write("rules.yml", s.shortened("rules.yml"))
	s.write("prometheus.yml", s.retargeted(s.shortened("prometheus.yml"), targets))

	log, err := os.Create(filepath.Join(s.dir, "log"))
	s.must(err)
	defer log.Close()
	command := exec.Command(Find(t, "prometheus"), "--config.file", "prometheus.yml", "--storage.tsdb.path", "data",
		"--web.listen-address", address)
	command.Dir, command.Stdout, command.Stderr = s.dir, log, log
	s.must(command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill() // it may have exited
		_ = command.Wait()
	})
	s.Await(func() error {
		_, err := s.query("up")
		return err
	})
	return s
}

// Await polls until check has no complaint, and fails the test with its last one.
func (s *Server) Await(check func() error) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(s.dir, "log")) // Start made it
			s.t.Fatalf("%v\nPrometheus logged:\n%s", err, log)
		}
	}
}

// shortened reads a file of the example, and speeds up each duration in it.
func (s *Server) shortened(name string) string {
	text, err := os.ReadFile(gateway.ExamplePath("monitoring/" + name))
	s.must(err)
	return duration.ReplaceAllStringFunc(string(text), func(found string) string {
		length, _ := time.ParseDuration(found) // the pattern admits nothing else
		return strconv.FormatInt(max(length/speedUp, shortestInterval).Milliseconds(), 10) + "ms"
	})
}

// retargeted fails on a target that it does not replace, so that no test scrapes what it did not start.
func (s *Server) retargeted(config string, targets map[string][]string) string {
	jobs := jobTargets.FindAllStringSubmatch(config, -1)
	if len(jobs) != strings.Count(config, "targets:") {
		s.must(fmt.Errorf("examples/monitoring: a job has more than one list of targets in:\n%s", config))
	}
	for _, job := range jobs {
		addresses, err := json.Marshal(targets[job[2]])
		s.must(err)
		config = strings.Replace(config, job[0], job[1]+string(addresses), 1)
	}
	return config
}

func (s *Server) write(name, text string) {
	s.must(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// freeAddress is needed because an older Prometheus does not say which port it was given for 0.
func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
