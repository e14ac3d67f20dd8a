//! Where pictures go, by the name of the file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::coco::Coco;
use super::ffmpeg::{Codec, Ffmpeg};
use super::frame::Frame;
use super::gif::{self, Gif};
use super::passes::Pass;
use crate::files::{self, FileError, Inputs};

/// A file that can be written, in a format that can be made.
pub struct Destination {
    path: PathBuf,
    format: Format,
    passes: Vec<Pass>,
    labels: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Exr,
    Gif,
    Mp4(Codec),
}

/// Takes pictures one by one. If it is dropped before it is finished, no video is left behind.
pub struct Reel {
    path: PathBuf,
    inputs: Inputs,
    sink: Sink,
    passes: Vec<Pass>,
    labels: Option<(PathBuf, Coco)>,
    /// The numbers of the frames that it has had, unless it takes a single picture.
    frames: Option<Range<u32>>,
}

enum Sink {
    Pictures,
    Gif(Box<Gif>),
    Mp4(Ffmpeg),
}

impl Destination {
    /// Fails at once for whatever would fail at the end.
    pub fn new(path: &Path) -> Result<Self, FileError> {
        files::check(path)?;
        let format = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "png" => Format::Png,
            "exr" => Format::Exr,
            "gif" => Format::Gif,
            "mp4" => Format::Mp4(Codec::find().map_err(|error| FileError::Encoder(path.to_owned(), error))?),
            _ => return Err(FileError::Name(path.to_owned(), "a picture or a video", ".png, .exr, .gif or .mp4")),
        };
        Ok(Self { path: path.to_owned(), format, passes: Vec::new(), labels: None })
    }

    /// Has some passes go beside each picture, and all their labels into a COCO file. The frames must come with those.
    pub fn with(self, passes: &[Pass], labels: Option<&Path>) -> Result<Self, FileError> {
        if self.is_video() && (labels.is_some() || !passes.is_empty()) {
            return Err(FileError::Name(self.path, "a picture that can have passes and labels", ".png or .exr"));
        }
        if let Some(path) = labels.filter(|path| path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("json"))) {
            return Err(FileError::Name(path.to_owned(), "a file of labels", ".json"));
        }
        labels.map(files::check).transpose()?;
        Ok(Self { passes: passes.to_vec(), labels: labels.map(Path::to_owned), ..self })
    }

    /// Whether all frames go into one file.
    pub fn is_video(&self) -> bool {
        !matches!(self.format, Format::Png | Format::Exr)
    }

    /// Whether it takes linear light.
    pub fn is_linear(&self) -> bool {
        self.format == Format::Exr
    }

    /// Fails if the format can't have so many frames a second.
    pub fn check_rate(&self, fps: f32) -> Result<(), FileError> {
        let fastest = if self.format == Format::Gif { gif::FASTEST } else { 1000.0 };
        let suits = !self.is_video() || (0.01..=fastest).contains(&fps);
        suits.then_some(()).ok_or_else(|| FileError::Rate(self.path.clone(), fastest, fps))
    }

    /// With no `frames`, a picture gets no number. It replaces none of the inputs.
    pub fn open(
        &self,
        inputs: &Inputs,
        size: [u32; 2],
        fps: f32,
        frames: Option<Range<u32>>,
    ) -> Result<Reel, FileError> {
        self.check_rate(fps)?;
        let sink = match self.format {
            Format::Png | Format::Exr => Ok(Sink::Pictures),
            Format::Gif => Gif::new(size, fps).map(|gif| Sink::Gif(Box::new(gif))),
            Format::Mp4(codec) => Ffmpeg::start(codec, size, fps).map(Sink::Mp4),
        };
        let sink = sink.map_err(|error| FileError::Encoder(self.path.clone(), error))?;
        let start = |path: &PathBuf| {
            Coco::new().map(|it| (path.clone(), it)).map_err(|it| FileError::Encoder(path.clone(), it))
        };
        Ok(Reel {
            passes: self.passes.clone(),
            labels: self.labels.as_ref().map(start).transpose()?,
            inputs: inputs.clone(),
            path: self.path.clone(),
            sink,
            frames: frames.map(|frames| frames.start..frames.start),
        })
    }
}

impl Reel {
    /// Takes the next frame.
    pub fn add(&mut self, Frame { picture, passes, labels, .. }: &Frame) -> Result<(), FileError> {
        let number = self.frames.as_ref().map(|frames| frames.end);
        self.frames.iter_mut().for_each(|frames| frames.end += 1);
        let path = numbered(&self.path, number);
        for (passes, &pass) in passes.iter().flat_map(|passes| self.passes.iter().map(move |pass| (passes, pass))) {
            self.inputs.write_picture(&path.with_extension(pass.extension()), &passes.picture(pass))?;
        }
        if let Some(((file, coco), labels)) = self.labels.as_mut().zip(labels.as_ref()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let added = coco.add(&name, number.unwrap_or(0), [picture.width(), picture.height()], labels);
            added.map_err(|error| FileError::Encoder(file.clone(), error))?;
        }
        match &mut self.sink {
            Sink::Pictures => return self.inputs.write_picture(&path, picture),
            Sink::Gif(gif) => gif.add(&picture.to_rgb8()),
            Sink::Mp4(ffmpeg) => ffmpeg.add(&picture.to_rgb8()),
        }
        .map_err(|error| FileError::Encoder(self.path.clone(), error))
    }

    /// Says what was written.
    pub fn finish(self) -> Result<String, FileError> {
        let Self { path, inputs, sink, frames, labels, .. } = self;
        if let Some((path, coco)) = labels {
            inputs.write(&path, coco.finish().map_err(|error| FileError::Encoder(path.clone(), error))?)?;
        }
        let video = match (sink, frames.clone()) {
            (Sink::Gif(gif), _) => gif.finish(),
            (Sink::Mp4(ffmpeg), _) => ffmpeg.finish(),
            (Sink::Pictures, Some(frames)) if frames.len() > 1 => {
                let [first, last] = [frames.start, frames.end - 1].map(|frame| numbered(&path, Some(frame)));
                return Ok(format!("wrote {first:?} to {last:?}"));
            }
            (Sink::Pictures, frames) => {
                return Ok(format!("wrote {:?}", numbered(&path, frames.map(|frames| frames.start))));
            }
        };
        inputs.write(&path, video.map_err(|error| FileError::Encoder(path.to_owned(), error))?)?;
        Ok(format!("wrote {path:?}, {} frames", frames.map_or(1, |frames| frames.len())))
    }
}

fn numbered(path: &Path, frame: Option<u32>) -> PathBuf {
    let Some(frame) = frame else { return path.to_owned() };
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:04}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}
