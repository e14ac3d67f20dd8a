//! Results as named blocks of numbers.

use anyhow::Context;
use bytemuck::Pod;
use glam::DVec3;

use crate::film::{Frame, Keypoint, Labels, Person};
use crate::prepare::keypoints::KEYPOINTS;
use crate::scene::Row;

/// Numbers of one type, in the machine's own byte order, with the last axis running fastest.
pub struct Array {
    /// As NumPy names it.
    pub dtype: &'static str,
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// All its numbers.
    pub bytes: Vec<u8>,
}

/// Each with its name.
pub type Arrays = Vec<(&'static str, Array)>;

impl Array {
    pub(super) fn new<T: Pod>(dtype: &'static str, shape: &[usize], values: &[T]) -> Self {
        Self { dtype, shape: shape.to_vec(), bytes: bytemuck::cast_slice(values).to_vec() }
    }
}

/// Its picture, and whatever comes with that.
pub(super) fn of_frame(frame: &Frame, has_motion: bool) -> Arrays {
    let mut arrays = vec![("rgb", picture(frame))];
    let [height, width] = [frame.picture.height(), frame.picture.width()].map(|side| side as usize);
    if let Some(pixels) = frame.picture.as_rgba8() {
        let alphas = Vec::from_iter(pixels.pixels().map(|pixel| pixel[3]));
        arrays.push(("alpha", Array::new("uint8", &[height, width], &alphas)));
    }
    if let Some(passes) = &frame.passes {
        arrays.extend([
            // No id has more than 24 bits, and not every library takes unsigned ones.
            ("ids", Array::new("int32", &[height, width], &passes.ids)),
            ("depth", Array::new("float32", &[height, width], &passes.depths)),
            ("normals", Array::new("float32", &[height, width, 3], &passes.normals)),
        ]);
        arrays.extend(has_motion.then(|| ("motion", Array::new("float32", &[height, width, 2], &passes.motions))));
    }
    arrays.extend(frame.labels.iter().flat_map(of_labels));
    arrays
}

/// Without any alpha.
pub(super) fn picture(Frame { picture, .. }: &Frame) -> Array {
    let shape = vec![picture.height() as usize, picture.width() as usize, 3];
    Array { dtype: "uint8", shape, bytes: picture.to_rgb8().into_raw() }
}

fn of_labels(Labels { intrinsics, world_to_camera, people, .. }: &Labels) -> Arrays {
    fn each<T>(people: &[Person], value: impl Fn(&Person) -> T) -> Vec<T> {
        people.iter().map(value).collect()
    }
    let points = || people.iter().flat_map(|person| (0..KEYPOINTS).map(|index| person.keypoints.get(index)));
    let in_picture = |point: &Keypoint| point.pixel.unwrap_or_default().extend(point.visibility().into()).as_vec3();
    let pixels = Vec::from_iter(points().map(|point| point.map(in_picture).unwrap_or_default()));
    let places = Vec::from_iter(points().map(|point| point.map_or(DVec3::NAN, |point| point.position)));
    let count = people.len();
    vec![
        ("track_ids", Array::new("int32", &[count], &each(people, |person| person.track_id))),
        ("boxes", Array::new("int32", &[count, 4], &each(people, |person| person.bounds))),
        ("heights", Array::new("float64", &[count], &each(people, |person| person.height))),
        ("keypoints", Array::new("float32", &[count, KEYPOINTS, 3], &pixels)),
        ("keypoints_3d", Array::new("float64", &[count, KEYPOINTS, 3], &places)),
        ("intrinsics", Array::new("float64", &[3, 3], &[intrinsics.transpose()])),
        ("world_to_camera", Array::new("float64", &[4, 4], &[world_to_camera.transpose()])),
    ]
}

/// One for each column.
pub(super) fn of_rows(rows: &[Row]) -> Arrays {
    let column =
        |cell: &dyn Fn(&Row) -> f64| Array::new("float64", &[rows.len()], &Vec::from_iter(rows.iter().map(cell)));
    let ids = Array::new("int64", &[rows.len()], &Vec::from_iter(rows.iter().map(|row| row.id)));
    let [x, y, z] = [0, 1, 2].map(|axis| column(&|row| row.place[axis]));
    vec![("id", ids), ("time", column(&|row| row.time)), ("x", x), ("y", y), ("z", z)]
}

/// A picture of a width and a height as a file, from its bytes of red, green and blue.
pub fn png(pixels: Vec<u8>, [width, height]: [u32; 2]) -> anyhow::Result<Vec<u8>> {
    let picture = image::RgbImage::from_raw(width, height, pixels).context("the picture lacks some pixels")?;
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Png)?;
    Ok(file.into_inner())
}
