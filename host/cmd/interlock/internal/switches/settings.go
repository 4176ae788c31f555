package switches

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// maxSettingsBytes is far more than settings take, because Claude Code keeps a history in one of its files.
const maxSettingsBytes = 64 << 20

var byteOrderMark = []byte("\ufeff")

// settings is one file of an agent's settings.
type settings struct {
	path string
	*jsonedit.Document
	hasBOM bool
	// onlyStops marks a file that can turn hooks off, but is not relied on to turn them on again.
	onlyStops bool
}

// layers are settings in rising order of precedence.
type layers []settings

// read returns nil for a file that is absent or cannot be read. It reports the second.
func (s *search) read(path string) []byte {
	data, err := policyfiles.ReadStart(path, maxSettingsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		s.unreadable(path, err)
	}
	return data
}

func (s *search) unreadable(path string, err error) {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	s.warn(fmt.Sprintf("%s could turn it off, and cannot be read: %v", path, err), "correct that file")
}

// readJSON leaves out the files that are absent or cannot be read.
func (s *search) readJSON(paths ...string) layers { return s.readWith(jsonedit.Parse, paths) }

// readTOML does the same for TOML.
func (s *search) readTOML(paths ...string) layers { return s.readWith(parseTOML, paths) }

func (s *search) readWith(parse func([]byte) (*jsonedit.Document, error), paths []string) (files layers) {
	for _, path := range paths {
		data := s.read(path)
		if data == nil {
			continue
		}
		if document, err := parse(data); err != nil {
			s.unreadable(path, err)
		} else {
			hasBOM := bytes.HasPrefix(data, byteOrderMark)
			files = append(files, settings{path: path, Document: document, hasBOM: hasBOM})
		}
	}
	return files
}

// parseTOML goes by way of JSON, so that settings of both kinds are looked up alike.
func parseTOML(data []byte) (*jsonedit.Document, error) {
	table := map[string]any{}
	err := toml.Unmarshal(bytes.TrimPrefix(data, byteOrderMark), &table)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return nil, err
	}
	if data, err = json.Marshal(table); err != nil {
		return nil, err
	}
	return jsonedit.Parse(data)
}

// onlyStopping marks every file.
func (l layers) onlyStopping() layers {
	l = slices.Clone(l)
	for i := range l {
		l[i].onlyStops = true
	}
	return l
}

// get is the value in the file that wins, or nil.
func (l layers) get(keys ...string) *jsonedit.Node {
	for _, file := range slices.Backward(l) {
		if value := file.Get(keys...); value != nil {
			return value
		}
	}
	return nil
}

// stopIf reports a switch that is in the position off, unless a file that wins puts it back.
func (s *search) stopIf(l layers, off bool, keys ...string) {
	for _, file := range slices.Backward(l) {
		switch value := file.Get(keys...); {
		case value.Text() == strconv.FormatBool(off):
			s.stop(fmt.Sprintf("%q is %t in %s", strings.Join(keys, "."), off, file.path), removeSetting)
		case value.Is(strconv.FormatBool(!off)) && !file.onlyStops:
			return
		}
	}
}

// stopIfListed reports each file with the name in a list of hooks that are off.
func (s *search) stopIfListed(l layers, name string, keys ...string) {
	for _, file := range l {
		if lists(file.Get(keys...), name) {
			s.stop(fmt.Sprintf("%q in %s lists it", strings.Join(keys, "."), file.path),
				fmt.Sprintf("take %q out of that list", name))
		}
	}
}

func lists(list *jsonedit.Node, text string) bool {
	return slices.ContainsFunc(list.Elements(), func(element *jsonedit.Node) bool { return element.Text() == text })
}

const removeSetting = "remove that setting"
