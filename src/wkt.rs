//! Areas and lines, from well-known text.

use glam::DVec2;

/// No coordinate is larger.
const FURTHEST: f64 = 1e8;
/// Corners in all of a file's areas.
pub const CORNERS: usize = 200_000;

/// A piece of floor, in the file's own plane.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Polygon {
    /// The outline, and then each hole. A ring has at least three corners, and doesn't repeat its first.
    pub rings: Vec<Vec<DVec2>>,
}

impl Polygon {
    /// Of all its rings.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))).map(|(&from, &to)| [from, to])
    }

    /// Each ring as a line, which ends at its first corner.
    #[cfg(any(feature = "replay", feature = "scene"))]
    pub(crate) fn closed_lines(&self) -> impl Iterator<Item = Vec<DVec2>> {
        self.rings.iter().map(|ring| ring.iter().chain(ring.first()).copied().collect())
    }
}

/// Those of a `POLYGON`, a `MULTIPOLYGON` or a `GEOMETRYCOLLECTION`. `total` counts the corners of the file's so far.
pub fn polygons(text: &str, total: &mut usize) -> Result<Vec<Polygon>, String> {
    let polygons = shapes(text, total, false)?.0;
    if polygons.is_empty() { Err("it holds no polygon".into()) } else { Ok(polygons) }
}

/// The same with the corners of each line of a `LINESTRING`, a `LINEARRING` or a `MULTILINESTRING`.
#[cfg(feature = "replay")]
pub fn plan(text: &str) -> Result<Shapes, String> {
    if text.matches('(').count() != text.matches(')').count() {
        return Err("its brackets don't match, so it may be cut short".into());
    }
    let shapes = shapes(text, &mut 0, true)?;
    if shapes.0.is_empty() && shapes.1.is_empty() { Err("it holds no polygon and no line".into()) } else { Ok(shapes) }
}

type Shapes = (Vec<Polygon>, Vec<Vec<DVec2>>);

fn shapes(text: &str, total: &mut usize, takes_lines: bool) -> Result<Shapes, String> {
    let mut corners = *total;
    let (mut polygons, mut lines, mut in_polygons, mut in_lines) = (Vec::<Polygon>::new(), Vec::new(), false, false);
    // Each piece ends with the innermost brackets of one ring. What comes before them says whose it is.
    for piece in text.split(')') {
        let Some((before, ring)) = piece.rsplit_once('(') else { continue };
        if let Some(word) = before.rsplit([',', '(']).find(|word| word.contains(char::is_alphabetic)) {
            let word = word.to_uppercase();
            (in_polygons, in_lines) = (word.contains("POLYGON"), takes_lines && word.contains("LINE"));
        }
        if !in_polygons && !in_lines {
            continue;
        }
        corners += ring.matches(',').count();
        if corners > CORNERS {
            return Err(format!("it has more than {CORNERS} corners"));
        }
        let mut ring: Vec<DVec2> = ring.split(',').map(corner).collect::<Option<_>>().ok_or("a corner is no place")?;
        ring.dedup();
        if !in_polygons {
            lines.extend((ring.len() > 1).then_some(ring));
            continue;
        }
        if ring.len() < 4 || ring.pop() != ring.first().copied() {
            return Err("an outline isn't closed".into());
        }
        match polygons.last_mut().filter(|_| !before.trim_end().ends_with('(')) {
            Some(polygon) => polygon.rings.push(ring),
            None => polygons.push(Polygon { rings: vec![ring] }),
        }
    }
    *total = corners;
    Ok((polygons, lines))
}

/// The corners of a `LINESTRING`, of which there are at least two.
#[cfg(feature = "scene")]
pub fn line(text: &str) -> Result<Vec<DVec2>, String> {
    let parts = text.trim().strip_suffix(')').and_then(|text| text.split_once('('));
    let (_, corners) =
        parts.filter(|(word, _)| word.trim().eq_ignore_ascii_case("LINESTRING")).ok_or("it is no LINESTRING")?;
    let mut corners: Vec<DVec2> =
        corners.split(',').map(corner).collect::<Option<_>>().ok_or("a corner is no place")?;
    corners.dedup();
    if corners.len() < 2 { Err("it has no length".into()) } else { Ok(corners) }
}

fn corner(text: &str) -> Option<DVec2> {
    let mut numbers = text.split_whitespace().map(|word| word.parse().ok().filter(|x: &f64| x.abs() <= FURTHEST));
    Some(DVec2::new(numbers.next()??, numbers.next()??))
}
