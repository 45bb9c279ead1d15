package spark

import (
	"maps"
	"path/filepath"
	"slices"

	"mrsql/internal/build"
	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
	"mrsql/plan/stage"
)

// encode returns the job as a cluster takes it, and how many of its tasks run.
func (l *launcher) encode(j *job) (sent *Job, running int, err error) {
	sent = &Job{Dataset: j.Dataset, Partitions: j.Route.Partitions, Inputs: j.inputs, Tasks: make([][]byte, len(j.tasks))}
	broadcast := map[stage.ExchangeID]bool{}
	for _, op := range j.stage.Operators {
		if join, is := op.(*stage.Join); is && !broadcast[join.Build] {
			broadcast[join.Build] = true
			for _, d := range l.exchanges[join.Build] {
				if !d.empty() {
					sent.Broadcasts = append(sent.Broadcasts, d.id)
					j.Exchanges[d.id] = join.Build
				}
			}
		}
	}
	for i, task := range j.tasks {
		if task == nil {
			continue
		}
		own := *task
		own.Number = i
		own.Rows = maps.Clone(task.Rows)
		own.Bytes = maps.Clone(task.Bytes)
		for id := range broadcast {
			rows, bytes := l.exchanges[id].size()
			own.expect(id, rows, bytes)
		}
		sent.Tasks[i], err = appendMessage(nil, &own)
		if err != nil {
			return nil, 0, err
		}
		running++
	}
	p := *l.plan
	p.Stages = []*stage.Stage{j.stage}
	j.Commit, _ = build.Commit()
	j.Memory, j.SplitSize = l.TaskMemory, l.SplitSize
	if _, scans := j.stage.Source.(*stage.Scan); scans {
		j.Web = web.AccessOf(l.ctx)
	}
	j.Plan, err = p.Encode()
	if err == nil {
		j.Storage, err = l.storageFor(j)
	}
	if err == nil {
		sent.Shared, err = appendMessage(nil, &j.order)
	}
	return sent, running, err
}

// storageFor gives a job's tasks only what they need: executors may lack the folder, and credentials
// go no further than they must. The launcher has resolved every name, so they need no confinement.
func (l *launcher) storageFor(j *job) (config storage.Config, err error) {
	config.TempDir = l.Storage.TempDir
	var names []string
	if scan, is := j.stage.Source.(*stage.Scan); is {
		names = scan.Table.Paths()
	}
	if j.Folder != nil {
		names = append(names, j.Folder.Location)
	}
	if slices.ContainsFunc(names, func(name string) bool { return storage.Scheme(name) == "" && !filepath.IsAbs(name) }) {
		config.Dir = l.Storage.Dir
		if storage.Scheme(config.Dir) == "" {
			config.Dir, err = filepath.Abs(config.Dir)
		}
	}

	uses := map[string]bool{}
	for _, name := range names {
		uses[l.Storage.SchemeOf(name)] = true
	}
	if uses["s3"] && err == nil {
		config.S3, err = l.Storage.S3Settings()
	}
	if uses["hdfs"] && err == nil {
		config.Hadoop, err = l.Storage.HadoopSettings()
	}
	return config, err
}
