package gateway

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

// compilePatience is for a host that compiles a module on a busy machine. Envoy's admin port waits for that too.
const compilePatience = 10 * time.Minute

// process is a host that runs as a program, in a directory of its own.
type process struct {
	dir        string
	command    *exec.Cmd
	exited     chan struct{}
	admin, url string
	// fault matches the lines of the log that report one.
	fault *regexp.Regexp
}

// start calls launch, and cleans up after its failure.
func (p *process) start(launch func() error) (err error) {
	if p.dir, err = os.MkdirTemp("", "interlock-host-"); err != nil {
		return err
	}
	if err = launch(); err != nil {
		err = fmt.Errorf("%w\n%s", err, p.Log())
		p.stop()
	}
	return err
}

func (p *process) file(name string) string { return filepath.Join(p.dir, name) }

func (p *process) run(command *exec.Cmd) error {
	// With a file as its output, a host has logged a decision before it sends the reply.
	log, err := os.Create(p.file("log"))
	if err != nil {
		return err
	}
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		return err
	}
	p.command, p.exited = command, make(chan struct{})
	go func() {
		_ = command.Wait() // the log says why
		close(p.exited)
	}()
	return nil
}

// await polls for as long as the host runs.
func (p *process) await(done func() bool) error {
	for deadline := time.After(compilePatience); !done(); {
		select {
		case <-p.exited:
			return errors.New(HostExited)
		case <-deadline:
			return errors.New("the host kept us waiting")
		case <-time.After(25 * time.Millisecond):
		}
	}
	return nil
}

func (p *process) ask(path string) (string, error) {
	client := http.Client{Timeout: compilePatience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + p.admin + path)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func (p *process) URL() string { return p.url }

func (p *process) PID() int { return p.command.Process.Pid }

func (p *process) Log() []byte {
	log, _ := os.ReadFile(p.file("log")) // absent if the host never started
	return log
}

// HostExited is among the Faults of a host that is no longer running.
const HostExited = "the host exited"

func (p *process) Faults() []string {
	faults := p.fault.FindAllString(string(p.Log()), -1)
	select {
	case <-p.exited:
		return append(faults, HostExited)
	default:
		return faults
	}
}

func (p *process) stop() {
	if p.command != nil {
		_ = p.command.Process.Kill() // it may have exited
		<-p.exited
	}
	_ = os.RemoveAll(p.dir)
}

// AdminURL is where a host that runs as a program has its metrics, and is otherwise empty.
func (g *Gateway) AdminURL() string {
	if p, ok := g.runner.(interface{ adminURL() string }); ok {
		return p.adminURL()
	}
	return ""
}

func (p *process) adminURL() string { return "http://" + p.admin }
