// Package window computes window functions. It is not part of mrsql's Go API, and may change.
//
// Rows come in sorted by partition and order, and go out in that order with a column for each call.
// They are numbered from 0 across all partitions, so a partition, a group of peers (rows that the
// order does not tell apart) and a frame are all just spans of numbers. Nothing is set up for a
// partition, and a batch of a thousand partitions costs what a batch of one does.
//
// A batch waits only until every call has seen the rows that it needs: none for row_number, lag or a
// running sum, a few for lead, the whole partition for ntile. What waits, and what a call may look
// back at, is kept on tapes, which go to disk past the memory limit and drop what is no longer needed.
//
// A frame is aggregated in one of four ways:
//
//	segments  states of a bounded size: overlapping frames share partial results
//	sorted    quantiles and mode of whole partitions: an external sort
//	sliding   quantiles, mode and count(DISTINCT) of moving frames: a balanced tree of the frame's values
//	replay    lists, joined text, mad, and other DISTINCT calls over moving frames: each frame by itself
//
// The last two hold a frame's values in memory, and fail with an error where the budget cannot. So does a
// function with an ORDER BY of its own. EXCLUDE cuts a frame into pieces, each of which moves as a frame does.
package window
