package chat

import (
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/internal/wire"
)

// legacy stands for the position of an old-style function_call, which is in no list.
const legacy = -1

// address finds a piece in its chunk or reply.
type address struct {
	choice   int
	holder   string // "delta" or "message"
	position int
}

// piece is an entry of tool_calls: a whole call, or a part of a streamed one.
type piece struct {
	address
	index     rawjson.Value
	id, name  string
	arguments rawjson.Value
	custom    bool
	// bothKinds says that the entry is both a function call and a custom call.
	bothKinds bool

	call  *wire.Call
	first bool
}

// piecesIn stops once it has more pieces than a reply may have calls.
func piecesIn(choice int, holder string, message rawjson.Value) []piece {
	var list, function rawjson.Value
	message.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "tool_calls":
			list = member
		case "function_call":
			function = member
		}
	})
	var pieces []piece
	add := func(p piece) {
		// Some servers put empty ones beside their text and their real calls.
		if p.id != "" || p.name != "" || hasText(p.arguments) {
			pieces = append(pieces, p)
		}
	}
	for position, entry := range list.Items() {
		if add(readPiece(address{choice, holder, position}, entry)); len(pieces) > wire.MaxCalls {
			break
		}
	}
	add(piece{
		address:   address{choice, holder, legacy},
		name:      function.Get("name").Text(),
		arguments: function.Get("arguments"),
	})
	return pieces
}

func readPiece(at address, entry rawjson.Value) piece {
	p := piece{address: at}
	var function, custom rawjson.Value
	entry.Members(func(key []byte, member rawjson.Value) {
		switch string(key) {
		case "index":
			p.index = member
		case "id":
			p.id = member.Text()
		case "function":
			function = member
		case "custom":
			custom = member
		}
	})
	p.name, p.arguments = function.Get("name").Text(), function.Get("arguments")
	if name, input := custom.Get("name").Text(), custom.Get("input"); name != "" || hasText(input) {
		p.bothKinds = p.name != "" || hasText(p.arguments)
		p.custom, p.name, p.arguments = true, name, input
	}
	return p
}

func hasText(v rawjson.Value) bool { return v.Present() && string(v) != `""` }

// rewrite edits the pieces whose calls are not released, and nothing else.
func rewrite(body rawjson.Value, pieces []piece) rawjson.Value {
	stopped := map[address]piece{}
	holders := map[address]bool{}
	for _, p := range pieces {
		if p.call.State != wire.Released {
			stopped[p.address], holders[address{choice: p.choice, holder: p.holder}] = p, true
		}
	}
	return body.With("choices", body.Get("choices").EditItems(func(position int, choice rawjson.Value) rawjson.Value {
		for _, holder := range []string{"delta", "message"} {
			if at := (address{choice: position, holder: holder}); holders[at] {
				choice = choice.With(holder, rewriteMessage(choice.Get(holder), at, stopped))
			}
		}
		return choice
	}))
}

func rewriteMessage(message rawjson.Value, at address, stopped map[address]piece) rawjson.Value {
	if list := message.Get("tool_calls"); list.Present() {
		message = message.With("tool_calls", list.EditItems(func(position int, entry rawjson.Value) rawjson.Value {
			if p, ok := stopped[address{at.choice, at.holder, position}]; ok {
				return p.rewriteEntry(entry)
			}
			return entry
		}))
	}
	if p, ok := stopped[address{at.choice, at.holder, legacy}]; ok {
		function := rawjson.Value("null")
		if p.call.State == wire.Replaced {
			function = p.replacement("arguments")
		}
		message = message.With("function_call", function)
	}
	return message
}

// rewriteEntry keeps the rest of the entry, which may hold a signature.
func (p piece) rewriteEntry(entry rawjson.Value) rawjson.Value {
	if p.call.State == wire.Dropped {
		return nil
	}
	if p.first && p.id == "" && p.call.ID != "" {
		entry = entry.WithText("id", p.call.ID)
	}
	used, unused, key := "function", "custom", "arguments"
	if p.call.FreeText {
		used, unused, key = unused, used, "input"
	}
	if entry.Get(unused).Present() {
		entry = entry.With(unused, rawjson.Value("null"))
	}
	return entry.With(used, p.replacement(key))
}

// replacement puts the whole replacement in the first piece and empties the
// others, which reads the same whether a client appends or overwrites.
func (p piece) replacement(key string) rawjson.Value {
	if !p.first {
		return rawjson.Value(nil).WithText(key, "")
	}
	return rawjson.Value(nil).WithText("name", p.call.Replacement.Name).WithText(key, p.call.Replacement.Input)
}
