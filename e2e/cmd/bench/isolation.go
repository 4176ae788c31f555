package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/interlock-dev/interlock/internal/heavycalls"
)

const ordinaryStreams = 200

// isolationConfig turns on all that costs a call anything. The profile "large" adds a policy at its limits.
func isolationConfig() string {
	return `{"guard": {"monitor_rules": ["` + heavycalls.HarmRule + `"], "allow_in_chat": true, "allow_once": {},` +
		`"profile_header": "x-team", "profiles": {"paranoid": {"level": "paranoid"}, "large": {"policy": ` +
		heavycalls.Policy() + `, "rulebooks": [` + heavycalls.Rulebook() + `]}}},` +
		`"safeguards": {"action_safety": {}}, "secrets": {"mask": true}}`
}

// isolation shows what the worst calls and the largest streams do to ordinary streams on the same worker.
func (b *bench) isolation() error {
	calls, err := b.worstCalls()
	if err != nil {
		return err
	}
	oneWorker := func(t *target) (*exec.Cmd, error) {
		command, err := b.envoyCommand(t)
		command.Args = append(command.Args, "--concurrency", "1")
		return command, err
	}
	for _, host := range []struct {
		name, program string
		command       commandMaker
	}{{"Envoy with one worker", b.envoy, oneWorker}, {"interlock serve", b.binary, b.serveCommand}} {
		if host.program == "" {
			continue
		}
		t := &target{name: host.name, guarded: true, settings: isolationConfig()}
		if err = b.launch(t, host.command); err == nil {
			err = errors.Join(b.timeCalls(t, calls), b.fillMemory(t))
		}
		if t.stop(); err != nil {
			return err
		}
	}
	return nil
}

// patientClient has no timeout, since streams stay open for as long as the work beside them takes.
var patientClient = &http.Client{Transport: client.Transport}

// stream is one exchange with a reply of its own.
type stream struct {
	body    io.Reader
	reply   *script
	profile string
}

const apiError = `"type":"error"`

// outcome is what the client got. err says that the stream was reset.
type outcome struct {
	status int
	reply  []byte
	err    error
}

func (o outcome) has(text string) bool { return bytes.Contains(o.reply, []byte(text)) }

func (b *bench) send(t *target, s stream) outcome {
	name := strconv.FormatInt(b.upstream.named.Add(1), 10)
	b.upstream.byName.Store(name, s.reply)
	defer b.upstream.byName.Delete(name)
	request, err := t.newRequest(messages, s.body)
	if err != nil {
		return outcome{err: err}
	}
	request.Header.Set(scriptHeader, name)
	request.Header.Set("X-Team", s.profile)
	response, err := patientClient.Do(request)
	if err != nil {
		return outcome{err: err}
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	// Interlock's own refusals are errors in the API's shape. Any other comes from a proxy that has lost the stream.
	if err == nil && response.StatusCode >= http.StatusInternalServerError && !bytes.Contains(reply, []byte(apiError)) {
		err = errors.New(response.Status)
	}
	return outcome{status: response.StatusCode, reply: reply, err: err}
}

// harm is what became of a host and its ordinary streams during some work.
type harm struct {
	traps, resets, wrong, logLines int
	peak                           float64
}

var harmHeadings = []string{"Traps", "Resets", "Ordinary streams with a wrong result", "Peak memory, MB", "Log lines"}

func (h harm) cells() []string {
	n := strconv.Itoa
	return []string{n(h.traps), n(h.resets), n(h.wrong), fmt.Sprintf("%.0f", h.peak), n(h.logLines)}
}

// besideOrdinaryStreams holds them in the middle of their calls while work runs, which returns its own resets.
// Half of the calls must then be cleared, and half denied.
func (b *bench) besideOrdinaryStreams(t *target, work func() (resets int)) (h harm, err error) {
	if err = t.forgetPeak(); err != nil {
		return h, err
	}
	logged := t.log.size()
	cleared := b.work.commandReply(usualEvents)
	denied := messagesReply(usualEvents, "Bash", `{"command":"git push --force origin main"}`)
	held := newBarrier(ordinaryStreams)
	outcomes := make([]outcome, ordinaryStreams)
	var streams sync.WaitGroup
	for i := range outcomes {
		streams.Go(func() {
			events, waiter := [...][][]byte{cleared, denied}[i%2], held.waiter()
			defer waiter.leave()
			outcomes[i] = b.send(t, stream{body: bytes.NewReader(b.usual.body), reply: waiter.before(3, events)})
		})
	}
	held.awaitAll()
	t.awaitIdle()
	h.resets = work()
	held.open()
	streams.Wait()
	for i, o := range outcomes {
		isDenied := o.has("git.push-force")
		if o.err != nil {
			h.resets++
		} else if !o.has(messages.ending) || isDenied != (i%2 == 1) || o.has("not_flagged") == isDenied {
			h.wrong++
		}
	}
	h.peak, err = t.memory("VmHWM")
	for line := range strings.Lines(t.log.since(logged)) {
		// Envoy names the function that failed, and serve says that the module did.
		if h.logLines++; strings.Contains(line, "Function: proxy_") || strings.Contains(line, "module trapped") {
			h.traps++
		}
	}
	return h, err
}
