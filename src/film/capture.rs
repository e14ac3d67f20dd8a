//! What a film's frames are taken with.

use image::DynamicImage;

use super::frame::{Detail, Frame};
use super::labels::Labeller;
use super::passes::Passes;
use super::{Film, matte};
use crate::offscreen::surfaces::SurfaceTargets;
use crate::offscreen::{Canvas, Gpu, Picture};
use crate::scene::{Camera, Moment, SceneError, Subject};
use crate::{Crowd, CrowdOptions};

pub struct Capture {
    size: [u32; 2],
    picture: Picture,
    canvas: Canvas,
    /// The scenery alone, for a transparent film.
    plate: Option<Crowd>,
    surfaces: Option<SurfaceTargets>,
    labeller: Option<Labeller>,
    /// That of the frame that was last drawn.
    camera: Option<Camera>,
}

impl Capture {
    pub fn new(
        &Film { size, detail, linear, transparent, .. }: &Film,
        gpu: &Gpu,
        subject: &mut dyn Subject,
    ) -> Result<Self, SceneError> {
        let (format, light) = (if linear { Picture::LINEAR } else { Picture::FORMAT }, subject.light());
        Ok(Self {
            size,
            picture: Picture::of_format(gpu, size, format)?,
            canvas: Canvas::for_picture(gpu, format, subject.crowd(), light.lights())?,
            plate: transparent.then(|| hold_out_scenery(subject)).transpose()?,
            surfaces: (detail >= Detail::Passes).then(|| SurfaceTargets::new(gpu, size)).transpose()?,
            labeller: (detail >= Detail::Labels).then(|| Labeller::new(subject.crowd())).transpose()?,
            camera: None,
        })
    }

    /// For a subject that has been directed.
    pub fn draw(&mut self, gpu: &Gpu, subject: &mut dyn Subject, moment: Moment) -> Result<(), SceneError> {
        let mut encoder = gpu.encoder();
        self.camera = Some(moment.camera);
        subject.draw(&mut encoder, (&mut self.canvas, &self.picture.view), moment)?;
        self.surfaces.iter().try_for_each(|surfaces| surfaces.draw(&mut encoder, subject.crowd()))?;
        Ok(gpu.finish(encoder.finish())?)
    }

    /// Likewise.
    pub fn take(&mut self, gpu: &Gpu, subject: &mut dyn Subject, moment: Moment) -> Result<Frame, SceneError> {
        let cameras = [self.camera.unwrap_or(moment.camera), moment.camera];
        self.draw(gpu, subject, moment)?;
        let picture = match (self.picture.read_rgba(gpu)?, &mut self.plate) {
            (whole, Some(plate)) => {
                let mut encoder = gpu.encoder();
                self.canvas.markings.clear();
                let onto = (&mut self.canvas, &self.picture.view);
                moment.draw(&mut encoder, onto, plate, (subject.extent(), &subject.light()))?;
                gpu.finish(encoder.finish())?;
                matte::layer(whole, self.picture.read_rgba(gpu)?)
            }
            (whole @ DynamicImage::ImageRgba32F(_), None) => whole.into_rgb32f().into(),
            (whole, None) => whole.into_rgb8().into(),
        };
        let mut frame =
            Frame { seconds: moment.seconds, caption: subject.caption(), ..Frame::new(picture, moment.camera) };
        if let Some(surfaces) = &self.surfaces {
            let (tracks, has_ground) = (subject.tracks(), subject.light().has_ground());
            let passes =
                frame.passes.insert(Passes::new(&surfaces.read(gpu)?, self.size, &tracks, cameras, has_ground));
            let label = |labeller: &Labeller| labeller.label(gpu, subject.crowd(), &tracks, &moment.camera, passes);
            frame.labels = self.labeller.as_ref().map(label).transpose()?;
        }
        Ok(frame)
    }
}

/// Has a subject's scenery drawn with no alpha, and gives a crowd of that alone.
fn hold_out_scenery(subject: &mut dyn Subject) -> Result<Crowd, SceneError> {
    let people = std::collections::HashSet::<_>::from_iter(subject.tracks().into_iter().map(|(actor, _)| actor));
    let crowd = subject.crowd();
    let mut plate =
        Crowd::with_pipelines(crowd.pipelines(), CrowdOptions { lod: crowd.lod(), ..CrowdOptions::default() })?;
    for actor in crowd.actor_ids().into_iter().filter(|actor| !people.contains(actor)) {
        let kind = plate.add_scenery(crowd.character(crowd.actor_kind(actor)?)?)?;
        let copy = plate.spawn(kind, crowd.placement(actor)?)?;
        plate.actor(copy)?.hold_out()?;
        crowd.actor(actor)?.hold_out()?;
    }
    Ok(plate)
}
