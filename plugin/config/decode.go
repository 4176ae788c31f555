package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// decode differs from json.Unmarshal in naming the whole path of a fault, and
// in refusing unknown and repeated keys.
func decode(data json.RawMessage, target reflect.Value, path string) error {
	kind := target.Type()
	isNull := string(data) == "null"
	switch {
	case kind.Kind() == reflect.Pointer && isSection(kind.Elem()):
		if isNull {
			// A bare "guard:" in YAML could mean on or off.
			return fmt.Errorf("%s has no value: write {} to use its defaults, or remove the key", path)
		}
		target.Set(reflect.New(kind.Elem()))
		return decodeSection(data, target.Elem(), path)
	case isNull:
		return nil
	case isSection(kind):
		return decodeSection(data, target, path)
	case kind.Kind() == reflect.Map && isSection(kind.Elem()):
		return decodeNamedSections(data, target, path)
	}
	values := json.NewDecoder(bytes.NewReader(data))
	values.DisallowUnknownFields()
	err := values.Decode(target.Addr().Interface())
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: expected %s, got %s", path, describe(mismatch.Type), mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func isSection(t reflect.Type) bool { return t.Kind() == reflect.Struct }

// eachMember calls visit with the members of an object, in their order.
func eachMember(data json.RawMessage, path string, visit func(key, keyPath string, value json.RawMessage) error) error {
	members := json.NewDecoder(bytes.NewReader(data))
	if open, _ := members.Token(); open != json.Delim('{') {
		return fmt.Errorf("%s: expected keys and values", path)
	}
	for members.More() {
		token, _ := members.Token() // Parse has checked the syntax
		key, _ := token.(string)
		keyPath := strings.TrimPrefix(path+"."+key, ".")
		var value json.RawMessage
		if err := members.Decode(&value); err != nil {
			return fmt.Errorf("%s: %w", keyPath, err)
		}
		if err := visit(key, keyPath, value); err != nil {
			return err
		}
	}
	return nil
}

func decodeSection(data json.RawMessage, section reflect.Value, path string) error {
	fields := slices.DeleteFunc(reflect.VisibleFields(section.Type()),
		func(f reflect.StructField) bool { return f.Anonymous || !f.IsExported() })
	if data[0] != '{' {
		return fmt.Errorf("%s: expected keys and values; the keys here are %s", cmp.Or(path, "config"), keysOf(fields))
	}
	seen := make([]bool, len(fields))
	return eachMember(data, path, func(key, keyPath string, value json.RawMessage) error {
		if strings.EqualFold(keyPath, "$schema") { // It is for editors.
			return nil
		}
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return strings.EqualFold(keyOf(f), key) })
		if i < 0 {
			return fmt.Errorf("unknown key %q; the keys here are %s", keyPath, keysOf(fields))
		}
		if seen[i] {
			return fmt.Errorf("key %q is given twice", keyPath)
		}
		seen[i] = true
		return decodeField(value, section.FieldByIndex(fields[i].Index), fields[i].Tag, keyPath)
	})
}

func decodeNamedSections(data json.RawMessage, sections reflect.Value, path string) error {
	sections.Set(reflect.MakeMap(sections.Type()))
	return eachMember(data, path, func(key, keyPath string, value json.RawMessage) error {
		name, section := reflect.ValueOf(key), reflect.New(sections.Type().Elem()).Elem()
		if sections.MapIndex(name).IsValid() {
			return fmt.Errorf("key %q is given twice", keyPath)
		}
		err := decode(value, section, keyPath)
		sections.SetMapIndex(name, section)
		return err
	})
}

func decodeField(data json.RawMessage, field reflect.Value, tag reflect.StructTag, path string) error {
	if err := decode(data, field, path); err != nil {
		return err
	}
	enum := tag.Get("enum")
	if enum == "" || field.String() == "" {
		return nil
	}
	choices := strings.Split(enum, ",")
	choice := strings.ToLower(strings.TrimSpace(field.String()))
	if !slices.Contains(choices, choice) {
		return fmt.Errorf("%s: %q is not one of %s", path, field.String(), strings.Join(choices, ", "))
	}
	field.SetString(choice)
	return nil
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

func keysOf(fields []reflect.StructField) string {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = keyOf(field)
	}
	return strings.Join(keys, ", ")
}

func describe(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == reflect.TypeFor[Duration]() {
		return `a duration with its unit, such as "3s"`
	}
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "text"
	case reflect.Slice:
		return "a list"
	default:
		return "keys and values"
	}
}
