package server

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mrsql/engine"
	"mrsql/internal/storage"
)

// BenchmarkSmallJoin is what a request costs besides its rows and the network, for profiling.
func BenchmarkSmallJoin(b *testing.B) {
	conn, err := engine.Open(engine.Options{Config: storage.Config{Dir: "../../testdata", Confined: true}})
	must(b, err)
	defer conn.Close()
	s, err := Listen(conn, Config{Address: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)})
	must(b, err)
	defer s.listener.Close()
	routes := s.routes()
	b.ReportAllocs()
	for b.Loop() {
		const sql = "select d.dname, e.ename from emp e, dept d where e.deptno = d.deptno"
		reply := httptest.NewRecorder()
		routes.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, s.URL()+"/query?format=csv", strings.NewReader(sql)))
		if reply.Code != http.StatusOK {
			b.Fatal(reply.Body)
		}
	}
}
