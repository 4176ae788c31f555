package gateway

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

// serve is a process that runs interlock serve.
type serve struct {
	process
	upstream, judge mock.Server
	idleGoroutines  int
	stateDir        string
}

var (
	serveFault     = regexp.MustCompile(`(?m)^.*(trapped|panic|fatal error:).*$`)
	serveAddresses = regexp.MustCompile(`(?s)health on http://(\S+).*listening on (\S+),`)
	goroutines     = regexp.MustCompile(`(?m)^go_goroutines (\d+)$`)
)

func startServe(h Host, options Options, upstream, judge mock.Server) (runner, error) {
	s := &serve{process: process{fault: serveFault}, upstream: upstream, judge: judge}
	return s, s.start(func() error { return s.launch(h, options) })
}

func (s *serve) launch(h Host, options Options) error {
	engine := "--plugin=" + s.file("interlock.wasm")
	if h.Native {
		engine = "--local"
	}
	command := exec.Command(h.Serve, "serve", engine, "--json", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0",
		"--upstream", s.upstream.Plain.URL)
	command.Env = []string{"GOMAXPROCS=" + strconv.Itoa(options.Workers), JudgeKeyEnv + "=" + JudgeKey}
	if s.stateDir = s.dir; options.Home != "" {
		s.stateDir = filepath.Join(options.Home, ".interlock")
		command.Env = append(command.Env, "HOME="+options.Home, "PATH="+os.Getenv("PATH"))
	} else {
		command.Args = append(command.Args, "--config", s.file("config.json"))
		command.Env = append(command.Env, "HOME="+buildtest.CacheDir(), "INTERLOCK_HOME="+s.dir)
	}
	if err := errors.Join(s.writeConfig(options.Config),
		os.WriteFile(s.file("interlock.wasm"), options.Module, 0o600)); err != nil {
		return err
	}
	if err := s.run(command); err != nil {
		return err
	}
	if err := s.await(func() bool { return serveAddresses.Match(s.Log()) }); err != nil {
		return err
	}
	found := serveAddresses.FindSubmatch(s.Log())
	s.admin, s.url = string(found[1]), string(found[2])
	var err error
	s.idleGoroutines, err = s.sum("/metrics", goroutines)
	return err
}

// writeConfig points the judge at its mock, since serve calls a judge's URL.
func (s *serve) writeConfig(config string) error {
	return os.WriteFile(s.file("config.json"), []byte(strings.ReplaceAll(config, JudgeURL, s.judge.Plain.URL+"/v1")),
		0o600)
}

func (s *serve) Reload(config string) error {
	reloads := func() int { return bytes.Count(s.Log(), []byte("reloaded the configuration")) }
	before := reloads()
	if err := s.writeConfig(config); err != nil {
		return err
	}
	return s.await(func() bool { return reloads() > before })
}

// awaitOutput waits until the output has caught up with the audit log, in the records that hold a text. A
// reply waits for its record in the audit log, but not for the one in the output.
func (s *serve) awaitOutput(text []byte) {
	recorded := 0
	files, _ := filepath.Glob(filepath.Join(s.stateDir, "audit", "*.jsonl")) // the pattern is sound
	for _, file := range files {
		records, _ := os.ReadFile(file)
		recorded += bytes.Count(records, text)
	}
	_ = s.await(func() bool { return bytes.Count(s.Log(), text) >= recorded }) // the caller misses what never comes
}

func (s *serve) Metrics() (Metrics, error) { return s.metrics("/metrics") }

// Busy hangs up the mocks' connections, since an idle one has goroutines too.
func (s *serve) Busy() (int, error) {
	s.upstream.Plain.CloseClientConnections()
	s.judge.Plain.CloseClientConnections()
	running, err := s.sum("/metrics", goroutines)
	return max(0, running-s.idleGoroutines), err
}
