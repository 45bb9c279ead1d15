package jsonl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/internal/format/cell"
	"mrsql/internal/format/text"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
)

// eventIndex returns an index of a path, a narrowed list, a map and a plain key, which has no skeleton unless it matches.
func eventIndex(matches bool) *index {
	integer, words := types.Int.Type(), types.Text.Type()
	n, s := types.Field{Name: "n", Type: integer}, types.Field{Name: "s", Type: words}
	item := types.JSONOf(types.StructOf([]types.Field{n, s, {Name: "more", Type: types.JSON.Type()}}))
	items := types.JSONOf(types.ListOf(item))
	used := types.JSONOf(types.ListOf(types.JSONOf(types.StructOf([]types.Field{n}))))
	counts := types.JSONOf(types.MapOf(words, integer))
	file := File{Keys: []string{"one", "items", "counts", "id"}, Columns: []Column{
		{Key: 0, Whole: item, Path: []string{"n"}, Spelling: cell.Spelling{Type: integer, Guessed: true}},
		{Key: 1, Whole: items, Used: used, Spelling: cell.Spelling{Type: items, Guessed: true}},
		{Key: 2, Whole: counts, Spelling: cell.Spelling{Type: counts, Guessed: true}},
		{Key: 3, Spelling: cell.Spelling{Type: words}},
	}}

	x := &index{request: &Request{Files: []File{file}, Ignores: func(key string) bool { return key == "unread" }}}
	x.use(&x.request.Files[0])
	if !matches {
		x.skeleton.resting = restRecords
	}
	return x
}

func drawEvent(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "piece") }
	number := func() string { return pick("0", "7", "-12", "null", "123456789012345678", "1234567890123456789") }
	anything := func() string {
		return pick(number(), `""`, `"é\n"`, `"`+strings.Repeat("long ", 14)+`"`,
			"true", "false", "-0.25", "1.5E3", "[]", `[1,[2],{"a":3}]`)
	}
	item := func() string {
		return pick(`{"n":`+number()+`,"s":"x"}`, `{"s":"y","more":`+anything()+`,"n":`+number()+`}`, `{ "n": 1 }`, "{}", "null")
	}
	items := slices.Repeat([]string{item(), item()}, rapid.SampledFrom([]int{0, 1, 2, 90}).Draw(t, "items"))
	return fmt.Sprintf(`{"id":%s,"one":%s,"items":[%s],"counts":%s,"unread":%s}`,
		anything(), item(), strings.Join(items, ","), pick("{}", `{"a":1, "b":2}`, "null"), anything())
}

func damage(t *rapid.T, record string) string {
	at := rapid.IntRange(0, len(record)-1).Draw(t, "at")
	put := rapid.SampledFrom(strings.Split("|0|.|.5|e|-|\"|\\|,|:|{|}|[|]| |\n|\t|\xff|n|s|\"n\":1,|\"x\"", "|")).Draw(t, "put")
	return record[:at] + put + record[at+rapid.IntRange(0, 1).Draw(t, "dropped"):]
}

// outcome spells all that a reader would take from the index of a text.
func outcome(x *index, content string) string {
	data := append(make([]byte, 0, len(content)+text.Padding), content...)
	end, lines, complete := x.Index(0, data, len(data), true)
	told := fmt.Sprintln(end, lines, complete, x.records)
	for record := range x.records {
		told += fmt.Sprintln(x.cutsOf(record))
		for _, e := range x.entries(record) {
			value := slices.Clone(data[e.start:e.end])
			start, size, kind := plain(value, e.kind)
			told += fmt.Sprintln(e.slot, e.start, kind, string(value[start:start+size]))
		}
	}
	if x.problem != nil {
		told += x.problem(int64(x.problemLines)).Error()
	}
	return told
}

func TestMatchingASkeletonGivesWhatParsingGives(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(rapid.Custom(drawEvent), 1, 4).Draw(t, "events")
		sound := strings.Join(events, "\n") + "\n"
		matcher, parser := eventIndex(true), eventIndex(false)
		check := func(content string) {
			if got, want := outcome(matcher, content), outcome(parser, content); got != want {
				t.Fatalf("%s\ngot  %s\nwant %s", content, got, want)
			}
		}

		check(sound + sound)
		if matcher.problem != nil || matcher.match(0) != len(events[0]) {
			t.Fatalf("%s was not learned", events[0])
		}
		for range 20 {
			check(damage(t, rapid.SampledFrom(events).Draw(t, "event")) + "\n")
			checkKernel(t, matcher)
		}
	})
}

// checkKernel compares follow with its twin on the text that was indexed last.
func checkKernel(t *rapid.T, x *index) {
	moves := x.skeleton.moves
	for state, at := stateStart, 0; at >= 0; {
		var got, want [3]note
		stop, end, count := follow(moves, x.data, got[:], state, at)
		wantStop, wantEnd, wantCount := followPortably(moves, x.data, want[:], state, at)
		if stop != wantStop || end != wantEnd || count != wantCount || got != want {
			t.Fatalf("%q at %d: got %d, %d, %v; want %d, %d, %v", x.data, at, stop, end, got, wantStop, wantEnd, want)
		}

		state, at = stop, end
		if m := &moves[stop]; count < len(got) {
			if m.form == formDone || m.form == formMiss {
				return
			}
			state, at = int(m.next), x.parseMove(m, &x.skeleton.duties[stop], end)
		}
	}
}
