package enforcement

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/interlock-dev/interlock/plugin/config"
)

const hashBytes = 6

// Hash tells configs apart. Spacing does not count, and nor do grants, which come and go all day.
func Hash(c *config.Config) string {
	lasting := *c
	if c.Guard != nil {
		section := *c.Guard
		section.AllowOnce, lasting.Guard = nil, &section
	}
	data, _ := json.Marshal(lasting) // It came from JSON.
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:hashBytes])
}
