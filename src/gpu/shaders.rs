//! The modules that `build.rs` links from the files of `shaders/`.

#[derive(Eq)]
pub(crate) struct Shader {
    /// It tells one from another.
    pub name: &'static str,
    pub source: &'static str,
}

macro_rules! shader {
    ($name:literal) => {
        Shader { name: $name, source: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".wgsl")) }
    };
}

pub(crate) static SCATTER: Shader = shader!("scatter");
pub(crate) static GATHER: Shader = shader!("gather");
pub(crate) static LOCOMOTION: Shader = shader!("locomotion");
pub(crate) static CLUSTERS: Shader = shader!("clusters");
pub(crate) static CLASSIFY: Shader = shader!("classify");
pub(crate) static SELECT: Shader = shader!("select");
pub(crate) static SORT: Shader = shader!("sort");
pub(crate) static OCCLUSION: Shader = shader!("occlusion");
pub(crate) static SPLAT: Shader = shader!("splat");
pub(crate) static RESOLVE: Shader = shader!("resolve");
pub(crate) static POSE: Shader = shader!("pose");
/// Lavapipe takes a third longer over a build that so much as declares the whole stack.
pub(crate) static SHALLOW_POSE: Shader = shader!("shallow_pose");
/// The shallow one, for float clips and no floors. Lavapipe takes time even over code that an override turns off.
pub(crate) static LEAN_POSE: Shader = shader!("lean_pose");
pub(crate) static UNROLLED_POSE: Shader = shader!("unrolled_pose");
pub(crate) static READ_VERTICES: Shader = shader!("read_vertices");
pub(crate) static SKINNING: Shader = shader!("skinning");
pub(crate) static ACTORS: Shader = shader!("actors");
#[cfg(feature = "scene")]
pub(crate) static SURFACES: Shader = shader!("surfaces");
#[cfg(feature = "scene")]
pub(crate) static AMBIENT_OCCLUSION: Shader = shader!("ambient_occlusion");
#[cfg(feature = "scene")]
pub(crate) static MARKINGS: Shader = shader!("markings");
pub(crate) static BACKDROP: Shader = shader!("backdrop");
pub(crate) static PREFILTER: Shader = shader!("prefilter");
#[cfg(feature = "sim")]
pub(crate) static STEP: Shader = shader!("step");

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::hash::Hash for Shader {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl std::fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}
