// Package server is the HTTP endpoint and its web console; docs/http.md describes both.
//
// A request passes the guards (guard.go), is read (request.go), waits for its turn (queue.go), and
// runs in a session of its own, so that requests share the files and the memory budget but not what
// CREATE defines. Its result streams out as a reply (reply.go), by default inside an envelope
// (envelope.go), and else with its notices as headers (notices.go). Whatever fails becomes a status
// and a JSON error (failure.go) or, once the reply has begun, a broken connection.
//
// A client may ask for more: a session that outlasts the request (sessions.go), a key by which the request writes only
// once (once.go) and can be watched and cancelled (runs.go), or a link that saves the result (download.go).
package server
