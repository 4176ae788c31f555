package main

import (
	"bytes"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	maskingConfig = `{"guard": {}, "safeguards": {"action_safety": {}}, "secrets": {"mask": true}}`

	benchSecret = "sk_" + "live_" + "51Hq7ZtK2m" + "W9xR4vB8nC3dLp"

	// wordySource has no secret, but most of its lines make the masker look for one.
	wordySource = "func (a *Auth) Refresh(key string, password []byte) (token Token, err error) {\n" +
		"\tsecret := os.Getenv(\"CLIENT_SECRET\")\n\tapiKey, ok := a.keys[key]\n" +
		"\tif !ok || len(password) == 0 {\n\t\treturn token, fmt.Errorf(\"no password for key %q\", key)\n\t}\n" +
		"\ttoken.AccessToken = sign(apiKey, secret)\n" +
		"\ta.header.Set(\"Authorization\", \"Bearer \"+token.AccessToken)\n" +
		"\treturn a.store(Credentials{Token: token, Password: hash(password), KeyID: apiKey.ID})\n}\n\n"
)

// wordyFile is one result of the usual size. Every fourth holds a secret.
func wordyFile(number int) string {
	text := strings.Repeat(wordySource, usualResult/len(wordySource))
	if number%4 == 0 {
		text += "const stripeKey = \"" + benchSecret + "\"\n"
	}
	return text
}

// withOneResult has the files of a wordy request of that size in a single result.
func (w work) withOneResult(size int) request {
	var text strings.Builder
	for number, escaped := 0, len(w.request(0).body); escaped < size; number++ {
		text.WriteString(wordyFile(number))
		escaped += len(quote(wordyFile(number)))
	}
	return w.requestOf(size/2, func(int) string { return text.String() })
}

// masking measures each host beside a copy of itself that masks.
func (b *bench) masking() error {
	b.answer(b.work.commandReply(usualEvents))
	twins, err := b.startMaskingTwins()
	defer func() {
		for _, t := range twins {
			t.stop()
		}
	}()
	if err != nil {
		return err
	}
	var targets []*target
	for _, t := range twins {
		targets = append(targets, t.baseline, t)
	}
	library, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "server.go"))
	if err != nil {
		return err
	}
	// The usual result is one function again and again, on which the processor predicts every branch.
	libraryPart := func(number int) string { return string(library[number*usualResult:][:usualResult]) }
	largeRounds := min(b.requests, 9)
	table("Masking, ms", "Target", "Without", "With", "Added at p50", "Added for each MB")
	for _, c := range []struct {
		name    string
		request request
		rounds  int
	}{
		{"130 KB, the usual", b.usual, b.requests},
		{"130 KB, Go's net/http", b.work.requestOf(usualRequest, libraryPart), b.requests},
		{"130 KB, wordy code with secrets", b.work.requestOf(usualRequest, wordyFile), b.requests},
		{"1 MB, many results", b.work.requestOf(megabyte, wordyFile), largeRounds},
		{"10 MB, many results", b.work.requestOf(10*megabyte, wordyFile), largeRounds},
		{"1 MB, one result", b.work.withOneResult(megabyte), largeRounds},
		{"10 MB, one result", b.work.withOneResult(10 * megabyte), largeRounds},
	} {
		for _, t := range targets {
			if err := b.checkMasking(t, c.request); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
		s, err := b.sampleWork(targets, c.rounds, c.request, b.work.commandReply(usualEvents))
		if err != nil {
			return err
		}
		for _, t := range twins {
			added := s.added(t, 50)
			row(c.name, t.baseline.name, ms(s.at(t.baseline, 50)), ms(s.at(t, 50)), ms(added),
				ms(added*megabyte/time.Duration(len(c.request.body))))
		}
	}
	return nil
}

// startMaskingTwins also returns those that it started before an error.
func (b *bench) startMaskingTwins() (twins []*target, err error) {
	for _, t := range b.guarded() {
		twin := &target{name: t.name + ", masking", baseline: t, guarded: true, masks: true}
		if err := b.launch(twin, t.makeCommand); err != nil {
			return twins, err
		}
		twins = append(twins, twin)
	}
	return twins, nil
}

// checkMasking fails unless the upstream gets the request with every secret masked, or from a target that does
// not mask, as it was sent. Otherwise the figures would mean nothing.
func (b *bench) checkMasking(t *target, r request) error {
	received := make(chan []byte, 1)
	b.upstream.script.Store(&script{events: b.work.commandReply(usualEvents), received: received})
	if _, err := t.exchange(r); err != nil {
		return err
	}
	got, want := <-received, r.body
	if t.masks {
		want = bytes.ReplaceAll(want, []byte(benchSecret), []byte("[interlock-masked:stripe-key]"))
	}
	if !bytes.Equal(got, want) {
		return fmt.Errorf("%s forwarded %d bytes with %d secrets, want %d with %d", t.name,
			len(got), bytes.Count(got, []byte(benchSecret)), len(want), bytes.Count(want, []byte(benchSecret)))
	}
	return nil
}
