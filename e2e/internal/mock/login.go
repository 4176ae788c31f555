package mock

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/wire"
)

// LoginHost is the identity provider in examples/envoy.
const LoginHost = "login.example.com"

// Login is an identity provider. It signs tokens, and publishes the key that checks them.
type Login struct {
	Server
	key ed25519.PrivateKey
}

// Claims are what a token says.
type Claims struct {
	Issuer   string `json:"iss"`
	Audience string `json:"aud"`
	Expires  int64  `json:"exp,omitempty"`
	User     string `json:"sub,omitempty"`
	Team     string `json:"team,omitempty"`
}

// ClaimsOf are claims that examples/envoy accepts.
func ClaimsOf(user, team string) Claims {
	return Claims{
		Issuer: "https://" + LoginHost, Audience: "interlock", Expires: time.Now().Add(time.Hour).Unix(),
		User: user, Team: team,
	}
}

// NewLogin starts one, with a key of its own.
func NewLogin() *Login {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		panic(err)
	}
	keys := fmt.Sprintf(`{"keys":[{"kty":"OKP","crv":"Ed25519","alg":"EdDSA","x":%q}]}`, base64URL(public))
	mux := http.NewServeMux()
	mux.Handle("GET /jwks.json", Whole(keys))
	return &Login{Server: serve(mux), key: private}
}

// Token is a signed JWT.
func (l *Login) Token(claims Claims) string {
	signed := base64URL([]byte(`{"alg":"EdDSA","typ":"JWT"}`)) + "." + base64URL([]byte(wire.JSON(claims)))
	return signed + "." + base64URL(ed25519.Sign(l.key, []byte(signed)))
}

func base64URL(data []byte) string { return base64.RawURLEncoding.EncodeToString(data) }
