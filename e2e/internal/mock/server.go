// Package mock has a scripted model API and a scripted judge, on loopback.
package mock

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"time"
)

// Request is what a mock received.
type Request struct {
	Method, Host, URI string
	Header            http.Header
	Body              string
	// ServerName is the host that the TLS handshake asked for, which shows the cluster that Envoy chose.
	ServerName string
}

func capture(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	request := Request{Method: r.Method, Host: r.Host, URI: r.RequestURI, Header: r.Header, Body: string(body)}
	if r.TLS != nil {
		request.ServerName = r.TLS.ServerName
	}
	return request, err
}

// BedrockHost is the upstream in examples/envoy/bedrock.yaml.
const BedrockHost = "bedrock-runtime.us-east-1.amazonaws.com"

// Providers are the hosts in examples/envoy that an Upstream stands in for.
var Providers = []string{
	"api.anthropic.com", "api.openai.com", "chatgpt.com", "azure.example.com", "generativelanguage.googleapis.com",
	BedrockHost,
}

// certificate has the names that examples/envoy verifies, so that its TLS
// settings run as they are.
var certificate = sync.OnceValue(func() tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err)
	}
	template := &x509.Certificate{
		DNSNames:    append([]string{"judge.example.com", LoginHost}, Providers...),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		IsCA:        true, BasicConstraintsValid: true,
	}
	template.Subject.CommonName = "Interlock test"
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		panic(err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
})

// RootPEM is the certificate of every mock.
func RootPEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate().Certificate[0]})
}

// Server is one mock on two ports.
type Server struct {
	// Plain speaks HTTP/1.1, and TLS speaks HTTP/2 as well.
	Plain, TLS *httptest.Server
	isDown     *atomic.Bool
}

func serve(handler http.Handler) Server {
	secure := httptest.NewUnstartedServer(handler)
	secure.EnableHTTP2 = true
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{certificate()}, NextProtos: []string{"h2", "http/1.1"}}
	isDown := new(atomic.Bool)
	secure.TLS.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) {
		if isDown.Load() {
			return nil, errors.New("the server is down")
		}
		return secure.TLS, nil
	}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // tests cut connections on purpose
	secure.StartTLS()
	return Server{Plain: httptest.NewServer(handler), TLS: secure, isDown: isDown}
}

// TLSPort is the loopback port of TLS.
func (s Server) TLSPort() int { return s.TLS.Listener.Addr().(*net.TCPAddr).Port }

// CutOffTLS hangs up, and fails every handshake until restore is called.
func (s Server) CutOffTLS() (restore func()) {
	s.isDown.Store(true)
	s.TLS.CloseClientConnections()
	return func() { s.isDown.Store(false) }
}

// Close hangs up and stops listening.
func (s Server) Close() {
	for _, server := range []*httptest.Server{s.Plain, s.TLS} {
		server.CloseClientConnections()
		server.Close()
	}
}
