//! The module's one export and three imports, whose other ends are in `assets/worker.js`. No pointer comes in.

use std::cell::RefCell;
use std::time::Duration;

use ludc_library::parts::use_clock;

use super::{Worker, report_panics};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Writes the order that `obey` was called for.
    fn read_order(into: *mut u8);
    fn post_report(text: *const u8, length: usize);
    safe fn milliseconds() -> f64;
}

thread_local! {
    static WORKER: RefCell<Worker> = {
        report_panics();
        use_clock(|| Duration::from_secs_f64(milliseconds() / 1e3));
        RefCell::default()
    };
}

/// # Safety
/// `length` must be that of the order which `read_order` writes.
#[unsafe(no_mangle)]
unsafe extern "C" fn obey(length: usize) {
    let mut order = vec![0; length];
    // SAFETY: there is room for it.
    unsafe { read_order(order.as_mut_ptr()) };
    WORKER.with_borrow_mut(|worker| worker.obey(&order));
}

pub(super) fn post(text: &str) {
    // SAFETY: the page only reads these bytes, and does so before it returns.
    unsafe { post_report(text.as_ptr(), text.len()) }
}
