package expr

import (
	"slices"

	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// A program makes no more tables for lookups once they take tableRoom bytes, and none with over tableText of text.
const tableRoom, tableText = 256 << 10, 64 << 10

// lookup computes a strict function of constants and one text once for each entry of the text's dictionary,
// and then finds the result of a row by its code.
type lookup struct {
	*buffers
	kernel function.Kernel
	args   []*Expr
	// coded is the argument that is not a constant.
	coded int

	dictionary *vector.Dictionary
	// waiting is how many more rows must have the dictionary before a table pays.
	waiting int
	// table has the result for each entry. It stays nil if one fails, since no row may have that entry.
	table *vector.Vector
	// results is the table as a dictionary, if it can be one of text.
	results *vector.Dictionary
}

// newLookup returns nil unless the arguments are such that a lookup can serve.
func (s *scope) newLookup(kernel function.Kernel, args []*Expr) *lookup {
	coded := slices.IndexFunc(args, func(arg *Expr) bool { return arg.Op != Const })
	if coded < 0 || !args[coded].Type.HasSpans() || !allConstant(args[coded+1:]) {
		return nil
	}
	return &lookup{buffers: s.buffers, kernel: kernel, args: args, coded: coded}
}

// run fills out, and reports whether it could.
func (l *lookup) run(out *vector.Vector, args []*vector.Vector) bool {
	in := args[l.coded]
	if in.Dictionary == nil || in.Dictionary.Len() > vector.BatchRows {
		return false
	}
	if in.Dictionary != l.dictionary {
		l.forget()
		l.dictionary, l.waiting = in.Dictionary, in.Dictionary.Len()
	}
	if l.waiting > 0 {
		l.waiting -= in.Len()
		if l.waiting <= 0 {
			l.makeTable(out.Type)
		}
	}
	if l.table == nil {
		return false
	}

	out.Gather(l.table, in.Codes)
	if in.Nulls != nil {
		passNulls(out, args)
	}
	if l.results != nil {
		copy(out.MakeCodes(l.results), in.Codes)
	}
	return true
}

func (l *lookup) forget() {
	if l.table != nil {
		l.tabled -= l.table.Size()
	}
	l.table, l.results = nil, nil
}

func (l *lookup) makeTable(t types.Type) {
	entries := l.dictionary.Len()
	if l.tabled+entries*vector.WordBytes > tableRoom {
		return
	}
	computed := vector.New(t)
	computed.Reset(entries)
	computed.LimitText(tableText)
	if l.kernel(computed, l.argumentsOfEntries()) != nil {
		return
	}
	if all := (vector.Batch{Columns: []*vector.Vector{computed}}); all.TextSize() > tableText {
		return
	}

	// The copy owns its text, where the kernel's result may borrow some that changes.
	l.table = vector.New(t)
	l.table.Append(computed, vector.All(entries))
	l.tabled += l.table.Size()
	if t.HasSpans() && l.table.Nulls == nil {
		l.results = &vector.Dictionary{Values: l.table}
	}
}

func (l *lookup) argumentsOfEntries() []*vector.Vector {
	args := make([]*vector.Vector, len(l.args))
	for i, arg := range l.args {
		args[i] = vector.New(arg.Type)
		if i == l.coded {
			args[i].Slice(l.dictionary.Values, 0, l.dictionary.Len())
		} else {
			args[i].Fill(arg.Value, l.dictionary.Len())
		}
	}
	return args
}
