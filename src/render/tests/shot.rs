//! Takes small pictures of a crowd. A test that fails leaves its picture in the temporary folder.

use glam::{DVec3, UVec2, Vec2, Vec3, Vec4};

use crate::crowd::tests::stage::Stage;
use crate::render::targets::{download, target};
use crate::{Lighting, RenderOptions, Renderer, View};

pub(super) const CLEAR: [u8; 3] = [0, 0, 255];

pub(super) struct Picture {
    image: image::RgbaImage,
    /// Two halves of a float in each pixel.
    motion: Option<image::RgbaImage>,
    view: View,
}

impl Picture {
    /// The pixel in which a point of the world shows.
    pub fn at(&self, point: impl Into<DVec3>) -> [u8; 3] {
        let [r, g, b, _] = self.pixel(&self.image, point.into());
        [r, g, b]
    }

    /// The motion vector of something that shows at a point.
    pub fn motion_at(&self, point: DVec3) -> Vec2 {
        assert_ne!(self.at(point), CLEAR, "nothing is at {point}");
        let float =
            |half: u16| f32::from_bits(u32::from(half >> 15) << 31 | u32::from(half & 0x7fff) << 13) * 2_f32.powi(112);
        Vec2::from(bytemuck::cast::<_, [u16; 2]>(self.pixel(self.motion.as_ref().unwrap(), point)).map(float))
    }

    fn pixel(&self, image: &image::RgbaImage, point: DVec3) -> [u8; 4] {
        let pixel = (self.view.project(point).unwrap() * Vec2::new(0.5, -0.5) + 0.5)
            * UVec2::from(image.dimensions()).as_vec2();
        image.get_pixel(pixel.x as u32, pixel.y as u32).0
    }

    /// The mean light, from 0 to 1, of the 16 by 16 pixels around a point.
    pub fn light_around(&self, point: impl Into<DVec3>) -> Vec3 {
        let middle = (self.view.project(point.into()).unwrap() * Vec2::new(0.5, -0.5) + 0.5)
            * UVec2::from(self.image.dimensions()).as_vec2();
        let pixels =
            (0..256).map(|it| self.image.get_pixel(middle.x as u32 + it % 16 - 8, middle.y as u32 + it / 16 - 8).0);
        pixels.map(|[red, green, blue, _]| Vec3::from([red, green, blue].map(light))).sum::<Vec3>() / 256.0
    }

    /// The light of all that is covered in some rows, and in w how many pixels that is.
    pub fn light_in(&self, rows: std::ops::Range<u32>, first_column: u32) -> Vec4 {
        let lights: [f32; 256] = std::array::from_fn(|byte| light(byte as u8));
        let row = |y: u32| -> Vec4 {
            let covered =
                (first_column..self.image.width()).filter(|&x| self.covers(x, y)).map(|x| self.image.get_pixel(x, y).0);
            covered.map(|pixel| Vec4::from(pixel.map(|byte| lights[usize::from(byte)])).with_w(1.0)).sum()
        };
        rows.map(row).sum()
    }

    /// How far its values are from halfway between those of the frames before and after it, as a root mean square.
    pub fn flicker(&self, before: &Self, after: &Self) -> f64 {
        let values = self.image.iter().zip(before.image.iter().zip(after.image.iter()));
        let squares = values
            .map(|(&own, (&before, &after))| (f64::from(own) - f64::midpoint(before.into(), after.into())).powi(2));
        (squares.sum::<f64>() / self.image.len() as f64).sqrt()
    }

    fn covers(&self, x: u32, y: u32) -> bool {
        self.image.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0[..3] != CLEAR)
    }

    /// How many pixels show something.
    pub fn coverage(&self) -> usize {
        self.image.enumerate_pixels().filter(|&(x, y, _)| self.covers(x, y)).count()
    }

    /// How many of those have nothing of another picture's within some pixels.
    pub fn strays(&self, other: &Self, pixels: u32) -> usize {
        let around = |at: u32| at.saturating_sub(pixels)..=at + pixels;
        let is_near = |x, y| around(x).any(|x| around(y).any(|y| other.covers(x, y)));
        self.image.enumerate_pixels().filter(|&(x, y, _)| self.covers(x, y) && !is_near(x, y)).count()
    }

    /// How many pixels differ at all.
    pub fn differences(&self, other: &Self) -> usize {
        self.image.pixels().zip(other.image.pixels()).filter(|(a, b)| a != b).count()
    }

    #[track_caller]
    pub fn assert(&self, point: impl Into<DVec3>, expected: [u8; 3]) {
        let found = self.at(point);
        assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?} for {expected:?}");
    }
}

fn light(byte: u8) -> f32 {
    ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4)
}

impl Drop for Picture {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let name = std::thread::current().name().unwrap_or("picture").replace("::", "-");
            let path = std::env::temp_dir().join(name + ".png");
            eprintln!("the picture is at {}: {:?}", path.display(), self.image.save(&path));
        }
    }
}

