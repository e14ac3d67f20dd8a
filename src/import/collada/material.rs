//! Reads the materials that meshes use, from the common profile of their effects.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::document::{Document, Node};
use super::extras;
use crate::asset::{Material, Texture, Wrap};
use crate::import::images;
use crate::import::opacity::Opacity;
use crate::import::textures::Textures;
use crate::import::warnings::name;
use crate::import::xml::Element;

pub(super) struct Materials<'a, 'b> {
    document: &'b Document<'a>,
    list: Vec<Material>,
    known: HashMap<Option<roxmltree::NodeId>, usize>,
    textures: Textures<'a>,
}

impl<'a, 'b> Materials<'a, 'b> {
    pub fn new(document: &'b Document<'a>) -> Self {
        Self { document, list: Vec::new(), known: HashMap::new(), textures: Textures::new(document.import) }
    }

    /// The place in the list of the material that an instance binds to a symbol, and the set of UVs that it asks for.
    pub fn index(&mut self, instance: Node<'a>, symbol: Option<&'a str>) -> (usize, Option<&'a str>) {
        let table = instance.child("bind_material").and_then(|it| it.child("technique_common"));
        let bound = || table.into_iter().flat_map(|table| table.all("instance_material"));
        let bound =
            bound().find(|it| it.get("symbol") == symbol).or(bound().next().filter(|_| bound().nth(1).is_none()));
        let material =
            bound.and_then(|it| it.get("target")).or(symbol).and_then(|it| self.document.find("material", it));
        let index = *self.known.entry(material.map(|it| it.id())).or_insert(self.list.len());
        if index == self.list.len() {
            let converted = material.map(|material| self.convert(material, index)).unwrap_or_default();
            self.list.push(converted);
        }
        (index, bound.and_then(|it| it.child("bind_vertex_input")?.get("input_set")))
    }

    pub fn finish(self) -> (Vec<Material>, Vec<Texture>) {
        (self.list, self.textures.list)
    }

    fn convert(&mut self, material: Node<'a>, index: usize) -> Material {
        let name = name(material.get("name").or(material.get("id")), "material", index);
        let effect = material.child("instance_effect").and_then(|it| self.document.find("effect", it.get("url")?));
        let Some(effect) = effect else { return Material { name, ..Material::default() } };
        let part = |kind: &str| effect.descendants().find(|it| it.is(kind));
        let colour = |part: Option<Node<'a>>| {
            let words = part?.child("color")?.words().take(3);
            let numbers: Vec<f32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
            Some(Vec3::from(*numbers.first_chunk()?)).filter(|it| it.is_finite()).map(|it| it.max(Vec3::ZERO))
        };
        // A constant shader has only emission. Bumps are in exporters' own extras.
        let unlit = part("constant").is_some();
        let (base, glow) = if unlit { (part("emission"), None) } else { (part("diffuse"), part("emission")) };
        let [texture, emissive_texture, normal_texture] =
            [base, glow, part("bump")].map(|it| self.texture(effect, it?));
        let mut converted = Material {
            name,
            base_colour: colour(base).map_or(Vec4::ONE, |colour| colour.extend(1.0)),
            base_colour_texture: texture,
            normal_texture,
            emissive: emissive_texture.map_or(colour(glow).unwrap_or_default(), |_| Vec3::ONE),
            emissive_texture,
            double_sided: part("double_sided").is_some_and(|it| matches!(it.words().next(), Some("1" | "true"))),
            unlit,
            ..Material::default()
        };
        let (transparent, double_sided) = (part("transparent"), converted.double_sided);
        let is_inverted = transparent.is_some_and(|it| it.get("opaque") == Some("RGB_ZERO"));
        let share = part("transparency").and_then(|it| it.child("float")?.floats()).map_or(1.0, |[share]| share);
        let factor = match transparent.and_then(|it| it.child("color")?.floats()) {
            Some([red, green, blue, _]) if is_inverted => 1.0 - share * (red + green + blue) / 3.0,
            Some([.., alpha]) => share * alpha,
            None => 1.0,
        };
        // Many exporters have it the wrong way round, and so call what is opaque wholly clear.
        let factor = if factor > 0.0 { factor.min(1.0) } else { 1.0 };
        let map = transparent.and_then(|it| self.texture(effect, it));
        Opacity { factor, map, is_inverted }.apply(&mut converted, &mut self.textures);
        converted.double_sided = part("double_sided").map_or(converted.double_sided, |_| double_sided);
        extras::read_metal_rough(material, &mut converted);
        converted
    }

    /// A texture names a sampler, which names a surface, which names an image. Exporters skip any of those steps.
    fn texture(&mut self, effect: Node<'a>, part: Node<'a>) -> Option<usize> {
        let text = |element: Node<'a>| element.text().map(str::trim);
        let parameter = |sid: &str, kind: &'a str| {
            effect
                .descendants()
                .filter(|it| it.is("newparam") && it.get("sid") == Some(sid))
                .find_map(|it| it.child(kind))
        };
        let mut link = part.child("texture")?.get("texture")?;
        let sampler = parameter(link, "sampler2D");
        link = sampler.and_then(|it| it.child("instance_image")?.get("url")).unwrap_or(link);
        link = sampler.and_then(|it| text(it.child("source")?)).unwrap_or(link);
        link = parameter(link, "surface").and_then(|surface| text(surface.child("init_from")?)).unwrap_or(link);
        let wrap = ["wrap_s", "wrap_t"].map(|axis| match sampler.and_then(|it| text(it.child(axis)?)) {
            Some("CLAMP" | "BORDER") => Wrap::Clamp,
            Some("MIRROR") => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let image = self.document.find("image", link);
        let from = image.and_then(|image| image.child("init_from"));
        let path = from.and_then(|from| text(from.child("ref").unwrap_or(from))).filter(|path| !path.is_empty());
        let hex = image.and_then(|image| image.child("data")).or(from.and_then(|from| from.child("hex")));
        self.textures.index(path.unwrap_or(link), wrap, |import| match (path, hex) {
            (Some(path), _) => images::read(path, import),
            (None, Some(hex)) => images::decode(&bytes(hex).ok_or("its data is not hexadecimal")?, link, import),
            (None, None) => Err("the file has no such image".into()),
        })
    }
}

fn bytes(hex: Node) -> Option<Vec<u8>> {
    let digits = hex.words().flat_map(str::chars).map(|digit| digit.to_digit(16).map(|digit| digit as u8));
    Some(digits.collect::<Option<Vec<_>>>()?.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect())
}
