//! Room on the stack for recursion over a game's trees.
//!
//! The caller's stack is used for as long as it has room, and a further segment is allocated only when it has not. So
//! the compiler runs on any thread, and asks for memory in proportion to how deeply a game nests.

/// Enough for the deepest recursion that is not over the IR, such as parsing 200 nested brackets.
const BASE_BYTES: usize = 768 << 10;
/// Enough for the frames that any pass has between a node and its operand.
const BYTES_PER_LEVEL: usize = 3 << 10;

/// Runs a stage of the compiler, or one step of a recursion that calls this again.
#[inline]
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    with_stack_for_levels(0, work)
}

/// Runs `work`, which may recurse over expressions that are so many levels deep.
#[inline]
pub fn with_stack_for_levels<T>(levels: usize, work: impl FnOnce() -> T) -> T {
    with_stack_bytes(BASE_BYTES + levels * BYTES_PER_LEVEL, work)
}

/// Runs `work` with at least so many bytes of stack.
#[inline]
pub fn with_stack_bytes<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    // Every caller shares one copy of the code that switches stacks.
    #[inline(never)]
    fn on_new_segment(bytes: usize, work: &mut dyn FnMut()) {
        // The spare half keeps the checks inside `work` from allocating again at once.
        stacker::grow(2 * bytes.max(2 * BASE_BYTES), work);
    }
    if stacker::remaining_stack().is_some_and(|remaining| remaining >= bytes) {
        return work();
    }
    let (mut work, mut result) = (Some(work), None);
    on_new_segment(bytes, &mut || result = work.take().map(|work| work()));
    result.expect("the work has run")
}
