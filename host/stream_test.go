package host_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestPassesEverythingAsItCame(t *testing.T) {
	sent := http.Header{
		"Anthropic-Beta": {"b", "a,c"}, "X-Empty": {""}, "X-Forwarded-For": {"10.1.1.1"}, "Content-Length": {"4"},
		"X-Do": {"request-body=read response-body=read"},
	}
	answered := http.Header{"Retry-After": {"3"}, "Set-Cookie": {"b=1", "a=2"}, "Content-Length": {"6"}}
	const target = "/a%2Fb//c?x=1;y=%zz&&a"
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !maps.EqualFunc(r.Header, sent, slices.Equal) || r.RequestURI != target || string(body) != "\x00\xff\r\n" {
			t.Errorf("the upstream got %s %v %q", r.RequestURI, r.Header, body)
		}
		maps.Copy(w.Header(), answered)
		w.Header()["Date"], w.Header()["Content-Type"] = nil, nil
		w.WriteHeader(529)
		_, _ = io.WriteString(w, "<html>")
	})
	request, _ := http.NewRequest(http.MethodPost, r.server.URL+target, strings.NewReader("\x00\xff\r\n"))
	request.Header = sent.Clone()
	request.Header.Set("User-Agent", "")
	response := r.send(request)
	r.want(response, 529, "<html>")
	if !maps.EqualFunc(response.Header, answered, slices.Equal) {
		t.Errorf("the client got %v", response.Header)
	}
}

func TestEditsBodies(t *testing.T) {
	r := start(t, echo)
	large := strings.Repeat("abcdefghij", 30_000)
	for _, side := range []string{"request", "response"} {
		for _, c := range []struct{ actions, body, want string }{
			{"upper", "abc", "ABC"},
			{"upper", large, strings.ToUpper(large)},
			{"drop", large, ""},
			{"hold wrap@end", large, "<" + large + ">"},
			{"hold upper", large, strings.ToUpper(large)},
			{"wrap pause resume", "abc", "<abc>"},
		} {
			orders := side + "-headers=unsized"
			for action := range strings.FieldsSeq(c.actions) {
				orders += " " + side + "-body=" + action
			}
			r.want(r.post(orders, c.body), 200, c.want)
		}
	}
}

func TestEditsHeaders(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Method, r.RequestURI, " ", r.Header.Get("X-Config"))
	})
	request := r.request("request-headers=list request-headers=reroute request-headers=mark response-headers=teapot",
		nil)
	request.Header["A-B"] = []string{"Two", "One"}
	r.want(r.send(request), 418, "PUT/elsewhere?x=1 first")
	r.logged("[:path /path?q] [:method POST] [:scheme http] [a-b Two] [a-b One]")
}

func TestHeadersAreOutOfReachOnceSent(t *testing.T) {
	r := start(t, echo)
	r.want(r.post("response-body=mark", "x"), 200, "x")
	r.logged("failed")
}

func TestChunksAreBounded(t *testing.T) {
	r := start(t, echo)
	body := strings.Repeat("x", 1<<20)
	r.want(r.post("request-body=size", body), 200, body)
	total, ends := 0, 0
	for _, line := range r.lines()[1:] {
		size, last := 0, false
		if _, err := fmt.Sscan(line, &size, &last); err != nil || size > 64<<10 {
			t.Fatalf("a callback logged %q", line)
		}
		if total += size; last {
			ends++
		}
	}
	if total != len(body) || ends != 1 {
		t.Errorf("the module saw %d bytes and %d ends", total, ends)
	}
}

func TestStreamsWhileTheUpstreamWrites(t *testing.T) {
	upstream := make(feed)
	r := start(t, upstream.serve)
	response := r.post("response-body=upper response-body=wrap@end", "")
	for _, text := range []string{"one", "two"} {
		upstream <- text
		r.wantNext(response, strings.ToUpper(text))
	}
	close(upstream)
	r.want(response, 200, "<>")
}

func TestIsFullDuplex(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		w.(http.Flusher).Flush()
		for lines := bufio.NewScanner(r.Body); lines.Scan(); w.(http.Flusher).Flush() {
			_, _ = w.Write(lines.Bytes())
		}
	})
	body, sending := io.Pipe()
	response := r.send(r.request("request-body=upper", body))
	for _, text := range []string{"one", "two"} {
		fmt.Fprintln(sending, text)
		r.wantNext(response, strings.ToUpper(text))
	}
	_ = sending.Close()
	r.want(response, 200, "")
}

func TestLocalReplies(t *testing.T) {
	r := start(t, echo)
	for _, callback := range []string{"request-headers", "request-body", "response-headers"} {
		response := r.post(callback+"=reply", "secret")
		r.want(response, 403, "refused")
		if response.Header.Get("X-Why") != "because" || response.Header.Get("Accept-Ranges") != "" {
			t.Errorf("%s: headers %v", callback, response.Header)
		}
	}
	r.want(r.post("request-body=reply", strings.Repeat("x", 8<<20)), 403, "refused")
	r.want(r.post("request-body=reply response-body=upper", "x"), 403, "REFUSED")
	r.want(r.post("response-headers=reply response-body=upper", "x"), 403, "refused")
	r.want(r.post("request-headers=reply response-headers=reply", "x"), 403, "refused")
	r.wantBroken(r.post("response-body=reply", "secret"), "")
}

