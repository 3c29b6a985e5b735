package parquet

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/coppice/coppice/fitness/dataset/internal/source"
)

// maxPage bounds a page, unpacked. Writers aim at 1 MiB.
const maxPage = 256 << 20

// pageChecker goes through the pages before the library does, since that
// allocates whatever a page claims, and unpacks a damaged one without end.
type pageChecker struct {
	fileSize int64
	// unpacked counts a value as at least one byte.
	packed, unpacked int64
	zstd             *zstd.Decoder
}

func checkPages(file *parquet.File, leaves []*parquet.Column) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxPage))
	if err != nil {
		return err
	}
	defer decoder.Close()
	c := pageChecker{fileSize: file.Size(), zstd: decoder}
	for _, leaf := range leaves {
		var rows int64
		for _, group := range file.Metadata().RowGroups {
			meta := &group.Columns[leaf.Index()].MetaData
			start := meta.DictionaryPageOffset
			if start == 0 {
				start = meta.DataPageOffset
			}
			if meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > c.fileSize-c.packed {
				return damaged("its columns are larger than it is")
			}
			c.packed += meta.TotalCompressedSize
			chunk := make([]byte, meta.TotalCompressedSize)
			if _, err := file.ReadAt(chunk, start); err != nil && len(chunk) > 0 {
				return damaged(err)
			}
			values, err := c.checkChunk(chunk, leaf.Compression().CompressionCodec())
			if err != nil {
				return err
			}
			rows += values
		}
		if rows != file.NumRows() {
			return damaged(fmt.Sprintf("a column has %d values for %d rows", rows, file.NumRows()))
		}
	}
	return nil
}

// checkChunk returns the number of values in a column's pages.
func (c *pageChecker) checkChunk(chunk []byte, codec format.CompressionCodec) (values int64, err error) {
	for len(chunk) > 0 {
		var header format.PageHeader
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(chunk)
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return 0, damaged(err)
		}
		chunk = chunk[reader.BytesRead():]
		packed, unpacked, second := int(header.CompressedPageSize), int(header.UncompressedPageSize), &header.DataPageHeaderV2
		count := int64(header.DataPageHeader.V.NumValues) + int64(second.V.NumValues)
		// In a page of the second version, these levels come first and are never packed.
		levels := int(second.V.RepetitionLevelsByteLength) + int(second.V.DefinitionLevelsByteLength)
		if packed > len(chunk) || levels < 0 || levels > min(packed, unpacked) || count < 0 {
			return 0, damaged("a page has impossible sizes")
		}
		if unpacked > maxPage {
			return 0, fmt.Errorf("a page unpacks to more than the limit of %d MiB; save the file with smaller pages", maxPage>>20)
		}
		values += count
		c.unpacked += max(int64(unpacked), count, int64(header.DictionaryPageHeader.V.NumValues))
		if err := source.CheckUnpacked(c.unpacked, c.fileSize); err != nil {
			return 0, err
		}
		if packed > levels && (!second.Valid || !second.V.IsCompressed.Valid || second.V.IsCompressed.V) {
			if err := c.checkLength(chunk[levels:packed], codec, unpacked-levels); err != nil {
				return 0, damaged(err)
			}
		}
		chunk = chunk[packed:]
	}
	return values, nil
}

// checkLength makes sure that data unpacks to no more than it claims.
func (c *pageChecker) checkLength(data []byte, codec format.CompressionCodec, claimed int) (err error) {
	var length int
	var stream io.Reader
	switch codec {
	case format.Snappy:
		length, err = snappy.DecodedLen(data)
	case format.Lz4Raw:
		length, err = lz4.UncompressBlock(data, make([]byte, claimed))
	case format.Zstd:
		stream, err = c.zstd, c.zstd.Reset(bytes.NewReader(data))
	case format.Gzip:
		stream, err = gzip.NewReader(bytes.NewReader(data))
	case format.Brotli:
		stream = brotli.NewReader(bytes.NewReader(data))
	default:
		// The library refuses any other codec by name.
	}
	if stream != nil && err == nil {
		var copied int64
		copied, err = io.Copy(io.Discard, io.LimitReader(stream, int64(claimed)+1))
		length = int(copied)
	}
	if length > claimed {
		return errors.New("a page unpacks to more than it claims")
	}
	return err
}
