// Package bundle turns a directory of policy files into the module's config.
package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/config"
)

// Bundle is a config with a policy inline.
type Bundle struct {
	// JSON is nil if the policy has Problems.
	JSON     []byte
	Problems []policy.Problem
	// Mode is guard.mode, and PolicyMode is the policy's own. Either may be empty.
	Mode, PolicyMode config.Mode
}

// Make puts the policy of a directory in the place of the one that base has. The same files give the same
// bytes, wherever they lie and whoever asks.
func Make(dir policyfiles.Dir, base config.Config) (Bundle, error) {
	scope := dir.Read()
	if len(policyfiles.Existing(scope)) == 0 {
		return Bundle{}, whyNoPolicy(dir)
	}
	// Like the module, this knows no home.
	snapshot := guard.LoadPolicy(policy.Sources{User: scope})
	if problems := snapshot.Problems(); len(problems) > 0 {
		return Bundle{Problems: problems}, nil
	}
	section := *cmp.Or(base.Guard, &config.Guard{})
	section.PolicyFiles = false
	section.Mode = config.Mode(snapshot.Mode(policy.Mode(section.Mode)))
	section.Documents = config.Documents{Policy: inline(scope.Policy), Rules: inline(scope.Rules)}
	for _, rulebook := range scope.Rulebooks {
		section.Rulebooks = append(section.Rulebooks, inline(rulebook))
	}
	base.Guard = &section
	text, err := pastable(base)
	if err != nil {
		return Bundle{}, err
	}
	if _, err := config.Parse(text); err != nil {
		return Bundle{}, fmt.Errorf("the module would refuse the bundle: %w", err)
	}
	return Bundle{JSON: text, Mode: section.Mode, PolicyMode: config.Mode(snapshot.Mode(""))}, nil
}

func whyNoPolicy(dir policyfiles.Dir) error {
	inner := policyfiles.Place{Project: string(dir)}.ProjectDir()
	switch info, err := os.Stat(string(dir)); {
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is a file: name the directory that holds policy.json, such as %s",
			dir, filepath.Dir(string(dir)))
	case inner != "" && len(policyfiles.Existing(inner.Read())) > 0:
		return fmt.Errorf("%s holds no policy.json and no rules/rule.json: name %s, which does", dir, inner)
	}
	return fmt.Errorf("%s holds no policy.json and no rules/rule.json", dir)
}

// inline gives a sound document as an object, which a reviewer can read. But an entry of "tools" compares a
// number as it is spelled, and YAML would turn 1.0 into 1, so a document with such a number goes as its text.
func inline(document policy.Document) json.RawMessage {
	data := bytes.TrimPrefix(document.Data, []byte("\uFEFF"))
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	for {
		token, err := tokens.Token()
		if err != nil {
			return data
		}
		if number, ok := token.(json.Number); ok && !survivesYAML(number) {
			return json.RawMessage(rawjson.Quote(string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))))
		}
	}
}

// survivesYAML is true for a whole number that no tool writes with an exponent, as Helm does from a million on.
func survivesYAML(number json.Number) bool {
	value, err := number.Int64()
	return err == nil && value >= 0 && value < 1e6 && number != "-0"
}
