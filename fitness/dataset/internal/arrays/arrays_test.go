package arrays

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coppice/coppice/network"
)

var (
	twoRows   = npy("<f8", false, []float64{1, 2, 3, 4}, 2, 2)
	twoLabels = npy("<i8", false, []int64{7, -1}, 2)
	kuzushiji = files{
		"k-train-imgs.npz": zipped(files{"arr_0.npy": twoRows}), "k-train-labels.npz": zipped(files{"arr_0.npy": twoLabels}),
		"k-test-imgs.npz": zipped(files{"arr_0.npy": twoRows}), "k-test-labels.npz": zipped(files{"arr_0.npy": twoLabels}),
	}
	extended = files{
		"e-digits-train-images-idx3-ubyte": idx([]byte{1}, 1, 1, 1), "e-digits-train-labels-idx1-ubyte": idx([]byte{2}, 1),
		"e-digits-test-images-idx3-ubyte": idx([]byte{3}, 1, 1, 1), "e-digits-test-labels-idx1-ubyte": idx([]byte{4}, 1),
		"e-letters-train-images-idx3-ubyte": idx([]byte{5}, 1, 1, 1), "e-letters-train-labels-idx1-ubyte": idx([]byte{6}, 1),
		"e-letters-test-images-idx3-ubyte": idx([]byte{7}, 1, 1, 1), "e-letters-test-labels-idx1-ubyte": idx([]byte{8}, 1),
	}
	deep = files{"a/1.png": encoded(&image.Gray16{Pix: []uint8{2, 2, 2, 3}, Stride: 4, Rect: image.Rect(0, 0, 2, 1)})}
)

