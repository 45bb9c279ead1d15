package mrsql_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/apache/arrow/go/v17/arrow/array"

	"mrsql"
)

func Example() {
	db, err := mrsql.Open("testdata", mrsql.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	result, err := db.Query(context.Background(), `
		select d.dname, count(*) from emp e join dept d using (deptno)
		where e.sal > ? group by d.dname order by d.dname`, 2000)
	if err != nil {
		log.Fatal(err)
	}
	defer result.Release()
	for result.Next() {
		record := result.Record()
		names, counts := record.Column(0).(*array.String), record.Column(1).(*array.Int64)
		for i := range int(record.NumRows()) {
			fmt.Println(names.Value(i), counts.Value(i))
		}
	}
	if err := result.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ACCOUNTING 2
	// RESEARCH 3
	// SALES 1
}

func Example_databaseSQL() {
	db, err := sql.Open("mrsql", "testdata?read_only=true")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var name string
	var hired time.Time
	if err := db.QueryRow("select ename, hiredate from emp where job = ?", "PRESIDENT").Scan(&name, &hired); err != nil {
		log.Fatal(err)
	}
	fmt.Println(name, hired.Format(time.DateOnly))
	// Output: KING 1981-11-17
}

func ExampleDB_Exec() {
	db, err := mrsql.Open("testdata", mrsql.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	rows, err := db.Exec(context.Background(), "create table clerks as select * from emp where job = 'CLERK'")
	fmt.Println(rows, err)
	rows, err = db.Exec(context.Background(), `merge into clerks using emp using (empno)
		when not matched and sal >= ? then insert`, 3000)
	fmt.Println(rows, err)
	// Output:
	// 4 <nil>
	// 3 <nil>
}

func ExampleError() {
	db, err := mrsql.Open("testdata", mrsql.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	_, err = db.Query(context.Background(), "select ename,\n       salary from emp")
	if mistake, ok := errors.AsType[*mrsql.Error](err); ok {
		fmt.Println("line", mistake.Line, "column", mistake.Column)
	}
	// Output: line 2 column 8
}
