//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/audit"
)

const (
	lostToOutput = `interlock_records_lost_total{to="output"}`
	lostToAudit  = `interlock_records_lost_total{to="audit"}`
)

// batch has the model propose the next calls, and returns how many there have been.
func (s *served) batch(sent int) int {
	s.Helper()
	reply := fetchText(fmt.Sprintf("%s/v1/messages?from=%d", s.gateway, sent), "{}")
	if stopped := strings.Count(reply, `"name":"blocked_by_interlock`); stopped != callsInABatch {
		s.Fatalf("%d calls were stopped in %.300s", stopped, reply)
	}
	return sent + callsInABatch
}

// fillPipe sends calls whose lines are more than a pipe holds, and far less than a queue does.
func (s *served) fillPipe() (sent int) {
	for sent < 500 {
		sent = s.batch(sent)
	}
	return sent
}

// overflow sends calls until some of their records are lost.
func (s *served) overflow(series string) (sent, lost int) {
	for ; lost == 0; lost = s.metric(series) {
		sent = s.batch(sent)
	}
	wantParts(s.T, fetchText(s.admin+"/healthz", ""), "ok\n")
	return sent, lost
}

// wantCalls reads whole lines, one for each call from the first on.
func (s *served) wantCalls(lines *bufio.Scanner, n int, areJSON bool) {
	s.Helper()
	for i := range n {
		if !lines.Scan() || !strings.Contains(lines.Text(), fmt.Sprintf("call-%d-", i)) ||
			json.Valid(lines.Bytes()) != areJSON {
			s.Fatalf("line %d of %d is %q", i, n, lines.Text())
		}
	}
}

func (s *served) wantOnce(text, part string) {
	s.Helper()
	if n := strings.Count(text, part); n != 1 {
		s.Errorf("%q is told %d times in %.2000s", part, n, text)
	}
}

// auditLogAt makes the audit log's file a link, for tomorrow too in case midnight passes.
func (s *served) auditLogAt(target string) {
	for days := range 2 {
		day := time.Now().UTC().AddDate(0, 0, days).Format(time.DateOnly)
		s.must(os.Symlink(target, s.inState("audit/"+day+".00001.jsonl")))
	}
}

// hangAuditLog stands a named pipe in for a disk that takes no more writes until the test reads it.
func (s *served) hangAuditLog() *os.File {
	path := s.inState("disk")
	s.must(syscall.Mkfifo(path, 0o600))
	s.auditLogAt(path)
	disk, err := os.OpenFile(path, os.O_RDWR, 0)
	s.must(err)
	s.Cleanup(func() { _ = disk.Close() })
	return disk
}

