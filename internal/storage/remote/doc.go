// Package remote reads files whose every range is a request over the network.
//
// A store makes its storage.File with Open. A scan, which knows what it will read, puts a Window before the store.
// That opens the coming files, and fetches their spans in blocks, several at a time, before a worker asks for them.
package remote
