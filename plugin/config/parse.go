package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// MaxSize is the largest config, inline policy included.
const MaxSize = 8 << 20

// Parse reads and checks a JSON config. An empty one changes no traffic. An
// error names the key at fault.
func Parse(data []byte) (*Config, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the config is larger than %d MiB", MaxSize>>20)
	}
	c := new(Config)
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(bytes.TrimSpace(data)) == 0 {
		return c, nil
	}
	var document json.RawMessage
	if err := json.Unmarshal(data, &document); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(data[:syntax.Offset], []byte("\n"))
		}
		return nil, fmt.Errorf("the config is not JSON: line %d: %w", line, err)
	}
	if err := decode(document, reflect.ValueOf(c).Elem(), ""); err != nil {
		return nil, err
	}
	if err := c.Guard.validatePolicySource(); err != nil {
		return nil, err
	}
	if err := c.validate(); err != nil {
		return nil, err
	}
	return c, nil
}
