package launch

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/term"
)

// Run runs the agent on this process's terminal, and returns its exit status as
// a shell would report it.
func (p Plan) Run() (int, error) {
	agent := exec.Command(p.Command[0], p.Command[1:]...)
	agent.Stdin, agent.Stdout, agent.Stderr = os.Stdin, os.Stdout, os.Stderr
	agent.Env = os.Environ()
	for name, value := range p.Env {
		agent.Env = append(agent.Env, name+"="+value)
	}
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	defer close(signals)
	defer signal.Stop(signals)
	if err := agent.Start(); err != nil {
		return 0, err
	}
	go forward(signals, agent.Process)
	err := agent.Wait()
	exit, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		return 0, err
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}

// forward leaves out what the terminal has already sent to both of us: agents
// take a second Ctrl-C to mean quit.
func forward(signals <-chan os.Signal, agent *os.Process) {
	onTerminal := term.IsTerminal(os.Stdin) || term.IsTerminal(os.Stderr)
	for s := range signals {
		if fromKeyboard := s == os.Interrupt || s == syscall.SIGQUIT; !fromKeyboard || !onTerminal {
			_ = agent.Signal(s) // The agent may have just ended.
		}
	}
}
