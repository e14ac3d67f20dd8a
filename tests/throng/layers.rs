//! Each part of the library uses only what the table in `docs/architecture.md` allows it, and files don't go round in circles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

type Names = Vec<String>;
/// For each file, those that define what it names. Passing a name on with `pub use` is no use of it.
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

/// What a file says, but for its tests.
#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The path of each name that it imports.
    bound: BTreeMap<String, Names>,
    used: Vec<Names>,
}

impl Module {
    fn bind(&mut self, tree: &syn::UseTree, mut path: Names, is_use: bool) {
        let (name, alias) = match tree {
            syn::UseTree::Path(inner) => {
                return self.bind(&inner.tree, [path, vec![inner.ident.to_string()]].concat(), is_use);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.bind(tree, path.clone(), is_use));
            }
            syn::UseTree::Name(it) => (it.ident.to_string(), None),
            syn::UseTree::Rename(it) => (it.ident.to_string(), Some(it.rename.to_string())),
            syn::UseTree::Glob(_) => ("*".to_owned(), None),
        };
        path.extend((name != "self").then_some(name));
        self.used.extend(is_use.then(|| path.clone()));
        self.bound.insert(alias.unwrap_or(path[path.len() - 1].clone()), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.bind(&item.tree, Vec::new(), matches!(item.vis, syn::Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.used.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// The files of a folder that are built without `cfg(test)`, or the file itself.
fn sources(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        _ if ["tests", "fuzz", "corpus"].iter().any(|name| path.file_stem().unwrap() == *name) => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The module that defines the last name of a path, if that is in the crate.
fn definer<'a>(modules: &'a BTreeMap<Names, Module>, mut at: Names, path: &[String]) -> Option<&'a Module> {
    for (index, name) in path.iter().enumerate() {
        let (module, child) = (modules.get(&at)?, [at.clone(), vec![name.clone()]].concat());
        // A function may have the name of its module, or of its crate.
        let is_child = modules.contains_key(&child);
        let bound = module.bound.get(name).filter(|to| if is_child { index + 1 == path.len() } else { to[0] != *name });
        match (name.as_str(), bound) {
            ("crate", _) => at.clear(),
            ("super", _) => drop(at.pop()),
            ("self", _) => {}
            (_, Some(to)) => return definer(modules, at, &[to, &path[index + 1..]].concat()),
            _ if is_child => at = child,
            _ => return (index > 0).then_some(module),
        }
    }
    None
}

/// Of a crate's files, or of WGSL whose imports have been written as Rust's.
fn imports(root: &str, read: fn(String) -> String) -> Imports {
    let files = sources(Path::new(root)).into_iter().filter(|file| !file.starts_with("src/bin"));
    let module = |file: PathBuf| {
        let mut names = Vec::from_iter(
            file.strip_prefix(root).unwrap().with_extension("").iter().map(|it| it.to_str().unwrap().to_owned()),
        );
        names.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
        let (syntax, mut module) = (
            syn::parse_file(&read(std::fs::read_to_string(&file).unwrap())).unwrap(),
            Module { file, ..Module::default() },
        );
        module.visit_file(&syntax);
        (names, module)
    };
    let mut modules = BTreeMap::from_iter(files.map(module));
    for folder in Vec::from_iter(modules.keys().flat_map(|names| (0..names.len()).map(|depth| names[..depth].to_vec())))
    {
        modules.entry(folder).or_default();
    }
    let used = |(at, module): (&Names, &Module)| {
        let files = module.used.iter().filter_map(|path| definer(&modules, at.clone(), path)).map(|it| it.file.clone());
        (module.file.clone(), files.filter(|file| *file != module.file).collect())
    };
    modules.iter().map(used).collect()
}

/// Those that span folders, or more than three files.
fn large_cycles(imports: &Imports) -> BTreeSet<Vec<&PathBuf>> {
    let reach = |from| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(file) = next.pop() {
            next.extend(imports[file].iter().filter(|&other| seen.insert(other)));
        }
        (from, seen)
    };
    let reached = BTreeMap::from_iter(imports.keys().map(reach));
    let cycles = reached
        .iter()
        .map(|(file, seen)| Vec::from_iter(seen.iter().copied().filter(|other| reached[other].contains(file))));
    cycles.filter(|files| files.len() > 3 || files.iter().any(|file| file.parent() != files[0].parent())).collect()
}

fn wgsl_as_rust(text: String) -> String {
    let imports = text.split("\nimport ").skip(1).map(|rest| rest.split_once(';').unwrap().0);
    imports.map(|path| format!("use {};", path.replace("package::", "crate::"))).collect()
}

#[test]
fn no_cycle_of_imports_spans_folders_or_more_than_three_files() {
    let same: fn(String) -> String = |text| text;
    for (root, read) in [("src", same), ("shaders", wgsl_as_rust)] {
        let imports = imports(root, read);
        assert!(imports.values().map(BTreeSet::len).sum::<usize>() > imports.len(), "few imports were seen in {root}");
        assert_eq!(large_cycles(&imports), BTreeSet::new());
    }
}

#[test]
fn a_name_is_followed_to_its_file_and_a_cycle_through_it_is_seen() {
    let mut imports = imports("src", |text| text);
    assert!(imports[Path::new("src/follow.rs")].contains(Path::new("src/crowd/actors/placement.rs")));
    imports.get_mut(Path::new("src/crowd/actors/placement.rs")).unwrap().insert("src/follow.rs".into());
    assert_eq!(large_cycles(&imports).len(), 1);
}

#[test]
fn imports_follow_the_table() {
    let (imports, manual) = (imports("src", |text| text), std::fs::read_to_string("docs/architecture.md").unwrap());
    let part = |file: &Path| Path::new(file.iter().nth(1).unwrap()).with_extension("").to_str().unwrap().to_owned();
    for (file, used) in imports.iter().filter(|(file, _)| !file.ends_with("lib.rs")) {
        let own = part(file);
        let is_its_row = |row: &&str| ["`", ".rs`"].iter().any(|end| row.contains(&format!("`src/{own}{end}")));
        let row = manual.lines().filter(|line| line.starts_with("| `src/")).find(is_its_row).expect(&own);
        let allowed = Vec::from_iter(row.split('|').nth(3).unwrap().split(',').map(str::trim));
        for other in used.iter().map(|other| part(other)) {
            assert!(other == own || allowed.contains(&other.as_str()), "{file:?} uses {other}");
        }
    }
}

#[test]
fn the_games_state_and_baking_have_no_type_of_wgpus() {
    let imports = imports("src", |text| text);
    let mut next = Vec::from_iter(["src/crowd/actors", "src/bake"].iter().flat_map(|part| sources(Path::new(part))));
    let mut seen = BTreeSet::new();
    while let Some(file) = next.pop() {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(!text.lines().any(|line| line.contains("wgpu::") && !line.trim_start().starts_with("//")), "{file:?}");
        next.extend(imports[&file].iter().filter(|&other| seen.insert(other)).cloned());
    }
}
