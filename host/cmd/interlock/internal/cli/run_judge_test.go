//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/internal/build"
)

// judgingUpstream has an agent's model that makes one open call, and judges that are named for what they do.
func judgingUpstream(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	asks := func(model string) bool { return bytes.Contains(body, []byte(`"model":"`+model+`"`)) }
	answer := func(verdict string) {
		fmt.Fprintf(w, `{"content":[{"type":"text","text":"{\"reason\":\"r\",\"verdict\":\"%s\"}"}]}`, verdict)
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case asks("agent"):
		fmt.Fprint(w, strings.Replace(destructiveReply, "git reset --hard", "frobnicate", 1))
	case r.Header.Get("Authorization") != "Bearer hunter2":
		w.WriteHeader(http.StatusUnauthorized)
	case asks("allows"):
		answer("allow")
	case asks("denies"):
		answer("deny")
	case asks("doubts"):
		answer("confirm")
	case asks("fails"):
		w.WriteHeader(http.StatusInternalServerError)
	default:
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprint(w, `{"error":{"message":"no such model"}}`)
	}
}

func TestRunWithAJudge(t *testing.T) {
	i := installed{binary: filepath.Join(t.TempDir(), "interlock"), home: t.TempDir()}
	if _, err := build.Go(nil, "build", "-o", i.binary, build.CLI); err != nil {
		t.Fatal(err)
	}
	upstream := httptest.NewTLSServer(http.HandlerFunc(judgingUpstream))
	defer upstream.Close()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: upstream.Certificate().Raw})
	_ = os.Mkdir(filepath.Join(i.home, ".claude"), 0o700)
	i.write(t, ".claude/settings.json", fmt.Sprintf(
		`{"env":{"ANTHROPIC_BASE_URL":%q,"ANTHROPIC_AUTH_TOKEN":"hunter2","NODE_EXTRA_CA_CERTS":%q}}`,
		upstream.URL, i.write(t, "ca.pem", string(certificate))))
	agent := i.write(t, "claude", "#!/bin/sh\nenv >&2\necho \"$@\" >&2\necho \"base $ANTHROPIC_BASE_URL\"\nread line\n")

	const plain = `{"model":"agent"}`
	const auto = `{"model":"agent","safeguards":[{"type":"dangerous_tool_use","classifier_context":{"v":1}}]}`
	for _, c := range []struct {
		judge, request, reply string
		summary               []string
	}{
		{"", auto, `"tool_uses":{}`, []string{"1 call got no verdict", "--judge MODEL", "interlock replay"}},
		{"", plain, "frobnicate", []string{"no call was stopped"}},
		{"allows", auto, "not_flagged", []string{"judge allows at " + upstream.URL, "no call was stopped"}},
		{"denies", plain, "blocked_by_interlock__evaluator_denied", []string{"1 call was stopped"}},
		{"doubts", plain, "frobnicate", []string{"1 call was let through with no verdict", "the judge was unsure"}},
		{"fails", auto, "unavailable", []string{
			"failed a trial call", "1 call got no verdict, so Claude Code may have asked or refused (more",
			"the judge failed (evaluator answered with status 500)",
		}},
	} {
		cmd := i.command(t, "run", agent)
		if c.judge != "" {
			cmd = i.command(t, "run", "--judge", c.judge, agent)
		}
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdin, _ := cmd.StdinPipe()
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		wantParts(t, fetchText(restOfLine(t, bufio.NewScanner(stdout), "base ")+"/v1/messages", c.request), c.reply)
		_, _ = stdin.Close(), cmd.Wait()
		wantParts(t, stderr.String(), c.summary...)
		log, _ := i.command(t, "log", "--json").Output()
		if strings.Contains(stderr.String()+string(log), "hunter2") {
			t.Errorf("the key is in %s%s", &stderr, log)
		}
	}

	i.wantRun(t, 2, []string{"refuses misspelt", "status 404", "no such model"}, "run", "--judge", "misspelt", agent)
	i.wantRun(t, 2, []string{"--judge needs a model's name"}, "run", "--judge", "--", agent)
}
