package window

import (
	"maps"
	"slices"
	"testing"

	registry "mrsql/internal/function"
)

func TestEveryWindowFunctionHasAnEvaluator(t *testing.T) {
	got, want := slices.Sorted(maps.Keys(evaluators)), registry.Names(registry.Window)
	if !slices.Equal(got, want) {
		t.Errorf("there are evaluators for %v; want %v", got, want)
	}
}
