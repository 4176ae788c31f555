package mock

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
)

// ScriptHeader names the script that answers a request.
const ScriptHeader = "X-Script"

// Upstream is a model API that answers each request from its own script.
type Upstream struct {
	Server
	scripts sync.Map
	read    atomic.Int64
}

type script struct {
	reply    http.Handler
	received chan Request
}

// NewUpstream starts one.
func NewUpstream() *Upstream {
	u := new(Upstream)
	u.Server = serve(http.HandlerFunc(u.answer))
	return u
}

// Script sets the reply to requests whose ScriptHeader is name, until forget
// is called. The first such request to arrive whole is put on the channel.
func (u *Upstream) Script(name string, reply http.Handler) (received <-chan Request, forget func()) {
	s := script{reply, make(chan Request, 1)}
	u.scripts.Store(name, s)
	return s.received, func() { u.scripts.Delete(name) }
}

// BytesRead counts the bytes of all request bodies so far, finished or not.
func (u *Upstream) BytesRead() int64 { return u.read.Load() }

type countedBody struct {
	io.ReadCloser
	total *atomic.Int64
}

func (b countedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	b.total.Add(int64(n))
	return n, err
}

func (u *Upstream) answer(w http.ResponseWriter, r *http.Request) {
	found, _ := u.scripts.Load(r.Header.Get(ScriptHeader))
	s, ok := found.(script)
	r.Body = countedBody{r.Body, &u.read}
	request, err := capture(r)
	if !ok || err != nil {
		http.Error(w, "no script, or the request was cut off", http.StatusTeapot)
		return
	}
	select {
	case s.received <- request:
	default:
	}
	r.Body = io.NopCloser(strings.NewReader(request.Body))
	s.reply.ServeHTTP(w, r)
}
