package parquet

import (
	"slices"
	"strconv"
	"strings"

	meta "github.com/parquet-go/parquet-go/format"
)

// createdBy is the library that wrote a file. Its methods name the known faults of old versions.
type createdBy struct {
	library string
	version version
}

// version is a major, a minor and a patch number.
type version [3]int

// parseCreatedBy reads a text such as "parquet-mr version 1.8.1 (build 4aba4da)".
func parseCreatedBy(text string) createdBy {
	library, numbers, _ := strings.Cut(text, " version ")
	return createdBy{library, parseVersion(numbers)}
}

// parseVersion reads the numbers that a text such as "1.5.1-SNAPSHOT" starts with. The rest are 0.
func parseVersion(text string) (v version) {
	suffix := strings.TrimLeft(text, "0123456789.")
	numbers := strings.Split(strings.TrimSuffix(text, suffix), ".")
	for i := range min(len(numbers), len(v)) {
		v[i], _ = strconv.Atoi(numbers[i])
	}
	return v
}

func (v version) before(other version) bool { return slices.Compare(v[:], other[:]) < 0 }

func (c createdBy) before(library string, fixed version) bool {
	return c.library == library && c.version.before(fixed)
}

// isOldParquetCpp is true of Arrow's C++ writer, and so of pyarrow, until it took Arrow's version numbers.
func (c createdBy) isOldParquetCpp() bool { return c.before("parquet-cpp", version{2}) }

// compressesEveryPage reports that version 2 pages are compressed even if they say otherwise (ARROW-10353).
func (c createdBy) compressesEveryPage() bool { return c.isOldParquetCpp() }

// understatesChunks reports that a chunk's size leaves out the header of its dictionary (PARQUET-816).
func (c createdBy) understatesChunks() bool { return c.before("parquet-mr", version{1, 2, 9}) }

// misorders reports whether the writer compared a leaf's values wrongly for its statistics.
func (c createdBy) misorders(leaf *node) bool {
	// PARQUET-1655: the bytes of a decimal were each compared as signed.
	_, isDecimal := leaf.logical.(*meta.DecimalType)
	if isDecimal && leaf.isBinary() && (c.isOldParquetCpp() || c.before("parquet-cpp-arrow", version{4})) {
		return true
	}

	// PARQUET-686: so were the bytes of texts, and unsigned integers.
	integer, isInteger := leaf.logical.(*meta.IntType)
	isUnsigned := leaf.isBinary() || isInteger && !integer.IsSigned
	return isUnsigned && (c.before("parquet-cpp", version{1, 3}) || c.before("parquet-mr", version{1, 10}))
}
