//! `throng._native`: Python's types to and from those of [`throng::app::scripting`]. `python/throng` is its public face.

mod wait;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use throng::app::scripting::{self, Arrays, Column, Keywords, Source};

use crate::wait::{Listener, alone, wait};

/// For each array: its name, its type, its shape and its bytes.
type Blocks<'py> = Vec<(&'static str, &'static str, Vec<usize>, Bound<'py, PyByteArray>)>;

fn blocks(py: Python, arrays: Arrays) -> Blocks {
    arrays.into_iter().map(|(name, it)| (name, it.dtype, it.shape, PyByteArray::new(py, &it.bytes))).collect()
}

#[pyclass(frozen)]
struct Production(scripting::Production);

#[pymethods]
impl Production {
    #[new]
    fn new(listener: Listener, files: Vec<PathBuf>, tables: Option<String>, keywords: Keywords) -> PyResult<Self> {
        wait(listener, move |_| scripting::Production::new(files, tables.as_deref(), keywords)).map(Self)
    }

    fn with_tracks(&self, listener: Listener, source: &Bound<PyAny>, keywords: Keywords) -> PyResult<Self> {
        let source = match source.cast::<PyBytes>() {
            Ok(table) => Source::Table(table.as_bytes().into()),
            Err(_) => Source::File(source.extract()?),
        };
        let production = self.0.clone();
        wait(listener, move |progress| production.with_tracks(source, &keywords, progress)).map(Self)
    }

    fn footage(&self, listener: Listener, keywords: Keywords, moves: bool) -> PyResult<Footage> {
        let production = self.0.clone();
        let footage = wait(listener, move |progress| production.footage(&keywords, moves, progress))?;
        Ok(Footage { count: footage.count(), inner: Arc::new(footage.into()) })
    }

    fn save(&self, listener: Listener, path: PathBuf, keywords: Keywords) -> PyResult<(String, bool)> {
        let production = self.0.clone();
        wait(listener, move |progress| production.save(&path, &keywords, progress))
    }

    fn stream(&self, listener: Listener, keywords: Keywords, area: Option<String>) -> PyResult<Stream> {
        let production = self.0.clone();
        let stream = wait(listener, move |progress| production.stream(&keywords, area.as_deref(), progress))?;
        Ok(Stream(Arc::new(stream.into())))
    }

    fn simulate<'py>(&self, listener: Listener<'py>, keywords: Keywords) -> PyResult<Blocks<'py>> {
        let (py, production) = (listener.py(), self.0.clone());
        Ok(blocks(py, wait(listener, move |progress| production.simulate(keywords, progress))?))
    }
}

#[pyclass(frozen)]
struct Footage {
    #[pyo3(get)]
    count: usize,
    inner: Arc<Mutex<scripting::Footage>>,
}

#[pymethods]
impl Footage {
    fn next_frame<'py>(&self, listener: Listener<'py>) -> PyResult<Blocks<'py>> {
        let (py, footage) = (listener.py(), self.inner.clone());
        Ok(blocks(py, wait(listener, move |_| alone(&footage)?.next_frame())?))
    }
}

#[pyclass(frozen)]
struct Stream(Arc<Mutex<scripting::Stream>>);

#[pymethods]
impl Stream {
    /// Both are 64-bit floats, and each place has three.
    fn step<'py>(&self, listener: Listener<'py>, places: &[u8], yaws: &[u8]) -> PyResult<Blocks<'py>> {
        let (places, yaws) = (bytemuck::pod_collect_to_vec(places), bytemuck::pod_collect_to_vec(yaws));
        let (py, stream) = (listener.py(), self.0.clone());
        Ok(blocks(py, wait(listener, move |_| alone(&stream)?.step(&places, &yaws))?))
    }
}

#[derive(FromPyObject)]
enum Cells {
    Whole(Vec<i64>),
    Real(Vec<f64>),
    Text(Vec<String>),
}

#[pyfunction]
fn table(listener: Listener, columns: Vec<(String, Cells)>) -> PyResult<Vec<u8>> {
    let column = |(name, cells)| match cells {
        Cells::Whole(cells) => (name, Column::Whole(cells)),
        Cells::Real(cells) => (name, Column::Real(cells)),
        Cells::Text(cells) => (name, Column::Text(cells)),
    };
    wait(listener, move |_| scripting::table(&Vec::from_iter(columns.into_iter().map(column))))
}

#[pyfunction]
fn adapter(listener: Listener) -> PyResult<String> {
    wait(listener, |_| Ok(scripting::device()?.name()))
}

/// From bytes of red, green and blue.
#[pyfunction]
fn png(listener: Listener, pixels: &[u8], width: u32, height: u32) -> PyResult<Vec<u8>> {
    let pixels = pixels.to_vec();
    wait(listener, move |_| scripting::png(pixels, [width, height]))
}

#[pyfunction]
fn wind_down(py: Python) {
    py.detach(|| scripting::wind_down(Duration::from_secs(5)));
}

#[pyfunction]
fn run(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| throng::app::run(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Footage, Production, Stream, adapter, png, run, table, wind_down};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