func TestSourcesAreRead(t *testing.T) {
	colour := encoded(&image.NRGBA{Pix: []uint8{1, 2, 3, 255, 9, 9, 9, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)})
	for _, c := range []struct {
		name, open string
		files      files
		options    Options
		want       string
	}{
		{"IDX with a test pair", "", files{
			"train-images-idx3-ubyte": idx([]byte{1, 2, 3, 4}, 2, 1, 2), "train-labels-idx1-ubyte": idx([]byte{5, 6}, 2),
			"t10k-images.idx3-ubyte": idx([]byte{7, 8}, 1, 1, 2), "t10k-labels.idx1-ubyte": idx([]byte{9}, 1), "README": nil,
		}, Options{}, "{1 2 1} tested 5[1 2] 6[3 4] 9[7 8]"},
		{"one IDX file", "t10k-images-idx3-ubyte", files{
			"t10k-images-idx3-ubyte": idx([]byte{7, 8}, 1, 2, 1), "t10k-labels-idx1-ubyte": idx([]byte{9}, 1),
		}, Options{}, "{2 1 1} 9[7 8]"},
		{"archives of one array each", "", kuzushiji, Options{}, "{0 0 0} tested 7[1 2] -1[3 4] 7[1 2] -1[3 4]"},
		{"an archive beside its labels", "k-train-imgs.npz", kuzushiji, Options{}, "{0 0 0} 7[1 2] -1[3 4]"},
		{"labels with details", "q-train-images-idx3-ubyte", files{
			"q-train-images-idx3-ubyte": idx([]byte{1, 2}, 2, 1, 1), "q-train-labels-idx2-int": idx([]byte{1, 0, 0, 0, 0, 0, 0, 0, 4, 1, 9, 9, 9, 9, 0, 0}, 2, 8),
		}, Options{}, "{1 1 1} 1[1] 4[2]"},
		{"one of several sets", "e-digits-train-images-idx3-ubyte", extended, Options{Training: true}, "{1 1 1} tested 2[1] 4[3]"},
		{"one of several sets, to be scored", "e-digits-train-images-idx3-ubyte", extended, Options{}, "{1 1 1} 2[1]"},
		{"LIBSVM with few of its indices", "a", files{"a": []byte("1 7:5\n2 2000000000:6")}, Options{}, "{0 0 0} 1[5 0] 2[0 6]"},
		{"pixels of 16 bits", "", deep, Options{}, "{1 2 1} a[2 2.0038910505836576]"},
		{"pixels of 16 bits in the first release", "", deep, Options{FirstRelease: true}, "{1 2 1} a[2 2]"},
		{"an array alone", "a.npy", files{"a.npy": twoRows}, Options{}, "{0 0 0} [1 2] [3 4]"},
		{"X beside y", "X_train.npy", files{"X_train.npy": twoRows, "y_train.npy": twoLabels}, Options{}, "{0 0 0} 7[1 2] -1[3 4]"},
		{"a file as the target", "a.npy", files{"a.npy": twoRows, "b.npy": twoLabels}, Options{Target: "b.npy"}, "{0 0 0} 7[1 2] -1[3 4]"},
		{"unnamed arrays", "a.npz", files{"a.npz": zipped(files{"arr_0.npy": twoRows, "arr_1.npy": twoLabels})}, Options{}, "{0 0 0} 7[1 2] -1[3 4]"},
		{"one-hot labels and a test set", "a.npz", files{"a.npz": zipped(files{
			"x_train.npy": twoRows, "y_train.npy": npy("|b1", false, []byte{0, 1, 1, 0}, 2, 2), "x_test.npy": twoRows, "y_test.npy": twoLabels,
		})}, Options{}, "{0 0 0} tested 1[1 2] 0[3 4] 7[1 2] -1[3 4]"},
		{"text labels among other arrays", "a.npz", files{"a.npz": zipped(files{
			"data.npy": twoRows, "target.npy": npy("<U2", false, []rune("é\x00no"), 2), "feature_names.npy": npy("|O", false, []byte{}, 2),
		})}, Options{}, "{0 0 0} é[1 2] no[3 4]"},
		{"LIBSVM", "a", files{"a": []byte("+1 1:.5 3:2 # note\n\n-1\n2 qid:4 2:1")}, Options{}, "{0 0 0} +1[0.5 0 2] -1[0 0 0] 2[0 1 0]"},
		{"LIBSVM from zero", "a", files{"a": []byte("1 1:5\n2 0:6")}, Options{}, "{0 0 0} 1[0 5] 2[6 0]"},
		{"a folder for each class", "", files{
			"train/1.PNG": grey(1, 2, 1, 2), "bus/more/1.png": grey(1, 2, 3, 4), "bus/.DS_Store": nil, "bus/._1.png": nil, "notes.txt": nil,
		}, Options{}, "{1 2 1} bus[3 4] train[1 2]"},
		{"train and test folders", "", files{"train/a/1.png": grey(1, 1, 1), "test/a/1.png": grey(1, 1, 2)}, Options{}, "{1 1 1} tested a[1] a[2]"},
		{"colour over white", "", files{"a/1.png": grey(1, 2, 1, 2), "b/1.png": colour}, Options{}, "{1 2 3} a[1 1 1 2 2 2] b[1 2 3 255 255 255]"},
		{"scaled images", "", files{"a/1.png": grey(2, 2, 0, 0, 100, 100), "b/1.png": grey(1, 1, 9)},
			Options{Shape: network.Shape{Height: 1, Width: 1, Channels: 1}}, "{1 1 1} a[50] b[9]"},
	} {
		s, rows, err := c.files.rows(t, c.open, c.options)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		got := fmt.Sprint(s.Shape)
		if s.Test != nil {
			got += " tested"
		}
		for _, row := range rows {
			got += fmt.Sprintf(" %s%v", row.Label, row.Values)
		}
		if got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, got, c.want)
		}
	}
}

func sparseLine(indices int) []byte {
	line := []byte("1")
	for index := range indices {
		line = fmt.Appendf(line, " %d:1", index+1)
	}
	return append(line, '\n')
}

