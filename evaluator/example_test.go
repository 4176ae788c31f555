package evaluator_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/interlock-dev/interlock/evaluator"
)

// A judge builds the request and reads the reply. The caller sends it, with any HTTP client.
func Example() {
	judge, err := evaluator.NewChat(evaluator.ChatOptions{
		Endpoint: evaluator.Endpoint{URL: "http://127.0.0.1:8080/v1", Model: "my-model"},
	})
	if err != nil {
		log.Fatal(err)
	}
	request, err := judge.Request(evaluator.Action{
		Tool:        "Bash",
		Arguments:   []byte(`{"command":"./deploy production"}`),
		Workspace:   "/src/app",
		UserRequest: "Fix the failing test.",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("POST", request.Scheme+"://"+request.Authority+request.Path)

	// This stands for the reply to request.Headers and request.Body. If no
	// reply comes, the result is evaluator.TransportFailure().
	reply := `{"choices":[{"message":{"content":"{\"verdict\":\"deny\",\"reason\":\"Nobody asked to deploy.\"}"}}]}`

	fmt.Println(judge.Result(http.StatusOK, []byte(reply)).Verdict)
	// Output:
	// POST http://127.0.0.1:8080/v1/chat/completions
	// deny
}
