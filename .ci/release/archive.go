package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const noticesFile = "THIRD_PARTY_NOTICES.txt"

// A file is one entry of an archive.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func (b *build) writeArchive(out string) error {
	name := strings.Join([]string{"memo", b.version, b.os, b.arch}, "_")
	files := []file{{b.program(), 0o755, b.binary}, {"README.md", 0o644, b.readme}, {noticesFile, 0o644, b.notices}}
	if b.os == "windows" {
		return writeZip(filepath.Join(out, name+".zip"), name, b.time, files)
	}
	return writeTar(filepath.Join(out, name+".tar.gz"), name, b.time, files)
}

// writeTar records no owner and only the given time, so its bytes can be made again.
func writeTar(path, folder string, modified time.Time, files []file) error {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), compressor.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}

func writeZip(path, folder string, modified time.Time, files []file) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}
