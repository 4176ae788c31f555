package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"
)

// target is the upstream, or a proxy in front of it.
type target struct {
	name string
	// baseline is what its cost is measured from.
	baseline *target
	guarded  bool
	masks    bool
	// settings, if set, are the config.
	settings string
	log      processLog
	address  string
	command  *exec.Cmd
	// makeCommand made the command.
	makeCommand commandMaker
}

func (t *target) config() string {
	if t.masks {
		return maskingConfig
	}
	return cmp.Or(t.settings, moduleConfig)
}

var client = &http.Client{
	Timeout:   2 * time.Minute,
	Transport: &http.Transport{MaxIdleConnsPerHost: concurrentStreams, DisableCompression: true},
}

func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return listener.Addr().String(), nil
}

// start returns once the target has relayed one exchange.
func (t *target) start(probe request) error {
	t.command.Stderr = &t.log
	if err := t.command.Start(); err != nil {
		return err
	}
	var err error
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		if _, err = t.exchange(probe); err == nil {
			return nil
		}
	}
	t.stop()
	return fmt.Errorf("%s did not start: %w\n%s", t.name, err, t.log.since(0))
}

func (t *target) stop() {
	if t.command != nil && t.command.Process != nil {
		_ = t.command.Process.Kill() // it may have exited
		_ = t.command.Wait()
	}
}

func (t *target) post(r request) (*http.Response, error) {
	request, err := t.newRequest(r.api, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	return client.Do(request)
}

func (t *target) newRequest(a api, body io.Reader) (*http.Request, error) {
	request, err := http.NewRequest(http.MethodPost, "http://"+t.address+a.path, body)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}, "X-Api-Key": {"sk-bench"},
		"Anthropic-Beta": {"dangerous-tool-use-2026-09-03"}, "User-Agent": {"claude-cli/2"},
		"X-Claude-Code-Session-Id": {"bench"},
	}
	return request, nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// exchange times one request up to its reply's last byte. A guarded target
// must have checked the call, or its speed would mean nothing.
func (t *target) exchange(r request) (time.Duration, error) {
	started := time.Now()
	response, err := t.post(r)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	reply := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(reply)
	reply.Reset()
	_, err = io.Copy(reply, response.Body)
	elapsed := time.Since(started)
	has := func(text string) bool { return bytes.LastIndex(reply.Bytes(), []byte(text)) >= 0 }
	if !has(r.api.ending) || t.guarded && !has("not_flagged") {
		end := reply.Bytes()[max(0, reply.Len()-500):]
		err = errors.Join(err, fmt.Errorf("%s answered %s, ending in %q", t.name, response.Status, end))
	}
	return elapsed, err
}

// forgetPeak sets VmHWM back to the present size.
func (t *target) forgetPeak() error {
	return os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", t.command.Process.Pid), []byte("5"), 0)
}

// memory is a field of the process's status, such as VmRSS, in MB.
func (t *target) memory(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", t.command.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, line, _ := bytes.Cut(status, []byte(field+":"))
	number, _, _ := bytes.Cut(line, []byte("kB"))
	kibibytes, err := strconv.ParseFloat(string(bytes.TrimSpace(number)), 64)
	return kibibytes * 1024 / megabyte, err
}
