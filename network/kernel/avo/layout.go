package main

import (
	"go/constant"
	"go/types"
	"log"

	"github.com/mmcloughlin/avo/gotypes"
	"golang.org/x/tools/go/packages"
)

// Signatures, layouts and constants come from the package itself, so the
// assembly cannot fall out of step with it.
var (
	kernel = loadKernel()

	rows      = integer("Rows")
	batch     = integer("Batch")
	laneBytes = sizeOf("Lane")
)

const floatBytes = 4

func loadKernel() *types.Package {
	// Under purego the package does not need the files that are being written.
	config := &packages.Config{Mode: packages.LoadAllSyntax, Dir: "..", BuildFlags: []string{"-tags=purego"}}
	loaded := must(packages.Load(config, "."))
	if packages.PrintErrors(loaded) > 0 {
		log.Fatal("package kernel does not compile")
	}
	return loaded[0].Types
}

// number returns a constant of the package, or of one that it imports.
func number(name string) float64 {
	for _, home := range append(kernel.Imports(), kernel) {
		if found, isConstant := home.Scope().Lookup(name).(*types.Const); isConstant {
			value, _ := constant.Float64Val(found.Val())
			return value
		}
	}
	panic("no constant is named " + name)
}

func integer(name string) int { return int(number(name)) }

func sizeOf(name string) int { return int(gotypes.Sizes.Sizeof(kernel.Scope().Lookup(name).Type())) }

func fieldOf(structure, name string) (field *types.Var, offset int) {
	var fields []*types.Var
	for field := range kernel.Scope().Lookup(structure).Type().Underlying().(*types.Struct).Fields() {
		fields = append(fields, field)
		if field.Name() == name {
			return field, int(gotypes.Sizes.Offsetsof(fields)[len(fields)-1])
		}
	}
	panic(structure + " has no field " + name)
}

func signatureOf(name string) *gotypes.Signature {
	field, _ := fieldOf("path", name)
	return gotypes.NewSignature(kernel, field.Type().(*types.Signature))
}

// record is the address of a struct of package kernel.
type record struct {
	address
	structure string
}

func (r record) field(name string) address {
	_, offset := fieldOf(r.structure, name)
	return r.plus(offset)
}

// next is the record that lies i places further on.
func (r record) next(i int) record { return record{r.plus(i * sizeOf(r.structure)), r.structure} }
