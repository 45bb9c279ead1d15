package engine

// The stores of URLs. Each registers its scheme with package storage when it is imported.
import (
	_ "mrsql/internal/storage/hdfs" // hdfs://
	_ "mrsql/internal/storage/s3"   // s3://
	_ "mrsql/internal/storage/web"  // http:// and https://
)
