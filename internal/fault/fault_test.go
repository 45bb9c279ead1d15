package fault

import (
	"strings"
	"testing"
)

func TestSuggest(t *testing.T) {
	known := []string{"dept", "emp", "ENAME", "x", "century"}
	for name, want := range map[string]string{"dpet": "dept", "enam": "ENAME", "revenue_total": "", "q": "", "entropy": ""} {
		if got := Suggest(name, known); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("Suggest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestRecoverNamesThePlace(t *testing.T) {
	err := func(none []error) (err error) {
		defer Recover(&err)
		return none[1]
	}(nil)
	if KindOf(err) != Bug || !strings.Contains(err.Error(), "TestRecoverNamesThePlace") {
		t.Errorf("got %v", err)
	}
}