func TestARefusedRequestNeverArrivesWhole(t *testing.T) {
	r := start(t, func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			t.Errorf("the upstream read all %d bytes", len(body))
		}
	})
	r.want(r.post("request-body=reply@end", strings.Repeat("x", 200_000)), 403, "refused")
	r.want(r.send(r.request("request-body=reply@end", io.MultiReader(strings.NewReader("unsized")))), 403, "refused")
}

func TestAnUnfinishedRequestDoesNotBecomeTheNextOne(t *testing.T) {
	r := start(t, echo)
	conn := dial(t, r)
	fmt.Fprint(conn, "POST / HTTP/1.1\r\nHost: x\r\nX-Do: request-headers=reply\r\nContent-Length: 100\r\n\r\nstart")
	if got, err := io.ReadAll(conn); err != nil || !strings.HasSuffix(string(got), "\r\n\r\nrefused") {
		t.Errorf("got %q and %v, want the refusal and then a closed connection", got, err)
	}
}

func dial(t *testing.T, r *rig) net.Conn {
	conn, err := net.Dial("tcp", r.server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestAnUpstreamThatDiesBreaksTheStream(t *testing.T) {
	upstream := make(feed)
	r := start(t, upstream.serve)
	response := r.post("response-body=wrap@end done=say:done", "")
	upstream <- "half"
	r.wantNext(response, "half")
	upstream <- die
	r.wantBroken(response, "")
	r.logged("done")

	conn := dial(t, r)
	fmt.Fprint(conn, "GET / HTTP/1.0\r\n\r\n")
	upstream <- die
	if got, err := io.ReadAll(conn); err == nil {
		t.Errorf("HTTP/1.0 got a clean end after %q", got)
	}
}

func TestAShortBodyIsNotAnEnd(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "10")
		_, _ = io.WriteString(w, "half")
	})
	r.wantBroken(r.post("response-headers=unsized response-body=hold", ""), "")
}

func TestAClientThatLeavesEndsAPause(t *testing.T) {
	r := start(t, echo)
	ctx, leave := context.WithCancel(t.Context())
	r.send(r.request("response-body=pause response-body=say:paused done=say:done",
		strings.NewReader(strings.Repeat("x", 100_000))).WithContext(ctx))
	r.logged("paused")
	leave()
	r.logged("done")
}

func TestBufferLimit(t *testing.T) {
	r := start(t, echo, func(r *rig) { r.options.BufferLimit = 100_000 })
	fits := strings.Repeat("x", 100_000)
	r.want(r.post("request-body=hold response-body=hold", fits), 200, fits)
	r.want(r.post("request-body=read response-body=read", fits+fits), 200, fits+fits)
	if status := r.post("request-body=hold", fits+"x").StatusCode; status != 413 {
		t.Errorf("status %d for a request past the limit", status)
	}
	r.wantBroken(r.post("response-body=hold", fits+"x"), "")
}

func TestResponseTrailers(t *testing.T) {
	r := start(t, withTrailer)
	response := r.post("response-body=size response-body=hold response-trailers=wrap response-trailers=sign", "")
	r.want(response, 200, "<body>")
	if want := (http.Header{"X-Sum": {"7"}, "X-Signed": {"yes"}}); !maps.EqualFunc(response.Trailer, want,
		slices.Equal) {
		t.Errorf("trailers %v", response.Trailer)
	}
	if got := r.lines()[1:]; !slices.Equal(got, []string{"4 false"}) {
		t.Errorf("body callbacks %q: with trailers none is the last", got)
	}
	r.want(r.post("response-trailers=wrap", ""), 200, "body")
	r.logged("failed")
}

func TestRequestTrailers(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, string(body), r.Trailer)
	})
	for orders, want := range map[string]string{"": "body", "request-body=hold request-trailers=wrap": "<body>"} {
		request := r.request(orders+" request-trailers=sign", io.MultiReader(strings.NewReader("body")))
		request.Trailer = http.Header{"X-Sum": {"7"}}
		r.want(r.send(request), 200, want+"map[X-Signed:[yes] X-Sum:[7]]")
	}
}

func TestRelaysAnUpgrade(t *testing.T) {
	r := start(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer func() { _ = conn.Close() }()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		_, _ = io.CopyN(conn, buffered, 4)
	})
	upgrade := func(orders string) *http.Response {
		request := r.request(orders, nil)
		request.Header.Set("Connection", "Upgrade")
		request.Header.Set("Upgrade", "websocket")
		return r.send(request)
	}
	r.want(upgrade("request-headers=reply"), 403, "refused")
	response := upgrade("")
	fmt.Fprint(response.Body.(io.Writer), "ping")
	r.want(response, 101, "ping")
}

func TestStreamsKeepTheirOwnBytes(t *testing.T) {
	r := start(t, echo, func(r *rig) { r.options.Instances = 2 })
	var clients sync.WaitGroup
	for i := range 40 {
		clients.Go(func() {
			body := strings.Repeat(fmt.Sprintf("stream %d;", i), 200*i+1)
			r.want(r.post("request-body=upper response-headers=unsized response-body=hold response-body=wrap@end",
				body), 200, "<"+strings.ToUpper(body)+">")
		})
	}
	clients.Wait()
}
