package shuffle

import "mrsql/internal/memory"

// Pages holds records back to back in pages of a query's account.
type Pages struct {
	List [][]byte
	Rows int
	// Bytes counts the records, and Held the pages.
	Bytes, Held int64
}

// Ref is the place of a record in some Pages. Unlike a slice, it is no pointer for the collector to follow.
type Ref struct {
	Page, Offset uint32
}

// At returns the record at a place.
func (p *Pages) At(ref Ref) Record { return recordAt(p.List[ref.Page][ref.Offset:]) }

// writeAhead is how far beyond a record the page is brought into the cache: a few records.
const writeAhead = 192

// allocate returns room for a record, with its size filled in.
func (p *Pages) allocate(account *memory.Account, size int) Record {
	last := len(p.List) - 1
	if last < 0 || len(p.List[last])+size > cap(p.List[last]) {
		last++
		p.List = append(p.List, account.Page(size))
		p.Held += int64(cap(p.List[last]))
	}
	start := len(p.List[last])
	p.List[last] = p.List[last][:start+size]
	p.Rows++
	p.Bytes += int64(size)
	r := Record(p.List[last][start:])
	// A writer fills more pages at once than the processor can follow by itself.
	if ahead := r[:cap(r)]; size+writeAhead < len(ahead) {
		memory.Prefetch(ahead[writeAhead:][:size])
	}
	le.PutUint32(r, uint32(size))
	return r
}

// Add copies a record in.
func (p *Pages) Add(account *memory.Account, r Record) { copy(p.allocate(account, len(r)), r) }

// Each calls visit with every record, in the order in which they were added.
func (p *Pages) Each(visit func(Ref, Record)) {
	for number, page := range p.List {
		for at := 0; at < len(page); {
			r := recordAt(page[at:])
			visit(Ref{Page: uint32(number), Offset: uint32(at)}, r)
			at += len(r)
		}
	}
}

// Join adds the pages of other, without copying them.
func (p *Pages) Join(other *Pages) {
	p.List = append(p.List, other.List...)
	p.Rows += other.Rows
	p.Bytes += other.Bytes
	p.Held += other.Held
}

// Free gives the pages back, and leaves p empty.
func (p *Pages) Free(account *memory.Account) {
	if len(p.List) > 0 {
		account.Free(p.List...)
	}
	*p = Pages{}
}
