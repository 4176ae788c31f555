package host

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"strconv"
	"strings"
)

// responseWriter filters the response as the next handler writes it.
type responseWriter struct {
	ctx    context.Context
	flow   *flow
	client http.ResponseWriter
	header http.Header // the next handler's

	// remaining is what is left of the declared length. It is negative if none was declared.
	remaining int64
	announced []string // trailers
	err       error

	// wroteHeader says that the next handler has written its headers.
	wroteHeader bool
	// started says that the module has let the headers go.
	started bool
	// complete says that the module has let the end of the response go.
	complete bool
	hijacked bool
}

func newResponseWriter(ctx context.Context, f *flow, client http.ResponseWriter) *responseWriter {
	return &responseWriter{ctx: ctx, flow: f, client: client, header: http.Header{}}
}

// relay runs the next handler, and reports whether the response came to its end.
func (w *responseWriter) relay(next http.Handler, r *http.Request) (whole bool) {
	defer func() {
		// This is how a reverse proxy says that its upstream died.
		cause := recover()
		if cause != nil && cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
			panic(cause)
		}
	}()
	next.ServeHTTP(w, r)
	if !w.hijacked && w.ctx.Err() == nil {
		w.finish()
	}
	return w.complete || w.hijacked
}

func (w *responseWriter) Header() http.Header { return w.header }

func (w *responseWriter) WriteHeader(code int) {
	switch {
	case w.wroteHeader:
	case !isFinalStatus(code):
		w.inform(code)
	default:
		bodiless := code == http.StatusNoContent || code == http.StatusNotModified ||
			w.flow.stream.original.Method == http.MethodHead
		w.start(code, bodiless)
	}
}

// inform passes a 1xx response, which no module sees.
func (w *responseWriter) inform(code int) {
	header := newHeaderMap(w.header).addTo(w.client.Header())
	w.client.WriteHeader(code)
	clear(header)
}

func (w *responseWriter) start(code int, bodiless bool) {
	w.wroteHeader = true
	w.remaining = contentLength(w.header)
	for _, list := range w.header["Trailer"] {
		for name := range strings.SplitSeq(list, ",") {
			w.announced = append(w.announced, http.CanonicalHeaderKey(strings.TrimSpace(name)))
			w.remaining = -1
		}
	}
	last := bodiless || w.remaining == 0
	headers, err := w.flow.filterHeaders(w.ctx, newHeaderMap(w.header, field{":status", strconv.Itoa(code)}), last)
	if w.err = err; err != nil {
		return
	}
	if code, _ = strconv.Atoi(headers.get(":status")); !isFinalStatus(code) {
		w.err = w.flow.stream.fail(mangled)
		return
	}
	header := headers.addTo(w.client.Header())
	for _, name := range []string{"Date", "Content-Type"} {
		if header[name] == nil {
			// Without this, net/http would add a value of its own.
			header[name] = nil
		}
	}
	w.client.WriteHeader(code)
	w.started, w.complete = true, last
}

func (w *responseWriter) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	written := 0
	for written < len(p) && w.err == nil {
		if w.complete {
			return written, http.ErrBodyNotAllowed
		}
		chunk := p[written:min(len(p), written+maxChunk)]
		w.remaining -= int64(len(chunk))
		w.writeChunk(chunk, w.remaining == 0)
		written += len(chunk)
	}
	return written, w.err
}

func (w *responseWriter) writeChunk(chunk []byte, last bool) {
	w.send(w.flow.filterBody(w.ctx, chunk, last))
	w.complete = last && w.err == nil
}

func (w *responseWriter) send(data []byte, err error) {
	if w.err = err; err == nil && len(data) > 0 {
		_, w.err = w.client.Write(data)
	}
}

// finish tells the module that the response has ended, unless it fell short.
func (w *responseWriter) finish() {
	if !w.wroteHeader {
		w.start(http.StatusOK, true)
	}
	if w.complete || w.err != nil || w.remaining > 0 {
		return
	}
	trailers := w.trailers()
	if len(trailers) == 0 {
		w.writeChunk(nil, true)
		return
	}
	// Without a flush, net/http may give a short body a length, and drop its trailers.
	w.Flush()
	rest, trailers, err := w.flow.filterTrailers(w.ctx, trailers)
	if w.send(rest, err); w.err != nil {
		return
	}
	for name, values := range trailers.header() {
		w.client.Header()[http.TrailerPrefix+name] = values
	}
	w.complete = true
}

func (w *responseWriter) trailers() headerMap {
	found := http.Header{}
	for _, name := range w.announced {
		found[name] = w.header[name]
	}
	for key, values := range w.header {
		if name, ok := strings.CutPrefix(key, http.TrailerPrefix); ok {
			found[name] = values
		}
	}
	return newHeaderMap(found)
}

// Flush implements http.Flusher.
func (w *responseWriter) Flush() {
	w.WriteHeader(http.StatusOK)
	if w.started && w.err == nil {
		_ = http.NewResponseController(w.client).Flush() // the next write fails too
	}
}

// Hijack hands over an upgraded connection, of which the module sees no more.
func (w *responseWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(w.client).Hijack()
	w.hijacked = err == nil
	return conn, buffered, err
}

// Unwrap lets an http.ResponseController set deadlines.
func (w *responseWriter) Unwrap() http.ResponseWriter { return w.client }
