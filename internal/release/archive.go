package release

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

	"github.com/interlock-dev/interlock/internal/build"
)

// archiveTime dates every file. Zip cannot hold a time before 1980.
var archiveTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// shipped is what an archive takes from the repository. The Go files are those that the manual links to.
var shipped = []string{
	"LICENSE", "README.md", "install.sh", "docs", "examples",
	"evaluator/prompt.go", "guard/record/record.go",
	"internal/generated/generated.go", "internal/secrets/vendortable.go",
}

// archive holds the command, its installer, the module and the manual, in one directory.
func (r Release) archive(platform build.Platform) (file, error) {
	binary, err := r.binary(platform)
	if err != nil {
		return file{}, err
	}
	notices, err := licences([]build.Platform{platform})
	if err != nil {
		return file{}, err
	}
	files, err := readTrees(r.Source, shipped...)
	if err != nil {
		return file{}, err
	}
	files = append(files, binary, file{name: "interlock.wasm", data: r.Module}, file{name: licencesName, data: notices})
	stem := strings.Join([]string{"interlock", r.Version, platform.OS, platform.Arch}, "_")
	for i := range files {
		files[i].name = stem + "/" + files[i].name
	}
	pack, extension := tarGzip, ".tar.gz"
	if platform.OS == "windows" {
		pack, extension = zipped, ".zip"
	}
	data, err := pack(files)
	return file{name: stem + extension, data: data}, err
}

func (r Release) binary(platform build.Platform) (file, error) {
	scratch, err := os.MkdirTemp("", "interlock-release-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, platform.Executable())
	if err := build.Binary(path, r.Module, r.Version, platform); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{name: platform.Executable(), data: data, executable: true}, err
}

func readTrees(source fs.FS, roots ...string) ([]file, error) {
	var files []file
	for _, root := range roots {
		err := fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
				return err
			}
			data, err := fs.ReadFile(source, name)
			files = append(files, file{name: name, data: data, executable: bytes.HasPrefix(data, []byte("#!"))})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func tarGzip(files []file) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{
			Name:    f.name,
			Size:    int64(len(f.data)),
			Mode:    int64(f.mode()),
			ModTime: archiveTime,
		}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return out.Bytes(), err
}

func zipped(files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: archiveTime}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
