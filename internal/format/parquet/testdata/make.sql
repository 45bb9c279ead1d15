-- Run by DuckDB 2.0 in this folder, this makes the other files. types.csv is how DuckDB reads them.
create table types as select
    i as id,
    i % 3 = 0 as flag,
    (i % 100 - 50)::tinyint as tiny,
    nullif(i * 1000000007, 0) as big,
    (4294967295 - i)::uinteger as unsigned32,
    (18446744073709551615 - i::ubigint)::ubigint as unsigned64,
    (i / 10)::float as single,
    case when i % 7 > 0 then i / 8 end as fraction,
    (i / 100 - 5)::decimal(9, 2) as decimal9,
    case when i % 5 > 0 then (i * 1.001 - 19)::decimal(18, 3) end as decimal18,
    case when i % 11 > 0 then ((i - 20) * 1234567890123456.5)::decimal(38, 10) end as decimal38,
    date '1969-12-15' + i::int as day,
    time '01:02:03.5' + to_seconds(i) as clock,
    timestamp '1969-12-31 23:59:00.25' + to_seconds(i * 7) as micros,
    (timestamp '2024-01-31 23:00:00.25' + to_seconds(i))::timestamp_ms as millis,
    (timestamp '2024-01-31 23:00:00.000001' + to_seconds(i))::timestamp_ns as nanos,
    to_months(2) + to_days(i::int) + to_milliseconds(i) as span,
    case when i % 13 > 0 then 'é' || i end as word,
    ['a', '', null][i % 3 + 1] as few,
    ('00000000-0000-4000-8000-' || lpad(i::text, 12, '0'))::uuid as uuid,
    null as nothing,
    case i % 4 when 0 then null when 1 then [] else [i, null, 2] end as list,
    case when i % 6 > 0 then {'a': i, 'b': [{'c': 'x"'}, null], 'd': {'e': nullif(i % 2, 0)}} end as struct,
    map {i: [[1], []], -1: null} as map
from range(40) r(i);
copy types to 'version1.parquet' (parquet_version v1);
copy types to 'version2.parquet' (parquet_version v2, compression zstd);
copy (select * replace (to_json(list) as list, to_json(struct) as struct, to_json(map) as map) from 'version1.parquet') to 'types.csv';
