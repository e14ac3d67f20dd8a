//! What is in a glTF file.

use serde_json::Value;

use super::contents::Contents;

pub fn binary(bytes: &[u8]) -> Option<Contents> {
    let length = u32::from_le_bytes(*bytes.strip_prefix(b"glTF")?.get(8..)?.first_chunk()?);
    text(bytes.get(20..)?.get(..length as usize)?)
}

pub fn text(bytes: &[u8]) -> Option<Contents> {
    let text = crate::decode_text(bytes);
    let top: Value = serde_json::from_str(&crate::import::plain_json(&text)).ok()?;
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_camera_is_found_in_json_that_python_has_written_a_nan_into() {
        let contents = super::text(br#"{"cameras": [{"name": "wide", "extras": NaN}]}"#).unwrap();
        assert!(contents.contains(&("Cameras", "wide".to_owned())));
    }
}
