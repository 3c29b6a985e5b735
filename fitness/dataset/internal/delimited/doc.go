// Package delimited reads tables of text as people and spreadsheets save them.
//
// It looks at the first lines to find the delimiter, any title and the header,
// and then streams the rows. What the cells mean is left to package cell.
// FromRecords takes the cells of any other format of table through the same steps.
package delimited
