package request

var (
	claudeMove = newNeedle(`# Environment update\n - ` + primaryLabel)
	// claudeRestart is in the block that Claude Code repeats after a compaction, often inside a tool's result.
	claudeRestart = newNeedle(`following environment: \n - ` + primaryLabel)
	codexMove     = newNeedle(`"<environment_context>`)
)

const (
	// A notice names its directory within this much of its start.
	noticeWindow = 2 * maxPath
	maxNotices   = 2 * maxMoves
)

// moves finds the notices with which a client announces a new directory. It
// searches the raw body, which is several times quicker than walking a long
// history. Forged notices can add directories to check in and push out
// real moves, but never the one in which the conversation opened.
type moves struct {
	marker *needle
	// pending is the end of the body so far, not yet searched.
	pending []byte
	notices [maxNotices][]byte
	count   int
}

func (m *moves) feed(chunk []byte) {
	if m.pending == nil {
		m.pending = make([]byte, 0, 2*noticeWindow)
	}
	m.pending = append(m.pending, chunk[:min(len(chunk), noticeWindow)]...)
	rest := m.pending
	if len(chunk) > noticeWindow {
		m.search(rest, len(rest)-noticeWindow)
		rest = chunk
	} else if len(rest) < 2*noticeWindow {
		return
	}
	m.search(rest, len(rest)-noticeWindow)
	m.pending = append(m.pending[:0], rest[len(rest)-noticeWindow:]...)
}

// search keeps the notices that start before limit.
func (m *moves) search(data []byte, limit int) {
	for from := 0; from < limit; from++ {
		at := m.marker.index(data[from:min(len(data), limit+len(m.marker.text)-1)])
		if at < 0 {
			return
		}
		from += at
		slot := &m.notices[m.count%maxNotices]
		*slot = append((*slot)[:0], data[from:min(len(data), from+noticeWindow)]...)
		m.count++
	}
}

// dirs ends the search, and gives the latest directories, oldest first.
func (m *moves) dirs() []string {
	m.search(m.pending, len(m.pending))
	m.pending = nil
	var dirs []string
	for i := max(0, m.count-maxNotices); i < m.count; i++ {
		text := window(m.notices[i%maxNotices], 0)
		read := listedBlock
		if m.marker == codexMove {
			read = codexBlock
		}
		if dir := read(text).dir; dir != "" {
			dirs = appendRecent(dirs, dir, maxMoves)
		}
	}
	return dirs
}
