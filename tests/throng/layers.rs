//! Each part of the library uses only what the table in `docs/architecture.md` allows it.

use std::path::{Path, PathBuf};

/// The files of a folder that are built without `cfg(test)`, or the file itself.
fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        _ if path.file_stem().unwrap() == "tests" => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The first name of every path that starts at the crate's root, in a module that is `depth` below it.
fn reached(source: &str, depth: usize) -> Vec<String> {
    let lines = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let name = |path: &str| path.trim_start().chars().take_while(|&it| it.is_alphanumeric() || it == '_').collect();
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        names.push(name(rest));
        let mut open = 0;
        for (at, letter) in rest.char_indices() {
            open += i32::from(letter == '{') - i32::from(letter == '}');
            match (open, letter) {
                (1, '{' | ',') => names.push(name(&rest[at + 1..])),
                (1.., _) => {}
                _ => break,
            }
        }
    }
    names.retain(|name: &String| !name.is_empty());
    names
}

#[test]
fn groups_and_ways_up_are_seen_and_comments_are_not() {
    let source = "use crate::{\n a::{B, C},\n d,\n};\n/// crate::e\nuse super::f;\nfn g() { super::super::h::I(j, k) }";
    assert_eq!(reached(source, 2), ["a", "d", "h"]);
}

#[test]
fn imports_follow_the_table() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let mut unlisted = sources(&root.join("src"));
    for row in manual.lines().filter(|line| line.starts_with("| `src/")) {
        let cells: Vec<&str> = row.split('|').map(str::trim).collect();
        for place in cells[1].split(", ").map(|place| root.join(place.trim_matches('`'))) {
            let own = place.file_stem().unwrap().to_str().unwrap();
            unlisted.retain(|file| !file.starts_with(&place));
            // The compiler keeps the program to the public API.
            for file in sources(&place).into_iter().filter(|_| own != "throng") {
                let depth = file.strip_prefix(root).unwrap().iter().count() - 1 - usize::from(file.ends_with("mod.rs"));
                for name in reached(&std::fs::read_to_string(&file).unwrap().replace('\r', ""), depth) {
                    assert!(name == own || cells[3].split(", ").any(|it| it == name), "{file:?} uses crate::{name}");
                }
            }
        }
    }
    unlisted.sort();
    assert_eq!(
        unlisted,
        ["src/corpus.rs", "src/fuzz/damage.rs", "src/fuzz/mod.rs", "src/lib.rs"].map(|file| root.join(file))
    );
}
