//! Pictures that were read back, and how they differ.

use std::path::Path;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use throng_bevy::throng::wgpu;

/// Of 255, in any channel. Bevy's dither and the crowd's packed normals each move a pixel by 1 or 2.
const VISIBLE: u8 = 6;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn at(&self, place: Vec2) -> [u8; 4] {
        self.pixels[place.y as usize * self.width + place.x as usize]
    }

    /// Its columns from one on.
    pub fn part(&self, left: usize, width: usize) -> Self {
        Self {
            width,
            pixels: self.pixels.chunks(self.width).flat_map(|row| &row[left..left + width]).copied().collect(),
        }
    }

    /// Where the pixels that can be told apart are.
    pub fn changes(&self, other: &Self) -> Vec<Vec2> {
        let differ = |&at: &usize| (0..3).any(|it| self.pixels[at][it].abs_diff(other.pixels[at][it]) > VISIBLE);
        (0..self.pixels.len())
            .filter(differ)
            .map(|at| vec2((at % self.width) as f32, (at / self.width) as f32))
            .collect()
    }

    /// The middle of those pixels.
    pub fn centre_against(&self, empty: &Self) -> Vec2 {
        let changes = self.changes(empty);
        assert!(!changes.is_empty(), "nothing was drawn");
        changes.iter().sum::<Vec2>() / changes.len() as f32
    }

    /// Of the pixels that Bevy's own changes in the empty scene, at most a share may differ in ours.
    #[track_caller]
    pub fn assert_like(&self, bevys: &Self, empty: &Self, share: f32, name: &str) {
        self.save(&format!("{name}-ours"));
        bevys.save(&format!("{name}-bevys"));
        let (drawn, wrong) = (bevys.changes(empty).len(), self.changes(bevys).len());
        println!("{name}: {wrong} of {drawn} pixels differ");
        assert!(drawn > 500, "{name}: Bevy drew only {drawn} pixels");
        assert!(wrong as f32 <= share * drawn as f32, "{name}: {wrong} of {drawn} pixels differ");
    }

    /// Into `target/tmp`.
    pub fn save(&self, name: &str) {
        let (width, height) = (self.width as u32, (self.pixels.len() / self.width) as u32);
        let image = Image::new(
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            wgpu::TextureDimension::D2,
            self.pixels.concat(),
            wgpu::TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::MAIN_WORLD,
        );
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        image.try_into_dynamic().unwrap().to_rgb8().save(path).unwrap();
    }
}
