//! Bakes models of any format. It is fetched only for one that isn't glTF, or needs Draco or KTX2.

use throng_web::{Thrown, bake};
use wasm_bindgen::prelude::*;

fn main() {
    throng_web::throw_panics();
}

/// Takes a `Job` of `js/job.ts`, and gives its `Outcome`.
#[wasm_bindgen]
pub fn bake(job: JsValue) -> Thrown<JsValue> {
    bake::run(job, throng::load_bytes)
}
