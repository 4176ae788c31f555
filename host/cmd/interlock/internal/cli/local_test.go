//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/interlock-dev/interlock/internal/build"
)

// begin starts a command that lasts as long as the test, and returns the lines of both its outputs.
func begin(t *testing.T, cmd *exec.Cmd) *bufio.Scanner {
	output, _ := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	input, _ := cmd.StdinPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = input.Close(), cmd.Wait() })
	return bufio.NewScanner(output)
}

// wantPagesRefused sends what a web page can: a request with an Origin, or under the page's own host name.
func wantPagesRefused(t *testing.T, url string) {
	t.Helper()
	for _, c := range []struct {
		host, origin, cause string
	}{
		{host: "example.com", cause: "loopback host name"},
		{host: "127.0.0.1.example.com:8787", cause: "loopback host name"},
		{host: "localhost.example.com", cause: "loopback host name"},
		{origin: "https://example.com", cause: "Origin"},
		{origin: "http://127.0.0.1:3000", cause: "Origin"},
		{origin: "null", cause: "Origin"},
	} {
		request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader("{}"))
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != http.StatusForbidden || !strings.Contains(string(body), c.cause) {
			t.Errorf("%+v: got %s, %s", c, response.Status, body)
		}
	}
}

func TestLocalGatewaysInAPlainBuild(t *testing.T) {
	i := installed{binary: filepath.Join(t.TempDir(), "interlock"), home: t.TempDir()}
	if _, err := build.Go(nil, "build", "-o", i.binary, build.CLI); err != nil {
		t.Fatal(err)
	}
	var relayed atomic.Int32
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		relayed.Add(1)
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, destructiveReply)
	}))
	defer upstream.Close()
	serve := func(flags ...string) []string {
		return append([]string{"serve", "--listen", "127.0.0.1:0", "--upstream", upstream.URL}, flags...)
	}
	wantGuarded := func(t *testing.T, gateway string) {
		relayed.Store(0)
		wantPagesRefused(t, gateway+"/v1/messages")
		wantParts(t, fetchText(gateway+"/v1/messages", "{}"), "blocked_by_interlock__git_reset_hard")
		if got := relayed.Load(); got != 1 {
			t.Errorf("%d requests reached the upstream", got)
		}
	}

	t.Run("plain serve needs the module", func(t *testing.T) {
		i.wantRun(t, 2, []string{"without the wasm module", "serve --local"}, serve()...)
	})

	t.Run("serve --local listens only on loopback", func(t *testing.T) {
		for _, flag := range []string{"--listen", "--admin"} {
			for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
				i.wantRun(t, 2, []string{flag + " with --local", "not a loopback address", "leave out --local"},
					serve("--local", flag, address)...)
			}
		}
	})

	t.Run("serve --local", func(t *testing.T) {
		lines := begin(t, i.command(t, serve("--local", "--admin", "127.0.0.1:0")...))
		admin, gateway := restOfLine(t, lines, "health on "), restOfLine(t, lines, "listening on ")
		wantGuarded(t, gateway)
		wantGuarded(t, strings.Replace(gateway, "127.0.0.1", "localhost", 1))
		wantPagesRefused(t, admin+"/metrics")
		wantParts(t, fetchText(admin+"/metrics", ""),
			`interlock_calls_total{api="messages",family="git",verdict="deny"} 2`)
	})

	t.Run("serve --local says what a module lacks", func(t *testing.T) {
		i.wantRun(t, 2, []string{"a module has no disk", "compiling the module"},
			serve("--local", "--plugin", i.write(t, "bad.wasm", "text"))...)
	})

	t.Run("run", func(t *testing.T) {
		agent := i.write(t, "claude", "#!/bin/sh\necho \"base $ANTHROPIC_BASE_URL\"\nread line\n")
		wantGuarded(t, restOfLine(t, begin(t, i.command(t, "run", "--upstream", upstream.URL, "--", agent)), "base "))
	})
}
