// Package arrow reads and writes Apache Arrow's IPC formats. Its API may change.
//
// A stream is a series of messages: a schema, dictionaries and record batches. A file is a stream between
// two magic words, with a footer that says where the messages are. A message is metadata, which is a
// flatbuffer, and a body.
//
// Arrow's library decodes messages, but allocates whatever they claim. So this package finds the messages
// itself, vets their metadata, and lends the library an allocator that answers to the memory pool.
package arrow
