package gateway

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"
)

// NewServer speaks HTTP/1 and cleartext HTTP/2. It has no deadline for a whole
// request or reply, since a model may write for many minutes.
func NewServer(handler http.Handler) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http.Server{
		Handler:           handler,
		Protocols:         &protocols,
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       15 * time.Minute,
	}
}

// Serve serves until drain is closed, and then waits for open streams until
// they end or ctx does.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, drain <-chan struct{}) error {
	server := NewServer(handler)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-drain:
	}
	if server.Shutdown(ctx) != nil {
		return errors.Join(errors.New("stopped with streams still open"), server.Close())
	}
	return nil
}
