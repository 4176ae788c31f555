package main

import (
	"strings"

	"github.com/proxy-wasm/proxy-wasm-go-sdk/proxywasm"
)

// headers implements exchange.Headers for one direction.
type headers struct {
	get    func(name string) (string, error)
	all    func() ([][2]string, error)
	remove func(name string) error
	add    func(name, value string) error
}

var (
	requestHeaders = &headers{
		get:    proxywasm.GetHttpRequestHeader,
		all:    proxywasm.GetHttpRequestHeaders,
		remove: proxywasm.RemoveHttpRequestHeader,
		add:    proxywasm.AddHttpRequestHeader,
	}
	replyHeaders = &headers{
		get:    proxywasm.GetHttpResponseHeader,
		all:    proxywasm.GetHttpResponseHeaders,
		remove: proxywasm.RemoveHttpResponseHeader,
		add:    proxywasm.AddHttpResponseHeader,
	}
)

func (h *headers) Get(name string) string {
	value, _ := h.get(name) // an absent header is an error
	return value
}

func (h *headers) Values(name string) []string {
	pairs, err := h.all()
	must(err)
	var values []string
	for _, pair := range pairs {
		if strings.EqualFold(pair[0], name) {
			values = append(values, pair[1])
		}
	}
	return values
}

func (h *headers) Set(name string, values ...string) {
	must(h.remove(name))
	for _, value := range values {
		must(h.add(name, value))
	}
}
