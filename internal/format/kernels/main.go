// Kernels writes the assembly of the packages beside it; `go generate ./internal/format/...` runs it.
// It is a module of its own, so that mrsql does not depend on avo.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/build"
)

var kernel = flag.String("kernel", "", "what to write: wordloop, packed, index, cells, join, parquet, skeleton or snappy")

func main() {
	flag.Parse()
	build.ConstraintExpr("!purego")
	switch *kernel {
	case "index":
		marks()
		fields()
		unquote()
		empty()
	case "parquet":
		parquet()
	case "skeleton":
		follow()
	case "snappy":
		snappy()
	case "cells":
		cells()
	case "join":
		members()
		prefetchEach()
	case "wordloop":
		wordLoops()
	case "packed":
		unpack("unpackWordsAVX2", wordLanes)
		unpack("unpackCodesAVX2", codeLanes)
		joinPairs()
	default:
		log.Fatalf("unknown kernel %q", *kernel)
	}
	build.Generate()
}
