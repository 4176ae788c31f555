package release

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/plugin/config"
)

// schema keeps to what JSON Schema and OpenAPI 3.0 share, since Higress reads the latter.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	OneOf       []*schema          `json:"oneOf,omitempty"`
	Format      string             `json:"format,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Default     json.RawMessage    `json:"default,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	// Additional is false for a struct, and the values' schema for a map.
	Additional json.RawMessage `json:"additionalProperties,omitempty"`
	// Scope is Higress's: where in its console a setting may be given.
	Scope string `json:"scope,omitempty"`
}

const durationPattern = `^(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|ms|s|m|h))+$`

func configSchema() *schema { return schemaOf(reflect.TypeFor[config.Config]()) }

func schemaOf(t reflect.Type) *schema {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return &schema{OneOf: []*schema{{Type: "object"}, {Type: "string"}}}
	case reflect.TypeFor[time.Time]():
		return &schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[config.MaskSet]():
		return &schema{OneOf: []*schema{{Type: "boolean"}, {Type: "string", Enum: []string{string(config.MaskV1)}}}}
	case reflect.TypeFor[config.Duration]():
		return &schema{Type: "string", Pattern: durationPattern}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		values, _ := json.Marshal(schemaOf(t.Elem())) // a bad default fails again in the whole
		return &schema{Type: "object", Additional: values}
	case reflect.Struct:
		return structSchema(t)
	default:
		panic("the config has a field of type " + t.String() + ", which has no schema yet")
	}
}

func structSchema(t reflect.Type) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}, Additional: json.RawMessage("false")}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		object.Properties[name] = fieldSchema(field)
		if !strings.Contains(options, "omitempty") && !strings.Contains(options, "omitzero") {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

func fieldSchema(field reflect.StructField) *schema {
	s := schemaOf(field.Type)
	s.Description = field.Tag.Get("doc")
	if values, ok := field.Tag.Lookup("enum"); ok {
		s.Enum = strings.Split(values, ",")
	}
	if value, ok := field.Tag.Lookup("default"); ok {
		s.Default = json.RawMessage(value)
		if s.Type == "string" {
			s.Default, _ = json.Marshal(value) // strings always encode
		}
	}
	return s
}