var aStalledReaderHoldsUpNoReply = serveCases{
	"standard output": func(s *served) {
		s.start("--json")
		sent, lost := s.overflow(lostToOutput)
		s.signal(syscall.SIGTERM) // What is queued must still come.
		output, _ := io.ReadAll(s.stdout)
		lines := bufio.NewScanner(bytes.NewReader(output))
		if s.wantCalls(lines, sent-lost, true); lines.Scan() {
			s.Errorf("a line that was counted as lost came: %s", lines.Text())
		}
		said, _ := io.ReadAll(s.stderr)
		s.wantOnce(string(said), "lines are not reaching standard output")
		s.must(s.cmd.Wait())
	},
	"standard error": func(s *served) {
		s.start()
		sent, lost := s.overflow(lostToOutput)
		s.wantCalls(s.said, sent-lost, false)
		s.wantOnce(s.stop(), "lines are not reaching standard error")
	},
	"both in one pipe keep their order": func(s *served) {
		s.prepare("--json")
		s.cmd.Stdout = s.cmd.Stderr
		s.launch()
		s.awaitPorts()
		sent := s.fillPipe()
		s.signal(syscall.SIGTERM)
		s.wantCalls(s.said, sent, true)
		s.await("stopping once")
	},
	"one that never comes back holds up no stop": func(s *served) {
		s.start("--json")
		sent := s.fillPipe()
		said := s.stop()
		output, _ := io.ReadAll(s.stdout)
		taken := strings.Count(string(output), "\n")
		s.wantOnce(said, fmt.Sprintf("stopping with %d lines", sent-taken))
		if !strings.HasSuffix(string(output), "}\n") {
			s.Error("the last line is torn")
		}
	},
	"nor a stop with an error": func(s *served) {
		s.start()
		s.fillPipe()
		go fetchText(s.gateway+"/v1/messages?wait", "{}")
		<-s.arrived
		s.signal(syscall.SIGTERM)
		s.signal(syscall.SIGINT)
		if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != 2 {
			s.Errorf("ended with %s", s.cmd.ProcessState)
		}
	},
	"one that has gone": func(s *served) {
		s.start("--json")
		s.must(s.stdout.Close())
		s.batch(0)
		s.wantOnce(s.stop(), "lines are not reaching standard output")
	},
	"the HTTP server's own log goes through the queue": func(s *served) {
		s.start()
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.gateway, "http://"))
		s.must(err)
		defer conn.Close()
		const pingBeforeSettings = "\x00\x00\x08\x06\x00\x00\x00\x00\x0012345678"
		fmt.Fprint(conn, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"+pingBeforeSettings)
		s.await("interlock: http2: ")
	},
	"run keeps the agent's status": func(s *served) {
		agent := s.write(s.T, "claude", "#!/bin/sh\nexit 5\n")
		cmd := s.command(s.T, "run", "--upstream", s.upstream, "--", agent)
		reader, writer := s.pipe()
		s.must(reader.Close())
		cmd.Stderr = writer
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 5 {
			s.Errorf("ended with %s", cmd.ProcessState)
		}
	},
}

var aDiskHoldsUpNoReply = serveCases{
	"a healthy one has the denial before the client does": func(s *served) {
		s.start("--json")
		for sent := 0; sent < 200; {
			sent = s.batch(sent)
			logged, err := audit.In(s.inState("")).Read(audit.Filter{}).Last(s.Context(), 1000)
			if err != nil || len(logged) != sent {
				s.Fatalf("%d of %d denials are logged: %v", len(logged), sent, err)
			}
		}
	},
	"one that hangs": func(s *served) {
		disk := s.hangAuditLog()
		s.prepare("--json")
		go func() { _, _ = io.Copy(io.Discard, s.stdout) }()
		s.launch()
		s.awaitPorts()
		sent, lost := s.overflow(lostToAudit)
		s.wantCalls(bufio.NewScanner(disk), sent-lost, true)
		said := s.stop()
		s.wantOnce(said, "the disk of the audit log does not answer")
		s.wantOnce(said, "decisions are not reaching the audit log")
	},
	"one that hangs under run": func(s *served) {
		s.hangAuditLog()
		agent := s.write(s.T, "claude", "#!/bin/sh\necho \"base $ANTHROPIC_BASE_URL\"\nread line\nexit 0\n")
		s.cmd = s.command(s.T, "run", "--upstream", s.upstream, "--", agent)
		stdin, _ := s.cmd.StdinPipe()
		s.stdout, s.cmd.Stdout = s.pipe()
		s.cmd.Stderr = s.cmd.Stdout
		s.said = bufio.NewScanner(s.stdout)
		s.launch()
		s.gateway = s.await("base ")
		sent := s.fillPipe()
		s.must(stdin.Close())
		s.await("decisions not in the audit log")
		s.await(fmt.Sprintf("%d calls were stopped", sent))
		s.must(s.cmd.Wait())
	},
	"one that is full": func(s *served) {
		if _, err := os.Stat("/dev/full"); err != nil {
			s.Skip(err)
		}
		s.auditLogAt("/dev/full")
		s.start()
		if sent, lost := s.batch(0), s.metric(lostToAudit); lost != sent {
			s.Errorf("%d of %d records are counted as lost", lost, sent)
		}
		s.wantOnce(s.stop(), "no space left on device")
	},
	"one that hangs on the grants": func(s *served) {
		s.start()
		s.must(syscall.Mkfifo(s.inState("grants/stuck.json"), 0o600))
		s.wantStopped(true)
		s.wantStopped(true)
		s.wantOnce(s.stop(), "the disk of the grants does not answer")
	},
}
