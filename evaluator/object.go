package evaluator

import (
	"errors"
	"strings"

	"github.com/buger/jsonparser"

	"github.com/interlock-dev/interlock/internal/rawjson"
)

// object is a JSON object whose keys match exactly. A struct would also take
// "Verdict", and the last of two verdicts.
type object map[string]value

// value is a JSON value as jsonparser gives it, which for a string is without the quotes.
type value struct {
	raw  []byte
	kind jsonparser.ValueType
}

var errRepeatedKey = errors.New("a key is repeated")

// parseObject is nil for anything but one object with distinct keys.
func parseObject(document []byte) object {
	// jsonparser accepts trailing text and other faults.
	if trimmed := rawjson.Trim(document); !trimmed.IsObject() || !rawjson.Valid(trimmed) {
		return nil
	}
	return value{raw: document, kind: jsonparser.Object}.object()
}

func (v value) object() object {
	if v.kind != jsonparser.Object {
		return nil
	}
	members := object{}
	err := jsonparser.ObjectEach(v.raw, func(key, raw []byte, kind jsonparser.ValueType, _ int) error {
		if _, repeated := members[string(key)]; repeated {
			return errRepeatedKey
		}
		members[string(key)] = value{raw: raw, kind: kind}
		return nil
	})
	if err != nil {
		return nil
	}
	return members
}

func (v value) text() (text string, isString bool) {
	if v.kind != jsonparser.String {
		return "", false
	}
	text, err := jsonparser.ParseString(v.raw)
	return strings.ToValidUTF8(text, "\uFFFD"), err == nil
}

// has reports whether a member is present and not empty.
func (o object) has(key string) bool { return len(o[key].raw) > 0 && o[key].kind != jsonparser.Null }

func (o object) text(key string) string {
	text, _ := o[key].text()
	return text
}

func (o object) object(key string) object { return o[key].object() }

func (o object) list(key string) (items []value) {
	if o[key].kind != jsonparser.Array {
		return nil
	}
	_, err := jsonparser.ArrayEach(o[key].raw, func(raw []byte, kind jsonparser.ValueType, _ int, _ error) {
		items = append(items, value{raw: raw, kind: kind})
	})
	if err != nil {
		return nil
	}
	return items
}

func (o object) probability(key string) (float64, bool) {
	p, err := jsonparser.ParseFloat(o[key].raw)
	return p, o[key].kind == jsonparser.Number && err == nil && isProbability(p)
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }
