package dashboard

import (
	"errors"
	"io"
	"net/http"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
)

const maxBodyBytes = 1 << 20

// badRequest is a fault in what the user typed. The page shows its text as it is.
type badRequest struct{ error }

func answer[T any](handle func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := handle(r)
		switch {
		case errors.As(err, new(badRequest)):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = jsonout.Line(w, value) // This fails only if the browser has left.
		}
	}
}

func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBodyBytes+1))
	if len(body) > maxBodyBytes {
		_, _ = io.Copy(io.Discard, r.Body) // A browser shows no answer to an upload that was broken off.
		return nil, badRequest{errors.New("it is longer than 1 MiB, which is the most that this page takes")}
	}
	return body, err
}
