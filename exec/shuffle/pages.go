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

// readAhead is how many records a reader that jumps about asks for before it needs them.
const readAhead = 16

const (
	cacheLine = 64
	// mostFetched is the start of a long record, after which the processor follows by itself.
	mostFetched = 6 * cacheLine
)

// fetchSize returns how many bytes from its start cover a usual record, wherever in a cache line that is.
func (p *Pages) fetchSize() int { return min(int(p.Bytes)/max(p.Rows, 1)+cacheLine-1, mostFetched) }

// fetch starts to bring some bytes of a record into the cache.
func (p *Pages) fetch(ref Ref, size int) {
	rest := p.List[ref.Page][ref.Offset:]
	memory.Prefetch(rest[:min(size, len(rest))])
}

// strideBytes is how much of a page a reader that walks it asks for at once. Each record says where the next one
// is, so the processor cannot look ahead by itself.
const strideBytes = 2 << 10

// fetchStride starts to bring the stride after the one at a place into the cache, and returns where that starts.
func fetchStride(page []byte, at int) int {
	next := min(at+strideBytes, len(page))
	memory.Prefetch(page[next:min(next+strideBytes, len(page))])
	return next
}

// slackBytes follow every record within its page's capacity, so that keys can be read in whole words.
const slackBytes = 8

func hasRoom(page []byte, size int) bool { return len(page)+size+slackBytes <= cap(page) }

// Add copies a record in.
func (p *Pages) Add(account *memory.Account, r Record) {
	if len(p.List) == 0 || !hasRoom(p.List[len(p.List)-1], len(r)) {
		p.addPage(account.Page(len(r) + slackBytes))
	}
	last := &p.List[len(p.List)-1]
	*last = append(*last, r...)
	p.Rows++
	p.Bytes += int64(len(r))
}

// addPage counts the bytes of a page, but not its rows.
func (p *Pages) addPage(page []byte) {
	p.List = append(p.List, page)
	p.Bytes += int64(len(page))
	p.Held += int64(cap(page))
}

// Each calls visit with every record, in the order in which they were added.
func (p *Pages) Each(visit func(Ref, Record)) {
	for number, page := range p.List {
		for at := 0; at < len(page); {
			for end := fetchStride(page, at); at < end; {
				r := recordAt(page[at:])
				visit(Ref{Page: uint32(number), Offset: uint32(at)}, r)
				at += len(r)
			}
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
