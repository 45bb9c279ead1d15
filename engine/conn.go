package engine

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"

	"mrsql/catalog"
	"mrsql/catalog/cache"
	"mrsql/catalog/pipe"
	"mrsql/exec/spark"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/plan/stage"
)

// maxWorkers bounds threads and reducers, each of which has buffers of its own.
const maxWorkers = 4096

// Options are the settings of a connection. A zero leaves the choice to mrsql.
type Options struct {
	storage.Config
	stage.Settings
	// Memory is the budget of the whole process, in bytes.
	Memory    int64
	Threads   int
	SplitSize int64
	// Header says whether undeclared files have one.
	Header *bool
	// Strict turns each notice of a skipped row, a missing column or a doubtful reading into an error.
	Strict bool
	// Cache says where converted columns are kept between statements.
	Cache cache.Config
	// Stdin is the table of that name, if there is one.
	Stdin io.Reader
	// Cluster, if set, runs the stages, in tasks that may each take Memory. Close closes it.
	Cluster spark.Cluster
	// WrapFS, if set, stands between the connection and its files. Tests inject faults with it.
	WrapFS func(storage.FS) storage.FS
}

func (o *Options) check() error {
	switch {
	case o.Memory < memory.MinBudget:
		return fault.New(fault.Usage, "--memory must be %s or more", memory.FormatSize(memory.MinBudget))
	case o.Threads < 0 || o.Threads > maxWorkers:
		return fault.New(fault.Usage, "--threads must be from 1 to %d", maxWorkers)
	case o.Reducers < 0 || o.Reducers > maxWorkers:
		return fault.New(fault.Usage, "--reducers must be from 1 to %d", maxWorkers)
	case o.SplitSize < 0 || o.SortBuffer < 0 || o.BroadcastLimit < 0 || o.Cache.Size < 0:
		return fault.New(fault.Usage, "a size must be positive")
	}
	return nil
}

// ParseStrategy reads the name of a join strategy.
func ParseStrategy(name string) (stage.Strategy, error) {
	for _, strategy := range []stage.Strategy{stage.Auto, stage.Broadcast, stage.Shuffle} {
		if strings.EqualFold(name, strategy.String()) {
			return strategy, nil
		}
	}
	return 0, fault.New(fault.Usage, "%q is not a join strategy; choose auto, broadcast or shuffle", name)
}

// Conn is a connection to a folder of tables. It is safe for concurrent use.
type Conn struct {
	*resources
	session session
	// borrowed is set if the resources are another connection's to close.
	borrowed bool
}

// resources are what a connection shares with its sessions.
type resources struct {
	options     Options
	system      *storage.System
	fs, trusted storage.FS
	pool        *memory.Pool
	stdin       *pipe.Pipe
	catalogFile catalogFile
	memo        catalog.Memo
	cache       *catalog.Cache
}

// Open connects to the folder that the options name.
func Open(o Options) (*Conn, error) {
	if o.Cluster != nil {
		o.Memory = cmp.Or(o.Memory, spark.DefaultMemory)
		o.BroadcastLimit = cmp.Or(o.BroadcastLimit, spark.DefaultBroadcastLimit)
	}
	if o.Memory == 0 {
		o.Memory = memory.DefaultBudget()
	}
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if err := o.check(); err != nil {
		return nil, err
	}
	system, err := storage.New(o.Config)
	if err != nil {
		return nil, err
	}
	r := &resources{options: o, system: system, fs: system, trusted: system.Unconfined(), pool: memory.NewPool(o.Memory)}
	if o.Cluster == nil {
		r.cache = catalog.NewCache(o.Cache, r.pool)
	}
	if o.WrapFS != nil {
		r.fs, r.trusted = o.WrapFS(r.fs), o.WrapFS(r.trusted)
	}
	if o.Confined {
		r.fs = catalogGuard{r.fs, system}
	}
	if o.Stdin != nil {
		r.stdin = pipe.New(pipe.StdinName, o.Stdin)
	}
	return &Conn{resources: r, session: newSession()}, nil
}

// Session returns a connection that shares c's files and memory budget, but not what CREATE defines.
// It costs next to nothing, and is closed before c is.
func (c *Conn) Session() *Conn {
	return &Conn{resources: c.resources, session: newSession(), borrowed: true}
}

// Fork returns a Session that starts with c's definitions. CREATE may replace them there, so that a script which made
// them can run again.
func (c *Conn) Fork() (*Conn, error) {
	inherited, err := c.session.snapshot(nil)
	if err != nil {
		return nil, err
	}
	for i := range inherited {
		inherited[i].inherited = true
	}
	fork := c.Session()
	fork.session.defined = inherited
	return fork, nil
}

// Definitions counts the tables, views, macros and variables that the connection's statements have defined.
func (c *Conn) Definitions() int {
	c.session.mu.Lock()
	defer c.session.mu.Unlock()
	return len(c.session.defined)
}

// Options returns the settings, with the memory budget and the threads that were chosen.
func (c *Conn) Options() Options { return c.options }

// Pool returns the memory that the connection's queries share.
func (c *Conn) Pool() *memory.Pool { return c.pool }

// Close drops the temporary tables, each as soon as no running query reads it.
func (c *Conn) Close() error {
	c.session.close()
	if c.borrowed {
		return nil
	}
	if c.options.Cluster != nil {
		c.options.Cluster.Close()
	}
	var err error
	if c.stdin != nil {
		err = c.stdin.Close()
	}
	return errors.Join(err, c.system.Close())
}
