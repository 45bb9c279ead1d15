package function

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"mrsql/internal/vector"
)

func hashFunctions() []Function {
	return []Function{
		{
			Names: "hash",
			Args:  "value, …",
			Doc: "A number from 0 up that is the same for equal values of one type. " +
				"It is not DuckDB's number, and may change between versions.",
			Example:   "hash('a') = hash('a')",
			Result:    "true",
			seesNulls: true,
			overloads: one(takes(tAny).repeated().gives(tInt, specialized(hash).safe())),
		},
		{
			Names:     "md5",
			Args:      "text or blob",
			Doc:       "The MD5 digest in hexadecimal.",
			Example:   "left(md5('abc'), 8)",
			Result:    "90015098",
			overloads: ofBytes(tText, texts(md5Digest)),
		},
		{
			Names:     "sha1",
			Args:      "text or blob",
			Doc:       "The SHA-1 digest in hexadecimal.",
			Example:   "left(sha1('abc'), 8)",
			Result:    "a9993e36",
			overloads: ofBytes(tText, texts(sha1Digest)),
		},
		{
			Names:     "sha256",
			Args:      "text or blob",
			Doc:       "The SHA-256 digest in hexadecimal.",
			Example:   "left(sha256('abc'), 8)",
			Result:    "ba7816bf",
			overloads: ofBytes(tText, texts(sha256Digest)),
		},
		{
			Names:     "uuid gen_random_uuid uuidv4",
			Doc:       "A random UUID, as text.",
			Example:   "length(uuid())",
			Result:    "36",
			volatile:  true,
			overloads: one(takes().gives(tText, texts(randomUUID))),
		},
	}
}

func md5Digest(dst []byte, r row) []byte {
	sum := md5.Sum(r.bytes(0))
	return hex.AppendEncode(dst, sum[:])
}

func sha1Digest(dst []byte, r row) []byte {
	sum := sha1.Sum(r.bytes(0))
	return hex.AppendEncode(dst, sum[:])
}

func sha256Digest(dst []byte, r row) []byte {
	sum := sha256.Sum256(r.bytes(0))
	return hex.AppendEncode(dst, sum[:])
}

func hash(call) (body, error) {
	var hashes []uint64
	return infallible(func(out *vector.Vector, args []*vector.Vector) {
		hashes = vector.Resize(hashes, out.Len())
		vector.Hash(hashes, args)
		for i, h := range hashes {
			out.Words[i] = int64(h >> 1)
		}
	}), nil
}

func randomUUID(dst []byte, _ row) []byte {
	const version, variant = 0x40, 0x80
	var id [16]byte
	rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|version, id[8]&0x3f|variant
	return fmt.Appendf(dst, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
