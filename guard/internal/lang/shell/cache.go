package shell

import (
	"errors"

	"mvdan.cc/sh/v3/syntax"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/lang/inline"
)

// shortestCached is the length from which a text is worth keeping.
const shortestCached = 1 << 10

// Cache keeps the last long source and the last long inline program of a call, which is read again in each of
// its directories. The zero value is empty.
type Cache struct {
	source string
	file   *syntax.File
	err    error

	code    facts.Code
	effects []inline.Effect
}

func (r *Reader) parse(source string) (*syntax.File, error) {
	c := r.Cache
	if c == nil || len(source) < shortestCached {
		return r.parseAnew(source)
	}
	if c.source != source {
		file, err := r.parseAnew(source)
		if errors.Is(err, errTooLong) {
			return nil, err
		}
		c.source, c.file, c.err = source, file, err
	}
	return c.file, c.err
}

func (r *Reader) readInline(language facts.Language, source string) (facts.Code, []inline.Effect) {
	c := r.Cache
	if c == nil || len(source) < shortestCached {
		return inline.Read(language, source, r.Paths.Work)
	}
	if c.code.Language != language || c.code.Text != source {
		c.code, c.effects = inline.Read(language, source, r.Paths.Work)
	}
	return c.code, c.effects
}
