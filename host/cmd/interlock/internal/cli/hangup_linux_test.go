package cli

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// startInTerminal has a shell script start serve, as "$@", in a new terminal. Closing the result closes that.
func (s *served) startInTerminal(script string) (window *os.File) {
	window, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	s.Cleanup(func() { _ = window.Close() })
	s.must(unix.IoctlSetPointerInt(int(window.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(window.Fd()), unix.TIOCGPTN)
	s.must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	s.must(err)
	defer terminal.Close()

	s.prepare()
	s.cmd.Path, s.cmd.Args = "/bin/sh", append([]string{"sh", "-c", script, "sh"}, s.cmd.Args...)
	s.cmd.Stdin, s.cmd.SysProcAttr = terminal, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s.launch()
	s.awaitPorts()
	return window
}

func TestServeInATerminal(t *testing.T) {
	t.Parallel()
	serveCases{
		"reloads on SIGHUP, and drains when the terminal closes": func(s *served) {
			if signal.Ignored(syscall.SIGHUP) {
				s.Skip("the tests run under nohup, which serve inherits")
			}
			window := s.startInTerminal(`exec "$@"`)
			s.hangUp("reloaded the configuration")
			reply := make(chan string, 1)
			go func() { reply <- fetchText(s.gateway+"/v1/messages?wait", "{}") }()
			<-s.arrived
			s.must(window.Close())
			s.await("the terminal has closed")
			s.await("stopping once")
			close(s.proceed)
			wantParts(s.T, <-reply, "blocked_by_interlock")
			s.must(s.cmd.Wait())
		},
		"outlives it under nohup": func(s *served) {
			s.must(s.startInTerminal(`exec nohup "$@"`).Close())
			s.await("reloaded the configuration")
			time.Sleep(2 * terminalPoll) // This gives it the chance to stop, which it must not take.
			s.hangUp("reloaded the configuration")
			s.wantStopped(true)
		},
	}.run(t, plainBinary(t))
}
