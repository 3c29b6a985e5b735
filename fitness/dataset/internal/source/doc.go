// Package source opens data files: it unpacks gzip, tells formats apart by
// their first bytes, and holds the limits that every reader keeps to.
package source
