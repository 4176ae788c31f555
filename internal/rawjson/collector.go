package rawjson

// Collector assembles the start of a value from the pieces that a Visitor is given.
type Collector struct {
	Limit int
	kept  []byte
	size  int
}

// Add returns the value with its last piece, and says if it was cut at the
// limit. The value is good until the next Add.
func (c *Collector) Add(piece []byte, last bool) (value []byte, cut bool) {
	c.size += len(piece)
	value = piece[:min(len(piece), c.Limit-len(c.kept))]
	if !last || len(c.kept) > 0 {
		c.kept = append(c.kept, value...)
		value = c.kept
	}
	if !last {
		return nil, false
	}
	cut = c.size > c.Limit
	c.kept, c.size = c.kept[:0], 0
	return value, cut
}

// Held is the memory that the collector takes.
func (c *Collector) Held() int { return cap(c.kept) }
