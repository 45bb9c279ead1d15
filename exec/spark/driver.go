package spark

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"mrsql/internal/fault"
)

//go:embed driver.py
var script []byte

const (
	dialTime = 5 * time.Second
	// stopTime is how long Spark has to end by itself.
	stopTime = 10 * time.Second
)

// driver is a running spark-submit with driver.py, which connects to a socket in a private folder.
type driver struct {
	folder, log string
	keepLog     atomic.Bool
	process     *os.Process
	exited      chan struct{}
	conn        net.Conn
}

func startDriver(ctx context.Context, program string, config Config) (*driver, error) {
	if err := reach(ctx, config.Master); err != nil {
		return nil, err
	}
	d := &driver{exited: make(chan struct{})}
	err := d.start(ctx, program, config)
	if err != nil {
		d.keepLog.Store(ctx.Err() == nil && d.process != nil)
		d.stop()
	}
	if ctx.Err() != nil && err != nil {
		return nil, context.Cause(ctx)
	}
	return d, err
}

// reach tries the masters of a standalone cluster, which Spark itself would go on trying for a minute.
func reach(ctx context.Context, master string) (err error) {
	addresses, standalone := strings.CutPrefix(master, "spark://")
	if !standalone {
		return nil
	}
	for address := range strings.SplitSeq(addresses, ",") {
		var conn net.Conn
		conn, err = (&net.Dialer{Timeout: dialTime}).DialContext(ctx, "tcp", address)
		if err == nil {
			return conn.Close()
		}
	}
	return fault.New(fault.Resource, "cannot reach the Spark master %s (%w); "+
		"check the address, and that it is running", master, err)
}

func (d *driver) start(ctx context.Context, program string, config Config) (err error) {
	d.folder, err = os.MkdirTemp("", "mrsql-")
	if err != nil {
		return err
	}
	source := filepath.Join(d.folder, "driver.py")
	binary := filepath.Join(d.folder, "mrsql")
	socket := filepath.Join(d.folder, "socket")
	if err := errors.Join(os.WriteFile(source, script, 0o600), copyProgram(config.Binary, binary)); err != nil {
		return err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	log, err := os.CreateTemp(config.TempDir, "mrsql-spark-*.log")
	if err != nil {
		return err
	}
	defer log.Close()
	d.log = log.Name()

	arguments := []string{
		"--master", config.Master,
		"--name", "mrsql",
		"--conf", "spark.ui.showConsoleProgress=false",
		"--conf", "spark.locality.wait=0",
	}
	for _, setting := range config.Settings {
		arguments = append(arguments, "--conf", setting)
	}
	cmd := exec.Command(program, append(arguments, "--deploy-mode", "client", source, socket, binary)...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	d.process = cmd.Process
	go func() {
		_ = cmd.Wait() // its log tells more than its status
		close(d.exited)
		_ = listener.Close()
	}()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	d.conn, err = listener.Accept()
	if err != nil {
		return d.died()
	}
	return nil
}

// copyProgram gives the binary the name that tasks know it by. Spark would follow a link to its own.
func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// stop ends the application, and removes its files.
func (d *driver) stop() {
	if d.process != nil {
		patience := time.Duration(0)
		if d.conn != nil {
			_ = d.conn.Close()
			patience = stopTime
		}
		select {
		case <-d.exited:
		case <-time.After(patience):
			_ = d.process.Kill()
			<-d.exited
		}
	}
	_ = os.RemoveAll(d.folder)
	if !d.keepLog.Load() {
		_ = os.Remove(d.log)
	}
}

func (d *driver) failure(reason string) error {
	return fault.New(fault.Resource, "Spark failed: %s; its log is %s", reason, d.log)
}

// died is the error of a driver that ended without a word.
func (d *driver) died() error {
	log, _ := os.ReadFile(d.log) // without it, there is less to say
	if line := regexp.MustCompile(`(?m)^.*(Error|Exception|ERROR|JAVA_HOME).*$`).Find(log); line != nil {
		return d.failure(string(line[:min(len(line), 300)]))
	}
	return d.failure("spark-submit ended")
}
