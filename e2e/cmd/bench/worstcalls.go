package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/internal/heavycalls"
)

// allowance is how much of its worker a call of that size may take.
func allowance(size int) time.Duration {
	return 50*time.Millisecond + time.Duration(size)*100*time.Millisecond/megabyte
}

// worstCall is a heavy call, and the profile under which it is sent.
type worstCall struct {
	heavycalls.Call
	profile string
}

func (c worstCall) name() string { return strings.TrimSpace(c.Name + " " + c.profile) }

func (b *bench) worstCalls() ([]worstCall, error) {
	wanted, err := regexp.Compile(b.calls)
	if err != nil {
		return nil, err
	}
	env := guard.Environment{Workspace: heavycalls.Workspace, Home: heavycalls.Home}
	longest := heavycalls.Longest(func(c heavycalls.Call) bool {
		return guard.Check(guard.Call{Tool: c.Tool, Input: []byte(c.Input)}, env, nil).Family() != "limit"
	})
	var calls []worstCall
	for _, c := range slices.Concat(longest, heavycalls.All()) {
		calls = append(calls, worstCall{Call: c})
	}
	for _, c := range longest {
		calls = append(calls, worstCall{Call: c, profile: "paranoid"}, worstCall{Call: c, profile: "large"})
	}
	return slices.DeleteFunc(calls, func(c worstCall) bool { return !wanted.MatchString(c.name()) }), nil
}

var stoppedBy = regexp.MustCompile(`"rule":"([^"]+)"`)

// mostEvents keeps the events of a large call within what a reply may hold.
const mostEvents = 100_000

// timeCalls takes the CPU time of each whole exchange, while the ordinary streams wait and so take none.
func (b *bench) timeCalls(t *target, calls []worstCall) error {
	const tries = 3
	table(t.name+": call", "Bytes", "Worker, ms", "Slowest try, ms", "Allowance, ms", "Share", "Rule")
	over := 0
	h, err := b.besideOrdinaryStreams(t, func() (resets int) {
		for _, c := range calls {
			body, reply := requestAfter(c.Files), [][]byte{bytes.Join(replyInPieces(c.Tool, c.Input, max(64, len(c.Input)/mostEvents)), nil)}
			logged, allowed := t.log.size(), allowance(len(c.Input))
			var times []time.Duration
			for range tries {
				before := t.workerTime()
				o := b.send(t, stream{body: bytes.NewReader(body), reply: &script{events: reply}, profile: c.profile})
				if times = append(times, t.workerTime()-before); o.err != nil || !o.has(messages.ending) {
					resets++
				}
			}
			slices.Sort(times)
			median, rule := times[tries/2], ""
			if median > allowed {
				over++
			}
			if found := stoppedBy.FindStringSubmatch(t.log.since(logged)); found != nil {
				rule = found[1]
			}
			row(c.name(), strconv.Itoa(len(c.Input)), ms(median), ms(times[tries-1]), ms(allowed),
				fmt.Sprintf("%.0f%%", 100*median.Seconds()/allowed.Seconds()), rule)
		}
		return resets
	})
	table(append([]string{t.name + ": calls", "Past their allowance"}, harmHeadings...)...)
	row(append([]string{strconv.Itoa(len(calls)), strconv.Itoa(over)}, h.cells()...)...)
	return err
}

// requestAfter is a request from the calls' own project, whose conversation has written the files.
func requestAfter(files []heavycalls.File) []byte {
	var turns []byte
	for i, file := range files {
		turns = fmt.Appendf(turns, `,{"role":"assistant","content":[{"type":"tool_use","id":"toolu_%d","name":"Write",`+
			`"input":%s}]},{"role":"user","content":[{"tool_use_id":"toolu_%[1]d","type":"tool_result","content":"ok"}]}`,
			i, file.Write())
	}
	return bytes.Replace(work{home: heavycalls.Home}.request(0).body, []byte(endOfMessages),
		append(turns, endOfMessages...), 1)
}

const endOfMessages = `],"system":`
