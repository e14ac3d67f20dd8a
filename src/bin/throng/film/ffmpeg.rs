//! Makes an MP4 by piping frames to ffmpeg. No shell is involved, and ffmpeg never sees a name that the user gave.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use image::RgbImage;
use tempfile::TempPath;

const INSTALL: &str = if cfg!(target_os = "windows") {
    "winget install ffmpeg"
} else if cfg!(target_os = "macos") {
    "brew install ffmpeg"
} else {
    "sudo apt install ffmpeg"
};

/// An encoder, and the flags that give a good picture with it.
#[derive(Clone, Copy, PartialEq)]
pub struct Codec(&'static str, [&'static str; 2]);

/// The best first. Some builds of ffmpeg lack x264, and every one has MPEG-4.
const CODECS: [Codec; 3] =
    [Codec("libx264", ["-crf", "18"]), Codec("libopenh264", ["-b:v", "12M"]), Codec("mpeg4", ["-q:v", "2"])];

impl Codec {
    pub fn find() -> Result<Self> {
        let remedy = format!("Install it, with `{INSTALL}` or from ffmpeg.org. A .gif or a .png needs none.");
        let listed = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).stdin(Stdio::null()).output();
        let listed = listed.map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => anyhow!("an MP4 needs ffmpeg, which isn't on the PATH\n  {remedy}"),
            kind => anyhow!("an MP4 needs ffmpeg, which can't be run: {kind}\n  {remedy}"),
        })?;
        let list = String::from_utf8_lossy(&listed.stdout);
        let found = CODECS.into_iter().find(|codec| list.split_whitespace().any(|word| word == codec.0));
        found.ok_or_else(|| anyhow!("this ffmpeg has no encoder for H.264 or MPEG-4\n  {remedy}"))
    }
}

pub struct Ffmpeg {
    child: Child,
    video: TempPath,
    /// A file, because a pipe that nobody reads would fill up and stop it.
    complaints: File,
}

impl Ffmpeg {
    pub fn start(Codec(encoder, quality): Codec, [width, height]: [u32; 2], fps: f32) -> Result<Self> {
        let video = tempfile::Builder::new().prefix("throng-").suffix(".mp4").tempfile()?.into_temp_path();
        let (complaints, mut command) = (tempfile::tempfile()?, Command::new("ffmpeg"));
        command.args(["-hide_banner", "-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb24"]);
        command.args(["-video_size", &format!("{width}x{height}"), "-framerate", &fps.to_string(), "-i", "pipe:0"]);
        // Players want even sides, and guess at the colours unless they are told.
        command.args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p"]);
        command.args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"]);
        command.args(["-c:v", encoder]).args(quality).args(["-movflags", "+faststart"]).arg(&video);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(complaints.try_clone()?).spawn();
        Ok(Self { child: child.context("ffmpeg can't be started")?, video, complaints })
    }

    pub fn add(&mut self, picture: &RgbImage) -> Result<()> {
        if self.child.stdin.as_mut().is_some_and(|pipe| pipe.write_all(picture).is_ok()) {
            return Ok(());
        }
        self.wait()?;
        bail!("ffmpeg stopped before the last frame\n  Try a .gif, or numbered .png files.")
    }

    /// The finished video.
    pub fn finish(mut self) -> Result<File> {
        self.wait()?;
        Ok(File::open(&self.video)?)
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut said = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(1000).read_to_end(&mut said)?;
        bail!(
            "ffmpeg failed ({status}): {}\n  Try a .gif, or numbered .png files.",
            String::from_utf8_lossy(&said).trim()
        )
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It may have ended already.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
