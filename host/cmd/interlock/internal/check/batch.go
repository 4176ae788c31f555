package check

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonout"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/refusal"
)

const maxLine = 64 << 20

type request struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
	Cwd   string          `json:"cwd"`
	Home  string          `json:"home"`
	Level string          `json:"level"`
	ID    json.RawMessage `json:"id"`
}

// Batch answers each line of in with one of out, in order. Base supplies what a
// line leaves out. An answer is written before the next line is waited for.
func Batch(in io.Reader, out io.Writer, base guard.Environment, snapshot *policy.Snapshot) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for number := 1; ; number++ {
		line, readErr := readLine(reader)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		line = bytes.TrimPrefix(line, []byte("\ufeff"))
		if len(line) > maxLine || len(bytes.TrimSpace(line)) > 0 {
			answer, err := answerLine(line, base, snapshot)
			if err != nil {
				answer = refuse(line, fmt.Sprintf("line %d: %v", number, err))
			}
			if err := jsonout.Line(out, answer); err != nil {
				return err
			}
		}
		if readErr != nil {
			return nil
		}
	}
}

// readLine consumes a whole line, and keeps little more than maxLine of it.
func readLine(reader *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = reader.ReadSlice('\n')
		if len(line) <= maxLine+len("\ufeff") {
			line = append(line, part...)
		}
	}
	return line, err
}

func answerLine(line []byte, env guard.Environment, snapshot *policy.Snapshot) (Answer, error) {
	if len(line) > maxLine {
		return Answer{}, errors.New("longer than 64 MiB")
	}
	var r request
	err := json.Unmarshal(line, &r)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Answer{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "a line"), wrong.Value)
	}
	if err != nil {
		return Answer{}, fmt.Errorf("not JSON: %w", err)
	}
	if r.Tool == "" || r.Input == nil {
		return Answer{}, errors.New(`"tool" and "input" are required`)
	}
	if env.Level, err = workspace.RaiseLevel(env.Level, r.Level); err != nil {
		return Answer{}, err
	}
	env.Workspace, env.Home = cmp.Or(r.Cwd, env.Workspace), cmp.Or(r.Home, env.Home)
	answer := Timed(func() guard.Decision {
		return guard.Check(guard.Call{Tool: r.Tool, Input: r.Input}, env, snapshot)
	})
	answer.ID = r.ID
	return answer, nil
}

func refuse(line []byte, cause string) Answer {
	return Answer{
		ID: salvageID(line), Verdict: guard.Deny, Rule: refusal.MalformedInput.ID, Stage: guard.StagePolicyProtection,
		Reason: "The call was not checked.", Error: cause,
	}
}

// salvageID finds the id if it comes before whatever is wrong with the line.
func salvageID(line []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(line))
	for open, _ := decoder.Token(); open == json.Delim('{'); {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		if key == "id" {
			return value
		}
	}
	return json.RawMessage("null")
}
