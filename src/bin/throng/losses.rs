//! What a file holds that the one which is made from it doesn't.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;
use throng::Character;

use crate::model_file::{Format, ModelFile};

/// How many names a line lists.
const LISTED: usize = 4;
/// How many characters of each it shows.
const SHOWN: usize = 60;

/// Things, each as its kind and its name, which may be empty.
type Contents = BTreeSet<(&'static str, String)>;

/// A line for each kind of thing that is in the file on disk, and not in the new one.
pub fn between(file: &ModelFile) -> Vec<String> {
    let read = if file.format == Format::Glb { glb } else { collada };
    let old = std::fs::read(&file.path).ok().and_then(|bytes| read(&bytes));
    let Some((old, new)) = old.zip(read(&file.bytes)) else {
        return vec!["Its format, which is not what its name says, and whatever in it isn't imported".into()];
    };
    lines(&old, &new)
}

/// The same for a glTF or Collada file, and the character that was made from it.
pub fn on_import(source: &Path, character: &Character) -> Vec<String> {
    let bytes = std::fs::read(source).unwrap_or_default();
    let compared = match glb(&bytes).or_else(|| gltf(&bytes)) {
        Some(old) => Some(old).zip(throng::to_glb(character).ok().and_then(|new| glb(&new))),
        None => collada(&bytes)
            .and_then(|old| Some((old, collada(throng::to_collada(character).ok()?.document.as_bytes())?))),
    };
    compared.map_or(Vec::new(), |(old, new)| lines(&old, &new))
}

fn lines(old: &Contents, new: &Contents) -> Vec<String> {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    let short =
        |name: &str| name.char_indices().nth(SHOWN).map_or(name.to_owned(), |(end, _)| format!("{}...", &name[..end]));
    old.difference(new).for_each(|(kind, name)| kinds.entry(kind).or_default().push(short(name)));
    let line = |(kind, mut names): (&&str, Vec<String>)| {
        names.retain(|name| !name.is_empty());
        match names.len() {
            0 => kind.to_string(),
            count if count <= LISTED => format!("{kind}: {}", names.join(", ")),
            count => format!("{kind}: {} and {} more", names[..LISTED].join(", "), count - LISTED),
        }
    };
    kinds.into_iter().map(line).collect()
}

fn glb(bytes: &[u8]) -> Option<Contents> {
    let length = u32::from_le_bytes(*bytes.strip_prefix(b"glTF")?.get(8..)?.first_chunk()?);
    gltf(bytes.get(20..)?.get(..length as usize)?)
}

fn gltf(bytes: &[u8]) -> Option<Contents> {
    let text = String::from_utf8_lossy(bytes);
    let top: Value = serde_json::from_str(text.trim_matches(['\0', '\u{feff}'])).ok()?;
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let keys = |value: &Value| Vec::from_iter(value.as_object().into_iter().flat_map(|it| it.keys().cloned()));
    let name = |item: &Value| item["name"].as_str().unwrap_or_default().to_owned();
    let mut contents = Contents::new();
    let mut add = |kind, names: Vec<String>| contents.extend(names.into_iter().map(|name| (kind, name)));
    let named =
        |list: &str, has: &dyn Fn(&Value) -> bool| items(&top[list]).iter().filter(|it| has(it)).map(name).collect();

    add("Cameras", named("cameras", &|_| true));
    add("Nodes that move nothing", named("nodes", &|node| !name(node).is_empty()));
    add("Materials that nothing shown uses", named("materials", &|material| !name(material).is_empty()));
    add("Occlusion maps", named("materials", &|material| material["occlusionTexture"].is_object()));
    add("Transparency", named("materials", &|material| material["alphaMode"] == "BLEND"));
    add("All scenes but one", items(&top["scenes"]).iter().skip(1).map(|_| String::new()).collect());
    add("Extensions", items(&top["extensionsUsed"]).iter().filter_map(|it| it.as_str().map(str::to_owned)).collect());
    for primitive in items(&top["meshes"]).iter().flat_map(|mesh| items(&mesh["primitives"])) {
        // Weights are packed anew, and the importer warns of any that it drops.
        let mut attributes = keys(&primitive["attributes"]);
        attributes.retain(|it| !it.starts_with("JOINTS_") && !it.starts_with("WEIGHTS_"));
        add("Vertex attributes", attributes);
    }
    let lists = ["scenes", "nodes", "meshes", "skins", "materials", "textures", "images", "animations"];
    for holder in lists.iter().flat_map(|list| items(&top[list])).chain([top["asset"].clone(), top.clone()]) {
        let extras = &holder["extras"];
        let mut names = if extras.is_object() || extras.is_null() { keys(extras) } else { vec![String::new()] };
        names.retain(|name| name != "throng");
        add("Custom properties", names);
    }
    Some(contents)
}

#[cfg(feature = "collada")]
fn collada(bytes: &[u8]) -> Option<Contents> {
    // Without its zeros and its mark, UTF-16 has the same tags as UTF-8.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let tree = roxmltree::Document::parse(&text[text.find("<COLLADA")?..]).ok()?;
    let thing = |node: roxmltree::Node| {
        let (tag, name) = (node.tag_name().name(), node.attribute("name").or(node.attribute("id")).unwrap_or_default());
        let (kind, name) = match tag {
            "author" | "comments" | "title" => ("Credits", node.text()?.trim()),
            "camera" => ("Cameras", name),
            "light" => ("Lights", name),
            "node" if node.attribute("type") == Some("JOINT") || node.has_attribute("name") => {
                ("Nodes that move nothing", name)
            }
            "visual_scene" => node.prev_sibling_element().map(|_| ("All scenes but one", ""))?,
            "physics_model" | "physics_scene" | "kinematics_model" | "force_field" => ("Physics", ""),
            "polylist" | "polygons" => ("Polygons, which become triangles", ""),
            "ambient" | "specular" | "shininess" | "reflective" | "transparent" => ("Parts of materials", tag),
            "technique" => ("Other programs' settings", node.attribute("profile").filter(|&it| it != "throng")?),
            "input" => match node.attribute("semantic")? {
                semantic @ ("TANGENT" | "BINORMAL" | "TEXTANGENT" | "TEXBINORMAL") => ("Vertex attributes", semantic),
                "TEXCOORD" if node.prev_siblings().skip(1).any(|it| it.attribute("semantic") == Some("TEXCOORD")) => {
                    ("Vertex attributes", "further UVs")
                }
                _ => return None,
            },
            _ => return None,
        };
        Some((kind, name.to_owned()))
    };
    Some(tree.descendants().filter_map(thing).collect())
}

/// No Collada file can have been opened.
#[cfg(not(feature = "collada"))]
fn collada(_: &[u8]) -> Option<Contents> {
    None
}
