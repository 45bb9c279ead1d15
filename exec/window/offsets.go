package window

import (
	"mrsql/internal/fault"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// varies reports whether an offset of the frame is computed for each row. Such a frame may lie anywhere in its partition.
func (f *framer) varies() bool { return f.Start.Varies || f.End.Varies }

func nullOffset() error {
	return fault.New(fault.Data, "a frame offset cannot be NULL; give it a value with coalesce")
}

// computeOffsets sets end.offsets, for ROWS and GROUPS.
func (end *bound) computeOffsets(b *vector.Batch) error {
	computed, err := end.edge.Eval(b)
	if err != nil {
		return err
	}
	end.offsets = vector.Resize(end.offsets, b.Len)
	for i := range end.offsets {
		if computed[0].IsNull(i) {
			return nullOffset()
		}
		end.offsets[i] = saturate(computed[0].Words[i])
		if end.kind == logical.Preceding {
			end.offsets[i] = -end.offsets[i]
		}
	}
	return nil
}

// offsetAt returns the rows or groups from row i of the batch to its bound.
func (end *bound) offsetAt(i int) int64 {
	if end.varies {
		return end.offsets[i]
	}
	return end.offset
}

// locateVaryingEdges is locateEdges where one row's edge tells nothing of the next one's.
func (f *framer) locateVaryingEdges(end *bound, b *vector.Batch, at *layout) error {
	computed, err := end.edge.Eval(b)
	if err != nil {
		return err
	}
	edges, keys := computed[0], b.Columns[f.keyPosition]
	for i, partition := range at.partition {
		if keys.IsNull(i) {
			end.rows[i] = end.of(at.peers[i])
			continue
		}
		if edges.IsNull(i) && end.optional {
			// Any frame will do, and one that does not go back is the cheapest.
			end.rows[i] = end.last
			continue
		}
		if edges.IsNull(i) {
			return nullOffset()
		}
		order := vector.Compare(edges, i, keys, i)
		precedes := (order < 0) != f.order.Descending
		if order != 0 && precedes != (end.kind == logical.Preceding) {
			return fault.New(fault.Data, "the offset of a RANGE frame cannot be negative")
		}
		// Edges mostly follow the keys, so the last bound is nearer than the row, however long the frames are.
		probe := at.first + int64(i)
		if partition.has(end.last) {
			probe = end.last
		}
		end.rows[i], err = gallop(partition, probe, func(row int64) (bool, error) { return f.isBefore(end, row, edges, i) })
		if err != nil {
			return err
		}
		end.last = end.rows[i]
	}
	return nil
}

// gallop returns the first of some rows that is not before a bound. It searches outwards from one of them
// in steps that double, so that a near bound is found without reading far chunks.
func gallop(rows span, probe int64, isBefore func(row int64) (bool, error)) (int64, error) {
	for step := int64(1); rows.from < rows.to; step = min(2*step, farthest) {
		before, err := isBefore(probe)
		if err != nil {
			return 0, err
		}
		if before {
			rows.from = probe + 1
			probe += step
		} else {
			rows.to = probe
			probe -= step
		}
		if !rows.has(probe) {
			probe = rows.from + (rows.to-rows.from)/2
		}
	}
	return rows.from, nil
}
