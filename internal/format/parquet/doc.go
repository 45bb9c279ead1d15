// Package parquet reads Parquet files into batches, and writes batches as Parquet. Its API may change.
//
// A file is row groups, each a split of a scan. A row group has a chunk for each leaf of the schema:
// pages of values, perhaps after a dictionary. Levels say which values are NULL (definition) and
// where lists go on (repetition). A column is a child of the schema's root; its shape is the lists, maps
// and structs that its groups stand for. A scan may follow a path of fields into a shape, and narrow it to some
// fields. If a leaf is all that is left, it is read flat; otherwise values are assembled from the leaves' levels.
//
// A reader holds a page and a dictionary of each leaf. Where those do not fit in memory together, it
// spills columns: it reads one to the end of the row group, writes its values to a temporary file in
// pieces of at most a batch, and reads those back in step with the other columns.
//
// Batches are read through a sieve. A flat column converts only the rows that are asked for, and its page is neither
// read nor decompressed until one is.
//
// A writer holds one row group. Each column goes to its leaves as levels and a vector of the values that are not NULL,
// and several columns are encoded and compressed at once.
//
// parquet-go supplies the footer's types, the codecs but Snappy, and the encodings. The loop
// over pages is here, so that every size is checked against the memory budget before it is allocated, a page with
// too few values is an error, and plain text and dictionary entries are used where they lie.
package parquet