/// How to take a picture. By default there is only a white sun, straight behind a camera that looks along −Z.
pub(super) struct Shot {
    pub view: View,
    pub size: [u32; 2],
    pub options: RenderOptions,
    pub lighting: Lighting,
    /// With the backdrop, and shadows up to 16 from the camera.
    pub outdoors: bool,
    /// Another view of the same update, whose depth is drawn before the picture.
    pub depth_first: Option<View>,
    pub seconds: f64,
}

impl Default for Shot {
    fn default() -> Self {
        let dark = Lighting { sky: Vec3::ZERO, horizon: Vec3::ZERO, ground: Vec3::ZERO, ..Lighting::default() };
        Self {
            view: View::perspective(DVec3::Z * 2.0, DVec3::ZERO, 1.0, [64; 2], 0.1),
            size: [64; 2],
            options: RenderOptions {
                shadow_size: 256,
                tone_mapping: false,
                ..RenderOptions::new(wgpu::TextureFormat::Rgba8UnormSrgb)
            },
            lighting: Lighting { sun: Vec3::Z, sun_colour: Vec3::ONE, ..dark },
            outdoors: false,
            depth_first: None,
            seconds: 0.0,
        }
    }
}

impl Shot {
    pub fn take(&self, stage: &mut Stage) -> Picture {
        self.take_with(&mut Renderer::new(&stage.gpu.0, &stage.gpu.1, self.options.clone()).unwrap(), stage)
    }

    pub fn take_with(&self, renderer: &mut Renderer, stage: &mut Stage) -> Picture {
        let (device, queue) = &*stage.gpu;
        renderer.set_lighting(self.lighting).unwrap();
        let samples = self.options.samples;
        let [colour, depth] = [self.options.colour_format, self.options.depth_format]
            .map(|format| target(device, format, self.size, samples));
        let resolved = (samples > 1).then(|| target(device, self.options.colour_format, self.size, 1));
        let motion = self.options.motion_format.map(|format| target(device, format, self.size, 1));
        let mut encoder = device.create_command_encoder(&Default::default());
        let cascades = renderer.shadow_views(&self.view, 2.0..16.0).into_iter().filter(|_| self.outdoors);
        let views: Vec<View> = [self.view].into_iter().chain(self.depth_first).chain(cascades).collect();
        stage.crowd.update(&mut encoder, self.seconds, &views).unwrap();
        renderer.draw_shadows(&mut encoder, &stage.crowd).unwrap();
        let (blue, far) =
            (wgpu::LoadOp::Clear(wgpu::Color::BLUE), wgpu::LoadOp::Clear(f32::from(!self.options.reversed_depth)));
        let attach_depth = |load| {
            let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
            Some(wgpu::RenderPassDepthStencilAttachment { view: &depth, depth_ops, stencil_ops: None })
        };
        if self.depth_first.is_some() {
            let descriptor =
                wgpu::RenderPassDescriptor { depth_stencil_attachment: attach_depth(far), ..Default::default() };
            let mut pass = encoder.begin_render_pass(&descriptor);
            renderer.draw_depth(&mut pass, &stage.crowd, 1, &self.options.depth(), samples).unwrap();
        }
        let begin = |encoder: &mut wgpu::CommandEncoder, load, load_depth| {
            let (ops, resolve_target) = (wgpu::Operations { load, store: wgpu::StoreOp::Store }, resolved.as_ref());
            let attach = |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops });
            let descriptor = wgpu::RenderPassDescriptor {
                color_attachments: &[&colour].into_iter().chain(&motion).map(attach).collect::<Vec<_>>(),
                depth_stencil_attachment: attach_depth(load_depth),
                ..Default::default()
            };
            encoder.begin_render_pass(&descriptor).forget_lifetime()
        };
        let mut pass = begin(&mut encoder, blue, if self.depth_first.is_some() { wgpu::LoadOp::Load } else { far });
        if self.outdoors {
            renderer.draw_backdrop(&mut pass, &stage.crowd, 0).unwrap();
        }
        renderer.draw(&mut pass, &stage.crowd, 0).unwrap();
        drop(pass);
        if self.view.has_occlusion() {
            let late = stage.crowd.reveal(&mut encoder, depth.texture()).unwrap();
            renderer
                .draw(&mut begin(&mut encoder, wgpu::LoadOp::Load, wgpu::LoadOp::Load), &stage.crowd, late)
                .unwrap();
        }
        queue.submit([encoder.finish()]);
        let download = |target: &wgpu::TextureView| download(device, queue, target).unwrap();
        Picture {
            image: download(resolved.as_ref().unwrap_or(&colour)),
            motion: motion.as_ref().map(download),
            view: self.view,
        }
    }
}
