// Source files' paths as reports give them: from the project's root, with forward slashes, and never with
// anybody's home folder in them. Each `char *` returned here is the caller's to free.
#pragma once

// `path` as seen from `folder`, which may be null, without its "." and ".." parts. Either may come from
// Windows.
char *source_path_join(const char *folder, const char *path);
// After -ffile-prefix-map, the build folder is given from the project's root, and so is each file that was
// named by its whole path. This takes the folder off such a file again, and returns a part of `path`.
const char *source_path_unmapped(const char *build_folder, const char *path);
// The root of a project whose main source file was compiled in `build_folder`. Both are joined paths.
char *source_path_root(const char *build_folder, const char *main_file);
// How to show a joined path. Outside the root it stays whole, but for "~" in place of a home folder.
char *source_path_shown(const char *root, const char *path);
// The inverse, with this user's home folder for "~".
char *source_path_whole(const char *root, const char *shown);
