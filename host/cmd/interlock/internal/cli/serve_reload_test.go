//go:build unix

package cli

import (
	"os"
	"strings"
	"syscall"
)

const reloadFailures = "interlock_reload_failures_total"

// replaceUnseen gives a file a new text of the same length and keeps its time, as `cp -p` and Nix may.
func (s *served) replaceUnseen(path, text string) {
	info, err := os.Stat(path)
	s.must(err)
	s.must(os.WriteFile(path+".new", []byte(text+strings.Repeat(" ", int(info.Size())-len(text))), info.Mode()))
	s.must(os.Chtimes(path+".new", info.ModTime(), info.ModTime()))
	s.must(os.Rename(path+".new", path))
}

func (s *served) roomyFile(name, text string) string {
	path := s.inState(name)
	s.must(os.WriteFile(path, []byte(text+strings.Repeat(" ", 200)), 0o600))
	return path
}

func (s *served) hangUp(outcome string) {
	s.Helper()
	s.signal(syscall.SIGHUP)
	s.await(outcome)
}

func (s *served) wantFailures(want int) {
	s.Helper()
	if got := s.metric(reloadFailures); got != want {
		s.Errorf("%d failed reloads are counted, not %d", got, want)
	}
}

var sighupReloads = serveCases{
	"a config whose stamp is the same": func(s *served) {
		config := s.roomyFile("config.yaml", "guard: {mode: monitor}")
		s.start("--config", config)
		s.wantStopped(false)
		s.replaceUnseen(config, "guard: {}")
		s.hangUp("reloaded the configuration")
		s.await("guard on") // Left unread, this line would pass for the end of the next reload.
		s.wantStopped(true)
		s.hangUp("guard on")
		s.wantFailures(0)

		s.replaceUnseen(config, "guard: {mdoe: monitor}")
		s.hangUp("keeping the last good configuration")
		s.wantStopped(true)
		s.wantFailures(1)
	},
	"a policy file": func(s *served) {
		policy := s.roomyFile("policy.json", `{"version":1}`)
		s.start()
		s.replaceUnseen(policy,
			`{"version":1,"destructive_command_protection":{"overrides":{"git.reset-hard":"off"}}}`)
		s.hangUp("reloaded the configuration")
		s.wantStopped(false)

		s.replaceUnseen(policy, "not JSON")
		s.hangUp("keeping the last good configuration")
		s.hangUp("keeping the last good configuration")
		s.wantFailures(2)
		s.wantStopped(false)
	},
	"during the start": func(s *served) {
		config := s.inState("config.yaml")
		s.must(syscall.Mkfifo(config, 0o600))
		s.prepare("--config", config)
		s.launch()
		writer, err := os.OpenFile(config, os.O_WRONLY, 0) // It opens once serve is reading.
		s.must(err)
		s.hangUp("SIGHUP")
		_, _ = writer.WriteString("guard: {}")
		s.must(writer.Close())
		s.await("reloaded the configuration")
	},
	"during the drain, which goes on": func(s *served) {
		s.start()
		reply := make(chan string, 1)
		go func() { reply <- fetchText(s.gateway+"/v1/messages?wait", "{}") }()
		<-s.arrived
		s.signal(syscall.SIGTERM)
		s.await("stopping once")
		s.hangUp("reloaded the configuration")
		close(s.proceed)
		wantParts(s.T, <-reply, "blocked_by_interlock")
		s.must(s.cmd.Wait())
	},
	"but not to a config that sets nothing": func(s *served) {
		config := s.roomyFile("config.yaml", "guard: {}")
		s.start("--config", config, "--mask-secrets")
		for i, text := range []string{
			"", "{}", "# guard: {}", "---\n", "null", `{"$schema": "config.schema.json"}`,
			"\uFEFF$schema: config.schema.json\r\n", "log: {}\nsafeguards: {}",
		} {
			s.replaceUnseen(config, text)
			s.hangUp("is empty or sets nothing")
			s.wantStopped(true)
			s.wantFailures(i + 1)
		}
		s.replaceUnseen(config, "log: {allowed: true}")
		s.hangUp("warning: the config has no guard section")
		s.wantStopped(false)
	},
	"but under run goes to the agent": func(s *served) {
		agent := s.write(s.T, "claude", "#!/bin/sh\necho ready\nread line\n")
		s.cmd = s.command(s.T, "run", "--upstream", s.upstream, "--", agent)
		restOfLine(s.T, begin(s.T, s.cmd), "ready")
		s.signal(syscall.SIGHUP)
		if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != 128+int(syscall.SIGHUP) {
			s.Errorf("ended with %s", s.cmd.ProcessState)
		}
	},
}
