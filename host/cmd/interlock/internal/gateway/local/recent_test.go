package local

import (
	"strconv"
	"testing"
)

func TestRecentKeepsWhatIsInUseAndForgetsTheRest(t *testing.T) {
	const limit = 8
	r := recent[int]{limit: limit}
	r.put("in use", -1)
	for i := range 20 * limit {
		r.put(strconv.Itoa(i), i)
		if value, ok := r.get("in use"); !ok || value != -1 {
			t.Fatalf("after %d other keys, the one in use gives %d, %t", i, value, ok)
		}
		if size := len(r.newer) + len(r.older); size > 2*limit {
			t.Fatalf("%d keys are kept", size)
		}
	}
	if _, ok := r.get("0"); ok {
		t.Error("the oldest key is still kept")
	}
}
