// Command guest is a filter for the host's tests. A request's X-Do header says
// what it does, as a list of "callback=action".
package main

import (
	"bytes"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"
	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm/types"
)

func main() {}

func init() {
	switch os.Getenv("IN_INIT") {
	case "log":
		proxywasm.LogInfo("hello from init")
	case "panic":
		panic("broken in init")
	}
	proxywasm.SetPluginContext(func(uint32) types.PluginContext { return &plugin{} })
}

type plugin struct {
	types.DefaultPluginContext
	config string
}

func (p *plugin) OnPluginStart(int) types.OnPluginStartStatus {
	data, _ := proxywasm.GetPluginConfiguration()
	switch p.config = string(data); p.config {
	case "refuse":
		proxywasm.LogInfo("reading the config")
		proxywasm.LogCritical("no such colour")
		return types.OnPluginStartStatusFailed
	case "panic":
		panic("broken at start")
	case "tick":
		must(proxywasm.SetTickPeriodMilliSeconds(1))
	}
	proxywasm.LogInfo("started " + p.config)
	return types.OnPluginStartStatusOK
}

func (p *plugin) OnTick() { proxywasm.LogInfo("tick") }

func (p *plugin) OnPluginDone() bool {
	proxywasm.LogInfo("ended " + p.config)
	return true
}

func (p *plugin) NewHttpContext(uint32) types.HttpContext { return &stream{config: p.config} }

// side is the calls for one direction.
type side struct {
	get                      func(start, size int) ([]byte, error)
	replace, prepend, append func([]byte) error
	addHeader, addTrailer    func(name, value string) error
	removeHeader             func(name string) error
	resume                   func() error
}

var (
	request = side{
		get:          proxywasm.GetHttpRequestBody,
		replace:      proxywasm.ReplaceHttpRequestBody,
		prepend:      proxywasm.PrependHttpRequestBody,
		append:       proxywasm.AppendHttpRequestBody,
		addHeader:    proxywasm.AddHttpRequestHeader,
		addTrailer:   proxywasm.AddHttpRequestTrailer,
		removeHeader: proxywasm.RemoveHttpRequestHeader,
		resume:       proxywasm.ResumeHttpRequest,
	}
	response = side{
		get:          proxywasm.GetHttpResponseBody,
		replace:      proxywasm.ReplaceHttpResponseBody,
		prepend:      proxywasm.PrependHttpResponseBody,
		append:       proxywasm.AppendHttpResponseBody,
		addHeader:    proxywasm.AddHttpResponseHeader,
		addTrailer:   proxywasm.AddHttpResponseTrailer,
		removeHeader: proxywasm.RemoveHttpResponseHeader,
		resume:       proxywasm.ResumeHttpResponse,
	}
)

type stream struct {
	types.DefaultHttpContext
	config string
	orders []string
}

func (s *stream) OnHttpRequestHeaders(_ int, last bool) types.Action {
	orders, _ := proxywasm.GetHttpRequestHeader("X-Do")
	s.orders = strings.Fields(orders)
	return s.obey("request-headers", request, 0, last)
}

func (s *stream) OnHttpRequestBody(size int, last bool) types.Action {
	return s.obey("request-body", request, size, last)
}

func (s *stream) OnHttpRequestTrailers(int) types.Action {
	return s.obey("request-trailers", request, 0, true)
}

func (s *stream) OnHttpResponseHeaders(_ int, last bool) types.Action {
	return s.obey("response-headers", response, 0, last)
}

func (s *stream) OnHttpResponseBody(size int, last bool) types.Action {
	return s.obey("response-body", response, size, last)
}

func (s *stream) OnHttpResponseTrailers(int) types.Action {
	return s.obey("response-trailers", response, 0, true)
}

func (s *stream) OnHttpStreamDone() { s.obey("done", response, 0, true) }

