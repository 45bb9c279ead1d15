package window

import (
	"maps"
	"slices"
	"strings"
	"testing"

	registry "mrsql/internal/function"
)

func TestEveryWindowFunctionHasAnEvaluator(t *testing.T) {
	got, want := slices.Sorted(maps.Keys(evaluators)), registry.Names(registry.Window)
	want = slices.DeleteFunc(want, func(name string) bool { return !strings.HasPrefix(registry.Lookup(name).Names, name) })
	if !slices.Equal(got, want) {
		t.Errorf("there are evaluators for %v; want %v", got, want)
	}
}
