package catalog

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"sync"

	"mrsql/catalog/cache"
	"mrsql/catalog/source"
	"mrsql/internal/vector"
)

// storedInference is an inference on disk. Its samples are stored apart, each as it is asked for.
type storedInference struct {
	Table            *Table
	Notices, Remarks []string
}

func (e *entry) inferenceKey(whole bool) cache.Key {
	return e.caching.key.With("inference", fmt.Sprint(whole))
}

// inspectCached is inspect, unless the cache knows what that comes to.
func (c *Catalog) inspectCached(ctx context.Context, e *entry, whole bool) (*inference, error) {
	if !e.caching.inUse() || e.held != nil {
		return c.inspect(ctx, e, whole)
	}
	store, key := c.scope.Cache, e.inferenceKey(whole)
	if o, found := store.inferences.Get(key); found {
		return o, nil
	}
	// One in memory needs its samples, so it does not come from the disk.
	if !e.caching.hold {
		if o := c.loadInference(ctx, e, whole); o != nil {
			return o, nil
		}
	}

	o, err := c.inspect(ctx, e, whole)
	if err != nil || !c.unchanged(ctx, e, o.table.Paths()) {
		return o, err
	}
	if e.caching.hold {
		size := len(o.samples)*2*source.MaxBudget + columnBytes*len(o.table.Columns)*(1+len(o.table.Files)/8)
		store.inferences.Put(key, o, int64(size))
	}
	if store.OnDisk() {
		var encoded bytes.Buffer
		if gob.NewEncoder(&encoded).Encode(storedInference{Table: o.table, Notices: o.notices, Remarks: o.remarks}) == nil {
			store.Store(key, encoded.Bytes())
		}
	}
	return o, nil
}

// loadInference returns the one on disk, or nil.
func (c *Catalog) loadInference(ctx context.Context, e *entry, whole bool) *inference {
	encoded := c.scope.Cache.Load(e.inferenceKey(whole))
	var stored storedInference
	if encoded == nil || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&stored) != nil {
		return nil
	}
	if !c.unchanged(ctx, e, stored.Table.Paths()) {
		return nil
	}

	// gob does not tell an empty list from none, as options may.
	stored.Table.Options, stored.Table.Readers = e.request.options, e.request.readers
	located := *e
	return &inference{
		table: stored.Table, notices: stored.Notices, remarks: stored.Remarks,
		again: sync.OnceValues(func() (*inference, error) { return c.inspect(ctx, &located, whole) }),
	}
}

// sampleCached is the entry's sample, which must be the same with a cache as without: the plan rests on it.
func (c *Catalog) sampleCached(e *entry, t *Table, positions []int) *vector.Batch {
	if !e.caching.inUse() || e.rows != nil {
		return e.sample(t, positions)
	}
	store, key := c.scope.Cache, e.tableKey(t).With("sample", fmt.Sprint(positions))
	for _, position := range positions {
		key = key.With(spell(t.Columns[position].Type))
	}
	if b, found := store.samples.Get(key); found {
		return b
	}

	b := vector.NewBatch(t.types(positions))
	if encoded := store.Load(key); encoded != nil {
		b.Decode(encoded)
	} else {
		b = e.sample(t, positions)
		if store.OnDisk() && b.Len > 0 {
			store.Store(key, b.Encode(nil))
		}
	}
	if e.caching.hold {
		store.samples.Put(key, b, int64(b.Size()+b.TextSize()))
	}
	return b
}
