//! Draws a figure's title, clock, head count, legends and scale bar on its picture.

use std::sync::Arc;

use egui_system_font_provider::SystemFontProvider;
use epaint::text::{FontData, FontDefinitions, Fonts, LayoutJob, TextOptions};
use epaint::{Color32, FontFamily, FontId, Galley, Pos2, Rect, Rgba, Vec2, pos2, vec2};
use image::RgbImage;

use super::frame::Frame;
use crate::scene::{Camera, Legend};

const INK: Color32 = Color32::from_gray(15);
const PAPER: Color32 = Color32::from_rgba_premultiplied(224, 224, 224, 224);
/// A legend lists no more words.
const MOST_SWATCHES: usize = 10;

/// Draws [captions](crate::scene::Caption) on frames. A letter that its own font lacks comes from the system's.
pub struct Captioner {
    title: String,
    fonts: Fonts,
}

/// One picture while it is drawn on.
struct Sheet<'a> {
    picture: &'a mut RgbImage,
    fonts: &'a mut Fonts,
    /// The size of the letters, by which all else goes.
    em: f32,
}

impl Captioner {
    /// The title may be empty.
    pub fn new(title: &str) -> Self {
        let mut definitions = FontDefinitions::empty();
        definitions.font_data.insert("text".into(), FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT).into());
        definitions.families.insert(FontFamily::Proportional, vec!["text".into()]);
        let fonts = Fonts::new(TextOptions::default(), definitions);
        Self { title: title.to_owned(), fonts: fonts.with_font_providers(vec![Arc::new(SystemFontProvider::new())]) }
    }

    /// A frame with no caption, with alpha or with linear light is left as it is.
    pub fn draw(&mut self, frame: &mut Frame) {
        let (Some(caption), Some(picture)) = (&frame.caption, frame.picture.as_mut_rgb8()) else { return };
        let size = vec2(picture.width() as f32, picture.height() as f32);
        let em = (size.y.min(0.75 * size.x) / 36.0).clamp(10.0, 96.0).round();
        let (mut sheet, inside) =
            (Sheet { picture, fonts: &mut self.fonts, em }, Rect::from_min_size(Pos2::ZERO, size).shrink(em));
        let clock = sheet.layout(&format!("{:.1} s    {}", caption.seconds, caption.headcount()), 1.0, f32::INFINITY);
        sheet.card(pos2(inside.right() - clock.size().x, inside.top()), &clock);
        if !self.title.is_empty() {
            let title = sheet.layout(&self.title, 1.25, (inside.width() - 12.0 * em).max(8.0 * em));
            sheet.card(inside.min, &title);
        }
        caption.legends.iter().rev().fold(inside.max, |corner, legend| sheet.legend(corner, legend));
        sheet.scale_bar(inside.left_bottom(), &frame.camera, caption.floor);
    }
}

