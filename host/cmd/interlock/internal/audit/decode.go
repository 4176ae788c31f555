package audit

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const gzipMagic = "\x1f\x8b"

// unreadFormats would look like a log without a single record, so they are refused by name.
var unreadFormats = []struct {
	name, magic, remedy string
	offset              int
}{
	{name: "compressed with zstd", magic: "\x28\xb5\x2f\xfd", remedy: "zstd -d"},
	{name: "compressed with zstd", magic: "\x50\x2a\x4d\x18", remedy: "zstd -d"}, // as pzstd writes it
	{name: "compressed with xz", magic: "\xfd7zXZ\x00", remedy: "xz -d"},
	{name: "compressed with lzma", magic: "\x5d\x00\x00", remedy: "xz -d"},
	{name: "compressed with bzip2", magic: "BZh", remedy: "bzip2 -d"},
	{name: "compressed with lz4", magic: "\x04\x22\x4d\x18", remedy: "lz4 -d"},
	{name: "compressed with lzip", magic: "LZIP", remedy: "lzip -d"},
	{name: "compressed with lzop", magic: "\x89LZO", remedy: "lzop -d"},
	{name: "compressed with compress", magic: "\x1f\x9d", remedy: "uncompress"},
	{name: "gzipped twice", magic: gzipMagic, remedy: "gzip -d"},
	{name: "a zip archive", magic: "PK\x03\x04", remedy: "unzip"},
	{name: "a 7z archive", magic: "7z\xbc\xaf\x27\x1c", remedy: "7z x"},
	{name: "a tar archive", magic: "ustar", offset: 257, remedy: "tar -xf"},
	{name: "a systemd journal", magic: "LPKSHHRH", remedy: "journalctl --file"},
}

// damage is a fault in a file's content. What came before it has been read.
type damage struct{ cause error }

func (d damage) Error() string {
	if errors.Is(d.cause, io.ErrUnexpectedEOF) {
		return "the gzip data is cut short, so the records after the cut are missing"
	}
	return fmt.Sprintf("the gzip data is corrupt (%v), so records may be missing or wrong", d.cause)
}

// gunzipper unpacks each member of a gzip file in turn, and reports any failure as damage.
type gunzipper struct {
	packed   io.Reader
	unpacked *gzip.Reader
	err      error
}

func (g *gunzipper) Read(p []byte) (n int, _ error) {
	if g.err == nil && g.unpacked == nil {
		g.unpacked, g.err = gzip.NewReader(g.packed)
	}
	if g.err == nil {
		n, g.err = g.unpacked.Read(p)
	}
	if g.err != nil && !errors.Is(g.err, io.EOF) {
		return n, damage{cause: g.err}
	}
	return n, g.err
}

// decode gives a log's text in UTF-8, going by its content and not by its name. isPlain says that the
// text is the very bytes of r, so that a later reading can go on from an offset.
func decode(r io.Reader) (text io.Reader, isPlain bool, _ error) {
	buffered := bufio.NewReader(r)
	isGzip := bytes.HasPrefix(firstBytes(buffered), []byte(gzipMagic))
	if isGzip {
		buffered = bufio.NewReader(&gunzipper{packed: buffered})
	}
	start := firstBytes(buffered)
	for _, format := range unreadFormats {
		if bytes.HasPrefix(start[min(format.offset, len(start)):], []byte(format.magic)) {
			return nil, false, fmt.Errorf("it is %s, and only text and gzip are read: unpack it with `%s`",
				format.name, format.remedy)
		}
	}
	// Windows PowerShell saves a command's output as UTF-16.
	if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), false, nil
	}
	return buffered, !isGzip, nil
}

// firstBytes waits for less than any record takes, so it holds up no record of a live stream.
func firstBytes(r *bufio.Reader) []byte {
	const longestMagic = 8
	_, _ = r.Peek(longestMagic) // The reading that follows meets the same error.
	start, _ := r.Peek(r.Buffered())
	return start
}
