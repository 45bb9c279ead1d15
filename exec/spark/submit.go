package spark

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"mrsql/internal/fault"
)

// Config says how to reach Spark.
type Config struct {
	Master string
	// Settings are Spark's, each NAME=VALUE.
	Settings []string
	// Binary is an mrsql that runs on the executors; "" is the running one.
	Binary string
	// TempDir is where the log goes; "" is the system's.
	TempDir string
}

// Submit is a Cluster that is one Spark application. It starts with its first query, and again after a
// query that failed or was cancelled within Spark.
type Submit struct {
	config  Config
	program string
	turn    chan struct{}

	mu     sync.Mutex
	driver *driver
}

// NewSubmit finds Spark, and does not start it yet.
func NewSubmit(config Config) (*Submit, error) {
	for _, setting := range config.Settings {
		if name, _, found := strings.Cut(setting, "="); !found || name == "" {
			return nil, fault.New(fault.Usage, "--spark-conf takes NAME=VALUE")
		}
	}
	program, err := exec.LookPath("spark-submit")
	if home := os.Getenv("SPARK_HOME"); err != nil && home != "" {
		program, err = exec.LookPath(filepath.Join(home, "bin", "spark-submit"))
	}
	if err != nil {
		return nil, fault.New(fault.Resource, "--spark needs spark-submit, which is neither on PATH nor in SPARK_HOME/bin; "+
			"install Spark with PySpark, or leave --spark out")
	}
	if config.Binary == "" {
		config.Binary, err = os.Executable()
	} else if _, missing := os.Stat(config.Binary); missing != nil {
		err = fault.New(fault.Usage, "--spark-binary: %w", missing)
	}
	return &Submit{config: config, program: program, turn: make(chan struct{}, 1)}, err
}

// request is a line of the driver's protocol. One with no field set begins a query, and drops all datasets.
type request struct {
	Job   *Job   `json:"job,omitempty"`
	Fetch *Piece `json:"fetch,omitempty"`
}

// The first byte of a reply's frames. Done and failed end it.
const (
	replyBlock    = 'B'
	replyProgress = 'P'
	replyDone     = 'D'
	replyFailed   = 'F'
)

// Begin implements Cluster.
func (s *Submit) Begin(ctx context.Context) (slots int, err error) {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
	count := func(n int) { slots = n }
	if s.current() != nil && s.call(ctx, request{}, count, nil) == nil {
		return slots, nil
	}
	d, err := startDriver(ctx, s.program, s.config)
	if err == nil {
		s.mu.Lock()
		s.driver = d
		s.mu.Unlock()
		err = s.call(ctx, request{}, count, nil)
	}
	if err != nil {
		s.End()
	}
	return slots, err
}

// End implements Cluster.
func (s *Submit) End() { <-s.turn }

// Run implements Cluster.
func (s *Submit) Run(ctx context.Context, job *Job, progress func(done int), take func(Block) error) error {
	return s.call(ctx, request{Job: job}, progress, take)
}

// Fetch implements Cluster.
func (s *Submit) Fetch(ctx context.Context, piece *Piece, take func(Block) error) error {
	return s.call(ctx, request{Fetch: piece}, func(int) {}, take)
}

func (s *Submit) current() *driver {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.driver
}

// call sends a request and reads its whole reply, also after take has failed.
func (s *Submit) call(ctx context.Context, r request, count func(int), take func(Block) error) (taken error) {
	d := s.current()
	if d == nil {
		return fault.New(fault.Resource, "Spark was stopped")
	}
	// The driver ends the application when its connection closes.
	defer context.AfterFunc(ctx, func() { _ = d.conn.Close() })()
	err := json.NewEncoder(d.conn).Encode(r)
	for replies, frame := bufio.NewReader(d.conn), []byte(nil); err == nil; {
		frame, err = ReadFrame(replies, frame)
		if err != nil {
			break
		}
		switch body := frame[1:]; frame[0] {
		case replyDone:
			return taken
		case replyProgress:
			count(int(binary.BigEndian.Uint32(body)))
		case replyBlock:
			if taken == nil {
				taken = take(body)
			}
		case replyFailed:
			err = refusal(body)
		}
	}
	if ctx.Err() != nil {
		s.Close()
		return context.Cause(ctx)
	}
	reason, told := errors.AsType[refusal](err)
	d.keepLog.Store(true)
	s.Close()
	if !told {
		return d.died()
	}
	return d.failure(string(reason))
}

// refusal is why the driver gave up.
type refusal string

func (r refusal) Error() string { return string(r) }

// Close ends the application, if it is running.
func (s *Submit) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.driver != nil {
		s.driver.stop()
	}
	s.driver = nil
}