impl Sheet<'_> {
    fn layout(&mut self, text: &str, ems: f32, width: f32) -> Galley {
        let job = LayoutJob::simple(text.to_owned(), FontId::proportional(ems * self.em), INK, width);
        self.fonts.layout_uncached(1.0, Arc::new(job))
    }

    fn blend(&mut self, at: Pos2, colour: Color32) {
        let pixel = (at.x >= 0.0 && at.y >= 0.0).then(|| self.picture.get_pixel_mut_checked(at.x as u32, at.y as u32));
        if let Some(image::Rgb([r, g, b])) = pixel.flatten() {
            [*r, *g, *b, _] = Color32::from_rgb(*r, *g, *b).blend(colour).to_array();
        }
    }

    fn fill(&mut self, rect: Rect, colour: Color32) {
        let [left, top, right, bottom] =
            [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|edge| edge.round() as i32);
        (top..bottom).for_each(|y| (left..right).for_each(|x| self.blend(pos2(x as f32, y as f32), colour)));
    }

    fn write(&mut self, corner: Pos2, text: &Galley) {
        for (row, glyph) in text.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))) {
            let (start, cell) =
                ((corner + row.pos.to_vec2() + glyph.pos.to_vec2() + glyph.uv_rect.offset).round(), glyph.uv_rect);
            for (x, y) in (cell.min[1]..cell.max[1]).flat_map(|y| (cell.min[0]..cell.max[0]).map(move |x| (x, y))) {
                let coverage = self.fonts.texture_atlas().image()[(x.into(), y.into())].a();
                self.blend(
                    start + vec2((x - cell.min[0]).into(), (y - cell.min[1]).into()),
                    INK.gamma_multiply_u8(coverage),
                );
            }
        }
    }

    fn paper(&mut self, rect: Rect) {
        self.fill(rect.expand2(vec2(0.5, 0.3) * self.em), PAPER);
    }

    fn card(&mut self, corner: Pos2, text: &Galley) {
        self.paper(Rect::from_min_size(corner, text.size()));
        self.write(corner, text);
    }

    /// From its bottom right corner. It gives that of one above it.
    fn legend(&mut self, corner: Pos2, legend: &Legend) -> Pos2 {
        let (em, shown) = (self.em, |colour: &glam::Vec3| Color32::from(Rgba::from_rgb(colour.x, colour.y, colour.z)));
        let (Legend::Scale { name, .. } | Legend::Swatches { name, .. }) = legend;
        let name = self.layout(name, 0.9, 16.0 * em);
        let (texts, body) = match legend {
            Legend::Scale { range: [low, high], .. } => {
                let texts = [*low, low.midpoint(*high), *high]
                    .map(|it| self.layout(&short(it, high - low), 0.85, f32::INFINITY));
                let width = texts.iter().map(|text| text.size().x + em).sum::<f32>().max(10.0 * em);
                (Vec::from(texts), vec2(width, 1.9 * em))
            }
            Legend::Swatches { entries, .. } => {
                let more = entries.len().checked_sub(MOST_SWATCHES + 1).map(|left| format!("and {} more", left + 1));
                let words = entries.iter().take(MOST_SWATCHES).map(|(word, _)| word.clone()).chain(more);
                let texts = Vec::from_iter(words.map(|word| self.layout(&word, 0.85, 16.0 * em)));
                let size = |sum: Vec2, text: &Galley| {
                    vec2(sum.x.max(text.size().x + 1.2 * em), sum.y + text.size().y + 0.15 * em)
                };
                let size = texts.iter().fold(Vec2::ZERO, size);
                (texts, size)
            }
        };
        let rect =
            Rect::from_min_max(corner - vec2(body.x.max(name.size().x), body.y + name.size().y + 0.2 * em), corner);
        self.paper(rect);
        self.write(rect.min, &name);
        let mut at = pos2(rect.left(), corner.y - body.y);
        match legend {
            Legend::Scale { colours, .. } => {
                let step = vec2(rect.width() / colours.len() as f32, 0.0);
                for (index, colour) in colours.iter().enumerate() {
                    self.fill(Rect::from_min_size(at + step * index as f32, step + vec2(0.0, 0.8 * em)), shown(colour));
                }
                for (share, text) in [0.0, 0.5, 1.0].into_iter().zip(&texts) {
                    self.write(at + vec2(share * (rect.width() - text.size().x), 0.9 * em), text);
                }
            }
            Legend::Swatches { entries, .. } => {
                for (index, text) in texts.iter().enumerate() {
                    let swatch = Rect::from_min_size(at + vec2(0.0, 0.1 * em), Vec2::splat(0.8 * em));
                    entries[..entries.len().min(MOST_SWATCHES)]
                        .get(index)
                        .into_iter()
                        .for_each(|it| self.fill(swatch, shown(&it.1)));
                    self.write(at + vec2(1.2 * em, 0.0), text);
                    at.y += text.size().y + 0.15 * em;
                }
            }
        }
        rect.right_top() - vec2(0.0, 1.2 * em)
    }

    /// From its bottom left corner. It is true of the floor that lies behind it, and is left out where none does.
    fn scale_bar(&mut self, corner: Pos2, camera: &Camera, floor: f64) {
        let size = [self.picture.width(), self.picture.height()];
        let (view, em, thickness) = (camera.view(size), self.em, (0.2 * self.em).round());
        let on_floor = |x: f32| {
            let at = glam::Vec2::new(x / size[0] as f32, (corner.y - thickness / 2.0) / size[1] as f32);
            let (origin, way) = view.ray((at - 0.5) * glam::Vec2::new(2.0, -2.0));
            let distance = (floor - origin.y) / f64::from(way.y);
            (distance > 0.0 && distance.is_finite()).then(|| origin + way.as_dvec3() * distance)
        };
        let Some((start, end)) = on_floor(corner.x).zip(on_floor(corner.x + 10.0 * em)) else { return };
        let longest = start.distance(end);
        let unit = 10_f64.powf(longest.log10().floor());
        let metres = [5.0, 2.0].map(|it| it * unit).into_iter().find(|&it| it <= longest).unwrap_or(unit);
        let Some(tip) = view.project(start.lerp(end, metres / longest)).filter(|tip| tip.is_finite()) else { return };
        let bar =
            Rect::from_min_max(corner - vec2(0.0, thickness), pos2((tip.x + 1.0) / 2.0 * size[0] as f32, corner.y));
        let text = self.layout(&format!("{} m", short(metres as f32, metres as f32)), 0.9, f32::INFINITY);
        let above = bar.min - vec2(0.0, text.size().y + 0.1 * em);
        self.paper(bar.union(Rect::from_min_size(above, text.size())));
        self.fill(bar, INK);
        self.write(above, &text);
    }
}

/// To a hundredth of a range, or finer, with no zeros at its end.
fn short(number: f32, range: f32) -> String {
    let text = format!("{number:.*}", (2.0 - range.abs().log10().floor()).clamp(0.0, 9.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}
