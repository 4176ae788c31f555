package hook

import (
	"cmp"
	"encoding/json"

	"github.com/interlock-dev/interlock/internal/redact"
)

// maxLabelRunes is far more than a UUID, or than a model's name with its provider.
const maxLabelRunes = 256

// labels are the fields of a payload that only go into the record.
type labels struct {
	Session           label `json:"session_id"`
	SessionCamel      label `json:"sessionId"`
	Conversation      label `json:"conversation_id"`
	ConversationCamel label `json:"conversationId"`
	Model             label `json:"model"`
	ModelName         label `json:"modelName"`
}

func (l labels) conversation() string {
	return cmp.Or(l.Conversation, l.ConversationCamel, l.Session, l.SessionCamel).recorded()
}

func (l labels) model() string { return cmp.Or(l.Model, l.ModelName).recorded() }

// label is empty for a value that is no string. No verdict depends on it, so it must never get a call denied.
type label string

// UnmarshalJSON implements json.Unmarshaler.
func (l *label) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, (*string)(l))
	return nil
}

func (l label) recorded() string { return redact.Excerpt(string(l), maxLabelRunes) }
