package request

import (
	"bytes"
	"cmp"

	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/reminder"
)

const (
	maxToolResults = 3
	// A judge sees this much of a request or a tool result.
	maxExcerpt = 16 << 10
)

// entry is one message, or one item of a Responses input. Its role may come
// after its content, so nothing in it is believed until it ends.
type entry struct {
	role string
	// leading is an environment block that opened one of the texts, and prompt is one found inside a
	// text.
	leading, prompt block
	home            string
	words           []byte
}

func (e *entry) isSystem() bool { return e.role == "system" || e.role == "developer" }

// conversation gathers what the messages of all the APIs say.
type conversation struct {
	forJudge bool

	entry entry
	// answered says that the model has replied, so the opening messages are over.
	answered bool

	first, prompt block
	home          string

	// These stay escaped until the end, since most are overwritten.
	request []byte
	results [maxToolResults][]byte
	count   int
}

// wantsMore is false once the rest of the history can be skipped.
func (c *conversation) wantsMore() bool { return c.forJudge || !c.answered }

// opening is the environment block with which the conversation opens.
func (c *conversation) opening() block {
	if c.first.dir != "" {
		return c.first
	}
	return c.prompt
}

func (c *conversation) text(escaped []byte) {
	e := &c.entry
	if b := leadingBlock(escaped); b.dir != "" {
		if e.leading.dir == "" {
			e.leading = b
		}
		return
	}
	if c.forJudge && !e.isSystem() {
		e.words = appendWords(e.words, escaped)
	}
	if c.answered || e.role != "" && !e.isSystem() {
		return
	}
	if c.first.dir == "" && e.prompt.dir == "" {
		e.prompt = promptBlock(escaped)
	}
	if c.home == "" && e.home == "" {
		e.home = impliedHome(escaped)
	}
}

func (c *conversation) toolResult(escaped []byte) {
	c.answered = true
	if c.forJudge {
		slot := &c.results[c.count%maxToolResults]
		*slot = append((*slot)[:0], escaped[:min(len(escaped), maxExcerpt)]...)
		c.count++
	}
}

func (c *conversation) endEntry() {
	e := &c.entry
	switch {
	case e.role == "assistant":
		c.answered = true
	case e.role == "tool":
		c.toolResult(e.words)
	case e.role == "user" && len(e.words) > 0:
		c.request = e.words
	case e.isSystem():
		c.home = cmp.Or(c.home, e.home)
		if c.prompt.dir == "" {
			c.prompt = e.prompt
		}
	}
	if c.first.dir == "" && !c.answered && (e.role == "user" || e.isSystem()) {
		c.first, c.home = e.leading, cmp.Or(c.home, e.leading.home)
	}
	*e = entry{}
}

// appendWords adds a text, unless it is only a reminder.
func appendWords(words, escaped []byte) []byte {
	if len(words) >= maxExcerpt || bytes.HasPrefix(escaped, []byte(reminder.Open)) && withoutReminders(escaped) == "" {
		return words
	}
	if len(words) > 0 {
		words = append(words, `\n`...)
	}
	return append(words, escaped[:min(len(escaped), maxExcerpt)]...)
}

func withoutReminders(escaped []byte) string {
	return reminder.RemoveAll(string(rawjson.Unescape(escaped)))
}

func (c *conversation) toolResults() []string {
	var results []string
	for i := max(0, c.count-maxToolResults); i < c.count; i++ {
		results = append(results, withoutReminders(c.results[i%maxToolResults]))
	}
	return results
}
