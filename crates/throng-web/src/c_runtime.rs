//! What ufbx and meshopt call, and `scripts/platforms/freestanding.h` can't give them.

#![expect(unsafe_code, reason = "C calls these, with blocks that it got from them, and the sizes that it asked for")]

use std::alloc::{self, Layout};
use std::ptr;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 8).ok()
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_malloc(size: usize) -> *mut u8 {
    layout(size).map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_realloc(block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    match (layout(old_size), layout(size)) {
        _ if block.is_null() => ufbx_malloc(size),
        (Some(old), Some(new)) => unsafe { alloc::realloc(block, old, new.size()) },
        _ => ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !block.is_null()) {
        unsafe { alloc::dealloc(block, layout) }
    }
}

/// C++ doesn't say a block's size when it deletes it, so that is kept in these bytes before it.
const HEADER: usize = 8;

#[unsafe(export_name = "_Znwm")]
extern "C" fn operator_new(size: usize) -> *mut u8 {
    let size = size.saturating_add(HEADER);
    let block = ufbx_malloc(size);
    if block.is_null() {
        std::process::abort();
    }
    unsafe {
        block.cast::<usize>().write(size);
        block.add(HEADER)
    }
}

#[unsafe(export_name = "_ZdlPv")]
unsafe extern "C" fn operator_delete(block: *mut u8) {
    if !block.is_null() {
        unsafe { ufbx_free(block.sub(HEADER), block.sub(HEADER).cast::<usize>().read()) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn nextafter(from: f64, towards: f64) -> f64 {
    if towards > from { from.next_up() } else { from.next_down().max(towards) }
}
