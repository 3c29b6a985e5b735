package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/coppice/coppice/network"
)

func written[T any](t testing.TB, rows []T, options ...parquet.WriterOption) []byte {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(file []byte) (string, error) {
	records, err := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), "file", network.Reading{})
	rows := []string{strings.Join(records.Names, "|")}
	for err == nil {
		row, err := records.Next(nil)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		rows = append(rows, strings.Join(row.Cells, "|"))
	}
	return strings.Join(rows, "\n"), err
}

type mixed struct {
	Day    int32            `parquet:"day,date"`
	Clock  time.Duration    `parquet:"clock,time(nanosecond)"`
	Spark  deprecated.Int96 `parquet:"spark"`
	Price  [2]byte          `parquet:"price,decimal(2:4)"`
	Count  uint32           `parquet:"count"`
	Small  *float32         `parquet:"small,optional"`
	Place  struct{ X int }  `parquet:"place"`
	List   []int            `parquet:"list,list"`
	Number int              `parquet:"__index_level_0__"`
	Key    []byte           `parquet:"key"`
}

var mixedRows = []mixed{
	{Day: -1, Clock: 90 * time.Minute, Spark: deprecated.Int96{1e9, 0, 2440589}, Price: [2]byte{0xff, 0x6a}, Count: math.MaxUint32, Small: new(float32(0.1)), List: []int{1, 2}, Key: []byte{0xff}},
	{Spark: deprecated.Int96{0, 0, 2440588}, Key: []byte("k")},
}

func TestEachTypeIsWrittenAsText(t *testing.T) {
	const want = "key|day|clock|spark|price|count|small|place.X|list\n" +
		"0xff|1969-12-31|01:30:00|1970-01-02 00:00:01|-1.5|4294967295|0.1|0|\n" +
		"k|1970-01-01|00:00:00|1970-01-01|0|0||0|"
	index := parquet.KeyValueMetadata("pandas", `{"index_columns": ["__index_level_0__", "key"]}`)
	if got, err := read(written(t, mixedRows, index)); err != nil || got != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
}

func TestAFileThatUnpacksTooFarIsRefused(t *testing.T) {
	rows := []struct{ Text string }{{strings.Repeat("a", 9<<20)}}
	file := written(t, rows, parquet.Compression(&parquet.Zstd), parquet.SkipPageBounds("Text"), parquet.SkipPageStatistics("Text"))
	if _, err := read(file); err == nil || !strings.Contains(err.Error(), "500 times its size") {
		t.Errorf("a file of %d bytes gave %v", len(file), err)
	}
}

// FuzzFile checks that any file is an error or rows.
func FuzzFile(f *testing.F) {
	f.Add(written(f, mixedRows))
	f.Add(written(f, []struct {
		A *int `parquet:"a,dict,optional"`
	}{{new(1)}, {nil}, {new(2)}}, parquet.DataPageVersion(1)))
	f.Fuzz(func(t *testing.T, file []byte) { _, _ = read(file) })
}

// Damage to a packed page would make the library allocate without end.
func TestDamageIsAnErrorThatNamesTheFile(t *testing.T) {
	var rows []struct{ Text string }
	for i := range 50 {
		rows = append(rows, struct{ Text string }{fmt.Sprint("row ", i)})
	}
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Lz4Raw, &parquet.Gzip} {
		file := written(t, rows, parquet.Compression(codec))
		if _, err := read(file[:len(file)-9]); err == nil || !strings.Contains(err.Error(), "truncated or damaged") {
			t.Errorf("%s, cut short: got %v", codec, err)
		}
		for at := range file {
			file[at] ^= 0x7f
			if _, err := read(file); err != nil && !strings.HasPrefix(err.Error(), "file: ") {
				t.Errorf("%s, byte %d: got %v", codec, at, err)
			}
			file[at] ^= 0x7f
		}
	}
}
