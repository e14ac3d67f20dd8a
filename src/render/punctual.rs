//! Point and spot lights, as `shaders/draw/punctual.wgsl` reads them.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, IVec3, Vec3};

use super::scene_shadows::ShadowMap;
use crate::crowd::View;
use crate::crowd::limits::{DISTANCE, LIGHT_SHADOW_MAPS, LIGHTS, SUN_SHADOW_MAPS};
use crate::error::CrowdError;
use crate::pose::record::split_position;

/// The ways that a point light's maps look, in the order of a cube's faces.
const FACES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
/// In radians. A view that is any wider spends nearly all its texels on its rim.
const WIDEST_VIEW: f32 = 2.8;

/// A point or a spot light, with the units and the falloff of glTF's `KHR_lights_punctual`.
///
/// A matte white surface that faces it from d metres shows `colour × intensity / (π d²)`, times [the exposure](crate::Lighting::exposure).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct PunctualLight {
    /// In world space.
    pub position: DVec3,
    /// Linear. White unless it is changed.
    pub colour: Vec3,
    /// In candela. A point light of L lumens has L / 4π.
    pub intensity: f32,
    /// It fades out towards this distance. Infinity unless it is changed.
    pub range: f32,
    /// The way that a spot shines. `None` for a point light.
    pub direction: Option<Vec3>,
    /// In radians from a spot's direction: where it starts to fade, and where it ends. 0 and π/4 unless they are changed.
    pub cone: [f32; 2],
    /// None, or one for a spot, or for a point light six that look along the world's axes, in any order.
    pub shadow_maps: Vec<ShadowMap>,
}

/// `Punctual` in `shaders/draw/punctual.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Punctual {
    pub cell: IVec3,
    pub shortness: f32,
    pub offset: Vec3,
    pub first_map: u32,
    pub brightness: Vec3,
    pub maps: u32,
    pub cone: Vec3,
    pub cone_offset: f32,
}

/// `Punctuals` in `shaders/draw/punctual.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Punctuals {
    pub count: u32,
    pub padding: [u32; 3],
    pub each: [Punctual; LIGHTS],
}

impl PunctualLight {
    /// One that shines every way.
    pub fn point(position: impl Into<DVec3>, candela: f32) -> Self {
        Self {
            position: position.into(),
            colour: Vec3::ONE,
            intensity: candela,
            range: f32::INFINITY,
            direction: None,
            cone: [0.0, FRAC_PI_4],
            shadow_maps: Vec::new(),
        }
    }

    /// One that shines in a cone.
    pub fn spot(position: impl Into<DVec3>, direction: Vec3, candela: f32) -> Self {
        Self { direction: Some(direction), ..Self::point(position, candela) }
    }

    /// Sets the colour.
    pub fn colour(self, colour: Vec3) -> Self {
        Self { colour, ..self }
    }

    /// Sets the range.
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Sets a spot's cone.
    pub fn cone(self, inner: f32, outer: f32) -> Self {
        Self { cone: [inner, outer], ..self }
    }

    /// Sets the shadow maps.
    pub fn shadow_maps(self, maps: impl IntoIterator<Item = ShadowMap>) -> Self {
        Self { shadow_maps: maps.into_iter().collect(), ..self }
    }

    /// Views to draw its shadow maps from, if you have none of your own: one for a spot, and six for a point light.
    ///
    /// `side` is in texels. Their depth is reversed, so clear it to 0. What is within `near` of the light casts no shadow.
    pub fn shadow_views(&self, side: u32, near: f32) -> Vec<View> {
        let view = |way: Vec3, field_of_view| {
            View::perspective(self.position, self.position + way.as_dvec3(), field_of_view, [side; 2], near)
                .for_shadows()
        };
        match self.direction {
            Some(direction) => vec![view(direction.normalize_or_zero(), (2.0 * self.cone[1]).min(WIDEST_VIEW))],
            None => FACES.map(|face| view(face, FRAC_PI_2)).into(),
        }
    }

    fn check(&self) -> Result<(), CrowdError> {
        let is_near = self.position.abs().cmple(DVec3::splat(DISTANCE)).all();
        CrowdError::check(is_near, "a light's position", "within 10⁹ of the origin")?;
        let is_sound = |value: &f32| (0.0..=1e9).contains(value);
        let are_sound = self.colour.extend(self.intensity).to_array().iter().all(is_sound);
        CrowdError::check(are_sound, "a light's colour and intensity", "from 0 to 10⁹")?;
        CrowdError::check(self.range > 0.0, "a light's range", "above 0")?;
        let Some(direction) = self.direction else { return Ok(()) };
        CrowdError::check(direction.try_normalize().is_some(), "a spot's direction", "finite, and not zero")?;
        let [inner, outer] = self.cone;
        let is_cone = 0.0 <= inner && inner <= outer && 0.0 < outer && outer <= FRAC_PI_2;
        CrowdError::check(is_cone, "a spot's cone", "two angles from 0 to π/2, the inner first, and the outer above 0")
    }

    /// In the shader's order.
    fn ordered_maps(&self) -> Result<Vec<&ShadowMap>, CrowdError> {
        let maps = &self.shadow_maps;
        let diverge = maps.iter().all(|map| !map.view.is_orthographic());
        CrowdError::check(diverge, "the view of a point or spot light's shadow map", "a perspective one")?;
        if self.direction.is_some() || maps.is_empty() {
            CrowdError::check_count("shadow maps of one spot", maps.len(), 1)?;
            return Ok(maps.iter().collect());
        }
        let ahead = |map: &ShadowMap| map.view.rows()[3].truncate().normalize_or_zero();
        let faces =
            Vec::from_iter(FACES.iter().filter_map(|&face| maps.iter().find(|map| ahead(map).dot(face) > 0.9999)));
        let is_cube = faces.len() == FACES.len() && maps.len() == FACES.len();
        CrowdError::check(
            is_cube,
            "a point light's shadow maps",
            "six, which look both ways along each of the world's axes",
        )?;
        Ok(faces)
    }

    fn uniform(&self, first_map: usize) -> Punctual {
        let ((cell, offset), [inner, outer]) = (split_position(self.position), self.cone.map(f32::cos));
        let scale = 1.0 / (inner - outer).max(0.001);
        let (cone, cone_offset) =
            self.direction.map_or((Vec3::ZERO, 1.0), |way| (way.normalize() * scale, -outer * scale));
        Punctual {
            cell,
            shortness: self.range.max(1e-6).powi(-2),
            offset,
            first_map: (SUN_SHADOW_MAPS + first_map) as u32,
            brightness: self.colour * self.intensity / PI,
            maps: self.shadow_maps.len() as u32,
            cone,
            cone_offset,
        }
    }
}

/// Checks some lights, and gives what the shader reads of them, and all their shadow maps in its order.
pub(super) fn gather(lights: &[PunctualLight]) -> Result<(Punctuals, Vec<&ShadowMap>), CrowdError> {
    CrowdError::check_count("point and spot lights", lights.len(), LIGHTS)?;
    let (mut all, mut maps) = (Punctuals { count: lights.len() as u32, ..Punctuals::zeroed() }, Vec::new());
    for (light, uniform) in lights.iter().zip(&mut all.each) {
        light.check()?;
        *uniform = light.uniform(maps.len());
        maps.extend(light.ordered_maps()?);
    }
    CrowdError::check_count("shadow maps of point and spot lights", maps.len(), LIGHT_SHADOW_MAPS)?;
    Ok((all, maps))
}
