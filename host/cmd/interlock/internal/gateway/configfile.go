package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/interlock-dev/interlock/plugin/config"
)

// ReadConfig reads and checks the module's config, in YAML or JSON. An error
// names the file, and the key or line at fault.
func ReadConfig(path string) (*config.Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, config.MaxSize+1))
	if err != nil {
		return nil, err
	}
	parsed, err := parseConfig(data, strings.EqualFold(filepath.Ext(path), ".json"))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}

func parseConfig(data []byte, namedJSON bool) (*config.Config, error) {
	// The size is tested before the byte order mark goes, or a file that was cut short would seem to fit.
	if len(data) > config.MaxSize {
		return config.Parse(data)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if namedJSON || json.Valid(data) {
		return config.Parse(data)
	}
	converted, err := yamlToJSON(data)
	if err != nil {
		return nil, err
	}
	return config.Parse(converted)
}

// yamlToJSON reads YAML 1.2, in which a policy's "on" and "off" stay words.
func yamlToJSON(data []byte) ([]byte, error) {
	var converted []byte
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var tree yaml.Node
		var document any
		err := documents.Decode(&tree)
		if err == nil {
			err = tree.Decode(&document)
		}
		switch {
		case errors.Is(err, io.EOF):
			return converted, nil
		case err != nil:
			return nil, fmt.Errorf("%w%s", err, invisibleCause(data))
		case document == nil:
			continue
		case converted != nil:
			return nil, errors.New("the file holds more than one YAML document: remove the --- between them")
		}
		if converted, err = json.Marshal(document); err != nil {
			return nil, cmp.Or(findNonJSON(&tree), err)
		}
	}
}

// findNonJSON names the first key or number that YAML allows and JSON does not.
func findNonJSON(node *yaml.Node) error {
	var number float64
	if node.ShortTag() == "!!float" && node.Decode(&number) == nil && (math.IsInf(number, 0) || math.IsNaN(number)) {
		return fmt.Errorf("line %d: %q is not a finite number", node.Line, node.Value)
	}
	for i, child := range node.Content {
		if tag := child.ShortTag(); node.Kind == yaml.MappingNode && i%2 == 0 && tag != "!!str" && tag != "!!merge" {
			return fmt.Errorf("line %d: the key %q is not text: put it in quotes", child.Line, child.Value)
		}
		if err := findNonJSON(child); err != nil {
			return err
		}
	}
	return nil
}

// invisibleCause names the slips that the parser's message does not, and that an
// editor does not show.
func invisibleCause(data []byte) string {
	for i, line := range strings.Split(string(data), "\n") {
		switch line = strings.TrimLeft(line, " "); {
		case strings.HasPrefix(line, "\t"):
			return fmt.Sprintf(" (line %d is indented with a tab: use spaces)", i+1)
		case strings.Contains(line, "\u00a0"):
			return fmt.Sprintf(" (line %d has a no-break space: use a plain one)", i+1)
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf(" (line %d is a Markdown fence: remove it)", i+1)
		}
	}
	return ""
}
