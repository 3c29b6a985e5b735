// Package published finds well-known data sets on this machine, or downloads
// them once into the user's cache.
package published

// Set is a data set of IDX files, each served gzipped under one address.
type Set struct {
	name, address string
	files         []file
}

// file is known by its unpacked content, since distributions pack it afresh.
type file struct {
	name   string
	size   int64
	sha256 string
}

// Sets are the data sets, by name. MNIST is by LeCun, Cortes and Burges, and
// Fashion-MNIST by Zalando Research.
var Sets = map[string]*Set{
	"mnist": {
		name:    "mnist",
		address: "https://ossci-datasets.s3.amazonaws.com/mnist/",
		files: []file{
			{"t10k-images-idx3-ubyte", 7840016, "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7"},
			{"t10k-labels-idx1-ubyte", 10008, "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2"},
			{"train-images-idx3-ubyte", 47040016, "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db"},
			{"train-labels-idx1-ubyte", 60008, "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5"},
		},
	},
	"fashion-mnist": {
		name:    "fashion-mnist",
		address: "https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",
		files: []file{
			{"t10k-images-idx3-ubyte", 7840016, "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b"},
			{"t10k-labels-idx1-ubyte", 10008, "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34"},
			{"train-images-idx3-ubyte", 47040016, "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888"},
			{"train-labels-idx1-ubyte", 60008, "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9"},
		},
	},
}