// obey runs the callback's actions. One that ends in "@end" waits for the last call.
func (s *stream) obey(callback string, on side, size int, last bool) types.Action {
	result := types.ActionContinue
	for _, order := range s.orders {
		action, mine := strings.CutPrefix(order, callback+"=")
		action, atEnd := strings.CutSuffix(action, "@end")
		if !mine || atEnd && !last {
			continue
		}
		if action == "pause" || action == "hold" && !last {
			result = types.ActionPause
		}
		s.edit(action, on, size)
		s.useHost(action, on)
		if action == "size" {
			proxywasm.LogInfof("%d %t", size, last)
		}
	}
	return result
}

func (s *stream) edit(action string, on side, size int) {
	switch action {
	case "unsized":
		must(on.removeHeader("content-length"))
	case "read":
		_, _ = on.get(0, size)
	case "upper":
		body, _ := on.get(0, math.MaxInt32)
		must(on.replace(bytes.ToUpper(body)))
	case "drop":
		must(on.replace(nil))
	case "wrap":
		report(on.prepend([]byte("<")))
		report(on.append([]byte(">")))
	case "sign":
		must(on.addTrailer("x-signed", "yes"))
	case "mark":
		report(on.addHeader("x-config", s.config))
	case "reroute":
		must(proxywasm.ReplaceHttpRequestHeader(":path", "/elsewhere?x=1"))
		must(proxywasm.ReplaceHttpRequestHeader(":method", "PUT"))
	case "teapot":
		must(proxywasm.ReplaceHttpResponseHeader(":status", "418"))
	case "list":
		headers, _ := proxywasm.GetHttpRequestHeaders()
		proxywasm.LogInfof("%v", headers)
	case "reply":
		must(proxywasm.SendHttpResponse(403, [][2]string{{"x-why", "because"}}, []byte("refused"), -1))
	case "resume":
		must(on.resume())
	case "trap":
		panic("on purpose")
	}
}

func (s *stream) useHost(action string, on side) {
	action, argument, _ := strings.Cut(action, ":")
	switch action {
	case "ask":
		ask(argument, on)
	case "claim":
		report(proxywasm.SetSharedData(argument, []byte(s.config), math.MaxUint32))
	case "swap":
		value, cas, err := proxywasm.GetSharedData(argument)
		proxywasm.LogInfof("%s %v %v", value, err, proxywasm.SetSharedData(argument, []byte("swapped"), cas))
	case "count":
		n, _ := strconv.ParseUint(argument, 10, 64)
		proxywasm.DefineCounterMetric("count").Increment(n)
	case "measure":
		n, _ := strconv.ParseUint(argument, 10, 64)
		proxywasm.DefineHistogramMetric("sizes").Record(n)
		proxywasm.DefineGaugeMetric("level").Add(-1)
	case "property":
		value, err := proxywasm.GetProperty(strings.Split(argument, "."))
		proxywasm.LogInfof("%s %v", value, err)
	case "environment":
		proxywasm.LogInfof("%v", os.Environ())
	case "year":
		proxywasm.LogInfof("%d", time.Now().Year())
	case "say":
		proxywasm.LogWarn(argument)
	}
}

// ask calls out, logs the answer's status, puts its body in the buffer if that
// can be reached, and resumes.
func ask(path string, on side) {
	cluster, timeout := "judge", uint32(0)
	switch path {
	case "/slow":
		timeout = 20
	case "/down":
		cluster = "down"
	case "/nowhere":
		cluster = "unknown"
	}
	headers := [][2]string{{":method", "POST"}, {":path", path}, {":authority", "judge.test"}}
	_, err := proxywasm.DispatchHttpCall(cluster, headers, []byte("question"), nil, timeout, func(count, size, _ int) {
		answer, _ := proxywasm.GetHttpCallResponseHeaders()
		if count == 0 {
			proxywasm.LogInfo("no headers")
		} else {
			proxywasm.LogInfo(answer[0][1])
		}
		body, _ := proxywasm.GetHttpCallResponseBody(0, size)
		_ = on.replace(body)
		must(on.resume())
	})
	if err != nil {
		report(err)
	}
}

func report(err error) {
	if err != nil {
		proxywasm.LogInfo("failed")
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
