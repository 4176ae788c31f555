package e2e

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

var signedHeaders = regexp.MustCompile(`SignedHeaders=([^,]+), ?Signature=(\w+)`)

// wantSigned signs the request that the upstream got once more, as AWS would to check it.
func (c client) wantSigned(got mock.Request) {
	c.Helper()
	sent := signedHeaders.FindStringSubmatch(got.Header.Get("Authorization"))
	signedAt, err := time.Parse("20060102T150405Z", got.Header.Get("X-Amz-Date"))
	if sent == nil || err != nil {
		c.Fatalf("the request is not signed: %v", got.Header)
	}
	again, err := http.NewRequest(got.Method, "https://"+got.Host+got.URI, nil)
	if err != nil {
		c.Fatal(err)
	}
	for name := range strings.SplitSeq(sent[1], ";") {
		if name != "host" {
			// The SDK never signs a few headers, such as User-Agent, under their usual spelling.
			again.Header[name] = got.Header.Values(name)
		}
	}
	delete(again.Header, "x-amz-date") // The signer adds it.
	hash := sha256.Sum256([]byte(got.Body))
	err = v4.NewSigner().SignHTTP(c.Context(), wire.AWSKey, again, hex.EncodeToString(hash[:]), "bedrock", "us-east-1",
		signedAt)
	if want := signedHeaders.FindStringSubmatch(
		again.Header.Get("Authorization"),
	); err != nil ||
		!slices.Equal(sent[1:], want[1:]) {
		c.Errorf("the upstream got %q, and AWS's signer makes %q (%v)", sent, want, err)
	}
}

func TestEnvoySignsForBedrockAfterTheModule(t *testing.T) {
	t.Parallel()
	// With strip_envelope the module changes the body, which the signature must then cover.
	signing := setup{
		example: "bedrock.yaml", envoys: everyEnvoy,
		config: `{"guard":{},"safeguards":{"strip_envelope":true}}`,
	}
	onEnvoys(t, signing, func(c client) {
		c.header = http.Header{"Authorization": nil, "X-Api-Key": nil}
		c.eachOf([]wire.API{invoke, converse}, func(c client) {
			c.streamedAndWhole(func(c client) {
				result := c.asking().propose(destructive)
				c.wantCalls(result, replaced("a"))
				got := c.upstream(result)
				c.wantText("the address", got.Host+got.URI, mock.BedrockHost+c.path())
				c.wantText("the request", got.Body, c.api.Request(c.prompt))
				c.wantSigned(got)
			})
		})
	})
}
