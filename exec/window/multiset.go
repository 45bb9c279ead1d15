package window

import (
	"bytes"
	"math/rand/v2"
	"unsafe"
)

// multiset counts spelled values, and finds them by rank. It is a treap. The zero multiset is empty.
type multiset struct {
	spelling spelling
	// nodes[0] stands for no node.
	nodes    []node
	free     []int32
	root     int32
	distinct int
	keyBytes int
}

type node struct {
	key         []byte
	left, right int32
	priority    uint32
	// count is of this key. total is the sum of the counts in the subtree, and most their maximum.
	count, total, most int
}

func (m *multiset) reset() {
	m.nodes = m.nodes[:min(len(m.nodes), 1)]
	m.free = m.free[:0]
	m.root = 0
	m.distinct = 0
}

func (m *multiset) len() int {
	if m.root == 0 {
		return 0
	}
	return m.nodes[m.root].total
}

func (m *multiset) size() int { return cap(m.nodes)*int(unsafe.Sizeof(node{})) + m.keyBytes }

// add changes a key's count, which must not fall below 0.
func (m *multiset) add(key []byte, change int) {
	if len(m.nodes) == 0 {
		m.nodes = make([]node, 1)
	}
	m.root = m.addBelow(m.root, key, change)
}

// addBelow returns the subtree's new root.
func (m *multiset) addBelow(at int32, key []byte, change int) int32 {
	if at == 0 {
		return m.newNode(key, change)
	}
	switch order := bytes.Compare(m.spelling.key(key), m.spelling.key(m.nodes[at].key)); {
	case order < 0:
		child := m.addBelow(m.nodes[at].left, key, change)
		m.nodes[at].left = child
		if m.nodes[child].priority > m.nodes[at].priority {
			m.nodes[at].left = m.nodes[child].right
			m.nodes[child].right, at = m.recount(at), child
		}
	case order > 0:
		child := m.addBelow(m.nodes[at].right, key, change)
		m.nodes[at].right = child
		if m.nodes[child].priority > m.nodes[at].priority {
			m.nodes[at].right = m.nodes[child].left
			m.nodes[child].left, at = m.recount(at), child
		}
	default:
		m.nodes[at].count += change
		if m.nodes[at].count == 0 {
			m.free, m.distinct = append(m.free, at), m.distinct-1
			return m.join(m.nodes[at].left, m.nodes[at].right)
		}
	}
	return m.recount(at)
}

// newNode reuses a node, and its key's array, if it can.
func (m *multiset) newNode(key []byte, count int) int32 {
	at := int32(len(m.nodes))
	switch last := len(m.free) - 1; {
	case last >= 0:
		at, m.free = m.free[last], m.free[:last]
	case len(m.nodes) < cap(m.nodes):
		m.nodes = m.nodes[:at+1]
	default:
		m.nodes = append(m.nodes, node{})
	}
	old := m.nodes[at].key
	m.nodes[at] = node{key: append(old[:0], key...), priority: rand.Uint32(), count: count, total: count, most: count}
	m.keyBytes += cap(m.nodes[at].key) - cap(old)
	m.distinct++
	return at
}

// join makes one subtree of two, the keys of the left being less.
func (m *multiset) join(left, right int32) int32 {
	switch {
	case left == 0 || right == 0:
		return left + right
	case m.nodes[left].priority > m.nodes[right].priority:
		m.nodes[left].right = m.join(m.nodes[left].right, right)
		return m.recount(left)
	default:
		m.nodes[right].left = m.join(left, m.nodes[right].left)
		return m.recount(right)
	}
}

func (m *multiset) recount(at int32) int32 {
	n := &m.nodes[at]
	left, right := &m.nodes[n.left], &m.nodes[n.right]
	n.total = n.count + left.total + right.total
	n.most = max(n.count, left.most, right.most)
	return at
}

// nth returns the element of a rank, from 0, each value taking as many ranks as its count.
func (m *multiset) nth(rank int) []byte {
	for n := &m.nodes[m.root]; ; {
		switch before := m.nodes[n.left].total; {
		case rank < before:
			n = &m.nodes[n.left]
		case rank < before+n.count:
			return m.spelling.element(n.key)
		default:
			rank, n = rank-before-n.count, &m.nodes[n.right]
		}
	}
}

// below counts the values that are less than a spelled one.
func (m *multiset) below(key []byte) (count int) {
	for at := m.root; at != 0; {
		n := &m.nodes[at]
		at = n.left
		if bytes.Compare(m.spelling.key(n.key), m.spelling.key(key)) < 0 {
			count += m.nodes[n.left].total + n.count
			at = n.right
		}
	}
	return count
}

// mode returns the least of the most frequent elements.
func (m *multiset) mode() []byte {
	for n := &m.nodes[m.root]; ; {
		switch n.most {
		case m.nodes[n.left].most:
			n = &m.nodes[n.left]
		case n.count:
			return m.spelling.element(n.key)
		default:
			n = &m.nodes[n.right]
		}
	}
}
