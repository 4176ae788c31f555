package host_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"

	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/host"
	"github.com/interlock-dev/interlock/plugin/native"
)

// This puts Interlock's module in front of a local model server.
func Example() {
	module, err := os.ReadFile("interlock.wasm")
	if err != nil {
		log.Fatal(err)
	}
	upstream := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: "127.0.0.1:8080"}) },
		// Each event of a streamed reply is passed on as soon as it arrives.
		FlushInterval: -1,
	}
	config := host.Config{Plugin: []byte(`{"guard": {"mode": "enforce"}}`)}
	options := host.Options{
		Log: func(level host.Level, line string) {
			if decision, ok := record.FromLogLine([]byte(line)); ok {
				log.Println(decision.Outcome, decision.Rule, decision.Subject)
			} else if level >= host.Warn {
				log.Println(line)
			}
		},
		Fault: func(err error) { log.Println(err) },
	}

	gateway, err := host.New(module, upstream, config, options)
	if err != nil {
		log.Fatal(err)
	}
	defer gateway.Close()
	log.Println(http.ListenAndServe("127.0.0.1:8787", gateway))
}

// This links Interlock's filter into the program, so it needs no module.
func ExampleNewNative() {
	model := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"type":"message","content":[{"type":"tool_use","id":"t1","name":"Bash",`+
			`"input":{"command":"git reset --hard"}}]}`)
	})
	config := host.Config{Plugin: []byte(`{"guard": {"mode": "enforce"}}`)}
	options := host.Options{Log: func(_ host.Level, line string) {
		if decision, ok := record.FromLogLine([]byte(line)); ok {
			fmt.Println(decision.Outcome, decision.Rule)
		}
	}}

	gateway, err := host.NewNative(native.Plugin{}, model, config, options)
	if err != nil {
		log.Fatal(err)
	}
	defer gateway.Close()
	request := httptest.NewRequest(http.MethodPost, "/v1/messages", strings.NewReader("{}"))
	gateway.ServeHTTP(httptest.NewRecorder(), request)
	// Output: stopped git.reset-hard
}
