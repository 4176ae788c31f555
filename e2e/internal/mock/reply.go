package mock

import (
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// Reply is a scripted answer.
type Reply struct {
	// Status defaults to 200.
	Status int
	Header http.Header
	// Pieces are flushed one by one.
	Pieces []string
	// Before runs ahead of each piece, and may hold it back. Its context ends
	// when the gateway hangs up.
	Before  func(ctx context.Context, piece int)
	Trailer http.Header
	// Reset breaks the stream off after the last piece.
	Reset bool
}

// Body is the pieces as one text.
func (r Reply) Body() string { return strings.Join(r.Pieces, "") }

// Stream is a reply of server-sent events.
func Stream(pieces ...string) Reply {
	return Reply{Header: http.Header{"Content-Type": {wire.StreamType}}, Pieces: pieces}
}

// Whole is a JSON reply of a stated length.
func Whole(body string) Reply {
	return Reply{
		Header: http.Header{"Content-Type": {wire.WholeType}, "Content-Length": {strconv.Itoa(len(body))}},
		Pieces: []string{body},
	}
}

// Spaced leaves a gap between the pieces, so that they tend to arrive apart.
func (r Reply) Spaced() Reply {
	r.Before = func(context.Context, int) { time.Sleep(100 * time.Microsecond) }
	return r
}

// HeldAt keeps a piece back until release is closed.
func (r Reply) HeldAt(piece int, release <-chan struct{}) Reply {
	r.Before = func(ctx context.Context, next int) {
		if next == piece {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
	}
	return r
}

// WithStatus changes the status.
func (r Reply) WithStatus(status int) Reply {
	r.Status = status
	return r
}

func (r Reply) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	for i, piece := range r.Pieces {
		if r.Before != nil {
			r.Before(request.Context(), i)
		}
		if _, err := io.WriteString(w, piece); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
	}
	if r.Reset {
		panic(http.ErrAbortHandler)
	}
	for name, values := range r.Trailer {
		w.Header()[http.TrailerPrefix+name] = values
	}
}
