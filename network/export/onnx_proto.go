package export

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// The field numbers and enumerations of onnx.proto that are used here.
const (
	modelIRVersion, modelProducer, modelGraph, modelOpset, modelMetadata      = 1, 2, 7, 8, 14
	opsetVersion                                                              = 2
	entryKey, entryValue                                                      = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput           = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOperator, nodeAttribute                        = 1, 2, 4, 5
	attributeName, attributeFloat, attributeInt, attributeInts, attributeType = 1, 2, 3, 8, 20
	tensorDims, tensorType, tensorName, tensorData                            = 1, 2, 8, 9
	valueName, valueType, typeTensor, typeElement, typeShape                  = 1, 2, 1, 1, 2
	shapeDim, dimValue, dimParam                                              = 1, 1, 2

	ofFloat, ofInt, ofInts                                  = 1, 2, 7
	elementFloat, elementInt32, elementInt64, elementDouble = 1, 6, 7, 11
)

// message is an encoded protocol buffer.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

func intAttribute(name string, value int) message {
	return message{}.text(attributeName, name).number(attributeInt, value).number(attributeType, ofInt)
}

func intsAttribute(name string, values ...int) message {
	m := message{}.text(attributeName, name)
	for _, value := range values {
		m = m.number(attributeInts, value)
	}
	return m.number(attributeType, ofInts)
}

func floatAttribute(name string, value float32) message {
	m := protowire.AppendTag(message{}.text(attributeName, name), attributeFloat, protowire.Fixed32Type)
	return message(protowire.AppendFixed32(m, math.Float32bits(value))).number(attributeType, ofFloat)
}

// batchOf describes a float matrix with any number of rows.
func batchOf(name string, width int) message {
	shape := message{}.bytes(shapeDim, message{}.text(dimParam, "batch")).bytes(shapeDim, message{}.number(dimValue, width))
	tensor := message{}.number(typeElement, elementFloat).bytes(typeShape, shape)
	return message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, tensor))
}

// onnxGraph collects operators and constants, and names their results.
type onnxGraph struct {
	body      message
	names     int
	constants map[string]string
	// quantised says that values are the integers of a quantised network.
	quantised bool
}

func (g *onnxGraph) newName() string {
	g.names++
	return "t" + strconv.Itoa(g.names)
}

func (g *onnxGraph) emit(output, operator string, inputs []string, attributes ...message) string {
	var node message
	for _, input := range inputs {
		node = node.text(nodeInput, input)
	}
	node = node.text(nodeOutput, output).text(nodeOperator, operator)
	for _, attribute := range attributes {
		node = node.bytes(nodeAttribute, attribute)
	}
	g.body = g.body.bytes(graphNode, node)
	return output
}

func (g *onnxGraph) apply(operator string, inputs ...string) string {
	return g.emit(g.newName(), operator, inputs)
}

func (g *onnxGraph) applyWith(attribute message, operator string, inputs ...string) string {
	return g.emit(g.newName(), operator, inputs, attribute)
}

// stack joins matrices, one above the other.
func (g *onnxGraph) stack(parts ...string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return g.applyWith(intAttribute("axis", 0), "Concat", parts...)
}

func (g *onnxGraph) floats(values []float32, dims ...int) string {
	return g.constant(elementFloat, values, dims)
}

// column is a constant with a value for each row, or a scalar if all are equal.
func (g *onnxGraph) column(values ...float32) string {
	if slices.Min(values) == slices.Max(values) {
		return g.floats(values[:1])
	}
	return g.floats(values, len(values), 1)
}

// gather picks rows of a matrix, laid out as dims or else in a list.
func (g *onnxGraph) gather(from string, rows []int32, dims ...int) string {
	if dims == nil {
		dims = []int{len(rows)}
	}
	return g.apply("Gather", from, g.constant(elementInt32, rows, dims))
}

func (g *onnxGraph) ints(values ...int64) string {
	return g.constant(elementInt64, values, []int{len(values)})
}

// constant stores a slice of numbers, once however often it is asked for.
func (g *onnxGraph) constant(element int, values any, dims []int) string {
	var tensor message
	for _, dim := range dims {
		tensor = tensor.number(tensorDims, dim)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values) // fails only for types of no fixed size
	tensor = tensor.number(tensorType, element).bytes(tensorData, data)
	name, known := g.constants[string(tensor)]
	if !known {
		name = g.newName()
		g.constants[string(tensor)] = name
		g.body = g.body.bytes(graphInitializer, tensor.text(tensorName, name))
	}
	return name
}
