//! The most that one character can hold. `docs/limits.md` lists these beside the limits of a crowd.

/// Joints, counting every node that places one, or places a mesh.
pub const JOINTS: usize = 2048;
/// Pairs of a joint and an inverse bind matrix.
pub const BINDINGS: usize = 4096;
/// Joints that move one vertex.
pub const INFLUENCES: usize = 8;
/// Morph weights.
pub const MORPHS: usize = 768;
/// Clips.
pub const CLIPS: usize = 4096;
/// The length of one clip.
pub const CLIP_SECONDS: usize = 4 * 3600;
/// Meshes.
pub const MESHES: usize = 4096;
/// Vertices, over all meshes.
pub const VERTICES: usize = 1 << 22;
/// Triangles, over all meshes.
pub const TRIANGLES: usize = 1 << 23;
/// Pixels along either side of a texture.
pub const TEXTURE_SIDE: usize = 16384;