func TestBadSourcesAreNamed(t *testing.T) {
	for want, f := range map[string]files{
		"claims 4000000000000 bytes": {"a": idx([]byte{1}, 1000000, 2000, 2000)},
		"truncated":                  {"a": twoRows[:len(twoRows)-1]},
		"more data than its header":  {"a": append(slices.Clone(twoRows), 0)},
		"header is damaged":          {"a": []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff")},
		"objects":                    {"a": npy("|O", false, []byte{}, 2, 2)},
		"no rows":                    {"a": idx(nil, 0, 2, 2)},
		"has 3 labels, but":          {"a": zipped(files{"X.npy": twoRows, "y.npy": npy("|u1", false, []byte{1, 2, 3}, 3)})},
		"not one-hot":                {"a": zipped(files{"X.npy": twoRows, "y.npy": twoRows})},
		"pass --target with one of":  {"a": zipped(files{"X.npy": twoRows, "age.npy": twoLabels, "sex.npy": twoLabels})},
		"office document":            {"a": zipped(files{"[Content_Types].xml": nil})},
		"unpack it first":            {"a": zipped(files{"a.csv": nil})},
		`a:2: "2:x" is not of the`:   {"a": []byte("1 1:1\n1 2:x")},
		"out of order":               {"a": []byte("1 2:1 2:1")},
		"infinite":                   {"a": []byte("1 2:inf")},
		"several labels":             {"a": []byte("1,2 2:1")},
		"limit of 200000 columns":    {"a": sparseLine(200001)},
		"limit of 1000000000 values": {"a": append(sparseLine(200000), strings.Repeat("1\n", 5000)...)},
		"SciPy sparse matrix":        {"a": zipped(files{"data.npy": twoLabels, "indices.npy": twoLabels, "indptr.npy": twoLabels})},
		`"e-digits-train-images-idx3-ubyte" "e-letters-train-images-idx3-ubyte"`: extended,
		"pass a --shape":                 {"a/1.png": grey(1, 1, 0), "b/1.png": grey(1, 2, 0, 0)},
		"not a whole PNG":                {"a/1.png": grey(1, 1, 0)[:40]},
		"this format of image":           {"a/1.webp": nil},
		"the folder has no IDX files, N": {"a.csv": nil},
	} {
		name := ""
		if f["a"] != nil {
			name = "a"
		}
		if _, _, err := f.rows(t, name, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func convert[T uint8 | int16 | int64 | float32 | float64](values []float64) any {
	converted := make([]T, len(values))
	for i, value := range values {
		converted[i] = T(value)
	}
	return converted
}

func TestEveryLayoutOfAnArrayGivesTheSameImages(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	types := []struct {
		descr   string
		least   int
		convert func([]float64) any
	}{{"|u1", 0, convert[uint8]}, {">i2", -100, convert[int16]}, {"<i8", -100, convert[int64]}, {">f4", -100, convert[float32]}, {"<f8", -100, convert[float64]}}
	for range 60 {
		element, fortran := types[random.IntN(len(types))], random.IntN(2) == 0
		shape := network.Shape{Height: 5 + random.IntN(3), Width: 5 + random.IntN(3), Channels: 1 + random.IntN(3)}
		sizes := []int{1 + random.IntN(3), shape.Height, shape.Width, shape.Channels}
		axes := [][]int{{0, 1, 2, 3}, {0, 3, 1, 2}}[random.IntN(2)]
		dimensions := []int{sizes[axes[0]], sizes[axes[1]], sizes[axes[2]], sizes[axes[3]]}
		slowestFirst := slices.Clone(axes)
		if fortran {
			slices.Reverse(slowestFirst)
		}
		want, stored := make([]float64, sizes[0]*shape.Len()), make([]float64, sizes[0]*shape.Len())
		for i := range want {
			row, column, channel := shape.Position(i % shape.Len())
			place, index := 0, []int{i / shape.Len(), row, column, channel}
			for _, axis := range slowestFirst {
				place = place*sizes[axis] + index[axis]
			}
			want[i] = float64(element.least + random.IntN(256))
			stored[place] = want[i]
		}
		s, rows, err := files{"a": npy(element.descr, fortran, element.convert(stored), dimensions...)}.rows(t, "a", Options{})
		var got []float64
		for _, row := range rows {
			got = append(got, row.Values...)
		}
		if err != nil || s.Shape != shape || !slices.Equal(got, want) {
			t.Fatalf("%s %v, Fortran order %v: %v\ngot  %v\nwant %v", element.descr, dimensions, fortran, err, got, want)
		}
	}
}

func TestSparseLinesKeepTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 200 {
		text, want := "-1", []entry{}
		for index := random.IntN(3); index < 30; index += 1 + random.IntN(20) {
			want = append(want, entry{index, random.NormFloat64()})
			text += fmt.Sprintf("%s%d:%v", []string{" ", "\t", "  "}[random.IntN(3)], index, want[len(want)-1].value)
		}
		if label, got, err := parseSparse(text, nil); err != nil || label != "-1" || !slices.Equal(got, want) {
			t.Fatalf("%q: got %q %v, %v", text, label, got, err)
		}
	}
}

// FuzzFile checks that any file is an error, or rows of the width announced.
func FuzzFile(f *testing.F) {
	for _, seed := range [][]byte{
		twoRows, npy("<f2", true, []uint16{1, 2, 3, 4}, 1, 2, 2), idx([]byte{1, 2, 3, 4}, 1, 2, 2),
		zipped(files{"X.npy": twoRows, "y.npy": twoLabels}), []byte("+1 0:1 3:2.5\n-1 qid:2 1:1"),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		_, _, _ = files{"a": content}.rows(t, "a", Options{})
	})
}
