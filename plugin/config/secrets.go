package config

import (
	"fmt"
	"strings"

	"github.com/interlock-dev/interlock/internal/secrets"
)

// Secrets configures the masking of secrets in tool results.
type Secrets struct {
	Mask     MaskSet           `json:"mask,omitempty" doc:"true masks with the first set of patterns, in every release. A newer set is chosen by its name."`
	Patterns map[string]string `json:"patterns,omitempty" doc:"Further kinds of secret, each with a regular expression. If it has a group named secret, only that is masked."`
	Exempt   []string          `json:"exempt,omitempty" doc:"Values that are never masked."`
}

// MaskSet names a set of patterns, whose masks never change. It is empty if nothing is masked.
type MaskSet string

// MaskV1 is the first set, for which true stands in JSON.
const MaskV1 MaskSet = secrets.FirstSet

// UnmarshalJSON implements json.Unmarshaler. It takes true, false or the name of a set.
func (m *MaskSet) UnmarshalJSON(data []byte) error {
	switch value := strings.ToLower(strings.Trim(string(data), `" `)); value {
	case "true", string(MaskV1):
		*m = MaskV1
	case "false", "null", "":
		*m = ""
	default:
		return fmt.Errorf("expected true, false or the name of a set, and got %.40s; this release has the set %s",
			data, MaskV1)
	}
	return nil
}

func (s *Secrets) validate() error {
	if _, err := secrets.New(secrets.Options{Patterns: s.Patterns}); err != nil {
		return fmt.Errorf("secrets.patterns: %w", err)
	}
	return nil
}
