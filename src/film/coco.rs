//! Labels in the JSON of the COCO data set.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};

use glam::DVec2;
use serde_json::{Value, json};

use super::labels::{Keypoint, Labels, Person};

const PERSON: u32 = 1;
const CREATURE: u32 = 2;
const PAIRS: [&str; 8] = ["eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"];
/// The keypoints that are joined, from 1, as COCO has them.
const SKELETON: [[u8; 2]; 19] = [
    [16, 14],
    [14, 12],
    [17, 15],
    [15, 13],
    [12, 13],
    [6, 12],
    [7, 13],
    [6, 7],
    [6, 8],
    [7, 9],
    [8, 10],
    [9, 11],
    [2, 3],
    [1, 2],
    [1, 3],
    [2, 4],
    [3, 5],
    [4, 6],
    [5, 7],
];

/// Takes pictures' labels one by one. The annotations wait on the disk, since a data set's outgrow memory.
pub(super) struct Coco {
    images: Vec<String>,
    annotations: BufWriter<File>,
    count: u64,
}

impl Coco {
    pub fn new() -> io::Result<Self> {
        Ok(Self { images: Vec::new(), annotations: BufWriter::new(tempfile::tempfile()?), count: 0 })
    }

    pub fn add(&mut self, file_name: &str, frame: u32, [width, height]: [u32; 2], labels: &Labels) -> io::Result<()> {
        let camera = json!({
            "K": labels.intrinsics.transpose().to_cols_array_2d(),
            "orthographic": labels.orthographic,
            "world_to_camera": labels.world_to_camera.transpose().to_cols_array_2d(),
        });
        let image =
            json!({ "id": frame + 1, "file_name": file_name, "width": width, "height": height, "camera": camera });
        self.images.push(image.to_string());
        for person in &labels.people {
            self.count += 1;
            let mut annotation = annotation(person, [width, height]);
            (annotation["id"], annotation["image_id"]) = (self.count.into(), (frame + 1).into());
            write!(self.annotations, "{}\n{annotation}", if self.count > 1 { "," } else { "" })?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<impl Read> {
        let sides = PAIRS.into_iter().flat_map(|pair| ["left", "right"].map(|side| format!("{side}_{pair}")));
        let names = Vec::from_iter(["nose".to_owned()].into_iter().chain(sides));
        let categories = json!([
            { "id": PERSON, "name": "person", "supercategory": "person", "keypoints": names, "skeleton": SKELETON },
            { "id": CREATURE, "name": "creature", "supercategory": "animal" },
        ]);
        let info = json!({ "description": "Rendered by throng", "version": env!("CARGO_PKG_VERSION") });
        let images = self.images.join(",\n");
        let head = format!(
            "{{\"info\":{info},\"licenses\":[],\"categories\":{categories},\"images\":[\n{images}],\"annotations\":["
        );
        let mut annotations = self.annotations.into_inner()?;
        annotations.rewind()?;
        Ok(Cursor::new(head).chain(annotations).chain(&b"]}\n"[..]))
    }
}

fn annotation(person: &Person, [width, height]: [u32; 2]) -> Value {
    let Person { track_id, pixels, height: stature, keypoints, .. } = person;
    let rounded = |number: f64, steps: f64| (number * steps).round() / steps;
    let mut annotation = json!({
        "category_id": if keypoints.is_empty() { CREATURE } else { PERSON },
        "track_id": track_id,
        "iscrowd": 0,
        "area": pixels.len(),
        "bbox": person.bounds,
        "segmentation": { "size": [height, width], "counts": run_lengths(pixels, width * height) },
        "height": rounded(*stature, 1e4),
    });
    if !keypoints.is_empty() {
        let in_picture = |point: &Keypoint| {
            let DVec2 { x, y } = point.pixel.unwrap_or_default();
            [json!(rounded(x, 100.0)), json!(rounded(y, 100.0)), json!(point.visibility())]
        };
        annotation["keypoints"] = keypoints.iter().flat_map(in_picture).collect();
        annotation["num_keypoints"] = keypoints.iter().filter(|point| point.pixel.is_some()).count().into();
        annotation["keypoints_3d"] =
            keypoints.iter().map(|it| json!(it.position.to_array().map(|it| rounded(it, 1e5)))).collect();
    }
    annotation
}

/// COCO's compressed form: the runs of clear and of set pixels in turn. From the fourth on, each is given less the one two before
/// it. A number is signed, in groups of 5 bits from the lowest, each with a sixth that says more follow, and from the character `0`.
fn run_lengths(pixels: &[u32], all: u32) -> String {
    let edges = pixels.chunk_by(|a, b| a + 1 == *b).flat_map(|run| [run[0], run[run.len() - 1] + 1]);
    let mut edges = Vec::from_iter([0].into_iter().chain(edges).map(i64::from));
    edges.extend(Some(i64::from(all)).filter(|end| edges.last() != Some(end)));
    let runs = Vec::from_iter(edges.windows(2).map(|pair| pair[1] - pair[0]));
    let mut text = String::new();
    for (index, &run) in runs.iter().enumerate() {
        let number = if index > 2 { run - runs[index - 2] } else { run };
        let groups = (65 - (number ^ (number >> 63)).leading_zeros()).div_ceil(5);
        let group = |group: u32| b'0' + (number >> (5 * group) & 31) as u8 + if group + 1 < groups { 32 } else { 0 };
        text.extend((0..groups).map(group).map(char::from));
    }
    text
}
