package rulebooks

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/atomicfile"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// pins is rules/pins.json.
type pins struct {
	Version   int            `json:"version"`
	Rulebooks map[string]pin `json:"rulebooks"`
}

type pin struct {
	Source string `json:"source"`
	Commit string `json:"commit"`
	SHA256 string `json:"sha256"`
}

// digest ignores the line ends, which Git may change on checkout.
func digest(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
}

func readPins(dir policyfiles.Dir) (pins, error) {
	p := pins{Version: 1}
	data, err := policyfiles.ReadFile(dir.Pins())
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &p)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, fmt.Errorf("%s: %w; remove it and run `interlock rule update`", dir.Pins(), err)
	}
	if p.Rulebooks == nil {
		p.Rulebooks = map[string]pin{}
	}
	return p, nil
}

func (p pins) write(dir policyfiles.Dir) error {
	data, _ := json.MarshalIndent(p, "", "  ") // Strings and an int always encode.
	return atomicfile.Write(dir.Pins(), append(data, '\n'), 0o644)
}

// Edited names the fetched rulebooks that no longer match their pins.
func Edited(dir policyfiles.Dir) ([]string, error) {
	if dir == "" {
		return nil, nil
	}
	p, err := readPins(dir)
	if err != nil {
		return nil, err
	}
	var edited []string
	for _, source := range Listed(dir) {
		book := policyfiles.ReadDocument(dir.Rulebook(source.Name))
		pin, pinned := p.Rulebooks[source.Name]
		if pinned && pin.Source == source.Spec && book.Data != nil && pin.SHA256 != digest(book.Data) {
			edited = append(edited, book.Name)
		}
	}
	return edited, nil
}

func repin(dir policyfiles.Dir, source policy.RulebookSource, fetched pin) error {
	if source.Repository == "" {
		return nil
	}
	p, err := readPins(dir)
	if err != nil || p.Rulebooks[source.Name] == fetched {
		return err
	}
	p.Rulebooks[source.Name] = fetched
	return p.write(dir)
}
