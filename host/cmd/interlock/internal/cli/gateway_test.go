//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
	"github.com/interlock-dev/interlock/internal/build/buildtest"
)

const destructiveReply = `{"type":"message","content":[{"type":"tool_use","id":"t1","name":"Bash",` +
	`"input":{"command":"git reset --hard"}}]}`

// installed runs the built binary in a home of its own.
type installed struct{ binary, home string }

func (i installed) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), i.binary, args...)
	cmd.Dir, cmd.Env = i.home, []string{"HOME=" + i.home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

func (i installed) write(t *testing.T, name, text string) string {
	path := filepath.Join(i.home, name)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func (i installed) wantRun(t *testing.T, status int, parts []string, args ...string) {
	t.Helper()
	cmd := i.command(t, args...)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status {
		t.Errorf("%v: status %d, with %s", args, cmd.ProcessState.ExitCode(), output)
	}
	wantParts(t, string(output), parts...)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %s", part, text)
		}
	}
}

// restOfLine reads up to a line that holds marker, and returns what follows, short of a comma.
func restOfLine(t *testing.T, lines *bufio.Scanner, marker string) string {
	t.Helper()
	for lines.Scan() {
		if _, rest, found := strings.Cut(lines.Text(), marker); found {
			word, _, _ := strings.Cut(rest, ",")
			return word
		}
	}
	t.Fatalf("the output ended before %q", marker)
	return ""
}

// fetchText posts a body, or gets without one.
func fetchText(url, body string) string {
	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	if body == "" {
		request.Method = http.MethodGet
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	data, _ := io.ReadAll(response.Body)
	return string(data)
}

func TestGatewayCommands(t *testing.T) {
	i := installed{buildtest.Binary(t), t.TempDir()}
	arrived, proceed := make(chan struct{}), make(chan struct{})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.URL.RawQuery == "wait" {
			close(arrived)
			<-proceed
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, destructiveReply)
	}))
	defer upstream.Close()

	t.Run("demo", func(t *testing.T) {
		i.wantRun(t, 0, []string{"passed", "not_flagged", "stopped", "blocked_by_interlock__git_reset_hard"}, "demo")
		i.wantRun(t, 0, []string{`"rule": "git.reset-hard"`}, "demo", "--json")
	})

	t.Run("a bad start names its cause", func(t *testing.T) {
		serve := []string{"serve", "--listen", "127.0.0.1:0", "--upstream", upstream.URL}
		i.wantRun(t, 2, []string{"bad.yaml", "guard.mdoe"},
			append(serve, "--config", i.write(t, "bad.yaml", "guard: {mdoe: x}"))...)
		i.wantRun(t, 2, []string{"compiling the module"}, append(serve, "--plugin", i.write(t, "bad.wasm", "text"))...)
		i.wantRun(t, 2, []string{"--listen", "in use"}, append(serve, "--listen", upstream.Listener.Addr().String())...)
		i.wantRun(t, 2, []string{"--admin", "not a host and port"}, append(serve, "--admin", "9090")...)
		i.wantRun(t, 2, []string{"http://"}, append(serve, "--upstream", "localhost:4000")...)
		i.wantRun(t, 2, []string{"name the agent"}, "run")
	})

	t.Run("serve", func(t *testing.T) {
		cmd := i.command(t, "serve", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0", "--upstream",
			"http://models.invalid")
		cmd.Env = append(cmd.Env, "HTTP_PROXY="+upstream.URL) // the only way to an answer
		stderr, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(stderr)
		admin, gateway := restOfLine(t, lines, "health on "), restOfLine(t, lines, "listening on ")
		wantParts(t, fetchText(gateway+"/v1/messages", "{}"), "blocked_by_interlock__git_reset_hard")
		wantParts(t, restOfLine(t, lines, "stopped Bash "), "`git reset --hard` (git.reset-hard)")
		wantParts(t, fetchText(admin+"/metrics", ""),
			`interlock_calls_total{api="messages",family="git",verdict="deny"} 1`)
		wantParts(t, fetchText(admin+"/healthz", ""), "ok")

		reply := make(chan string, 1)
		go func() { reply <- fetchText(gateway+"/v1/messages?wait", "{}") }()
		<-arrived
		_ = cmd.Process.Signal(syscall.SIGTERM)
		restOfLine(t, lines, "stopping once")
		wantParts(t, fetchText(admin+"/healthz", ""), "draining")
		_ = stderr.Close() // the next denial is written to a broken pipe
		close(proceed)
		wantParts(t, <-reply, "blocked_by_interlock__git_reset_hard")
		if err := cmd.Wait(); err != nil {
			t.Errorf("after draining: %v", err)
		}
	})

	t.Run("run", func(t *testing.T) {
		agent := i.write(t, "claude",
			"#!/bin/sh\necho \"base $ANTHROPIC_BASE_URL\"\necho \"settings $2\"\nread line\nexit 5\n")
		cmd := i.command(t, "run", "--upstream", upstream.URL, "--", agent)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdin, _ := cmd.StdinPipe()
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(stdout)
		base, settings := restOfLine(t, lines, "base "), restOfLine(t, lines, "settings ")
		wantParts(t, fetchText(base+"/v1/messages", "{}"), "blocked_by_interlock__git_reset_hard")
		_ = stdin.Close()
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 5 {
			t.Errorf("status %d, not the agent's", cmd.ProcessState.ExitCode())
		}
		wantParts(t, stderr.String(), "1 call was stopped", "git reset --hard")
		if _, err := os.Stat(settings); err == nil {
			t.Errorf("%s was left behind", settings)
		}
		i.wantRun(t, 5, []string{"no model request went through"}, "run", "--upstream", upstream.URL, agent,
			"--verbose")
	})
}

func TestADecisionLineIsOneInertLine(t *testing.T) {
	const hostile = "a\x1b[2J\nb"
	line := decisionLine(term.Style{}, record.Record{
		Outcome: record.Stopped, Tool: hostile, Subject: hostile,
		Rule: hostile, Reason: hostile, Fingerprint: hostile,
	})
	if strings.ContainsAny(line, "\x1b\n") {
		t.Errorf("got %q", line)
	}
}
