package hdfs

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/needs"
	"mrsql/internal/storage"
)

// configured returns a store that has read a configuration of name=value settings.
func configured(t *testing.T, settings ...string) *store {
	t.Helper()
	var properties strings.Builder
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		properties.WriteString("<property><name>" + name + "</name><value>\n" + value + "\n</value></property>")
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "core-site.xml"), []byte("<configuration>"+properties.String()+"</configuration>"), 0o600))
	t.Setenv("HADOOP_CONF_DIR", dir)
	return must(open(storage.Config{})).(*store)
}

func withService(t *testing.T, first, second string) *store {
	t.Helper()
	return configured(t, "fs.defaultFS=hdfs://lake", "dfs.nameservices=lake", "dfs.ha.namenodes.lake=a,b",
		"dfs.namenode.rpc-address.lake.a="+first, "dfs.namenode.rpc-address.lake.b="+second)
}

// serve returns the address of a server that gives every client one reply.
func serve(t *testing.T, reply []byte) string {
	t.Helper()
	var config net.ListenConfig
	listener := must(config.Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = conn.Write(reply)
			_ = conn.(*net.TCPConn).CloseWrite()
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func refusal(class, trace string) []byte {
	return packet(message{}.number(1, 0).number(2, 1).text(4, class).text(5, trace))
}

func TestNames(t *testing.T) {
	s := withService(t, "a.invalid:1", "b.invalid:1")
	s.dir = must(s.resolve("hdfs:///data/"))
	for name, want := range map[string]string{
		"t/../a%20b.csv":          "hdfs://lake/data/a%20b.csv",
		"hdfs:///":                "hdfs://lake/",
		"HDFS://lake//x/":         "hdfs://lake/x",
		"hdfs://Other.invalid/x":  "hdfs://other.invalid:8020/x",
		"hdfs://other.invalid:90": "hdfs://other.invalid:90/",
	} {
		if got := must(s.resolve(name)).url(); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}

	s.confined = true
	for name, inside := range map[string]bool{
		".": true, "a/../b": true, "hdfs://lake/data/a": true, "hdfs:///data": true,
		"..": false, "a/../../b": false, "hdfs:///database": false, "hdfs:///data/../a": false, "hdfs://other.invalid/data/a": false,
	} {
		_, err := s.resolve(name)
		if (err == nil) != inside || !inside && fault.KindOf(err) != fault.Denied {
			t.Errorf("confined, %s gives %v", name, err)
		}
	}
}

func TestNoDefaultCluster(t *testing.T) {
	_, err := configured(t, "fs.defaultFS=file:///").resolve("hdfs:///a.csv")
	expectError(t, err, "hdfs:///a.csv", "HADOOP_CONF_DIR")
}

func TestKerberosInTheConfiguration(t *testing.T) {
	name := "hdfs://" + serve(t, nil) + "/a.csv"
	_, err := configured(t, "hadoop.security.authentication=kerberos").Stat(t.Context(), name)
	expectError(t, err, name, "Kerberos")
}

func TestServersThatRefuse(t *testing.T) {
	for cause, reply := range map[string][]byte{
		"Kerberos":              refusal("org.apache.hadoop.security.AccessControlException", "SIMPLE authentication is not enabled."),
		"no NameNode is active": refusal("org.apache.hadoop.ipc.StandbyException", ""),
		"its RPC port":          []byte("HTTP/1.1 400 Bad Request\r\n\r\n"),
		"does not answer":       nil,
	} {
		name := "hdfs://" + serve(t, reply) + "/a.csv"
		_, err := configured(t).Stat(t.Context(), name)
		expectError(t, err, name, cause)
	}
}

func TestServicesHDFSHighAvailability(t *testing.T) {
	// The name sorts after the other address, which is therefore tried first.
	active := strings.Replace(needs.Service(t, "MRSQL_TEST_HDFS"), "hdfs://127.0.0.1", "localhost", 1)
	for _, reply := range [][]byte{refusal("org.apache.hadoop.ipc.StandbyException", ""), nil} {
		s := withService(t, serve(t, reply), active)
		if !must(s.Stat(t.Context(), "hdfs:///")).IsDir {
			t.Error("the root is no folder")
		}
		_, err := s.Stat(t.Context(), "hdfs://lake/nothing/here")
		if !errors.Is(err, os.ErrNotExist) {
			t.Errorf("a missing name gives %v", err)
		}
	}
}
