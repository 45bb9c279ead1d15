package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/internal/fault"
)

type command struct {
	name, argument, help string
	run                  func(s *Shell, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{".help", "", "list these commands", (*Shell).help},
		{".tables", "", "list the tables", (*Shell).tables},
		{".schema", "[TABLE]", "show the columns of a table, or of all", (*Shell).schema},
		{".format", "[FORMAT]", "show or set the format of results", (*Shell).format},
		{".join", "[STRATEGY]", "show or set the join strategy: auto, broadcast or shuffle", (*Shell).join},
		{".maxrows", "[N]", "show or set the most rows of a table; -1 for all", (*Shell).maxRows},
		{".maxwidth", "[N]", "show or set the width of a table; 0 for the terminal's, -1 for any", (*Shell).maxWidth},
		{".output", "[FILE]", "send results to a file, or back to the screen", (*Shell).output},
		{".once", "FILE", "send the next statement's result to a file", (*Shell).once},
		{".timer", "on|off", "print the time of each statement, or do not", (*Shell).timer},
		{".edit", "", "change the last statement in your editor, and run it", (*Shell).edit},
		{".read", "FILE", "run the statements in a file", (*Shell).readFile},
		{".quit", "", "leave, as Ctrl-D does", func(*Shell, context.Context, string) error { return errLeave }},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func (s *Shell) command(ctx context.Context, line string) error {
	line = strings.TrimSuffix(line, ";")
	name := strings.Fields(line)[0]
	argument := strings.Trim(line[len(name):], " \t'\"")
	if name == ".exit" {
		return errLeave
	}
	i := slices.Index(commandNames(), name)
	if i < 0 {
		return fault.New(fault.Usage, "unknown command %s (.help lists them)%s", name, fault.Suggest(name, commandNames()))
	}
	return commands()[i].run(s, ctx, argument)
}

func (s *Shell) help(context.Context, string) error {
	for _, c := range commands() {
		fmt.Printf("%-18s %s\n", c.name+" "+c.argument, c.help)
	}
	fmt.Println("Anything else is SQL, up to a ';'. Ctrl-C cancels a query, and Ctrl-R searches the history.")
	return nil
}

func (s *Shell) tables(ctx context.Context, _ string) error {
	names, err := s.Conn.Tables(ctx)
	for _, name := range names {
		fmt.Println(render.Visible(name))
	}
	return err
}

func (s *Shell) schema(ctx context.Context, table string) (err error) {
	names := []string{table}
	if table == "" {
		names, err = s.Conn.Tables(ctx)
	}
	for _, name := range names {
		columns, err := s.Conn.Columns(ctx, name)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if placed, is := errors.AsType[*fault.Error](err); is {
			err = errors.New(placed.Message) // its place is in SQL that the user did not write
		}
		if err != nil {
			fmt.Fprint(os.Stderr, render.Error(err))
			continue
		}
		spelled := make([]string, len(columns))
		for i, c := range columns {
			spelled[i] = asSQL(c.Name) + " " + c.Type
		}
		fmt.Println(render.Visible(asSQL(name) + " (" + strings.Join(spelled, ", ") + ")"))
	}
	return err
}

func (s *Shell) format(_ context.Context, name string) error {
	name = strings.ToLower(name)
	switch {
	case name == "":
		fmt.Println(s.Format)
	case slices.Contains(s.Formats, name):
		s.Format = name
	default:
		return fault.New(fault.Usage, ".format takes %s; COPY writes the others to a file", strings.Join(s.Formats, ", "))
	}
	return nil
}

func (s *Shell) join(_ context.Context, name string) error {
	if name == "" {
		fmt.Println(s.Join)
		return nil
	}
	strategy, err := engine.ParseStrategy(name)
	if err == nil {
		s.Join = strategy
	}
	return err
}

func (s *Shell) maxRows(_ context.Context, number string) error {
	return showOrSet(&s.MaxRows, ".maxrows", number)
}

func (s *Shell) maxWidth(_ context.Context, number string) error {
	return showOrSet(&s.MaxWidth, ".maxwidth", number)
}

func showOrSet(bound *int, name, number string) error {
	if number == "" {
		fmt.Println(*bound)
		return nil
	}
	n, err := strconv.Atoi(number)
	if err != nil || n < render.NoLimit {
		return fault.New(fault.Usage, "%s takes a whole number, or -1 for no limit", name)
	}
	*bound = n
	return nil
}

func (s *Shell) timer(_ context.Context, state string) error {
	switch strings.ToLower(state) {
	case "on":
		s.showsTime = true
	case "off":
		s.showsTime = false
	default:
		return fault.New(fault.Usage, ".timer takes on or off")
	}
	return nil
}
