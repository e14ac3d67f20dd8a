//! What the modules in `src/bin` share. `js` has the package's API, which calls them.

pub mod bake;
mod c_runtime;
mod texture;

use wasm_bindgen::prelude::*;

pub use self::texture::wrap_texture;

/// JavaScript gets an `Error` with the same message.
pub type Thrown<T = ()> = Result<T, JsError>;

/// Has a panic say what it is, where WebAssembly would only say "unreachable".
pub fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("throng has a bug: it {panic}"))));
}

/// Reads a plain object.
pub fn read<T: serde::de::DeserializeOwned>(object: JsValue) -> Thrown<T> {
    serde_wasm_bindgen::from_value(object).map_err(|error| JsError::new(&error.to_string()))
}

/// Makes one.
pub fn write(value: &impl serde::Serialize) -> Thrown<JsValue> {
    serde_wasm_bindgen::to_value(value).map_err(|error| JsError::new(&error.to_string()))
}

/// Lets an update go on whose frame was recorded, though some actors found no room.
pub fn unless_recorded(error: throng::CrowdError) -> Result<String, throng::CrowdError> {
    match error {
        throng::CrowdError::OverBudget { .. } | throng::CrowdError::OutOfRoom { .. } => Ok(error.to_string()),
        _ => Err(error),
    }
}
